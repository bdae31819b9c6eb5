package faulty

import (
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// edit returns the raw JSON that replaces a value. In a list it may return
// nothing, or several values joined by commas.
type edit = func(gjson.Result) string

func remove(gjson.Result) string      { return "" }
func twice(value gjson.Result) string { return value.Raw + "," + value.Raw }

// putRaw sets a path to raw JSON, or deletes it if that is empty.
func putRaw(path, raw string) edit {
	return func(value gjson.Result) string {
		// sjson fails only on a malformed path, and these are constants.
		if raw == "" {
			out, _ := sjson.Delete(value.Raw, path)
			return out
		}
		out, _ := sjson.SetRaw(value.Raw, path, raw)
		return out
	}
}

func put(path string, value any) edit { return putRaw(path, wire.Encode(value)) }
func drop(path string) edit           { return putRaw(path, "") }

// steps applies edits one after another.
func steps(edits ...edit) edit {
	return func(value gjson.Result) string {
		for _, e := range edits {
			value = gjson.Parse(e(value))
		}
		return value.Raw
	}
}

// at edits what stands at a path, if anything does.
func at(path string, e edit) edit {
	return func(value gjson.Result) string {
		if inner := value.Get(path); inner.Exists() {
			return putRaw(path, e(inner))(value)
		}
		return value.Raw
	}
}

// text edits the string at a path.
func text(path string, e func(string) string) edit {
	return at(path, func(value gjson.Result) string { return wire.Encode(e(value.Str)) })
}

// elements edits each element of a list.
func elements(e edit) edit {
	return func(list gjson.Result) string {
		if !list.IsArray() {
			return list.Raw
		}
		return rawjson.Map(list, func(_ string, element gjson.Result) string { return e(element) })
	}
}

func each(path string, e edit) edit { return at(path, elements(e)) }

// only edits the values that match a gjson query, such as type=="custom".
func only(query string, e edit) edit {
	return func(value gjson.Result) string {
		if gjson.Get("["+value.Raw+"]", "#("+query+")").Exists() {
			return e(value)
		}
		return value.Raw
	}
}

func ofType(kind string, e edit) edit { return only(`type=="`+kind+`"`, e) }

// eachEntry edits the entries of every list of tools in a request.
func eachEntry(e edit) edit { return steps(each("tools", e), each("input", each("tools", e))) }

func eachNamespace(e edit) edit { return eachEntry(ofType("namespace", e)) }

// eachTool edits every declaration. A namespace that is left empty goes too.
func eachTool(e func(id wire.ToolID, tool gjson.Result) string) edit {
	return eachEntry(func(entry gjson.Result) string {
		if entry.Get("type").Str != "namespace" {
			return e(identity(entry), entry)
		}
		return steps(each("tools", func(child gjson.Result) string {
			return e(wire.ToolID{Namespace: entry.Get("name").Str, Name: child.Get("name").Str}, child)
		}), only("tools.#==0", remove))(entry)
	})
}

// everyTool is eachTool for an edit that needs no identity.
func everyTool(e edit) edit {
	return eachTool(func(_ wire.ToolID, tool gjson.Result) string { return e(tool) })
}

// eachChatCall edits the calls in a Chat request's history.
func eachChatCall(e edit) edit { return each("messages", each("tool_calls", e)) }

// identity reads the name and namespace of a call, a choice or a flat tool.
func identity(value gjson.Result) wire.ToolID {
	return wire.ToolID{Namespace: value.Get("namespace").Str, Name: value.Get("name").Str}
}

// identify writes them.
func identify(id wire.ToolID) edit {
	if id.Namespace == "" {
		return steps(put("name", id.Name), drop("namespace"))
	}
	return steps(put("name", id.Name), put("namespace", id.Namespace))
}

// everywhere edits a value and every object inside it.
func everywhere(e edit) edit {
	return func(value gjson.Result) string {
		if !value.IsObject() {
			return elements(everywhere(e))(value)
		}
		return e(gjson.Parse(rawjson.Map(value, func(_ string, member gjson.Result) string { return everywhere(e)(member) })))
	}
}

// move puts a member under another key.
func move(from, to string) edit {
	return func(value gjson.Result) string {
		if !value.Get(from).Exists() {
			return value.Raw
		}
		return steps(putRaw(to, value.Get(from).Raw), drop(from))(value)
	}
}

func inRole(role string, e edit) edit { return only(`role=="`+role+`"`, e) }

// onList rearranges a list as a whole.
func onList(path string, arrange func([]gjson.Result) []gjson.Result) edit {
	return at(path, func(list gjson.Result) string {
		raws := lists.Map(arrange(list.Array()), func(element gjson.Result) string { return element.Raw })
		return rawjson.Array(raws...)
	})
}

// prepending puts elements at the start of a list.
func prepending(path string, first ...string) edit {
	return at(path, func(list gjson.Result) string { return rawjson.Array(slices.Concat(first, rawjson.Elements(list))...) })
}

// firstOfEach drops the elements of a list whose key, if it is not empty, an earlier one has.
func firstOfEach(path string, key func(gjson.Result) string) edit {
	return onList(path, func(all []gjson.Result) []gjson.Result {
		seen := map[string]bool{}
		return slices.DeleteFunc(all, func(element gjson.Result) bool {
			repeated := seen[key(element)]
			seen[key(element)] = key(element) != ""
			return repeated
		})
	})
}

// firstResultOnly keeps one result for each call id.
var firstResultOnly = firstOfEach("input", func(item gjson.Result) string {
	if !item.Get("output").Exists() {
		return ""
	}
	return item.Get("call_id").Str
})
