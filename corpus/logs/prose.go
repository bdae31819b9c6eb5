package logs

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"
)

// An error is told by its opening words, and a payload is not part of its line's text.
const maxLineText = 4 << 10

// prose is the text around payloads.
type prose struct {
	text       []byte // of the line at hand
	textLine   int
	otherLines int // that held nothing
}

// curlData is the option of a curl command that gives the body, with its one word of the shell's.
var curlData = regexp.MustCompile(`^(?:-d|--data|--data-raw|--data-binary|--json)[ =]\s*\$?((?:'[^']*'|"(?:\\(?s:.)|[^"\\])*"|\\.)+)`)

var jsonString = regexp.MustCompile(`^"(?:\\.|[^"\\\n])*"`)

// readProse takes text up to the end of the line or the next payload. The first bytes are known to start none.
func (r *records) readProse(known int) {
	head := r.in.head()
	end := len(head)
	if i := bytes.IndexByte(head, '\n'); i >= 0 {
		end = i
	}
	for at := known; at < end; at++ {
		if !mayStartPayload[head[at]] {
			continue
		}
		if payload, size := quotedPayload(head[at:]); size > 0 {
			r.addProse(at)
			line := r.in.line
			r.in.skip(size)
			r.scanQuoted(payload, line)
			return
		}
		if at > 0 && (startsObject(head[at:]) || textFormat(head[at:]) != nil) {
			end = at
		}
	}
	r.addProse(max(end, 1))
}

var mayStartPayload = [256]bool{'{': true, '-': true, '"': true, '=': true}

func startsObject(text []byte) bool {
	rest, opens := bytes.CutPrefix(text, []byte("{"))
	return opens && bytes.HasPrefix(bytes.TrimLeft(rest, " \t\r\n"), []byte(`"`))
}

// quotedPayload is the JSON in the shell's word or the JSON string that text starts with, and the size of that.
func quotedPayload(text []byte) (payload string, size int) {
	switch {
	case bytes.HasPrefix(text, []byte("-d ")) || bytes.HasPrefix(text, []byte("--data")) || bytes.HasPrefix(text, []byte("--json")):
		match := curlData.FindSubmatch(text)
		if match == nil || bytes.Count(match[1], []byte("'")) == 2 && match[1][0] == '\'' { // plain JSON is read in place, at any size
			return "", 0
		}
		words, _ := shellquote.Split(string(match[1])) // the pattern has closed every quote
		return strings.Join(words, ""), len(match[0])
	case bytes.HasPrefix(text, []byte(`"{\"`)):
		quoted := jsonString.Find(text)
		return gjson.ParseBytes(quoted).Str, len(quoted)
	}
	return "", 0
}

func (r *records) scanQuoted(payload string, line int) {
	if !r.take(gjson.Parse(leadingValue(strings.TrimSpace(payload))), line, 1) {
		r.text = append(r.text, payload[:min(len(payload), maxLineText)]...)
	}
}

func (r *records) addProse(size int) {
	if len(r.text) == 0 {
		r.textLine = r.in.line
	}
	r.text = append(r.text, r.in.data[:max(0, min(size, maxLineText-len(r.text)))]...)
	r.in.skip(size)
}

func (r *records) endLine() {
	if len(r.text) > 0 && !r.loose.addText(string(r.text), r.textLine) {
		r.otherLines++
	}
	r.text = r.text[:0]
}
