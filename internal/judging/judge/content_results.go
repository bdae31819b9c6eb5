package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

// answer ties a result of the client's to the upstream.
type answer struct {
	// call is the index of the client's call that it is the first result of, or wire.None.
	call int
	// items are the upstream's results of that call.
	items []int
}

// callsOfResults gives each result the latest earlier call with its id, or wire.None. Some providers use the same ids in every turn.
func callsOfResults(request *wire.Request) []int {
	owners, latest, next := make([]int, len(request.Results)), map[string]int{}, 0
	for i, result := range request.Results {
		for ; next < len(request.Calls) && request.Calls[next].Item < result.Item; next++ {
			latest[request.Calls[next].CallID] = next
		}
		owners[i] = wire.None
		if call, known := latest[result.CallID]; known {
			owners[i] = call
		}
	}
	return owners
}

// pairResults has an answer for each of the client's results, by its item.
func (t requestPair) pairResults() map[int]answer {
	delivered := map[*wire.Call][]int{}
	for i, call := range callsOfResults(t.upstreamRequest) {
		if call != wire.None {
			replay := &t.upstreamRequest.Calls[call]
			delivered[replay] = append(delivered[replay], t.upstreamRequest.Results[i].Item)
		}
	}
	answers, seen := map[int]answer{}, map[int]bool{wire.None: true}
	for i, call := range callsOfResults(t.clientRequest) {
		a := answer{call: wire.None}
		if !seen[call] {
			a = answer{call, delivered[t.replays[call]]}
		}
		answers[t.clientRequest.Results[i].Item], seen[call] = a, true
	}
	return answers
}

func (t *contentCheck) followResult(pieces []piece, a answer) {
	if a.call != wire.None {
		t.openCalls--
	}
	var own span
	if a.items != nil {
		own = span{t.upstream.startOfItem(a.items[0]), t.upstream.ofItem(a.items[len(a.items)-1]).end}
		t.reached.advance(a.items[0], own.start)
	}
	// A result with an image may have to move to a user message, as may one that has no call.
	mayMove := a.items == nil || slices.ContainsFunc(pieces, func(p piece) bool { return p.Attachment != "" })
	rest := own
	for i := range pieces {
		p := &pieces[i]
		at, ok := t.upstream.find(p.key, rest, roleResult)
		found := ok && slices.Contains(a.items, t.upstream.pieceAt(at.start).item)
		switch {
		case found && p.Attachment != "" && t.traits.TextResults: // it can only stand behind all the text
			t.accept(p, at)
		case found:
			t.accept(p, at)
			rest.start = at.end
		case !t.isEncodedIn(own, p) && !t.isValueOf(a, p):
			t.explainResult(p, own, a, mayMove)
		}
	}
}

// isValueOf reports whether a text that is JSON became the object of its result, or a member of that.
func (t *contentCheck) isValueOf(a answer, p *piece) bool {
	same := func(value gjson.Result) bool { return wire.SameValue(p.Text, value.Raw) }
	return slices.ContainsFunc(t.upstreamRequest.Results, func(result wire.Result) bool {
		if result.Value == "" || !slices.Contains(a.items, result.Item) {
			return false
		}
		object := gjson.Parse(result.Value)
		return same(object) || slices.ContainsFunc(object.Get("@values").Array(), same)
	})
}

// isEncodedIn reports whether a text was put in a stretch as JSON, as Codex itself once did with a list of parts.
func (t *contentCheck) isEncodedIn(within span, p *piece) bool {
	for offset := within.start; offset < within.end && p.Attachment == ""; offset = t.upstream.pieceAt(offset).end {
		text := t.upstream.pieceAt(offset).Text
		opening := strings.IndexAny(text, `[{"`)
		if opening < 0 {
			continue
		}
		for decoder := wire.NewDecoder(text[opening:]); ; {
			token, err := decoder.ReadToken()
			if err != nil {
				break
			}
			if token.Kind() == '"' && strings.Contains(token.String(), strings.TrimSpace(p.Text)) {
				return true
			}
		}
	}
	return false
}

func (t *contentCheck) explainResult(p *piece, own span, a answer, mayMove bool) {
	if t.full(resultLost) || t.full(resultMispaired) || t.full(textChanged) || t.full(roleChanged) {
		return // each search costs the whole transcript
	}
	at, ok := t.upstream.find(p.key, own)
	if ok {
		t.upstream.take(at)
		t.reportOrder(p, at)
		return
	}
	at, ok = t.upstream.find(p.key, t.upstream.from(own.end))
	if !ok {
		at, ok = t.upstream.find(p.key, t.upstream.all())
	}
	distinct := len(p.key) >= minDistinct || marker.Text.First(p.Text) != ""
	switch {
	case ok && a.items != nil && t.counts[historyChanged.ID] > 0 && t.answerOneID(a.items[0], t.upstream.pieceAt(at.start).item):
		t.upstream.take(at) // it answers a repeat of its call, which is the finding
	case ok && a.items != nil && distinct && t.upstream.pieceAt(at.start).role == roleResult:
		t.upstream.take(at)
		t.reportUpstream(resultMispaired, Finding{
			At: placeOf(t.upstream.pieceAt(at.start)), Expected: "the result at " + t.upstreamRequest.Spell(wire.ItemRef(a.items[0])), Actual: "another result",
			Message: t.describe(p) + " reached the upstream as that of another call",
		})
	case ok && mayMove:
		t.accept(p, at)
	case ok && distinct:
		t.upstream.take(at)
		t.reportRole(roleChanged, p, at)
	case a.items != nil:
		t.explainLoss(p, own, resultLost)
	case !t.isEncodedIn(t.upstream.all(), p):
		t.explainLoss(p, t.upstream.all(), resultLost)
	}
}

// answerOneID reports whether two items of the upstream's request are results with the same call id.
func (t *contentCheck) answerOneID(one, other int) bool {
	both := lists.Only(t.upstreamRequest.Results, func(result wire.Result) bool { return result.Item == one || result.Item == other })
	return len(both) == 2 && both[0].CallID == both[1].CallID
}

// checkIDsDistinct sees that calls with ids of their own still have them, since
// nothing else ties a result to its call. Where calls stand in a message, each may start afresh.
func (t *contentCheck) checkIDsDistinct() {
	type slot struct {
		message int
		id      string
	}
	owners := map[slot]string{}
	for i, replay := range t.replays {
		if replay == nil {
			continue
		}
		at, id := slot{id: replay.CallID}, t.clientRequest.Calls[i].CallID
		if t.traits.CallsInMessage {
			at.message = replay.Item
		}
		if other, taken := owners[at]; taken && other != id {
			t.reportUpstream(resultMispaired, Finding{
				At: replay.Ref(), Expected: "an id of its own", Actual: quote(replay.CallID),
				Message: fmt.Sprintf("two calls are replayed with the one id %s, so their results cannot be told apart", replay.CallID),
			})
		}
		owners[at] = id
	}
}
