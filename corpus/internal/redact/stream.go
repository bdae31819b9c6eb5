package redact

import (
	"strings"
	"unicode/utf8"

	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// stream redacts an event stream. Comments and ids are left out.
func (r *Redactor) stream(body string) string {
	events := wire.Events(body)
	set := func(p wire.Piece, text string) {
		if data, err := sjson.SetRaw(events[p.Event].Data, string(p.Path), wire.Encode(text)); err == nil {
			events[p.Event].Data = data
		}
	}
	// A log may lack the request, so each API looks for its own events.
	var redacted []wire.Piece
	for _, api := range apis.All() {
		for _, text := range api.StreamedTexts(events) {
			redacted = append(redacted, r.pieces(text)...)
		}
	}
	for _, p := range redacted {
		set(p, "")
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
		set(p, p.Text)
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

// pieces redacts a streamed text whole and cuts it up again, so that its deltas add up to
// what stands for the text elsewhere. It returns none if nothing changes.
func (r *Redactor) pieces(text *wire.StreamedText) []wire.Piece {
	var whole strings.Builder
	for _, p := range text.Pieces {
		whole.WriteString(p.Text)
	}
	redact := r.prose
	if text.IsArguments && !r.KeepText {
		redact = r.arguments
	}
	rest := redact(whole.String())
	if r.KeepText && rest == whole.String() {
		return nil
	}
	for i := range text.Pieces {
		left := len(text.Pieces) - i
		cut := (len(rest) + left - 1) / left
		for cut < len(rest) && !utf8.RuneStart(rest[cut]) {
			cut++
		}
		text.Pieces[i].Text, rest = rest[:cut], rest[cut:]
	}
	return text.Pieces
}
