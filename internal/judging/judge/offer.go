package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/jsonschema"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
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
		t.checkSchema(entry, offered[0])
		t.checkRequired(entry, offered[0])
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
	lines := lists.Map(offered, func(each *wire.Tool) string { return t.lineAs(entry, each.ID) })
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

// checkValid sees that a schema which the translator wrote or changed is one that providers take.
func (t offerCheck) checkValid(entry *client.Entry, offered *wire.Tool) {
	declared := entry.Latest()
	if offered.Schema == declared.Schema && offered.Kind == declared.Kind || len(entry.Declarations) > 1 {
		return
	}
	schema, f := jsonschema.Parse(offered.Schema), Finding{At: offered.Ref().With(wire.DetailSchema), Tool: entry.ID}
	switch defect := schema.Defect(); {
	case defect != nil && jsonschema.Parse(declared.Schema).Defect() == nil:
		f.Expected, f.Actual = "valid JSON Schema", quote(defect.Key+": "+defect.Raw())
		f.Message = fmt.Sprintf("the schema of %s was given an invalid %s", t.name(entry.ID), defect.Key)
		t.reportUpstream(anySchemaChanged, f)
	case offered.Strict == "true" && offered.Kind != declared.Kind && !schema.IsStrict():
		f.Expected, f.Actual = "every property required, and no other allowed", quote(offered.Schema)
		f.Message = fmt.Sprintf("%s is offered as a strict function, and its schema is not strict", t.name(entry.ID))
		t.reportUpstream(valueInvented, f)
	}
}

func (t offerCheck) checkSchema(entry *client.Entry, offered *wire.Tool) {
	t.checkValid(entry, offered)
	var loss *schemaLoss
	for _, declaration := range entry.Declarations {
		if declaration.Kind == wire.KindCustom {
			t.checkInputSchema(entry, offered)
			return
		}
		loss = compareSchemas(declaration.Schema, offered.Schema, t.traits.ReducedSchemas)
		if loss == nil {
			t.checkRootType(entry, declaration, offered)
			return
		}
	}
	at := offered.Ref().With(wire.DetailSchema)
	at.Below = loss.path
	r := schemaChanged
	if entry.Latest().Kind == wire.KindSearch {
		// A function that stands for the search may have a schema of the translator's, if it has the query.
		if offered.Kind != wire.KindSearch && takesText(offered.Schema, "query") {
			return
		}
		r = anySchemaChanged
	}
	t.reportUpstream(r, Finding{
		At: at, Tool: entry.ID,
		Expected: quote(loss.declared), Actual: quote(loss.offered),
		Message: fmt.Sprintf("the schema of %s lost or changed %s", t.name(entry.ID), wire.Path("parameters").Join(loss.path)),
	})
}

// checkInputSchema sees that a function which stands for a custom tool has a parameter for its input.
func (t offerCheck) checkInputSchema(entry *client.Entry, offered *wire.Tool) {
	if offered.Kind == wire.KindFunction && !takesText(offered.Schema, "") && len(entry.Declarations) == 1 {
		t.reportUpstream(anySchemaChanged, Finding{
			At: offered.Ref().With(wire.DetailSchema), Tool: entry.ID, Expected: "an object with a string for its input", Actual: quote(cmp.Or(offered.Schema, nothing)),
			Message: fmt.Sprintf("%s is offered as a function whose schema has no place for its input", t.name(entry.ID)),
		})
	}
}

// takesText reports whether a schema is that of an object with a string of that name, or of any, and requires only what it has.
func takesText(schema, name string) bool {
	root := jsonschema.Parse(schema)
	isText := func(property *jsonschema.Node) bool {
		return (name == "" || property.Key == name) && strings.Contains(property.Get("type").Raw(), `"string"`)
	}
	unknown := func(required *jsonschema.Node) bool { return root.Get("properties").Get(required.Text()) == nil }
	return root.Get("type").Text() == "object" && slices.ContainsFunc(root.Get("properties").Children(), isText) &&
		!slices.ContainsFunc(root.Get("required").Values(), unknown)
}

// checkRootType sees that a schema keeps the type at its root, without which many providers refuse it.
func (t offerCheck) checkRootType(entry *client.Entry, declared, offered *wire.Tool) {
	if declared.Schema != offered.Schema && gjson.Get(declared.Schema, "type").Str == "object" && offered.Schema != "" && !gjson.Get(offered.Schema, "type").Exists() {
		t.reportUpstream(anySchemaChanged, Finding{
			At: offered.Ref().With(wire.DetailSchema).Member("type"), Tool: entry.ID, Expected: `"object"`, Actual: nothing,
			Message: fmt.Sprintf("the schema of %s lost the type at its root", t.name(entry.ID)),
		})
	}
}
