// Package responses is OpenAI's Responses API. Codex speaks it, so it is also how
// everything on the client's side of a translator is read and written.
package responses

import (
	"net/http"
	"strings"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

// API is Responses.
var API wire.API = api{}

type api struct{ reading.OpenAI }

func (api) Name() string     { return "responses" }
func (api) Endpoint() string { return "/responses" }

func (a api) Address(string, bool) string { return a.Endpoint() }

func (a api) Routes() []wire.Route {
	return []wire.Route{{Method: http.MethodPost, Pattern: a.Endpoint()}}
}

func (a api) Match(method, path string) bool {
	return strings.EqualFold(method, http.MethodPost) && strings.HasSuffix(path, a.Endpoint())
}

func (api) Traits() wire.Traits {
	return wire.Traits{
		Namespaces: true, OptionalResultID: true, MarksCallsDone: true, StoresResponses: true, ToolForm: `{"type":%[1]q,"name":...}`,
		Questions: questions, OwnShapes: ownShapes,
	}
}

func (api) Path(ref wire.Ref) wire.Path {
	var path wire.Path
	at := ref.Place
	switch ref.Part {
	case wire.PartPrompt:
		path = "instructions"
	case wire.PartTools:
		path = "tools"
	case wire.PartTool:
		if at.Item != wire.None {
			path = wire.Path("input").Index(at.Item)
		}
		path = path.Member("tools").Index(at.Index)
		if at.Child != wire.None {
			path = path.Member("tools").Index(at.Child)
		}
	case wire.PartItems:
		path = "input"
	case wire.PartItem, wire.PartCall, wire.PartResult:
		path = wire.Path("input").Index(at.Item)
	case wire.PartChoice, wire.PartChosen:
		path = "tool_choice"
		if ref.Part == wire.PartChosen && at.Index != wire.None {
			path = path.Member("tools").Index(at.Index)
		}
	case wire.PartOutput:
		path = wire.Path("output").Index(at.Item)
	}
	return path.Join(detailPath(ref)).Join(ref.Below)
}

func detailPath(ref wire.Ref) wire.Path {
	switch ref.Detail {
	case wire.DetailName, wire.DetailDescription:
		return wire.Path(ref.Detail)
	case wire.DetailSchema:
		return "parameters"
	case wire.DetailPayload:
		return wire.Path(reading.PayloadKey(ref.Kind))
	case wire.DetailCallID:
		return "call_id"
	}
	return ""
}

// IsRequest reports whether a message is a request that a client of a translator could have sent.
func IsRequest(m *wire.Message) bool { return m != nil && API.Match(m.Method, m.Path) }
