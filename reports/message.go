package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Indenting multiplies the size of a body by its depth, so a larger one stays as it is.
const maxIndented = 256 << 10

// message is one of the four, as plain text.
type message struct {
	Route, Start, Broken string
	Body                 []span
	AtFault, Absent      bool
}

// span is a piece of a body. A marked one is a faulty place.
type span struct {
	Text   string
	Marked bool
}

// stretch is a range of bytes.
type stretch struct{ start, end int }

// quote keeps about limit bytes of the body, around the faulty places, and returns how many that was.
// Headers are left out: they carry credentials and explain few findings.
func (m *message) quote(from *wire.Message, layout wire.Layout, faults []wire.Ref, limit int) (size int) {
	m.Start, m.Broken = startOf(from), from.Broken.String()
	body := strings.ReplaceAll(from.Body, "\r\n", "\n")
	if value := wire.Raw(body); len(body) <= maxIndented && wire.Validate(body) == nil && value.Indent(jsontext.WithIndent("  ")) == nil {
		body = string(value)
	}
	m.Body = cut(body, lists.Map(faults, func(at wire.Ref) stretch { return locate(body, layout, at) }))
	if len(body) > limit {
		m.Start += fmt.Sprintf(" (part of %d bytes)", len(from.Body))
	}
	for i := range m.Body {
		if len(body) > limit {
			m.Body[i].Text = shortened(m.Body[i].Text, limit/len(m.Body))
		}
		m.Body[i].Text = display.Text(m.Body[i].Text)
		size += len(m.Body[i].Text)
	}
	return size
}

// shortened keeps both ends, which touch the faulty places.
func shortened(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return display.Clip(text, limit/2) + display.ClipStart(text, limit/2)
}

// startOf stands for a message's first line. Of one on a socket, it says how that differs from its frames.
func startOf(m *wire.Message) string {
	switch {
	case m.Socket == nil && m.Status != 0:
		return fmt.Sprint("HTTP ", m.Status)
	case m.Socket == nil:
		return strings.TrimSpace(m.Method + " " + m.Path)
	case m.Method == "":
		return "WebSocket frames"
	case m.Socket.Omitted > 0:
		return "A WebSocket frame, with the " + display.Count(m.Socket.Omitted, "item") + " that it left out put back in"
	}
	return "A WebSocket frame"
}

// locate finds a place in a body. In a stream that is the event which holds it: its item's done event, or else the last.
func locate(body string, layout wire.Layout, at wire.Ref) stretch {
	if !wire.IsStream(body) {
		if found := gjson.Get(body, string(layout.Path(at))); found.Index > 0 && wire.Validate(body) == nil {
			return stretch{found.Index, min(found.Index+len(found.Raw), len(body))}
		}
		return stretch{}
	}
	var last stretch
	offset, items := 0, 0
	for frame := range strings.SplitAfterSeq(body, "\n\n") {
		event, _ := wire.ParseFrame(frame)
		kind := gjson.Get(event.Data, "type").Str
		if kind != "" {
			last = stretch{offset, offset + len(strings.TrimSpace(frame))}
		}
		if kind == responses.EventItemDone {
			if at.Owner() == wire.OutputRef(items) {
				break
			}
			items++
		}
		offset += len(frame)
	}
	return last
}

// cut splits a body at the ends of the stretches. One that begins inside another is passed over.
func cut(body string, marked []stretch) (spans []span) {
	slices.SortFunc(marked, func(a, b stretch) int { return a.start - b.start })
	done := 0
	for _, s := range marked {
		if s.start >= done && s.end > s.start {
			spans, done = append(spans, span{Text: body[done:s.start]}, span{body[s.start:s.end], true}), s.end
		}
	}
	return append(spans, span{Text: body[done:]})
}
