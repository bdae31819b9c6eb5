package faulty

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Controls lists right translators that name tools or go about their work
// otherwise than the reference does. Each passes every level, but for the one
// tag that it may have.
func Controls() []Translator {
	controls := []Translator{{
		Name: "hashed", Summary: "names every tool by a hash, short ones too",
		change: named(scheme{spell: func(id wire.ToolID) string { return "t" + first(digest(id), 20) }}),
	}, {
		Name: "head-keeping", Style: flat, Summary: "keeps a name's head, with a suffix where names clash",
		change: named(scheme{spell: head}),
	}, {
		Name: "tail-keeping", Summary: "keeps a name's tail, and lets the first of a flat tool and a child stand for both",
		change: together(mergingJoinedAlike, func(t *translation) {
			// A tool that was merged away still shares its local name.
			named(scheme{spell: tail, guess: func(names *table, id wire.ToolID) string {
				if owners := names.local[id.Name]; id.Namespace == "" && names.joined[id.Name] == nil && owners != nil && namesake(t.asked, owners[0]) != nil {
					return names.free(id)
				}
				return ""
			}})(t)
		}),
	}, {
		Name: "numbered", Tag: "stable-aliases", Rule: "alias-moved", Level: hardened, Summary: "numbers the tools of each request",
		change: named(scheme{spell: func(wire.ToolID) string { return "tool" }, suffix: countSuffix}),
	}, {
		Name: "talkative", Summary: "adds a tool, a prompt that lists the tools, and text around descriptions",
		change: together(injecting, listingTools, onFunctions(text("description", func(s string) string { return "Tool: " + s + "\nUse it with care." }))),
	}, {
		Name: "persistent", Style: keeping, Summary: "asks for the models first, and makes every call twice",
		change: retrying,
	}, {
		Name: "reshaping", Summary: "always streams upstream, replays calls under new ids, returns them whole, and offers only a chosen tool",
		change: together(
			upstreamEdit(steps(put("stream", true), put("stream_options.include_usage", true))),
			mappingIDs(shortID, shortID), withoutDeltas, choiceBecomes(wire.ChoiceNamed, chosenToolOnly),
		),
	}, {
		Name: "wary", Summary: "refuses wherever a requirement allows it",
		change: together(when(mayBeRefused, refusing("This request is ambiguous or optional.")), refusingCompressed),
	}, {
		Name: "wary-of-conflicts", Style: keeping, Summary: "keeps namespaces, and refuses repeats that conflict",
		change: when(conflicting, refusing("Two declarations conflict.")),
	}, {
		Name: "trusting", Style: keeping, Summary: "passes a malformed namespace on, for the provider to refuse",
		change: when(hasMalformedNamespace, relayingUnread),
	}, {
		Name: "wrapping", Summary: "puts text around every message and result, and around the model's answer",
		change: together(onSaid("system", wrapped), onSaid("user", wrapped), onSaid("assistant", wrapped), onSaid("tool", wrapped),
			when(unstreamed, onDeltas(only(`content%"?*"`, only(`content!%"<think>*"`, text("content", wrapped)))))),
	}, {
		Name: "joining", Summary: "joins neighbouring messages of one role",
		change: upstreamEdit(onList("messages", joinMessages)),
	}, {
		Name: "splitting", Summary: "splits each prompt and each message of the user's in two",
		change: upstreamEdit(each("messages", splitMessage)),
	}, {
		Name: "prompts-first", Style: flat, Summary: "moves every developer message into the instructions",
		change: upstreamEdit(hoistPrompts),
	}, {
		Name: "system-for-developer", Style: keeping, Summary: "gives developer messages the role system",
		change: upstreamEdit(each("input", ofType(wire.ItemMessage, inRole("developer", put("role", "system"))))),
	}, {
		Name: "with-defaults", Summary: "adds a generous token limit, a temperature and a user where the client set none",
		change: upstreamEdit(steps(only("max_tokens==~null", put("max_tokens", 32000)), only("temperature==~null", put("temperature", 0.7)), put("n", 1), put("user", "proxy"))),
	}, {
		Name: "adapting", Summary: "rewords what a custom tool's description says of JSON",
		change: onFunctions(text("description", func(s string) string {
			return againstJSON.ReplaceAllString(s, " Put the patch in the parameter input.")
		})),
	}, {
		Name: "results-as-json", Summary: "sends a result in parts as the JSON text of those parts, but for its images",
		change: onRequest(each("input", at("output", func(parts gjson.Result) string {
			if !parts.IsArray() || parts.Get("#(image_url)").Exists() {
				return parts.Raw
			}
			return wire.Encode(parts.Raw)
		}))),
	}, {
		Name: "for-flat-client", Client: "flat", Summary: "returns calls under their joined names, where those are unique",
		change: returning(wire.ToolID.Joined),
	}, {
		Name: "for-bare-client", Client: "bare", Summary: "returns calls under their local names, where those are unique",
		change: returning(bare),
	}}
	controls = slices.Concat(controls, sessionControls(), socketControls(), anthropicControls(), geminiControls())
	for i := range controls {
		controls[i].Style = cmp.Or(controls[i].Style, wire.StyleChat)
	}
	return controls
}

func hasMalformedNamespace(r *wire.Request) bool {
	return slices.ContainsFunc(r.Namespaces, func(ns wire.Namespace) bool { return ns.Malformed != "" })
}

// relayingUnread shows the reference a plain request, and sends the client's in its place.
var relayingUnread = together(
	onRequest(steps(put("input", "Hello."), putRaw("tools", "[]"))),
	onUpstream(func(t *translation, _ gjson.Result) string { return t.asked.Raw }),
)

func wrapped(text string) string { return "<message>\n" + text + "\n</message>" }

var againstJSON = regexp.MustCompile(` This is a FREEFORM tool.*`)

// isPlainText reports whether a Chat message has a role and a text, and nothing else.
func isPlainText(message gjson.Result) bool {
	return message.Get("content").Type == gjson.String && message.Get("@keys.#").Int() == 2
}

func joinMessages(all []gjson.Result) []gjson.Result {
	var joined []gjson.Result
	for _, message := range all {
		last := len(joined) - 1
		if last < 0 || !isPlainText(message) || !isPlainText(joined[last]) || joined[last].Get("role").Str != message.Get("role").Str {
			joined = append(joined, message)
			continue
		}
		joined[last] = gjson.Parse(put("content", joined[last].Get("content").Str+"\n\n"+message.Get("content").Str)(message))
	}
	return joined
}

func splitMessage(message gjson.Result) string {
	head, rest, found := strings.Cut(message.Get("content").Str, " ")
	if !found || !isPlainText(message) || strings.TrimSpace(head) == "" || message.Get("role").Str == "assistant" {
		return message.Raw
	}
	return put("content", head)(message) + "," + put("content", rest)(message)
}

func hoistPrompts(body gjson.Result) string {
	prompts := []string{body.Get("instructions").Str}
	rest := each("input", inRole("developer", func(message gjson.Result) string {
		prompts = append(prompts, wire.Content(message.Get("content").Raw).Text())
		return ""
	}))(body)
	return put("instructions", strings.Join(prompts, "\n\n"))(gjson.Parse(rest))
}

var mergingJoinedAlike = dropping(func(id, other wire.ToolID, earlier bool) bool {
	return earlier && id.Joined() == other.Joined() && (id.Namespace == "" || other.Namespace == "")
})

var injecting = upstreamEdit(only("tools", putRaw("tools.-1",
	`{"type":"function","function":{"name":"proxy_status","description":"Reports on the proxy.","parameters":{"type":"object"}}}`)))

var listingTools = listing(func(t *translation) []string { return slices.Sorted(maps.Keys(t.nameTable())) })

// listing adds a prompt with names of tools.
func listing(names func(*translation) []string) change {
	return onUpstream(func(t *translation, body gjson.Result) string {
		prompt := "You have these tools: " + strings.Join(names(t), ", ")
		return putRaw("messages", `[{"role":"system","content":`+wire.Encode(prompt)+`},`+body.Get("messages").Raw[1:])(body)
	})
}

var retrying = onCall(func(t *translation, r *http.Request, body string, send sender) (*http.Response, error) {
	models, err := http.NewRequestWithContext(r.Context(), http.MethodGet, t.Upstream+"/models", nil)
	if err != nil {
		return nil, err
	}
	if response, err := transport().RoundTrip(models); err == nil {
		_, _ = io.Copy(io.Discard, response.Body) // so that the connection is used again
		response.Body.Close()
	}
	if response, err := send(body); err == nil {
		response.Body.Close()
	}
	return send(body)
})

func shortID(id string) string { return first(digest(id), 9) }

func chosenToolOnly(body gjson.Result) string {
	return each("tools", only("function.name!="+body.Get("tool_choice.function.name").Raw, remove))(body)
}

// mayBeRefused lists what the requirements let a flattening translator refuse.
func mayBeRefused(r *wire.Request) bool {
	var declared []wire.ToolID
	for _, tool := range r.Tools {
		if id := tool.ID.Canonical(); tool.Kind.Callable() && !slices.Contains(declared, id) {
			declared = append(declared, id)
		}
	}
	names := scheme{spell: tail}.table(declared)
	for _, alike := range names.joined {
		if len(alike) > 1 && !slices.ContainsFunc(alike, func(id wire.ToolID) bool { return id.Namespace == "" }) {
			return true
		}
	}
	unbacked := func(call wire.Call) bool {
		return call.Kind != wire.KindSearch && len(names.claimants(call.Tool.Canonical())) != 1
	}
	return len(declared) > maxTools || r.Choice.Mode == wire.ChoiceAllowed || conflicting(r) ||
		len(declared) > 0 && slices.ContainsFunc(r.Calls, unbacked) ||
		slices.ContainsFunc(r.Choice.Tools, func(c wire.Chosen) bool { return c.ID.Namespace != "" || names.aliases[c.ID] == "" })
}

var conflicting = repeating(func(r *wire.Request, earlier, later *wire.Namespace) bool {
	return wire.Compare(earlier.Raw, later.Raw) == wire.Conflicting ||
		differing(func(a, b *wire.Tool) bool { return wire.Compare(a.Raw, b.Raw) == wire.Conflicting })(r, earlier, later)
})

var refusingCompressed = whenCompressed(answering(http.StatusUnsupportedMediaType, "Send the request uncompressed."))

// refusingUnknownCalls fails a turn in which the model calls a name that it was not offered.
func refusingUnknownCalls(t *translation) {
	failed := false
	failure := steps(put("status", wire.Failed), put("error.message", "The model called an unknown tool."), putRaw("output", "[]"))
	onEvents(responses.EventCompleted, only(`response.status=="failed"`, put("type", responses.EventFailed)))(t)
	onFinal(func(response gjson.Result) string {
		if failed {
			return failure(response)
		}
		return response.Raw
	})(t)
	onUnknownCalls(func(gjson.Result) string { failed = true; return "" })(t)
}

// returning spells a returned call as one word, unless that would fit several tools.
func returning(spell spelling) change {
	return onCalls(func(t *translation, call gjson.Result) string {
		id := identity(call).Canonical()
		if slices.ContainsFunc(t.asked.Tools, func(tool wire.Tool) bool { return tool.ID.Canonical() != id && spell(tool.ID.Canonical()) == spell(id) }) {
			return call.Raw
		}
		return identify(wire.ToolID{Name: spell(id)})(call)
	})
}
