package reports

import (
	"fmt"
	"slices"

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
	// Output is what the translator printed while it failed.
	Output string
}

// exchangesOf shows the turns that have findings, or the last turn of a blocked play.
// It takes what it quotes from room.
func exchangesOf(s *result.Scenario, room *int) []exchange {
	stopped := slices.IndexFunc(s.Plays, func(play result.Play) bool { return play.Blocked != "" && len(play.Turns) > 0 })
	if len(s.Findings) == 0 && len(s.Faults()) > 0 && stopped >= 0 {
		return []exchange{exchangeOf(s, stopped, len(s.Plays[stopped].Turns)-1, nil, room)}
	}
	var exchanges []exchange
	left := len(s.Findings)
	for _, same := range lists.Head(lists.Group(s.Findings, func(f result.Finding) [2]int { return [2]int{f.Play, f.Turn} }), maxExchanges) {
		exchanges = append(exchanges, exchangeOf(s, same[0].Play, same[0].Turn, same, room))
		left -= min(len(same), maxFindings)
	}
	if len(exchanges) > 0 {
		exchanges[len(exchanges)-1].More = left
	}
	return exchanges
}

func exchangeOf(s *result.Scenario, play, number int, findings []result.Finding, room *int) exchange {
	e := exchange{Findings: lists.Head(findings, maxFindings)}
	if turn := s.Turn(play, number); turn != nil {
		e.Title, e.Messages, e.Output = playTitle(s.Plays[play], number), messagesOf(turn, findings, room), display.Text(turn.Output)
	}
	return e
}

// printedDuring is what the translator printed while it gave that failure.
func printedDuring(f result.Failure) string {
	if turn := f.Scenario.Turn(f.Play, f.Turn); turn != nil {
		return display.Text(turn.Output)
	}
	return ""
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
		side   judge.Side
		layout wire.Layout
	}{
		{"Client request", turn.Client.Request, "", nil},
		{"Upstream request" + label, upstream.Request, judge.UpstreamSide, layoutOf(upstream.Request)},
		{"Upstream reply", upstream.Response, "", nil},
		{"Client reply", turn.Client.Response, judge.ClientSide, responses.API},
	} {
		own := lists.Only(findings, func(f result.Finding) bool { return part.side != "" && f.Side == part.side })
		m := message{Route: part.route, Absent: part.Message == nil, AtFault: len(own) > 0}
		if !m.Absent {
			faults := lists.Map(own, func(f result.Finding) wire.Ref { return f.At })
			*room -= m.quote(part.Message, part.layout, faults, min(max(*room, minMessage), maxMessage))
		}
		messages = append(messages, m)
	}
	return messages
}

// layoutOf knows where the places of findings are in a request, which may be missing or unreadable.
func layoutOf(m *wire.Message) wire.Layout {
	if m != nil {
		if request, err := apis.ReadRequest(m); err == nil {
			return request
		}
	}
	return apis.Of(m)
}
