package logs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/pairing"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// Excerpt is the pieces of a turn that someone has picked out. It is not known what was left out between them.
type Excerpt struct {
	Errors []*wire.Message
	// Items, Tools and Events are JSON objects of the Responses API, and Chunks those of another API's stream.
	Items, Tools, Events, Chunks []string
	// Ended says that a stream's closing line was there.
	Ended bool
}

// IsZero reports whether it holds nothing.
func (e *Excerpt) IsZero() bool {
	return len(e.Errors)+len(e.Items)+len(e.Tools)+len(e.Events)+len(e.Chunks) == 0
}

const (
	// Past these, the pieces that follow make another record.
	maxExcerptErrors = 20
	maxExcerptSize   = 8 << 20
	// A file of this many lines is a bare error, and not a document that mentions one.
	maxBareLines = 5
)

// loose puts together the requests, errors, items and events that stand in no log of their own.
// What follows a request is taken to be about it, and so is what comes before the first.
type loose struct {
	*sink
	before int // what the reader had yielded when the file began

	turn       cassette.Turn
	excerpt    Excerpt
	line, size int
	said       map[providererror.Complaint]bool

	// isPaste says that a person has put the file together, or that it holds an error of Codex's own.
	hasError, isPaste bool
	lastText          string
	// hint is the most telling of the errors that any program might print. It counts only for lack of a better one.
	hint                               *wire.Message
	hints, hintRank, hintLine, hintEnd int
	hintText                           string
}

func (l *loose) flush() {
	if len(l.turn.Messages()) == 0 && l.excerpt.IsZero() {
		return
	}
	out := *l.sink
	if !l.excerpt.IsZero() {
		out.format = &format{name: Pasted}
	}
	l.recognised = true
	out.emitWith(l.line, l.turn, l.excerpt)
	l.turn, l.excerpt, l.line, l.size, l.said = cassette.Turn{}, Excerpt{}, 0, 0, nil
}

func (l *loose) end(lines int) {
	isMeant := l.path == l.given || lines <= maxBareLines
	isAlone := len(l.turn.Messages()) == 0 && l.excerpt.IsZero()
	saysMore := l.hintRank > hintWithStatus || l.hintRank == hintWithStatus && l.excerpt.Errors == nil
	if l.hint != nil && !l.hasError && l.yielded == l.before && isMeant && (isAlone || l.isPaste && saysMore) {
		l.line = cmp.Or(l.line, l.hintLine)
		l.excerpt.Errors = append(l.excerpt.Errors, l.hint)
	}
	l.flush()
}

func (l *loose) addRequest(record gjson.Result, line int) {
	api := apis.Of(&wire.Message{Body: record.Raw})
	request := post(api, record.Raw)
	isClients := responses.IsRequest(request)
	if sent := l.turn.Client.Request; sent != nil && !isClients && pairing.Match(pairing.Read(request), []*pairing.Content{pairing.Read(sent)}) == 0 {
		l.turn.Upstream = append(l.turn.Upstream, wire.Hop{Request: request})
		return
	}
	if len(l.turn.Messages()) > 0 {
		l.flush()
	}
	l.line = line
	if isClients {
		l.turn.Client.Request = request
	} else {
		l.turn.Upstream = []wire.Hop{{Request: request}}
		note(&l.turn, pairing.Unpaired)
	}
}

// addPiece reports whether an object is an error, an event, an item or a tool. Lead is the text before it on its line.
func (l *loose) addPiece(piece gjson.Result, lead string, line int) bool {
	var list *[]string
	switch kind := piece.Get("type").Str; {
	case isError(piece, kind):
		reply := &wire.Message{Status: providererror.Status(lead + " " + piece.Raw), Body: piece.Raw}
		return l.addError(reply, providererror.ReadReply(reply), piece.Get("error").IsObject() || kind != "", line)
	case strings.HasPrefix(kind, "response."):
		list = &l.excerpt.Events
	case piece.Get("choices").IsArray():
		list = &l.excerpt.Chunks
	case strings.HasSuffix(kind, "_call") || strings.HasSuffix(kind, "_output") || kind == wire.ItemAdditionalTools || kind == wire.ItemAgentMessage,
		kind == wire.ItemReasoning && piece.Get("summary").Exists(), kind == wire.ItemMessage && piece.Get("role").Exists():
		list = &l.excerpt.Items
	case kind == string(wire.KindSearch), (wire.Kind(kind).Named() || kind == string(wire.KindNamespace)) && piece.Get("name").Exists():
		list = &l.excerpt.Tools
	default:
		return false
	}
	*list = append(*list, piece.Raw)
	l.line = cmp.Or(l.line, line)
	l.size += len(piece.Raw)
	if l.size > maxExcerptSize {
		l.flush()
	}
	return true
}

func isError(piece gjson.Result, kind string) bool {
	switch {
	case piece.Get("error.message").Str != "", piece.Get("error").Str != "", piece.Get("response.error.message").Str != "":
		return true
	case piece.Get("message").Str != "":
		return strings.HasSuffix(kind, "error") || piece.Get("object").Str == "error" || piece.Get("code").Exists()
	}
	return piece.Get("detail").Str != "" && kind == "" || piece.Get("detail.0.msg").Exists()
}

var (
	colour     = regexp.MustCompile(colours + `\x1b\[[\d;]*m`)
	codexWords = []string{"nexpected status", "tream disconnected before completion", "exceeded retry limit"} // it capitalises them or not
	errorWords = strings.Fields("error Error ERROR fail Fail Exception panic nvalid nsupported refuse reject ■ ⚠ 错误 失败 报错")
)

// addText reports whether a line of text is an error with a known cause.
func (l *loose) addText(text string, line int) bool {
	if strings.Contains(text, "\x1b") {
		text = colour.ReplaceAllString(text, "")
	}
	text = strings.TrimSpace(text)
	isFence := strings.HasPrefix(text, "```")
	l.isPaste = l.isPaste || isFence || strings.HasPrefix(text, "curl") || holdsAny(text, codexWords)
	if l.hintText != "" && line == l.hintEnd+1 && line < l.hintLine+maxBareLines && !isFence { // it goes on
		l.hintText, l.hintEnd = l.hintText+" "+text, line
		l.hint = errorReply(l.hint.Status, l.hintText)
	}
	l.excerpt.Ended = l.excerpt.Ended || strings.HasPrefix(text, "data:") && strings.HasSuffix(text, wire.Done)
	said, last := providererror.Read(text), l.lastText
	l.lastText = ""
	if !said.IsTelling() {
		l.lastText = text
		if joined := last + " " + text; holdsAny(last, errorWords) && providererror.Read(joined).IsTelling() { // a terminal has broken the line
			text, said, l.lastText = joined, providererror.Read(joined), ""
		}
	}
	isDeclinedSocket := said.ID == "" && strings.Contains(text, "WebSocket") // Codex does without
	if said.ID == "" && said.Status == 0 && !holdsAny(text, errorWords) || isDeclinedSocket || !said.IsTelling() && l.hints >= maxHints {
		return false
	}
	if !said.IsTelling() {
		l.hints++
		said = providererror.ReadError(text)
	}
	before := l.hint
	counts := l.addError(errorReply(said.Status, text), said, false, line)
	if l.hint != before {
		l.hintText, l.hintEnd = text, line
	}
	return counts
}

func holdsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// The ranks of hints, from the one that tells least.
const (
	plainHint = 1 + iota
	hintWithStatus
	hintWithWording
	hintWithBoth
	hintAboutTraffic // it mentions a part of Codex's requests or replies
)

func rankOf(said providererror.Complaint) int {
	switch {
	case said.Mentioned:
		return hintAboutTraffic
	case said.ID != "" && said.Status > 0:
		return hintWithBoth
	case said.ID != "":
		return hintWithWording
	case said.Status > 0:
		return hintWithStatus
	}
	return plainHint
}

// Each hint costs a reading, and a paste has few.
const maxHints = 200

// addError reports whether the error surely counts. One in a provider's envelope does, whatever it says.
func (l *loose) addError(reply *wire.Message, said providererror.Complaint, inEnvelope bool, line int) bool {
	if !said.IsTelling() && !inEnvelope {
		rank := rankOf(said)
		if rank > l.hintRank {
			l.hint, l.hintRank, l.hintLine, l.hintText = reply, rank, line, ""
		}
		return false
	}
	if len(l.excerpt.Errors) == maxExcerptErrors {
		l.flush()
	}
	if l.said == nil {
		l.said = map[providererror.Complaint]bool{}
	}
	if !l.said[said] {
		l.excerpt.Errors = append(l.excerpt.Errors, reply)
	}
	l.said[said] = true
	l.hasError = l.hasError || said.IsTelling()
	l.line = cmp.Or(l.line, line)
	return true
}
