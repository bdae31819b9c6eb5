package featurefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// A longer handle is no easier to read than the name.
const maxHandle = 16

// Words that steps use beside a handle.
var reserved = []string{"nothing", "and", "or", "in", "with", "the", "every", "unresolved", "is", "are"}

// nameTools gives a handle to each tool that a step refers to.
func (w *writer) nameTools() {
	c := w.c
	wanted := map[wire.ToolID]bool{}
	want := func(handle string) string {
		wanted[w.owners[handle]] = true
		return ""
	}
	for _, handle := range c.NeededAliases() {
		want(handle)
	}
	calls := slices.Clone(c.Answer.Calls)
	for _, item := range c.History {
		calls = append(calls, item.Calls...)
	}
	for _, call := range calls {
		wanted[call.To] = true
		if call.Payload != nil {
			play.ReplaceAliases(*call.Payload, want)
		}
	}
	for _, chosen := range c.Choice.Tools {
		wanted[chosen.ID] = true
	}
	taken := map[string]bool{}
	for _, tool := range c.Declared() {
		if tool.Raw == "" && w.handles[tool.ID] == "" && (wanted[tool.ID] || len(tool.Schema) > maxColumn) {
			w.handles[tool.ID] = handleFor(tool.ID, taken)
			taken[w.handles[tool.ID]] = true
		}
	}
}

// handleFor takes the first words of the name, then adds the namespace's last word, then a number.
func handleFor(id wire.ToolID, taken map[string]bool) string {
	short := ""
	for _, word := range wordsOf(withTwins(id.Name)) {
		if word == "mcp" {
			continue
		}
		longer := strings.TrimLeft(short+"_"+word, "_0123456789")
		if len(longer) > maxHandle {
			break
		}
		short = longer
	}
	short = cmp.Or(short, "tool")
	server := wordsOf("other " + withTwins(id.Namespace))
	handle := short
	for n := 1; taken[handle] || slices.Contains(reserved, handle); n++ {
		handle = short + "_" + strconv.Itoa(n)
		if n == 1 && id.Namespace != "" && len(server[len(server)-1]) <= maxHandle {
			handle = short + "_" + server[len(server)-1]
		}
	}
	return handle
}

// withTwins puts a word in the place of each alias in a name.
func withTwins(name string) string {
	return play.ReplaceAliases(name, func(string) string { return " twin " })
}

// wordsOf splits a text into its runs of ASCII letters and digits, in lower case.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

func (w *writer) aliasOf(handle string) string {
	name := w.handles[w.owners[handle]]
	if name == "" || handle == "" {
		w.fail("no tool has the handle %q, whose alias the case needs", handle)
	}
	return "{alias of " + name + "}"
}

// tool is a handle once a table has given it, and else the name.
func (w *writer) tool(id wire.ToolID) string {
	if w.named[id] {
		return w.handles[id]
	}
	return w.spelled(id)
}

func (w *writer) spelled(id wire.ToolID) string {
	if id.Namespace == "" {
		return w.quoted(id.Name)
	}
	return w.quoted(id.Name) + " in " + w.quoted(id.Namespace)
}

func (w *writer) tools(ids []wire.ToolID) string {
	return display.List(lists.Map(ids, w.tool), "and")
}
