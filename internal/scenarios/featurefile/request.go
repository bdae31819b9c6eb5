package featurefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// request writes the Given steps that build the request.
func (w *writer) request() {
	c := w.c
	if c.Transport != "" {
		w.step(steps.UsesSocket, map[play.Transport]string{play.TriesSocket: "tries", play.NeedsSocket: "talks over"}[c.Transport])
	}
	if c.Dialect != "" {
		w.step(steps.Speaks, c.Dialect)
	}
	if script := c.Script(); len(script) > 1 {
		w.reveal(script[0].Tools)
	} else {
		w.topLevel(false, c.Tools)
	}
	if c.Request != "" {
		w.step(steps.SendsFile, strconv.Quote(w.sideFile("request", ".json", c.Request)))
		w.noteRaw(c.Request)
	}
	for _, item := range c.History {
		w.item(item)
	}
	if members := w.choice(); members != "" {
		w.step(steps.AlsoHas)
		w.json(members)
	}
	if c.Compacts != "" {
		w.step(steps.Compacts, c.Compacts)
	}
	if c.Zstd {
		w.step(steps.Compressed)
	}
	if c.Watch {
		w.step(steps.Watched)
	}
}

func (w *writer) reveal(first []play.Tool) {
	learned := lists.Map(w.c.NeededAliases(), func(handle string) wire.ToolID { return w.owners[handle] })
	w.topLevel(false, first)
	w.step(steps.Revealed, len(learned) == 1, w.tools(learned))
	tools := w.c.Tools
	if len(tools) >= len(first) && slices.EqualFunc(first, tools[:len(first)], func(a, b play.Tool) bool {
		b.Handle = ""
		return a == b
	}) {
		w.topLevel(true, tools[len(first):])
		return
	}
	// Only a table replaces the list, even with nothing.
	w.declare(tools, steps.NowDeclares)
}

// topLevel declares raw entries in doc strings, and the rest in tables.
func (w *writer) topLevel(also bool, tools []play.Tool) {
	for ; len(tools) > 0; also = true {
		run := slices.IndexFunc(tools, func(tool play.Tool) bool { return tool.Raw != "" })
		if run < 0 {
			run = len(tools)
		}
		if run > 0 {
			w.declare(tools[:run], steps.Declares, also)
		} else {
			w.step(steps.DeclaresEntry, also)
			w.json(tools[0].Raw)
			w.noteRaw(`{"tools":[` + tools[0].Raw + `]}`)
		}
		tools = tools[max(run, 1):]
	}
}

// declare writes a step with a table of tools, and then the schemas that a cell would not show well.
func (w *writer) declare(tools []play.Tool, step *steps.Definition, values ...any) {
	w.step(step, values...)
	if len(tools) == 0 {
		w.out.WriteString(indent + "| name |\n")
		return
	}
	last := map[wire.ToolID]int{}
	for i, tool := range tools {
		last[tool.ID] = i
	}
	var later []play.Tool
	rows := [][]string{{"as", "namespace", "name", "kind", "description", "description bytes", "schema", "members", "namespace members", "entry"}}
	for i, tool := range tools {
		if tool.Raw != "" {
			rows = append(rows, append(make([]string, len(rows[0])-1), compact(tool.Raw)))
			w.noteRaw(`{"tools":[` + tool.Raw + `]}`)
			continue
		}
		schema, kind := compact(tool.Schema), cmp.Or(tool.Kind, wire.KindFunction)
		if len(schema) > maxColumn && last[tool.ID] == i {
			tool.Schema = schema
			later = append(later, tool)
			schema = ""
		}
		w.kinds[tool.ID.Canonical()], w.named[tool.ID] = kind, w.handles[tool.ID] != ""
		rows = append(rows, []string{
			w.handles[tool.ID], w.literal(tool.ID.Namespace, false), w.literal(tool.ID.Name, false),
			strings.TrimPrefix(string(kind), string(wire.KindFunction)), w.literal(tool.Description, false),
			optionalNumber(tool.DescriptionSize), schema, compact(tool.Members), compact(tool.NamespaceMembers), "",
		})
	}
	w.table(rows)
	for _, tool := range later {
		w.step(steps.SchemaIs, w.tool(tool.ID))
		w.compactJSON(tool.Schema)
	}
}

// noteRaw notes the kinds of the tools in a raw request, as the steps will.
func (w *writer) noteRaw(request string) {
	parsed, err := responses.ReadRequest(request)
	if err != nil {
		w.fail("the case holds JSON that cannot be read: %w", err)
		return
	}
	for _, tool := range parsed.Tools {
		if tool.Kind.Callable() {
			w.kinds[tool.ID.Canonical()] = tool.Kind
		}
	}
}

// kindOf is the kind that a step gives a call or a choice that states none.
func (w *writer) kindOf(id wire.ToolID) wire.Kind {
	return cmp.Or(w.kinds[id.Canonical()], wire.KindFunction)
}

// choice writes the choice, and returns the members that remain to be set.
func (w *writer) choice() string {
	choice := w.c.Choice
	var ids []wire.ToolID
	for _, chosen := range choice.Tools {
		if cmp.Or(chosen.Kind, wire.KindFunction) != w.kindOf(chosen.ID) {
			return w.rawChoice()
		}
		ids = append(ids, chosen.ID)
	}
	switch {
	case choice.Mode == "":
	case choice.Mode == wire.ChoiceNamed:
		w.step(steps.Chooses, w.tool(ids[0]))
	case choice.Mode != wire.ChoiceAllowed:
		w.step(steps.ChoiceIs, choice.Mode)
	case ids == nil:
		return w.rawChoice()
	default:
		w.step(steps.AllowsOnly, w.tools(ids))
	}
	return w.c.Members
}

// rawChoice puts among the members a choice that no step can make.
func (w *writer) rawChoice() string {
	member := w.c.Choice.Member()
	if play.HoldsAlias(member) {
		w.fail("a choice that holds an alias must have the kind of its tool")
	}
	if rest := strings.TrimPrefix(compact(w.c.Members), "{"); len(rest) > 1 {
		return strings.TrimSuffix(member, "}") + "," + rest
	}
	return member
}
