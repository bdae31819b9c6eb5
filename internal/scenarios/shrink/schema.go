package shrink

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/jsonschema"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/playing/play"
)

// properties removes properties out of schemas, from equal schemas alike.
func properties(c *play.Case, selected func() bool) {
	pruned := map[string]string{"": ""}
	for _, list := range toolLists(c) {
		for i, tool := range *list {
			// A reference may point at a property.
			if strings.Contains(tool.Schema, "/properties/") {
				continue
			}
			if _, asked := pruned[tool.Schema]; !asked {
				pruned[tool.Schema] = prune(tool.Schema, selected)
			}
			(*list)[i].Schema = pruned[tool.Schema]
		}
	}
}

// prune returns a schema without the properties taken, which leave its required list too.
func prune(schema string, selected func() bool) string {
	root, gone := jsonschema.Parse(schema), map[*jsonschema.Node][]string{}
	root.Walk(func(n *jsonschema.Node, _ bool) {
		properties, required := n.Get("properties"), n.Get("required")
		for _, property := range properties.Children() {
			if selected() {
				gone[properties] = append(gone[properties], property.Key)
				gone[required] = gone[properties]
			}
		}
	})
	return root.Rewrite(func(n *jsonschema.Node, raw string) string {
		if gone[n] == nil || n.Children() == nil {
			return raw
		}
		return rawjson.Map(gjson.Parse(raw), func(key string, value gjson.Result) string {
			if slices.Contains(gone[n], cmp.Or(key, value.Str)) {
				return ""
			}
			return value.Raw
		})
	})
}
