package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

const (
	// A message is quoted up to this many bytes, which holds a request with forty tools.
	maxMessage = 32 << 10
	// Once a page has quoted this much, its messages shrink to minMessage, so that a phone can open it.
	maxQuoted  = 6 << 20
	minMessage = 1 << 10
	// Indenting multiplies the size of a body by its depth, so a larger one stays as it is.
	maxIndented = 256 << 10
	// A scenario with 24 requests in flight can fail in each. A few show the fault.
	maxExchanges = 3
	maxFindings  = 6
)

// exchange is a turn of a scenario as the HTML report shows it, under its findings.
type exchange struct {
	Title    string
	Findings []result.Finding
	// More counts the findings, from here to the end of the scenario, that are not shown.
	More     int
	Messages []message
}

// message is one of the four, as plain text. Its body is Before, Marked and After.
type message struct {
	Route, Start, Broken  string
	Before, Marked, After string
	AtFault, Absent       bool
}

// exchangesOf shows the turns that have findings, or the last turn of a blocked play.
// It takes what it quotes from room.
func exchangesOf(s *result.Scenario, room *int) []exchange {
	show := func(play, number int, findings []result.Finding) exchange {
		e := exchange{Findings: lists.Head(findings, maxFindings)}
		if turn := s.Turn(play, number); turn != nil {
			e.Title, e.Messages = playTitle(s.Plays[play], number), messagesOf(turn, e.Findings, room)
		}
		return e
	}
	stopped := slices.IndexFunc(s.Plays, func(play result.Play) bool { return play.Blocked != "" && len(play.Turns) > 0 })
	if len(s.Findings) == 0 && len(s.Faults()) > 0 && stopped >= 0 {
		return []exchange{show(stopped, len(s.Plays[stopped].Turns)-1, nil)}
	}
	var exchanges []exchange
	left := len(s.Findings)
	for _, same := range lists.Head(lists.Group(s.Findings, func(f result.Finding) [2]int { return [2]int{f.Play, f.Turn} }), maxExchanges) {
		exchanges = append(exchanges, show(same[0].Play, same[0].Turn, same))
		left -= min(len(same), maxFindings)
	}
	if len(exchanges) > 0 {
		exchanges[len(exchanges)-1].More = left
	}
	return exchanges
}

func playTitle(play result.Play, turn int) string {
	how := play.Mode()
	if play.Dialect != "" {
		how = play.Dialect + " dialect"
	}
	return fmt.Sprintf("%s, %s, turn %d of %d", play.Style, how, turn+1, len(play.Turns))
}

// messagesOf shows the attempt that the findings were judged on, or without any the last.
func messagesOf(turn *judge.Turn, findings []result.Finding, room *int) []message {
	upstream, label := turn.LastAttempt(), ""
	if len(findings) > 0 && len(turn.Upstream) > 1 {
		number := min(max(findings[0].Attempt, 0), len(turn.Upstream)-1)
		upstream, label = turn.Upstream[number], fmt.Sprintf(" (%d of %d)", number+1, len(turn.Upstream))
	}
	var messages []message
	for _, part := range []struct {
		route string
		*wire.Message
		side judge.Side
		api  wire.API
	}{
		{"Client request", turn.Client.Request, "", nil},
		{"Upstream request" + label, upstream.Request, judge.UpstreamSide, apis.Of(upstream.Request)},
		{"Upstream reply", upstream.Response, "", nil},
		{"Client reply", turn.Client.Response, judge.ClientSide, responses.API},
	} {
		m := message{Route: part.route, Absent: part.Message == nil}
		var path wire.Path
		for _, f := range findings {
			if part.side != "" && f.Side == part.side && !m.AtFault {
				m.AtFault, path = true, part.api.Path(f.At)
			}
		}
		if !m.Absent {
			m.quote(part.Message, path, min(max(*room, minMessage), maxMessage))
			*room -= len(m.Before) + len(m.Marked) + len(m.After)
		}
		messages = append(messages, m)
	}
	return messages
}

// quote keeps about limit bytes of the body, around the value at path if there is one.
// Headers are left out: they carry credentials and explain no finding.
func (m *message) quote(from *wire.Message, path wire.Path, limit int) {
	m.Start, m.Broken = strings.TrimSpace(from.Method+" "+from.Path), from.Broken.String()
	if from.Status != 0 {
		m.Start = fmt.Sprint("HTTP ", from.Status)
	}
	if from.Socket != nil {
		m.Start = overSocket(from)
	}
	body, start, end := from.Body, 0, 0
	if wire.Validate(body) == nil {
		if value := wire.Raw(body); len(body) <= maxIndented && value.Indent(jsontext.WithIndent("  ")) == nil {
			body = string(value)
		}
		if found := gjson.Get(body, string(path)); path != "" && found.Index > 0 {
			start, end = found.Index, min(found.Index+len(found.Raw), len(body))
		}
	}
	text := func(s string) string { return display.Text(strings.ReplaceAll(s, "\r\n", "\n")) }
	before, marked, after := body[:start], body[start:end], body[end:]
	if len(body) > limit {
		before, marked = display.ClipStart(before, limit/3), display.Clip(marked, limit/3)
		after = display.Clip(after, max(0, limit-len(before)-len(marked)))
		m.Start += fmt.Sprintf(" (part of %d bytes)", len(from.Body))
	}
	m.Before, m.Marked, m.After = text(before), text(marked), text(after)
}

// overSocket says how a message differs from the frames that it stands for.
func overSocket(m *wire.Message) string {
	switch {
	case m.Method == "":
		return "WebSocket frames"
	case m.Socket.Omitted > 0:
		return "A WebSocket frame, with the " + display.Count(m.Socket.Omitted, "item") + " that it left out put back in"
	}
	return "A WebSocket frame"
}
