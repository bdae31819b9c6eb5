package logs

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// The Source.Format of what stands in no log of its own: requests alone, or with an Excerpt.
const (
	Request = "request"
	Pasted  = "pasted"
)

// requests has no consumer of its own. See loose.
var requests = &format{name: Request, about: "request bodies, curl commands, errors, items and events, alone or in any text", owns: isRequest}

func init() { register(requests) }

func isRequest(record gjson.Result) bool {
	hasModel := record.Get("model").Type == gjson.String
	if input := record.Get("input"); input.IsArray() || input.Type == gjson.String {
		first := input.Get("0")
		return hasModel || first.Get("role").Exists() || first.Get("type").Exists() || record.Get("tools").IsArray()
	}
	if record.Get("call_type").Exists() || record.Get("output").Exists() {
		return false
	}
	return hasModel && record.Get("tools").IsArray() || slices.ContainsFunc(apis.All(), func(api wire.API) bool {
		items := record.Get(string(api.Path(wire.Ref{Part: wire.PartItems})))
		return items.IsArray() && (hasModel || items.Get("0.role").Exists())
	})
}
