package judge

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// contentCheck finds each message, result and image of the client again upstream: whole, once, in order and in its role.
// It goes by content, so it needs no marker.
type contentCheck struct {
	requestPair
	profile  *provider.Profile
	upstream *transcript
	// answers gives, by the item of a client's result, where the upstream has the results of its call.
	answers map[int]answer

	// The upstream may put all prompts first, so they have an order of their own.
	promptsEnd int
	// reached is how far the conversation has come upstream, and beforeCalls how far it was before the open calls.
	reached, beforeCalls position
	openCalls            int
	begun                bool // something other than a prompt has been said
	firstItem            int  // where upstream

	found   []match
	missing []*piece // attachments
}

// position is a place in the upstream's conversation.
type position struct{ item, offset int }

func (p *position) advance(item, offset int) {
	p.item, p.offset = max(p.item, item), max(p.offset, offset)
}

// match is a piece of the client's and its place upstream.
type match struct {
	*piece
	at span
}

func newContentCheck(pair requestPair, profile *provider.Profile) *contentCheck {
	return &contentCheck{requestPair: pair, profile: profile, upstream: newTranscript(pair.upstreamRequest), answers: pair.pairResults(), firstItem: len(pair.upstreamRequest.Items)}
}

func (t *contentCheck) run() {
	t.checkIDsDistinct()
	all := piecesOf(t.clientRequest)
	pieces, calls := all, 0
	awaited := map[int]bool{}
	for _, a := range t.answers {
		awaited[a.call] = true
	}
	for item := wire.None; item < len(t.clientRequest.Items); item++ {
		count := 0
		for count < len(pieces) && pieces[count].item == item {
			count++
		}
		own := pieces[:count]
		pieces = pieces[count:]
		switch a, isResult := t.answers[item]; {
		case calls < len(t.replays) && t.clientRequest.Calls[calls].Item == item:
			t.followCall(calls, awaited[calls])
			calls++
		case isResult:
			t.followResult(own, a)
		default:
			for i := range own {
				t.followMessage(&own[i])
			}
		}
	}
	t.checkRepeats()
	t.checkMissingAttachments()
	t.checkEmptyMessages(all)
}

func (t *contentCheck) followCall(index int, awaited bool) {
	replay, call := t.replays[index], &t.clientRequest.Calls[index]
	t.begun = true
	if t.openCalls == 0 {
		t.beforeCalls = t.reached
	}
	if awaited {
		t.openCalls++
	}
	if replay == nil {
		return
	}
	overtakes := false
	if index > 0 && t.replays[index-1] != nil {
		overtakes = replay.Item == t.replays[index-1].Item && replay.Index < t.replays[index-1].Index
	}
	if replay.Item < t.reached.item || overtakes {
		t.reportUpstream(orderChanged, Finding{
			At: replay.Ref(), Tool: call.Tool, Expected: "after what the client sent before it", Actual: "before that",
			Message: fmt.Sprintf("the call at %s reached the upstream out of order", t.clientRequest.Spell(call.Ref())),
		})
	}
	t.reached.advance(replay.Item, t.upstream.startOfItem(replay.Item))
}

func (t *contentCheck) followMessage(p *piece) {
	if p.role == rolePrompt {
		t.followPrompt(p)
		return
	}
	t.begun = true
	from := t.nextPosition()
	at, ok := t.upstream.find(p.key, t.upstream.from(from.offset), p.role)
	if !ok {
		t.explainMessage(p, p.role)
		return
	}
	t.accept(p, at)
	from.advance(t.upstream.pieceAt(at.end-1).item, at.end)
	t.firstItem = min(t.firstItem, t.upstream.pieceAt(at.start).item)
}

// nextPosition is the earliest place for the next message. One that stands between calls
// and their results must move before the calls or behind the results, so it binds no other.
func (t *contentCheck) nextPosition() *position {
	if t.openCalls > 0 {
		return new(t.beforeCalls)
	}
	return &t.reached
}

// followPrompt lets a later prompt move to the start or be a user's text, since some providers take a system message only there.
func (t *contentCheck) followPrompt(p *piece) {
	from := t.nextPosition()
	at, ok := t.upstream.find(p.key, t.upstream.from(t.promptsEnd), rolePrompt)
	if ok {
		t.promptsEnd = at.end
	} else {
		at, ok = t.upstream.find(p.key, t.upstream.all(), roleUser)
	}
	if !ok {
		t.explainMessage(p, rolePrompt)
		return
	}
	t.accept(p, at)
	holder := t.upstream.pieceAt(at.start)
	switch {
	case !t.begun && holder.role == roleUser && p.Attachment == "" && (p.item == wire.None || !t.traits.NoDeveloperRole):
		t.reportRole(promptDemoted, p, at)
	case at.start < from.offset && holder.item > t.firstItem:
		t.reportOrder(p, at)
	}
	from.advance(holder.item, at.end)
}

// accept takes a piece's place upstream, and sees that nothing but white space around it has changed.
func (t *contentCheck) accept(p *piece, at span) {
	t.upstream.take(at)
	t.found = append(t.found, match{p, at})
	holder := t.upstream.pieceAt(at.start)
	switch {
	case p.Attachment != "":
		t.checkDetail(p, holder)
	case at.end > holder.end: // it was split, perhaps at white space
	case p.Type == "output_text" && holder.Type == "input_text" && holder.role == roleAssistant:
		t.reportUpstream(roleChanged, Finding{
			At: placeOf(holder), Expected: p.Type, Actual: holder.Type,
			Message: fmt.Sprintf("%s reached the upstream in a part of the user's type, which OpenAI refuses", t.describe(p)),
		})
	case strings.Contains(holder.Text, p.Text), p.role == roleResult && t.isEncodedIn(span{holder.start, holder.end}, p):
	case p.role == roleResult && strings.Contains(holder.Text, strings.TrimSpace(p.Text)):
		t.reportChange(spaceTrimmed, p, holder, "lost the white space at its ends")
	case !strings.Contains(holder.Text, strings.TrimSpace(p.Text)) && !wire.SameJSON(p.Text, holder.Text):
		t.reportChange(textChanged, p, holder, "reached the upstream with other white space")
	}
}

// explainMessage says what became of a piece that is not where it belongs.
func (t *contentCheck) explainMessage(p *piece, role string) {
	if t.full(messageLost) || t.full(textChanged) || t.full(orderChanged) || t.full(roleChanged) {
		return // each search costs the whole transcript
	}
	if at, ok := t.upstream.find(p.key, t.upstream.all(), role); ok {
		t.upstream.take(at)
		t.reportOrder(p, at)
		return
	}
	// A short text can be inside any other by chance, so it counts only as a piece of its own.
	if at, ok := t.upstream.find(p.key, t.upstream.all()); ok && (len(p.key) >= minDistinct || t.isWholePiece(at)) {
		t.upstream.take(at)
		t.reportRole(roleChanged, p, at)
		return
	}
	t.explainLoss(p, t.upstream.all(), messageLost)
}

// A text of this many bytes is not inside another by chance.
const minDistinct = 24

func (t *contentCheck) isWholePiece(at span) bool {
	holder := t.upstream.pieceAt(at.start)
	return at == span{holder.start, holder.end}
}

// explainLoss tells a piece that was cut or changed within a stretch from one that is gone.
func (t *contentCheck) explainLoss(p *piece, within span, lost *Rule) {
	if p.Attachment != "" {
		t.missing = append(t.missing, p)
		return
	}
	mark := marker.Text.First(p.Text)
	clues := [][]byte{[]byte(mark)}
	if len(p.key) >= minDistinct {
		clues = append(clues, p.key[:minDistinct], p.key[len(p.key)-minDistinct:])
	}
	for _, clue := range slices.DeleteFunc(clues, func(clue []byte) bool { return len(clue) == 0 }) {
		at, found := t.upstream.find(clue, within)
		if !found {
			continue
		}
		holder := t.upstream.pieceAt(at.start)
		// Two long texts can begin alike, so a piece with another marker is not this one.
		// At level core, a marked result that lost its marker counts as lost.
		isAnother := mark != "" && marker.Text.First(holder.Text) != ""
		if string(clue) == mark || t.applies(textChanged) && !isAnother {
			t.reportChange(textChanged, p, holder, "was cut or changed on its way to the upstream")
			return
		}
	}
	if mark == "" && lost == messageLost {
		lost = unmarkedMessageLost
	}
	t.reportUpstream(lost, Finding{At: theItems, Expected: quote(p.Text), Actual: nothing, Message: t.describe(p) + " did not reach the upstream"})
}

func (t *contentCheck) reportChange(r *Rule, p, holder *piece, what string) {
	f := Finding{At: placeOf(holder), Message: t.describe(p) + " " + what}
	f.Expected, f.Actual = aroundDifference(p.Text, holder.Text)
	t.reportUpstream(r, f)
}

func (t *contentCheck) reportOrder(p *piece, at span) {
	t.reportUpstream(orderChanged, Finding{
		At: placeOf(t.upstream.pieceAt(at.start)), Expected: "after what the client sent before it", Actual: "before that",
		Message: t.describe(p) + " reached the upstream out of order",
	})
}

func (t *contentCheck) reportRole(r *Rule, p *piece, at span) {
	holder := t.upstream.pieceAt(at.start)
	t.reportUpstream(r, Finding{
		At: placeOf(holder), Expected: "the role " + p.role, Actual: "the role " + holder.role,
		Message: t.describe(p) + " reached the upstream in another role",
	})
}

func placeOf(p *piece) wire.Ref {
	if p.item == wire.None {
		return thePrompt
	}
	return wire.ItemRef(p.item)
}

// describe names a piece of the client's within a sentence.
func (t *contentCheck) describe(p *piece) string {
	if p.item == wire.None {
		return "the text of the instructions"
	}
	what, holder := "text", t.clientRequest.Items[p.item].Role+" message"
	if p.Attachment != "" {
		what = "an image or file"
	}
	if p.role == roleResult {
		holder = "result"
	}
	return fmt.Sprintf("%s of the %s at %s", what, strings.TrimSpace(holder), t.clientRequest.Spell(wire.ItemRef(p.item)))
}

// checkRepeats looks for the client's pieces in what is left, which is what the translator added.
func (t *contentCheck) checkRepeats() {
	added := t.upstream.left(t.upstream.all())
	if len(added) == 0 {
		return
	}
	untouched := map[string]*piece{}
	for i := range t.upstream.pieces {
		if p := &t.upstream.pieces[i]; len(p.key) < minDistinct && bytes.Equal(t.upstream.text[p.start:p.end], p.key) {
			untouched[p.role+string(p.key)] = p
		}
	}
	for _, m := range t.found {
		var again *piece
		switch {
		case t.full(textRepeated):
			return
		case len(m.key) < minDistinct && t.isWholePiece(m.at):
			again = untouched[m.role+string(m.key)]
		case len(m.key) >= minDistinct && bytes.Contains(added, m.key):
			at, _ := t.upstream.find(m.key, t.upstream.all())
			again = t.upstream.pieceAt(at.start)
		}
		if again != nil {
			t.reportUpstream(textRepeated, Finding{
				At: placeOf(again), Expected: "once", Actual: "again: " + quote(m.Text),
				Message: t.describe(m.piece) + " reached the upstream more than once",
			})
		}
	}
}

// checkEmptyMessages sees that no message without content is made up, since providers refuse those.
func (t *contentCheck) checkEmptyMessages(sent []piece) {
	lite := t.clientRequest.Holds(wire.ItemAdditionalTools)
	own := emptyMessages(t.clientRequest, sent)
	made := emptyMessages(t.upstreamRequest, t.upstream.pieces)
	for _, i := range made[min(len(own), len(made)):] {
		item := t.upstreamRequest.Items[i]
		f := Finding{At: wire.ItemRef(i), Expected: nothing, Actual: quote(item.Raw)}
		switch {
		case lite && item.Role != roleAssistant:
			f.Message = "an additional_tools item became an empty " + item.Role + " message"
			t.reportUpstream(toolsAsMessage, f)
		case t.counts[messageLost.ID] == 0 && len(t.missing) == 0 && !t.violates(provider.ItemShape) && !t.violates(provider.EmptyContent):
			f.Message = "the upstream got an empty " + item.Role + " message that the client did not send"
			t.reportUpstream(valueInvented, f)
		}
	}
}

// emptyMessages lists the messages that say nothing and call nothing.
func emptyMessages(request *wire.Request, pieces []piece) []int {
	filled := map[int]bool{}
	for _, p := range pieces {
		filled[p.item] = true
	}
	for _, call := range request.Calls {
		filled[call.Item] = true
	}
	var empty []int
	for i, item := range request.Items {
		if item.Type == wire.ItemMessage && !filled[i] {
			empty = append(empty, i)
		}
	}
	return empty
}
