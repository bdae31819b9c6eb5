package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// offerCheck holds each declared tool to what the model was offered.
type offerCheck struct{ requestPair }

func (t offerCheck) run() {
	if t.malformed() != nil {
		return // the turn must fail as a whole
	}
	for _, entry := range t.declared.Entries {
		offered := t.aliases.of[entry]
		if offered == nil {
			t.checkMissing(entry)
			continue
		}
		t.checkAlias(entry, offered)
		t.checkDescription(entry, offered)
		t.checkSchema(entry, offered[0])
	}
	if unidentified, left := t.unidentifiedTools(), len(t.aliases.unclaimed); unidentified > left {
		t.reportUpstream(toolLost, Finding{
			At: theTools, Expected: fmt.Sprintf("%d tools that look alike", unidentified), Actual: fmt.Sprintf("at most %d", left),
			Message: "a declared tool is not among those that the model can call, though it cannot be told which",
		})
	}
}

// unidentifiedTools counts the tools that must be offered, and that a log does not identify.
func (t requestPair) unidentifiedTools() (count int) {
	for entry := range t.aliases.unidentified {
		if t.aliases.mayBeOffered(entry) && entry.Latest().Kind != wire.KindSearch && !t.mayBeDropped(entry) {
			count++
		}
	}
	return count
}

func (t offerCheck) checkMissing(entry *client.Entry) {
	switch {
	case t.mayBeDropped(entry):
	case t.aliases.mayBeOffered(entry):
		t.note("it cannot be told which upstream tool, if any, is %s", entry.ID)
	default:
		r := toolLost
		if entry.Latest().Kind == wire.KindSearch {
			r = searchLost
		}
		t.reportUpstream(r, Finding{
			At: theTools, Tool: entry.ID, Expected: t.line(entry.ID), Actual: "not offered",
			Message: fmt.Sprintf("%s, declared at %s, is not among the tools that the model can call", t.name(entry.ID), t.clientRequest.Spell(entry.Declarations[0].Ref())),
		})
	}
}

func (t *declarations) mayBeDropped(entry *client.Entry) bool {
	choice, tool := t.clientRequest.Choice, entry.Latest()
	switch {
	case t.mergeTarget(entry) != nil, choice.Mode == wire.ChoiceNone:
		return true
	case tool.Deferred && tool.At.Item == wire.None && t.declared.Exact(wire.SearchID) != nil:
		return true // not searched for yet
	case choice.Mode == wire.ChoiceNamed || choice.Mode == wire.ChoiceAllowed:
		return !slices.ContainsFunc(choice.Tools, func(c wire.Chosen) bool { return t.declared.Exact(c.ID) == entry })
	}
	return false
}

func (t offerCheck) checkAlias(entry *client.Entry, offered []*wire.Tool) {
	tool := offered[0]
	if first := t.aliases.owner(tool.ID); first != entry && t.mergeTarget(entry) != first || len(offered) == 1 && t.sharesWithInjected(tool) {
		other := "a tool that the translator added"
		if first != entry {
			other = t.name(first.ID)
		}
		t.reportUpstream(aliasShared, Finding{
			At: tool.Ref().With(wire.DetailName), Tool: entry.ID,
			Expected: t.line(entry.ID) + ", under a name of its own", Actual: t.lineAs(entry, tool.ID),
			Message: fmt.Sprintf("%s and %s are both offered as %s", other, t.name(entry.ID), spell(tool.ID)),
		})
	}
	// Kept repeats, and one name offered twice, are for the provider to object to.
	if len(offered) == 1 || t.keepsNamespaces && len(offered) <= len(entry.Declarations) && !inOneList(offered) ||
		tool.ID == offered[1].ID && t.violates(provider.DuplicateTool) {
		return
	}
	lines := make([]string, len(offered))
	for i, each := range offered {
		lines[i] = t.lineAs(entry, each.ID)
	}
	t.reportUpstream(toolRepeated, Finding{
		At: offered[1].Ref().With(wire.DetailName), Tool: entry.ID, Expected: lines[0], Actual: strings.Join(lines, "\n"),
		Message: fmt.Sprintf("%s is offered %d times", t.name(entry.ID), len(offered)),
	})
}

func (t offerCheck) sharesWithInjected(tool *wire.Tool) bool {
	return t.live && slices.ContainsFunc(t.aliases.unclaimed, func(other *wire.Tool) bool { return other.ID == tool.ID })
}

// inOneList reports whether the first two are children of one occurrence of a namespace.
func inOneList(tools []*wire.Tool) bool {
	a, b := tools[0].At, tools[1].At
	return a.Child != wire.None && a.Item == b.Item && a.Index == b.Index
}

func (t offerCheck) checkDescription(entry *client.Entry, offered []*wire.Tool) {
	latest := entry.Latest()
	// Unmarked descriptions are a log's. There a rewrite cannot be told from a loss.
	if latest.Kind == wire.KindSearch || marker.Tool.First(latest.Description()) == "" {
		return
	}
	kept := func(declaration *wire.Tool) bool {
		return slices.ContainsFunc(offered, func(tool *wire.Tool) bool { return containsWords(tool.Description(), declaration.Description()) })
	}
	if kept(latest) {
		return
	}
	r, what := descriptionChanged, "lost its description, or part of it"
	if slices.ContainsFunc(entry.Declarations, kept) {
		r, what = descriptionStale, "has an older description"
	}
	t.reportUpstream(r, Finding{
		At: offered[0].Ref().With(wire.DetailDescription), Tool: entry.ID,
		Expected: quote(latest.Description()), Actual: quote(offered[0].Description()),
		Message: t.name(entry.ID) + " " + what,
	})
}

// containsWords is strings.Contains that lets white space change.
func containsWords(text, part string) bool {
	return strings.Contains(text, part) ||
		strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(part), " "))
}

func (t offerCheck) checkSchema(entry *client.Entry, offered *wire.Tool) {
	var loss *schemaLoss
	for _, declaration := range entry.Declarations {
		if declaration.Kind != wire.KindFunction {
			return
		}
		loss = compareSchemas(declaration.Schema, offered.Schema)
		if loss == nil {
			return
		}
	}
	at := offered.Ref().With(wire.DetailSchema)
	at.Below = loss.path
	t.reportUpstream(schemaChanged, Finding{
		At: at, Tool: entry.ID,
		Expected: quote(loss.declared), Actual: quote(loss.offered),
		Message: fmt.Sprintf("the schema of %s lost or changed %s", t.name(entry.ID), wire.Path("parameters").Join(loss.path)),
	})
}
