package judge

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// The tightest limit that providers set. A translator may apply it to all of them.
const commonToolLimit = 128

// malformed returns a namespace that holds something and cannot be read, or nil.
func (t *declarations) malformed() *wire.Namespace {
	for i := range t.clientRequest.Namespaces {
		if ns := &t.clientRequest.Namespaces[i]; ns.Malformed != "" && !isEmptyNamespace(ns) {
			return ns
		}
	}
	return nil
}

// An empty namespace may be refused, or dropped without loss.
func isEmptyNamespace(ns *wire.Namespace) bool {
	return ns.Name != "" && ns.First == ns.End && !strings.Contains(ns.Raw[1:], "{")
}

// reasonToRefuse says what in the request or the model's answer the rules let a
// translator refuse. It is empty if nothing does.
func (t *turnFacts) reasonToRefuse() string {
	switch reason := t.reasonToRefuseRequest(); {
	case reason != "":
		return reason
	case t.modelInventedName():
		return "the model called a name that it was not offered"
	case t.upstreamReply != nil && slices.ContainsFunc(t.upstreamReply.Calls, isNameless):
		return "the model's call has no name"
	case t.clientReply.Status == http.StatusUnsupportedMediaType && t.turn.Client.Request.Header.Get("Content-Encoding") != "":
		return "compressed requests are optional"
	case t.expects(ClaimRefusable) || t.expects(ClaimError):
		return "the scenario says so"
	}
	return ""
}

func (t *attempt) modelInventedName() bool {
	return t.upstreamReply != nil && slices.ContainsFunc(t.upstreamReply.Calls, func(c wire.Call) bool { return !t.aliases.isOffered(c.Tool) && !isNameless(c) })
}

func isNameless(call wire.Call) bool { return call.Tool.Name == "" }

func (t *declarations) reasonToRefuseRequest() string {
	request := t.clientRequest
	switch {
	case slices.ContainsFunc(request.Namespaces, func(ns wire.Namespace) bool { return ns.Malformed != "" }):
		return "a namespace is malformed"
	case t.joinClash():
		return "two namespaced tools join to one name"
	case t.conflicted():
		return "repeated declarations conflict"
	case t.choiceNamespaced():
		return "the API has no form for a choice of a namespaced tool"
	case t.choiceUnresolved():
		return "the choice names no declared tool"
	case request.Choice.Mode == wire.ChoiceAllowed:
		return "allowed_tools is optional"
	case len(t.declared.Entries) > 0 && slices.ContainsFunc(request.Calls, t.isUnresolved):
		return "a call in the history names no single declared tool"
	case len(t.declared.Entries) > commonToolLimit:
		return "there are more tools than many providers take"
	case request.Field(responses.PreviousID).Str != "":
		return "previous_response_id is optional"
	case slices.ContainsFunc(request.Items, isEncryptedTask):
		return "only OpenAI can read an agent's encrypted message"
	}
	return ""
}

func isEncryptedTask(item wire.Item) bool {
	return item.Type == wire.ItemAgentMessage && responses.IsCiphertext(encryptedPart(item))
}

func encryptedPart(item wire.Item) string {
	return gjson.Get(string(item.Content), "#(encrypted_content).encrypted_content").Str
}

func (t *declarations) isUnresolved(call wire.Call) bool {
	resolved := t.resolve(call.Tool)
	return call.Kind != wire.KindSearch && (resolved.unresolved() || resolved.exact == nil && !resolved.claimed || t.isSharedLocalName(call.Tool))
}

// providerCannot says what the request needs that the provider does not have.
// A translator may refuse that whatever the scenario expects.
func (t *turnFacts) providerCannot() string {
	_, noCycles := t.Profile.Rule(provider.SchemaRecursive, apis.OfStyle(t.Style))
	switch {
	case t.unavoidable != "":
		return t.unavoidable
	case t.tooManyTools():
		return "the provider takes fewer tools"
	case t.choiceUnsupported():
		return "the provider takes no forced choice"
	case noCycles && slices.ContainsFunc(t.clientRequest.Tools, func(tool wire.Tool) bool { return strings.Contains(tool.Schema, `"$ref"`) }):
		return "the provider takes no recursive schema"
	case t.keepsNamespaces:
		for _, v := range t.Profile.Check(t.clientRequest) {
			if v.Check != provider.DuplicateNamespace {
				return "the provider would not take the request with its namespaces kept"
			}
		}
	}
	return ""
}
