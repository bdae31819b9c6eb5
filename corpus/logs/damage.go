package logs

import (
	"bytes"
	"errors"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
)

var (
	// abridgement is what people put in the place of what they leave out of JSON.
	abridgement = regexp.MustCompile(`^\s*(\.\.|…|/[/*]|#|<|,?\s*[\]}])`)
	// payloadKeys show that broken JSON was a request.
	payloadKeys = []string{`"model"`, `"input"`, `"messages"`, `"tools"`, `"call_id"`, `_call`}
)

// recover goes on behind JSON that does not parse. If that is a log's record, it reports the damage.
func (r *records) recover(sound int, cause error) {
	start := r.in.data[:min(sound+1, len(r.in.data), headSize)]
	owner := recordFormat(gjson.Parse(string(start)))
	abridged := abridgement.Match(r.in.data[sound:min(sound+maxPrefix, len(r.in.data))])
	switch amongRecords := r.otherLines == 0 && len(r.text) == 0; {
	case len(r.opening) > 1, errors.Is(cause, errRecordTooLarge), amongRecords && r.format != nil && r.format != requests:
	case owner != nil && (!abridged || owner != requests):
	case amongRecords && !abridged && r.format != nil:
	default:
		if amongRecords && !abridged {
			r.held = append(r.held, &Error{Place{r.path, r.in.line}, cause})
		}
		r.readParts(start, sound, cause)
		return
	}
	if r.format == nil {
		r.use(owner)
	}
	r.fail(Place{r.path, r.in.line}, cause)
	r.skipRecord(sound)
}

// readParts reads on inside broken JSON, whose items may be whole.
func (r *records) readParts(start []byte, sound int, cause error) {
	if r.unread == nil && slices.ContainsFunc(payloadKeys, func(key string) bool { return bytes.Contains(start, []byte(key)) }) {
		r.unread = &Error{Place{r.path, r.in.line}, cause}
	}
	r.opening = ""
	r.retried += sound
	if r.retried > maxRetried {
		r.in.skip(max(sound, 1))
		return
	}
	r.readProse(1)
}

// skipRecord moves to the next line that starts as the damaged record did, or among other text to the next line.
func (r *records) skipRecord(sound int) {
	start := "\n" + r.indent + "{"
	if r.otherLines > 0 && !r.inList() {
		start = "\n"
	}
	if r.in.isFull() || bytes.Count(r.in.data[:sound], []byte(start)) > maxSwallowed {
		r.in.skip(sound)
	}
	r.in.skipTo(start)
	if len(r.in.data) == 0 {
		r.opening = ""
	}
}
