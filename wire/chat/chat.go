// Package chat is OpenAI's Chat Completions API.
package chat

import (
	"net/http"
	"strings"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

// API is Chat Completions.
var API wire.API = api{}

type api struct{ reading.OpenAI }

func (api) Name() string     { return "chat" }
func (api) Endpoint() string { return "/chat/completions" }

func (a api) Address(string, bool) string { return a.Endpoint() }

func (a api) Routes() []wire.Route {
	return []wire.Route{{Method: http.MethodPost, Pattern: a.Endpoint()}}
}

func (a api) Match(method, path string) bool {
	return strings.EqualFold(method, http.MethodPost) && strings.HasSuffix(path, a.Endpoint())
}

func (api) Traits() wire.Traits {
	return wire.Traits{
		CallsInMessage: true, OptionalCallID: true, TextResults: true, ReasoningKey: "reasoning_content",
		ToolForm: `{"type":%[1]q,%[1]q:{"name":...}}`, Questions: questions,
	}
}

func (api) Path(ref wire.Ref) wire.Path {
	var path wire.Path
	switch ref.Part {
	case wire.PartTools:
		path = "tools"
	case wire.PartTool:
		path = wire.Path("tools").Index(ref.Place.Index)
	case wire.PartItems:
		path = "messages"
	case wire.PartItem, wire.PartResult:
		path = wire.Path("messages").Index(ref.Place.Item)
	case wire.PartCall:
		path = wire.Path("messages").Index(ref.Place.Item).Member("tool_calls").Index(ref.Place.Index)
	case wire.PartChoice, wire.PartChosen:
		path = "tool_choice"
		if ref.Part == wire.PartChosen && ref.Place.Index != wire.None {
			path = path.Join("allowed_tools.tools").Index(ref.Place.Index)
		}
	}
	return path.Join(detailPath(ref)).Join(ref.Below)
}

func detailPath(ref wire.Ref) wire.Path {
	inner := wire.Path("").Member(string(ref.Kind))
	switch ref.Detail {
	case wire.DetailName, wire.DetailDescription:
		return inner.Member(string(ref.Detail))
	case wire.DetailSchema:
		return inner.Member("parameters")
	case wire.DetailPayload:
		return inner.Member(reading.PayloadKey(ref.Kind))
	case wire.DetailCalls:
		return "tool_calls"
	case wire.DetailCallID:
		if ref.Part == wire.PartResult {
			return "tool_call_id"
		}
		return "id"
	}
	return ""
}
