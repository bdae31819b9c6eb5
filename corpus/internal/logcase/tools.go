package logcase

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// declarations returns each list of tools, by the item that holds it.
func (v *conversion) declarations() map[int][]play.Tool {
	request, lists := v.Request, map[int][]play.Tool{}
	statesStrict := slices.ContainsFunc(request.Tools, func(tool wire.Tool) bool { return tool.Strict != "" })
	lists[wire.None] = make([]play.Tool, 0, len(request.Tools))
	add := func(at wire.Place, tools ...play.Tool) { lists[at.Item] = append(lists[at.Item], tools...) }
	namespaces := request.Namespaces
	for i := 0; i < len(request.Tools) || len(namespaces) > 0; {
		if len(namespaces) == 0 || namespaces[0].First > i {
			add(request.Tools[i].At, v.tool(&request.Tools[i], statesStrict))
			i++
			continue
		}
		ns := &namespaces[0]
		add(ns.At, v.namespace(ns, lists[ns.At.Item], statesStrict)...)
		i, namespaces = ns.End, namespaces[1:]
	}
	return lists
}

func (v *conversion) namespace(ns *wire.Namespace, before []play.Tool, statesStrict bool) []play.Tool {
	children := v.Request.Children(ns)
	if ns.Malformed != "" {
		return []play.Tool{{Raw: whole(ns.Raw)}}
	}
	own := rest(ns.Raw, "type", "name", "description", "tools")
	switch description := v.description(wire.ToolID{Namespace: ns.Name}, ns.Description.Str); {
	case ns.Description.Str == "":
		own = append(own, "description", cmp.Or(ns.Description.Raw, "null"))
	case description != "":
		own = append(own, "description", wire.Encode(description))
	}
	// A member that changes nothing keeps two neighbouring occurrences apart.
	if n := len(before); n > 0 && before[n-1].ID.Namespace == ns.Name && before[n-1].NamespaceMembers == objectOf(own) {
		own = append(own, "type", `"namespace"`)
	}
	tools := make([]play.Tool, len(children))
	for i := range children {
		tools[i] = v.tool(&children[i], statesStrict)
		tools[i].NamespaceMembers = objectOf(own)
	}
	return tools
}

func (v *conversion) tool(tool *wire.Tool, statesStrict bool) play.Tool {
	if !tool.Kind.Callable() || tool.ID.Name == "" {
		return play.Tool{Raw: whole(tool.Raw)}
	}
	out := play.Tool{ID: tool.ID, Kind: tool.Kind, Description: v.description(tool.ID.Canonical(), tool.Description())}
	// What a table's row sends anyway. Any other value, or its absence, is spelled out.
	usual := map[string]string{"type": `"` + string(tool.Kind) + `"`}
	if tool.At.Item != wire.None && v.Request.Items[tool.At.Item].Type == wire.ItemSearchOutput {
		usual["defer_loading"] = "true"
	}
	switch {
	case tool.Kind == wire.KindSearch:
		usual["execution"] = `"client"`
	case tool.Kind == wire.KindFunction && statesStrict:
		usual["strict"] = "false"
	}
	if tool.Kind == wire.KindCustom {
		// A redacted grammar is no grammar, so the row's own stands for it.
		usual["format"] = tool.Format
		if v.KeepText || gjson.Get(tool.Format, "type").Str != "grammar" {
			usual["format"] = "other"
		}
	} else {
		if gjson.Parse(tool.Schema).IsObject() {
			out.Schema = tool.Schema
		}
		usual["parameters"] = cmp.Or(out.Schema, "other")
	}
	out.Members = objectOf(unusual(tool.Raw, usual))
	return out
}

// unusual returns the members in which a declaration differs from the usual ones. A null removes one.
func unusual(raw string, usual map[string]string) rawjson.Members {
	var different rawjson.Members
	in := rawjson.NewCursor(raw, 0)
	for rawKey := range in.RawKeys {
		key, value := rawjson.Unquote(rawKey), in.Raw()
		if key != "name" && key != "description" && usual[key] != value {
			different = withMember(different, rawKey, value)
		}
		delete(usual, key)
	}
	if len(usual) == 0 {
		return different
	}
	for _, missing := range slices.Sorted(maps.Keys(usual)) {
		different = append(different, missing, "null")
	}
	return different
}

type wording struct {
	of   wire.ToolID
	text string
}

// description is empty for the first wording of a tool or namespace, and tells later ones apart.
func (v *conversion) description(of wire.ToolID, text string) string {
	if v.KeepText {
		return text
	}
	key := wording{of, text}
	if v.wordings[key] == 0 {
		v.counts[of]++
		v.wordings[key] = v.counts[of]
	}
	if v.wordings[key] == 1 {
		return ""
	}
	return "Wording " + strconv.Itoa(v.wordings[key]) + "."
}

// declareLeaked declares the tool behind each flat MCP name in a rollout, which lacks
// it. Codex has every MCP tool in a namespace, and the fault shows wherever the name is split.
func (v *conversion) declareLeaked() {
	declared := map[wire.ToolID]bool{}
	for _, call := range v.Request.Calls {
		name, at := call.Tool.Name, strings.LastIndex(call.Tool.Name, "__")
		if call.Tool.Namespace != "" || !strings.HasPrefix(name, "mcp__") || at <= len("mcp__") || at+2 == len(name) ||
			v.requirements.Meant(call.Tool) != nil || declared[call.Tool] {
			continue
		}
		declared[call.Tool] = true
		tool := play.Tool{ID: wire.ToolID{Namespace: name[:at], Name: name[at+2:]}, Kind: call.Kind}
		// Beside its siblings, so that the namespace does not repeat.
		place := slices.IndexFunc(v.out.Tools, func(other play.Tool) bool { return other.ID.Namespace == tool.ID.Namespace })
		if place < 0 {
			place = len(v.out.Tools)
		} else {
			tool.NamespaceMembers = v.out.Tools[place].NamespaceMembers
		}
		v.out.Tools = slices.Insert(v.out.Tools, place, tool)
	}
	if len(declared) == 0 {
		return
	}
	v.note("A name that came back flat is declared as the namespace and name that join to it.")
	if request, err := v.out.Preview(play.AliasOf); err == nil {
		v.requirements = judge.RequirementsOf(request)
	}
}
