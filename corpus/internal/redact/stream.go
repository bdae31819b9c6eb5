package redact

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/wire"
)

// piece is one event's part of a text that is streamed.
type piece struct {
	event int
	path  string // in the event's data
	text  string
}

// channel is a streamed text. It is redacted whole and then cut up again, so
// that its deltas add up to what stands for the text elsewhere.
type channel struct {
	pieces    []piece
	arguments bool
}

// channels finds the streamed texts of one reply.
type channels struct {
	all   []*channel
	byKey map[any]*channel
	chat  wire.ChatAssembler
}

func (c *channels) add(key any, arguments bool, event int, data gjson.Result, path string) {
	text := data.Get(path).Str
	if text == "" {
		return
	}
	if c.byKey[key] == nil {
		c.byKey[key] = &channel{arguments: arguments}
		c.all = append(c.all, c.byKey[key])
	}
	c.byKey[key].pieces = append(c.byKey[key].pieces, piece{event, path, text})
}

func (c *channels) read(event int, data gjson.Result) {
	if data.Get("delta").Type == gjson.String {
		kind := data.Get("type").Str
		item := data.Get("item_id").Str
		if item == "" {
			item = data.Get("output_index").Raw
		}
		key := [...]string{kind, item, data.Get("content_index").Raw, data.Get("summary_index").Raw}
		c.add(key, strings.Contains(kind, "arguments"), event, data, "delta")
		return
	}
	const delta = "choices.0.delta."
	for _, key := range []string{"content", "refusal", "reasoning_content", "reasoning"} {
		c.add(key, false, event, data, delta+key)
	}
	for i, call := range c.chat.Add(data.Raw).Calls {
		at := delta + "tool_calls." + strconv.Itoa(i)
		c.add(call, true, event, data, at+".function.arguments")
		c.add(call, false, event, data, at+".custom.input")
	}
}

// stream redacts an event stream. Comments and ids are left out.
func (r *Redactor) stream(body string) string {
	events := wire.Events(body)
	found := channels{byKey: map[any]*channel{}}
	for i, event := range events {
		if wire.Validate(event.Data) == nil {
			found.read(i, gjson.Parse(event.Data))
		}
	}
	set := func(p piece, text string) {
		if data, err := sjson.SetRaw(events[p.event].Data, p.path, wire.Encode(text)); err == nil {
			events[p.event].Data = data
		}
	}
	var redacted []piece
	for _, c := range found.all {
		pieces := r.channel(c)
		for _, p := range pieces {
			set(p, "")
		}
		redacted = append(redacted, pieces...)
	}
	for i := range events {
		if !isWord(events[i].Name) {
			events[i].Name = r.prose(events[i].Name)
		}
		if events[i].Data != wire.Done {
			events[i].Data = r.document(events[i].Data)
		}
	}
	for _, p := range redacted {
		set(p, p.text)
	}
	var out strings.Builder
	for _, event := range events {
		if event.Unterminated {
			return out.String() + strings.TrimSuffix(event.String(), "\n")
		}
		out.WriteString(event.String())
	}
	return out.String()
}

// channel returns the pieces with their new texts, or none if nothing changes.
func (r *Redactor) channel(c *channel) []piece {
	var whole strings.Builder
	for _, p := range c.pieces {
		whole.WriteString(p.text)
	}
	redact := r.prose
	if c.arguments && !r.KeepText {
		redact = r.arguments
	}
	rest := redact(whole.String())
	if r.KeepText && rest == whole.String() {
		return nil
	}
	for i := range c.pieces {
		left := len(c.pieces) - i
		cut := (len(rest) + left - 1) / left
		for cut < len(rest) && !utf8.RuneStart(rest[cut]) {
			cut++
		}
		c.pieces[i].text, rest = rest[:cut], rest[cut:]
	}
	return c.pieces
}
