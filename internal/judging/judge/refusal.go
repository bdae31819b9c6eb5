package judge

import (
	"net/http"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// The tightest limit that providers set. A translator may apply it to all of them.
const commonToolLimit = 128

// malformed returns a namespace that holds something and cannot be read, or nil.
func (t *trial) malformed() *wire.Namespace {
	for i := range t.request.Namespaces {
		if ns := &t.request.Namespaces[i]; ns.Malformed != "" && !isEmptyNamespace(ns) {
			return ns
		}
	}
	return nil
}

// An empty namespace may be refused, or dropped without loss.
func isEmptyNamespace(ns *wire.Namespace) bool {
	return ns.Name != "" && ns.First == ns.End && !strings.Contains(ns.Raw[1:], "{")
}

// groundsForRefusal says what in the request or the model's answer the
// requirements let a translator refuse. It is empty if nothing does.
func (t *trial) groundsForRefusal() string {
	request := t.request
	switch {
	case slices.ContainsFunc(request.Namespaces, func(ns wire.Namespace) bool { return ns.Malformed != "" }):
		return "a namespace is malformed"
	case t.joinClash():
		return "two namespaced tools join to one name"
	case t.conflicted():
		return "repeated declarations conflict"
	case t.choiceNamespaced():
		return "the API has no form for a choice of a namespaced tool"
	case t.choiceUnbacked():
		return "no declaration backs the choice"
	case request.Choice.Mode == wire.ChoiceAllowed:
		return "allowed_tools is optional"
	case len(t.declared.Entries) > 0 && slices.ContainsFunc(request.Calls, t.isUnbacked):
		return "no single declaration backs a call in the history"
	case t.sent != nil && slices.ContainsFunc(t.sent.Calls, func(c wire.Call) bool { return !t.aliases.isOffered(c.Tool) }):
		return "the model called a name that it was not offered"
	case len(t.declared.Entries) > commonToolLimit:
		return "there are more tools than many providers take"
	case request.Field("previous_response_id").Str != "":
		return "previous_response_id is optional"
	case t.got.Status == http.StatusUnsupportedMediaType && t.turn.Client.Request.Header.Get("Content-Encoding") != "":
		return "compressed requests are optional"
	case t.expects(ClaimRefusable) || t.expects(ClaimError):
		return "the scenario says so"
	}
	return ""
}

func (t *trial) isUnbacked(call wire.Call) bool {
	backed := t.backing(call.Tool)
	return call.Kind != wire.KindSearch && (backed.unbacked() || backed.exact == nil && !backed.claimed || t.isSharedLocalName(call.Tool))
}

// providerCannot says what the request needs that the provider does not have.
// A translator may refuse that whatever the scenario expects.
func (t *trial) providerCannot() string {
	_, noCycles := t.Profile.Rule(provider.SchemaRecursive, t.Style.API())
	switch {
	case t.beyondHelp != "":
		return t.beyondHelp
	case t.tooManyTools():
		return "the provider takes fewer tools"
	case t.choiceUnsupported():
		return "the provider takes no forced choice"
	case noCycles && slices.ContainsFunc(t.request.Tools, func(tool wire.Tool) bool { return strings.Contains(tool.Schema, `"$ref"`) }):
		return "the provider takes no recursive schema"
	case t.Style == wire.StyleResponses:
		for _, v := range t.Profile.Check(t.request) {
			if v.Check != provider.DuplicateNamespace {
				return "the provider would not take the request with its namespaces kept"
			}
		}
	}
	return ""
}
