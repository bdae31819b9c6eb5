package fuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// This share of the cases, in percent, may hold what a translator is allowed to
// refuse. The rest keep testing one that refuses all it may.
const refusableShare = 45

// generator makes the cases of one seed.
type generator struct {
	seed    uint64
	level   judge.Level
	profile *provider.Profile
	style   wire.Style
}

// draft is a case being made.
type draft struct {
	generator
	dice
	play.Case
	limit     int  // the name length to crowd around
	refusable bool // the case may give grounds for a refusal
	// tools holds each identity once, the most contested last.
	tools []play.Tool
	// ambiguousNames are spellings that the relations among the tools make ambiguous.
	ambiguousNames []wire.ToolID
}

// generate returns the case with that number. It depends on nothing but the generator.
func (g generator) generate(number int) testCase {
	random := dice{rand.New(rand.NewPCG(g.seed, uint64(number)))}
	refusable := random.chance(refusableShare)
	for {
		d := &draft{generator: g, dice: random, limit: commonLimit, refusable: refusable}
		if rule, ok := g.profile.Rule(provider.NameLength, apis.OfStyle(g.style)); ok && g.flattens() && d.chance(50) {
			d.limit = rule.Limit
		}
		d.inventTools()
		d.declare()
		d.replay()
		d.choose()
		d.answer()
		t := testCase{Case: d.Case, streamed: d.chance(60)}
		d.addDelivery(&t)
		// Names made for one relation can fall into another by accident.
		if refusable || !t.traits().refusable() {
			d.addContent(&t)
			return t
		}
	}
}

func (g generator) flattens() bool { return !apis.KeepsNamespaces(g.style) }

func (g generator) asks(level judge.Level) bool { return g.level.Includes(level) }

// declare spreads the tools over the places of declaration, and repeats some.
func (d *draft) declare() {
	lists := map[play.ItemKind][]play.Tool{}
	spread := d.chance(35) || !d.flattens()
	for _, i := range d.Perm(len(d.tools)) {
		var place play.ItemKind
		if spread && d.chance(50) {
			place = d.placeFor(d.tools[i])
		}
		lists[place] = append(lists[place], d.tools[i])
	}
	d.Tools = lists[""]
	for _, kind := range oneOf(d.dice, []play.ItemKind{play.Additional, play.Search}, []play.ItemKind{play.Search, play.Additional}) {
		if lists[kind] != nil {
			d.History = append(d.History, play.Item{Kind: kind, Tools: lists[kind]})
		}
	}
	for repeats := 0; repeats < 3 && (d.chance(20) || !d.flattens() && d.chance(40)); repeats++ {
		d.repeat()
	}
	if slices.ContainsFunc(d.History, func(item play.Item) bool { return item.Kind == play.Search }) {
		d.Tools = append(d.Tools, play.Tool{ID: wire.SearchID, Kind: wire.KindSearch})
	}
}

// placeFor picks an input item that can declare the tool. Searches find namespaces.
func (d *draft) placeFor(tool play.Tool) play.ItemKind {
	if tool.ID.Canonical().Namespace != "" && d.chance(60) {
		return play.Search
	}
	return play.Additional
}

// repeat declares a tool again: as it was, reworded, or in conflict.
func (d *draft) repeat() {
	tool := d.contested()
	if tool.ID.Namespace == "" && !d.flattens() {
		return // only namespaces need be merged
	}
	switch {
	case d.chance(35):
		tool.Description = "Does the job " + d.word() + " by " + d.word() + "."
	case !d.refusable || d.chance(40):
	case d.flattens() || d.chance(40):
		tool.Schema = `{"type":"object","properties":{"text":{"type":"string"},"` + d.word() + `_id":{"type":"integer"}}}`
	case d.chance(50):
		tool.Kind = map[wire.Kind]wire.Kind{wire.KindFunction: wire.KindCustom, wire.KindCustom: wire.KindFunction}[tool.Kind]
	default:
		tool.NamespaceMembers = `{"server_label":"` + d.word() + `"}`
	}
	if tool.Kind == wire.KindCustom {
		tool.Schema = ""
	}
	d.History = append(d.History, play.Item{Kind: d.placeFor(tool), Tools: []play.Tool{tool}})
}

// contested picks a tool, mostly one of the latest relation.
func (d *draft) contested() play.Tool {
	if d.chance(60) {
		return oneOf(d.dice, d.tools[max(len(d.tools)-2, 0):]...)
	}
	return oneOf(d.dice, d.tools...)
}

// replay adds earlier calls: to declared tools, by qualified and by bare names, and to others.
func (d *draft) replay() {
	var calls []play.Call
	for _, tool := range d.tools {
		if d.chance(45) {
			calls = append(calls, play.Call{To: tool.ID, Kind: tool.Kind})
		}
	}
	// Now and then a stray choice or reply comes alone, for a translator that refuses a stray history.
	if d.flattens() && d.chance(75) {
		strays := []wire.ToolID{d.ambiguousName()}
		for range d.IntN(4) {
			strays = append(strays, d.stray())
		}
		for _, id := range strays {
			calls = append(calls, play.Call{To: id, Kind: oneOf(d.dice, wire.KindFunction, wire.KindCustom)})
		}
	}
	calls = slices.DeleteFunc(calls, func(call play.Call) bool {
		return !d.refusable && referenceTo(call.To, d.tools).refusable()
	})
	parallel := d.asks(judge.Codex) && d.chance(15)
	for n, i := range d.Perm(len(calls)) {
		call := calls[i]
		if owner := ownerOf(call.To, d.tools); owner != nil {
			call.Kind = owner.Kind
		}
		if last := len(d.History) - 1; parallel && n > 0 {
			d.History[last].Calls = append(d.History[last].Calls, call)
		} else {
			d.History = append(d.History, play.Item{Kind: play.Calls, Calls: []play.Call{call}})
		}
	}
}

func (d *draft) choose() {
	unsupported := !d.profile.Supports(apis.OfStyle(d.style), wire.ChoiceNamed)
	tool := d.contested()
	for _, flat := range d.tools {
		if flat.ID.Namespace == "" && !d.refusable {
			tool = flat // only such a choice must be taken
		}
	}
	chosen := wire.Chosen{ID: tool.ID, Kind: tool.Kind}
	switch flat := tool.ID.Namespace == ""; {
	case unsupported:
	case d.refusable && d.flattens() && d.chance(45):
		chosen = wire.Chosen{ID: d.ambiguousName(), Kind: wire.KindFunction}
		if owner := ownerOf(chosen.ID, d.tools); owner != nil {
			chosen.Kind = owner.Kind
		}
		d.Choice = play.Choice{Mode: wire.ChoiceNamed, Tools: []wire.Chosen{chosen}}
	case d.refusable && d.flattens() && d.chance(70), d.refusable && !d.flattens() && d.chance(40): // which leaves the model free to go astray
	case !flat && !d.refusable:
		if d.chance(40) {
			d.Choice.Mode = oneOf(d.dice, wire.ChoiceRequired, wire.ChoiceAuto, wire.ChoiceNone)
		}
	case d.refusable && d.asks(judge.Hardened) && d.chance(25):
		d.Choice = play.Choice{Mode: wire.ChoiceAllowed, Tools: []wire.Chosen{chosen}}
		if other := d.contested(); other.ID != tool.ID && (other.ID.Namespace == "" || d.flattens()) {
			d.Choice.Tools = append(d.Choice.Tools, wire.Chosen{ID: other.ID, Kind: other.Kind})
		}
	case d.refusable || d.chance(65):
		d.Choice = play.Choice{Mode: wire.ChoiceNamed, Tools: []wire.Chosen{chosen}}
	}
}

func (d *draft) answer() {
	switch {
	case d.Choice.Tools != nil || d.Choice.Mode == wire.ChoiceNone: // the model obeys
	case d.refusable && (d.flattens() && d.chance(90) || d.chance(30)):
		d.callVerbatim(oneOf(d.dice, d.ambiguousName, d.ambiguousName, d.ambiguousName, d.ambiguousName, d.misspelled)())
		if d.asks(judge.Codex) && d.chance(60) {
			d.callVerbatim(d.misspelled())
		}
	default:
		d.Answer.Calls = []play.Call{{To: d.contested().ID}}
		for d.asks(judge.Codex) && len(d.Answer.Calls) < 3 && d.chance(20) {
			d.Answer.Calls = append(d.Answer.Calls, play.Call{To: d.contested().ID})
		}
		// Arguments that would not survive being parsed and written again, or searched for the alias.
		if call := &d.Answer.Calls[0]; d.chance(20) {
			call.Payload = new(`{ "text" : "caf\u00e9 <` + play.AliasOf(declarationOf(call.To, d.tools).Handle) + `>" }`)
		}
	}
}

// callVerbatim makes the model call a name, whatever it was offered.
func (d *draft) callVerbatim(name wire.ToolID) {
	if d.flattens() {
		name = wire.ToolID{Name: name.Joined()} // the model knows no namespaces
	}
	if d.fits(name) && declarationOf(name, d.tools) == nil {
		d.Answer.Calls = append(d.Answer.Calls, play.Call{To: name, Verbatim: true})
	}
}

// addDelivery adds what has nothing to do with names: the stream's shape, the dialect, and a second turn.
func (d *draft) addDelivery(t *testCase) {
	settled := !d.refusable && t.traits()&(flatLikeJoined|learned) == 0
	if settled && d.chance(20) {
		t.secondRequest = sentAgain
	} else if settled && d.asks(judge.Hardened) && d.flattens() && d.chance(25) {
		t.secondRequest = rearranged
	}
	if !d.asks(judge.Codex) {
		return
	}
	if settled && t.secondRequest == "" && t.Answer.Calls != nil && d.chance(15) {
		t.secondRequest = continued
	}
	if d.chance(10) {
		t.Dialect = oneOf(d.dice, play.Dialects()...)
	}
	t.Answer.Speaks, t.Answer.Reasons = d.chance(8), d.chance(8)
	// One shape at a time is what providers are known to send.
	shape := oneOf(d.dice, slices.Concat(wire.Shapes(), apis.OfStyle(d.style).Traits().OwnShapes)...)
	if d.chance(30) && !slices.Contains(unmendedShapes, shape) && (!slices.Contains(hardenedShapes, shape) || d.asks(judge.Hardened)) {
		t.Answer.Shapes = []wire.Shape{shape}
	}
}

var (
	// No general rule asks a translator to mend these.
	unmendedShapes = []wire.Shape{wire.ShapeSearchAsString, wire.ShapeOwnNamespace, wire.ShapeNoStream}
	// The scenarios ask for these only at level hardened.
	hardenedShapes = []wire.Shape{wire.ShapeSplitName, wire.ShapeRefusal, wire.ShapeContentParts, wire.ShapeLateName, wire.ShapeNoTotal}
)

// dice is the only source of chance.
type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

func oneOf[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }
