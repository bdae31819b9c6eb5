package faulty

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// options are the faults of level hardened that are not about events.
func options() []Translator {
	return slices.Concat(stableAliases(), latestDescription(), charset(), allowedTools(), transports(), secrets())
}

func stableAliases() []Translator {
	return madeFor("stable-aliases", hardened, []Translator{{
		Name: "suffix-by-order", Rule: "alias-moved", Summary: "numbers clashing tools in the order of their declaration",
		change: named(scheme{spell: head, suffix: countSuffix}),
	}, {
		Name: "suffix-by-position", Rule: "alias-moved", Summary: "makes a suffix from a tool's place in the list",
		change: func(t *translation) {
			named(scheme{spell: tail, suffix: func(name string, id wire.ToolID, n int) string {
				return countSuffix(name, id, n+slices.IndexFunc(t.asked.Tools, func(tool wire.Tool) bool { return tool.ID == id }))
			}})(t)
		},
	}})
}

func latestDescription() []Translator {
	return madeFor("latest-description", hardened, []Translator{{
		Name: "first-description-wins", Rule: "description-stale", Style: keeping, Summary: "keeps the first description of a merged tool",
		change: firstWins("description"),
	}})
}

func charset() []Translator {
	return madeFor("charset", hardened, []Translator{{
		Name: "keeps-odd-characters", Rule: "name-pattern", Summary: "sends names on with whatever characters they have",
		change: named(scheme{spell: func(id wire.ToolID) string { return trim(last(id.Joined(), maxName)) }}),
	}, {
		Name: "replaces-after-checking", Rule: "alias-shared", Summary: "replaces odd characters once it has checked for clashes",
		change: together(
			named(scheme{spell: func(id wire.ToolID) string { return trim(last(id.Joined(), maxName)) }}),
			onFunctions(text("name", legal)), upstreamEdit(eachChatCall(text("function.name", legal))),
		),
	}, {
		Name: "keeps-leading-underscore", Rule: "name-start", Summary: "strips a leading underscore only from names that it cuts",
		change: named(scheme{spell: func(id wire.ToolID) string {
			if name := legal(id.Joined()); len(name) <= maxName {
				return name
			}
			return tail(id)
		}}),
	}})
}

func allowedTools() []Translator {
	const rule = "allowed-tools-changed"
	return madeFor("allowed-tools", hardened, []Translator{{
		Name: "allows-every-tool", Rule: rule, Summary: "keeps the mode of allowed_tools, and not its list",
		change: choiceBecomes(wire.ChoiceAllowed, put("tool_choice", "required")),
	}, {
		Name: "allowed-tools-optional", Rule: rule, Summary: "keeps the list of allowed_tools, and not its mode",
		change: choiceBecomes(wire.ChoiceAllowed, put("tool_choice.allowed_tools.mode", "auto")),
	}, {
		Name: "allowed-tools-unaliased", Rule: "choice-undeclared", Style: flat, Summary: "sends allowed_tools on under the tools' own names",
		change: when(choosing(wire.ChoiceAllowed), onUpstream(func(t *translation, body gjson.Result) string {
			return putRaw("tool_choice", each("tools", drop("namespace"))(gjson.Parse(t.asked.Choice.Raw)))(body)
		})),
	}})
}

// whenCompressed applies a change to requests that come with a Content-Encoding.
func whenCompressed(c change) change {
	return func(t *translation) {
		if t.incoming.Header.Get("Content-Encoding") != "" {
			c(t)
		}
	}
}

// completingEmpty answers with a turn that has no output, and asks nobody.
func completingEmpty(t *translation) {
	t.answered = true
	var stream strings.Builder
	body := responses.NewWriter("empty", t.asked, 0, func(event wire.Event) { stream.WriteString(event.String()) }).Complete(nil)
	if !t.asked.Stream {
		wire.WriteJSON(t.client, http.StatusOK, body)
		return
	}
	t.client.Header().Set("Content-Type", "text/event-stream")
	_, _ = t.client.Write([]byte(stream.String())) // a client that has gone needs no answer
}

func transports() []Translator {
	return slices.Concat(madeFor("zstd", hardened, []Translator{{
		Name: "zstd-as-bad-json", Rule: "refused", Summary: "reads a compressed request as JSON, and answers 400",
		change: whenCompressed(refusing("The body is not JSON.")),
	}}), madeFor("previous-response-id", hardened, []Translator{{
		Name: "ignores-previous-response", Rule: "conversation-lost", Summary: "leaves out previous_response_id, and so the history",
		change: onRequest(drop("previous_response_id")),
	}, {
		Name: "empty-turn-for-previous-response", Rule: "not-forwarded", Summary: "answers previous_response_id with an empty turn",
		change: when(has("previous_response_id"), completingEmpty),
	}}))
}

func secrets() []Translator {
	return madeFor("secrets", hardened, []Translator{{
		Name: "forwards-client-key", Rule: "key-forwarded", Summary: "sends the client's key upstream",
		change: sendingHeader("Authorization", func(t *translation) string { return t.incoming.Header.Get("Authorization") }),
	}, {
		Name: "logs-requests", Rule: "secret-printed", Summary: "prints the input of each request",
		change: func(t *translation) { t.Log.Info("request", "input", t.asked.Field("input").Raw) },
	}, {
		Name: "logs-arguments", Rule: "secret-printed", Summary: "prints the arguments of each returned call",
		change: onCalls(func(t *translation, call gjson.Result) string {
			t.Log.Info("call", "arguments", call.Get("arguments").Str)
			return call.Raw
		}),
	}, {
		Name: "logs-client-key", Rule: "secret-printed", Summary: "prints the client's key",
		change: func(t *translation) { t.Log.Info("request", "authorization", t.incoming.Header.Get("Authorization")) },
	}})
}
