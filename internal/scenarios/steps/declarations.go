package steps

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// Steps that declare tools.
var (
	Declares = define(Given, "the client [also] declares:", declares,
		"Adds tools to the top-level list. Columns: "+strings.Join(columns, ", ")+".").takes(Table)
	NowDeclares = define(Given, "the client now declares:", nowDeclares,
		"Replaces the top-level list.").takes(Table)
	_ = define(Given, "the client [also] declares N ordinary tools", declaresOrdinary,
		"Adds short-named functions, ten to a namespace.")
	DeclaresEntry = define(Given, "the client [also] declares this entry:", declaresEntry,
		"Adds raw JSON to the top-level list, such as a hosted tool or a malformed namespace.").takes(DocString)
	_ = define(Given, "the client also declares HANDLE, a flat tool named like that alias", declaresTwin,
		"Adds a function named like the alias that was last revealed.")
	SchemaIs = define(Given, "the schema of TOOL is:", setsSchema,
		"Sets the parameters of the tool's latest declaration.").takes(DocString)
	AdditionalDeclares = define(Given, "an additional_tools item declares:", declaresIn(play.Additional),
		"Adds such an item to the history.").takes(Table)
	SearchFinds = define(Given, "a tool search finds:", declaresIn(play.Search),
		"Adds a search call and its output to the history, and declares tool_search if need be. After a search that the model made, it is that search's output.").takes(Table)
	SearchFindsNothing = define(Given, "a tool search finds nothing", declaresIn(play.Search),
		"The same, with an empty output.")
)

var columns = []string{"as", "namespace", "name", "kind", "description", "description bytes", "schema", "members", "namespace members", "entry"}

// table reads and declares the tools of a table.
func (b *Builder) table(rows [][]string) ([]play.Tool, error) {
	return readTable(rows, columns, b.cell, b.declareRow)
}

func (b *Builder) declareRow(tool *play.Tool) error {
	if tool.Raw != "" {
		return b.declareRaw(`{"tools":[` + tool.Raw + `]}`)
	}
	tool.Kind = cmp.Or(tool.Kind, wire.KindFunction)
	if tool.Kind == wire.KindSearch {
		tool.ID = wire.SearchID
	}
	if tool.ID.Name == "" {
		return errors.New("the tool has no name")
	}
	return b.declare(*tool)
}

func (b *Builder) cell(tool *play.Tool, column, cell string) (err error) {
	switch column {
	case "as":
		tool.Handle = cell
		if !wholeHandle.MatchString(cell) || is(cell, nothing) {
			err = fmt.Errorf("%q is no handle: use one word of letters, digits, _ and -, other than %q", cell, nothing)
		}
	case "namespace":
		tool.ID.Namespace, err = b.name(cell)
	case "name":
		tool.ID.Name, err = b.name(cell)
	case "kind":
		tool.Kind = wire.Kind(strings.ToLower(cell))
		if !tool.Kind.Callable() {
			err = fmt.Errorf("%q is not function, custom or tool_search", cell)
		}
	case "description":
		tool.Description, err = unquote(cell)
	case "description bytes":
		tool.DescriptionSize, err = count(cell, maxPayload)
	case "schema":
		tool.Schema, err = jsonObject(cell)
	case "members":
		tool.Members, err = jsonObject(cell)
	case "entry":
		tool.Raw, err = jsonObject(cell)
	default:
		tool.NamespaceMembers, err = jsonObject(cell)
	}
	return err
}

func declares(b *Builder, a arguments) error {
	tools, err := b.table(a.Table)
	b.next.Tools = append(b.next.Tools, tools...)
	return err
}

func nowDeclares(b *Builder, a arguments) error {
	b.next.Tools = nil
	return declares(b, a)
}

func declaresOrdinary(b *Builder, a arguments) error {
	const perNamespace = 10
	n, err := count(a.words[1], wire.MaxTools-len(b.next.Tools))
	for i := range n {
		number := len(b.next.Tools)
		id := wire.ToolID{Namespace: "mcp__server_" + strconv.Itoa(number-i%perNamespace), Name: "task_" + strconv.Itoa(number)}
		tool := play.Tool{ID: id, Kind: wire.KindFunction}
		b.next.Tools = append(b.next.Tools, tool)
		err = b.declare(tool)
	}
	return err
}

func declaresEntry(b *Builder, a arguments) error {
	entry, err := jsonObject(*a.DocString)
	if err != nil {
		return err
	}
	b.next.Tools = append(b.next.Tools, play.Tool{Raw: entry})
	return b.declareRaw(`{"tools":[` + entry + `]}`)
}

func declaresTwin(b *Builder, a arguments) error {
	if b.revealed == "" {
		return errors.New("no alias has been revealed yet")
	}
	tool := play.Tool{Handle: a.words[0], ID: wire.ToolID{Name: play.AliasOf(b.revealed)}, Kind: wire.KindFunction}
	b.next.Tools = append(b.next.Tools, tool)
	return b.declare(tool)
}

func setsSchema(b *Builder, a arguments) error {
	ids, err := b.declaredTools(a.words[0])
	if err != nil {
		return err
	}
	lists := [][]play.Tool{b.next.Tools}
	for _, item := range b.next.History {
		lists = append(lists, item.Tools)
	}
	for _, tools := range slices.Backward(lists) {
		for i := range slices.Backward(tools) {
			if tools[i].ID == ids[0] {
				tools[i].Schema, err = jsonObject(*a.DocString)
				return err
			}
		}
	}
	return fmt.Errorf("no table of this turn declares %s", ids[0])
}

func declaresIn(kind play.ItemKind) func(*Builder, arguments) error {
	return func(b *Builder, a arguments) error {
		tools, err := b.table(a.Table)
		b.next.History = append(b.next.History, play.Item{Kind: kind, Tools: tools})
		if err == nil && kind == play.Search && b.kinds[wire.SearchID] == "" {
			search := play.Tool{ID: wire.SearchID, Kind: wire.KindSearch}
			b.next.Tools = append(b.next.Tools, search)
			err = b.declare(search)
		}
		return err
	}
}
