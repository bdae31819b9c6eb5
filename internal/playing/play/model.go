package play

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
)

// model answers the upstream requests of one turn. A retry gets the same answer, but for a failure that passes.
type model struct {
	answer  Answer
	handles []judge.Handle
	reply   mockupstream.Reply // all but the calls

	made  sync.Map // each wire.Call, by callKey
	asked atomic.Bool
}

type callKey struct {
	index int
	tool  wire.ToolID
	kind  wire.Kind
}

// newModel prepares an answer. The handles resolve AliasOf in its payloads.
func newModel(answer Answer, handles []judge.Handle) *model {
	m := &model{answer: answer, handles: handles, reply: mockupstream.Reply{Shapes: answer.Shapes, Forgets: answer.Forgets}}
	if answer.Reasons {
		m.reply.Reasoning = "Let me think. " + marker.Text.New()
	}
	m.reply.Text = cmp.Or(answer.Text, "Voilà, here it is. "+marker.Text.New())
	if answer.Fails != "" {
		failure := failures[answer.Error]
		failure.Mode, failure.Message = answer.Fails, failure.Message+" "+marker.Text.New()
		m.reply.Failure = &failure
	}
	return m
}

// failures have the status, type and code that OpenAI gives each kind of error.
var failures = map[client.ErrorKind]mockupstream.Failure{
	"":               {Status: http.StatusBadRequest, Message: "The provider failed."},
	client.Overflow:  {Status: http.StatusBadRequest, Type: wire.InvalidRequest, Code: client.CodeOverflow, Message: "This model's maximum context length is 128000 tokens."},
	client.RateLimit: {Status: http.StatusTooManyRequests, Type: "tokens", Code: client.CodeRateLimit, Message: "Rate limit reached. Please try again in 1s."},
	client.Quota:     {Status: http.StatusTooManyRequests, Type: client.CodeQuota, Code: client.CodeQuota, Message: "You exceeded your current quota."},
	client.Passing:   {Status: http.StatusServiceUnavailable, Message: "The provider is unavailable for a moment."},
}

// respond answers one request, under the aliases that the translator picked in it.
func (m *model) respond(declared *client.Registry, aliases *judge.Aliases, request *wire.Request, offered []wire.Tool) mockupstream.Reply {
	reply := m.reply
	if m.asked.Swap(true) && m.answer.Recovers {
		reply.Failure = nil
	}
	for _, call := range m.answer.Calls {
		if call.Hosted {
			reply.Calls = append(reply.Calls, callStandIn(call.To.Name, aliases, request, offered)...)
		} else if made, ok := m.call(call, declared, aliases, offered); ok {
			reply.Calls = append(reply.Calls, made)
		}
	}
	if len(m.answer.Calls) == 0 {
		reply.Calls = obey(request.Choice, offered)
	}
	// A translator that asks twice may pass on either reply.
	for i, call := range reply.Calls {
		first, _ := m.made.LoadOrStore(callKey{i, call.Tool, call.Kind}, call)
		reply.Calls[i] = first.(wire.Call)
	}
	if len(reply.Calls) > 0 && !m.answer.Speaks || m.answer.Silent {
		reply.Text = ""
	}
	return reply
}

func (m *model) call(call Call, declared *client.Registry, aliases *judge.Aliases, all []wire.Tool) (wire.Call, bool) {
	made := wire.Call{Tool: call.To, Kind: wire.KindFunction, CallID: call.newID()}
	if call.Verbatim {
		if i := slices.IndexFunc(all, func(tool wire.Tool) bool { return tool.Kind.Callable() && tool.ID == call.To }); i >= 0 && call.Payload == nil {
			return callAsOffered(all[i]), true
		}
		made.Payload = call.payload(made.Kind)
		return made, true
	}
	offered := aliases.Of(call.To)
	if offered == nil {
		return made, false
	}
	kind := declared.Exact(call.To).Latest().Kind
	made.Tool, made.Kind = offered.ID, offered.Kind
	made.Payload = ReplaceAliases(call.payload(kind), func(handle string) string { return m.alias(handle, aliases) })
	if kind == wire.KindCustom && offered.Kind == wire.KindFunction {
		made.Payload = mockupstream.Arguments(*offered, made.Payload)
	}
	return made, true
}

func (m *model) alias(name string, aliases *judge.Aliases) string {
	for _, handle := range m.handles {
		if offered := aliases.Of(handle.Tool); handle.Name == name && offered != nil {
			return offered.ID.Name
		}
	}
	return name
}

// callStandIn calls a function that is named after a hosted tool, unless the translator has run that call already.
func callStandIn(kind string, aliases *judge.Aliases, request *wire.Request, offered []wire.Tool) []wire.Call {
	for _, tool := range offered {
		answered := slices.ContainsFunc(request.Calls, func(call wire.Call) bool { return call.Tool == tool.ID })
		if tool.Kind == wire.KindFunction && strings.Contains(tool.ID.Name, kind) && aliases.IsAdded(tool.ID) && !answered {
			return []wire.Call{callAsOffered(tool)}
		}
	}
	return nil
}

// obey makes the call that a choice forces, since some translators fail a turn without it.
func obey(choice wire.Choice, offered []wire.Tool) []wire.Call {
	if !choice.Forces() {
		return nil
	}
	for _, tool := range offered {
		if tool.Kind.Callable() && (len(choice.Tools) == 0 || choice.Tools[0].ID.Canonical() == tool.ID.Canonical()) {
			return []wire.Call{callAsOffered(tool)}
		}
	}
	return nil
}

// callAsOffered goes by the tool's kind and schema, since a function may stand for a custom tool.
func callAsOffered(tool wire.Tool) wire.Call {
	made := wire.Call{Tool: tool.ID, Kind: tool.Kind, CallID: Call{}.newID(), Payload: Call{}.payload(tool.Kind)}
	if tool.Kind == wire.KindFunction {
		made.Payload = mockupstream.Arguments(tool, marker.Text.New())
	}
	return made
}
