package shrink

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/playing/play"
)

// Real schemas nest a dozen levels. Each level is copied, so a limit keeps the work linear.
const maxDepth = 64

// properties takes properties out of schemas, from equal schemas alike.
func properties(c *play.Case, take func() bool) {
	pruned := map[string]string{"": ""}
	for _, list := range lists(c) {
		for i, tool := range *list {
			// A reference may point at a property.
			if strings.Contains(tool.Schema, "/properties/") {
				continue
			}
			if _, asked := pruned[tool.Schema]; !asked {
				pruned[tool.Schema] = prune(gjson.Parse(tool.Schema), maxDepth, take)
			}
			(*list)[i].Schema = pruned[tool.Schema]
		}
	}
}

// prune returns a schema without the properties taken, which leave its required list too.
func prune(schema gjson.Result, depth int, take func() bool) string {
	if schema.Type != gjson.JSON || depth == 0 {
		return schema.Raw
	}
	gone := map[string]bool{}
	for name := range schema.Get("properties").ForEach {
		gone[name.Str] = take()
	}
	return rebuild(schema, func(key, value gjson.Result) string {
		switch {
		case key.Str == "properties" && value.IsObject():
			return rebuild(value, func(name, property gjson.Result) string {
				if gone[name.Str] {
					return ""
				}
				return prune(property, depth-1, take)
			})
		case key.Str == "required" && value.IsArray():
			return rebuild(value, func(_, name gjson.Result) string {
				if gone[name.Str] {
					return ""
				}
				return name.Raw
			})
		}
		return prune(value, depth-1, take)
	})
}

// rebuild maps the values of an object or array, and leaves out those that become empty.
func rebuild(parent gjson.Result, change func(key, value gjson.Result) string) string {
	var parts []string
	for key, value := range parent.ForEach {
		switch raw := change(key, value); {
		case raw == "":
		case parent.IsArray():
			parts = append(parts, raw)
		default:
			parts = append(parts, key.Raw+":"+raw)
		}
	}
	if parent.IsArray() {
		return "[" + strings.Join(parts, ",") + "]"
	}
	return "{" + strings.Join(parts, ",") + "}"
}
