package reference

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// refusal says why a request cannot be passed on with its meaning kept.
type refusal struct{ path, reason string }

func refuse(path, format string, args ...any) error {
	return &refusal{path, fmt.Sprintf(format, args...)}
}

func (r *refusal) Error() string { return fmt.Sprintf("Invalid '%s': %s.", r.path, r.reason) }

func (x *exchange) refused(err error) {
	failure := wire.Error{Message: err.Error(), Type: wire.InvalidRequest}
	if r, ok := errors.AsType[*refusal](err); ok {
		failure.Param, x.problem = r.path, "refused "+r.path
	}
	x.fail(http.StatusBadRequest, failure)
}

// Codex stays within 128 bytes. The name is repeated for each child, so it needs some limit.
const maxNamespace = 1024

// checkDeclarations refuses tools that cannot be read, which would otherwise
// vanish on the way and leave the model without them.
func checkDeclarations(request *wire.Request) error {
	if tools := request.Field("tools"); tools.Type != gjson.Null && !tools.IsArray() {
		return refuse("tools", "The tools are not a list")
	}
	for i, item := range request.Items {
		if item.Type != wire.ItemAdditionalTools && item.Type != wire.ItemSearchOutput {
			continue
		}
		if tools := gjson.Get(item.Raw, "tools"); tools.Type != gjson.Null && !tools.IsArray() {
			return refuse(request.Spell(wire.ItemRef(i))+".tools", "The tools are not a list")
		}
	}
	for _, ns := range request.Namespaces {
		if len(ns.Name) > maxNamespace {
			return refuse(request.Spell(ns.Ref()), "The namespace's name has %d bytes; the limit is %d", len(ns.Name), maxNamespace)
		}
		if ns.Malformed != "" {
			return refuse(request.Spell(ns.Ref()), "The namespace %q is malformed: %s", ns.Name, ns.Malformed)
		}
	}
	for i := range request.Tools {
		switch tool := &request.Tools[i]; {
		case tool.Kind == "":
			return refuse(request.Spell(tool.Ref()), "The tool has no type")
		case tool.Kind.Callable() && tool.ID.Name == "":
			return refuse(request.Spell(tool.Ref()), "The tool has no name")
		}
	}
	return nil
}
