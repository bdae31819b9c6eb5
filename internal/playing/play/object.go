package play

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// object is a JSON object under construction. It keeps its members in order and
// their values raw, since a request may start from a user's own JSON.
type object []member

type member struct{ key, raw string }

func parseObject(raw string) object {
	var o object
	for key, value := range gjson.Parse(raw).ForEach {
		o = append(o, member{key.Str, value.Raw})
	}
	return o
}

// texts makes an object of string members, given as key, value, key, value.
func texts(pairs ...string) object {
	o := make(object, 0, len(pairs)/2+3)
	for pair := range slices.Chunk(pairs, 2) {
		o = append(o, member{pair[0], quoted(pair[1])})
	}
	return o
}

func quoted(text string) string { return string(gjson.AppendJSONString(nil, text)) }

func list(raws []string) string { return "[" + strings.Join(raws, ",") + "]" }

func (o object) get(key string) gjson.Result {
	if i := o.index(key); i >= 0 {
		return gjson.Parse(o[i].raw)
	}
	return gjson.Result{}
}

func (o object) index(key string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.key == key })
}

func (o object) set(key, raw string) object {
	if i := o.index(key); i >= 0 {
		o[i].raw = raw
		return o
	}
	return append(o, member{key, raw})
}

// merge sets the members of a raw object, and removes those that it has as null.
func (o object) merge(raw string) object {
	for _, m := range parseObject(raw) {
		if o = o.set(m.key, m.raw); m.raw == "null" {
			o = slices.Delete(o, o.index(m.key), o.index(m.key)+1)
		}
	}
	return o
}

func (o object) named(id wire.ToolID) object {
	if id.Namespace != "" {
		o = o.set("namespace", quoted(id.Namespace))
	}
	return o.set("name", quoted(id.Name))
}

func (o object) String() string {
	size := 2
	for _, m := range o {
		size += len(m.key) + len(m.raw) + 4
	}
	out := append(make([]byte, 0, size), '{')
	for i, m := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(gjson.AppendJSONString(out, m.key), ':'), m.raw...)
	}
	return string(append(out, '}'))
}

func raws(array gjson.Result) []string {
	var values []string
	if array.IsArray() {
		for _, value := range array.ForEach {
			values = append(values, value.Raw)
		}
	}
	return values
}
