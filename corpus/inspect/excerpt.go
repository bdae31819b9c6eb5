package inspect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// checkExcerpt finds what is wrong with pieces whatever was left out around them.
func (in *inspection) checkExcerpt(excerpt logs.Excerpt) {
	for _, item := range excerpt.Items {
		in.checkItem(gjson.Parse(item))
	}
	in.checkEvents(lists.Map(excerpt.Events, gjson.Parse), excerpt.Ended)
	if in.request == nil && len(excerpt.Tools)+len(excerpt.Items) > 0 {
		request, err := responses.ReadRequest(rawjson.Object("tools", rawjson.Array(excerpt.Tools...), "input", rawjson.Array(excerpt.Items...)))
		if err == nil {
			in.listDemands(request)
		}
	}
	if len(excerpt.Chunks) > 0 {
		in.listHabits(excerpt.Chunks)
	}
}

// suspect reports what a piece shows. Who wrote the piece is not known.
func (in *inspection) suspect(rule, why, format string, args ...any) {
	cause := providererror.Named(rule)
	cause.ID, cause.Rule = rule, rule
	if why != "" {
		cause.Why, cause.Usually = why, string(judge.ByTranslator)
	}
	if !in.has(rule) {
		in.Findings = append(in.Findings, failure{Complaint: providererror.Complaint{Cause: cause}, message: fmt.Sprintf(format, args...)}.guess())
	}
}

// joinedName is a name that holds one of Codex's namespaces.
var joinedName = regexp.MustCompile(`^(mcp__.+|functions|multi_agent_v1|collaboration|codex_app)(__|[./])\w`)

// customTools are those of Codex's that are never functions.
var customTools = []string{"apply_patch", "exec", wire.SearchID.Name}

const lostPiece = "the translator or the provider wrote it so, often by letting an empty or missing piece of the stream replace an earlier one"

func (in *inspection) checkItem(item gjson.Result) {
	kind, name, arguments := item.Get("type").Str, item.Get("name"), item.Get("arguments")
	isFunction := kind == wire.ItemFunctionCall
	switch {
	case kind == wire.ItemFunctionOutput || kind == wire.ItemCustomOutput:
		if output := wire.Content(item.Get("output").Raw); logs.Unsupported(output) {
			in.explain(readFailure(&wire.Message{Body: output.Text()}))
		} else if item.Get("call_id").Str == "" && item.Get("output").Exists() {
			in.suspect(string(provider.ResultWithoutID), "", "a %s has no call_id", kind)
		}
	case kind == wire.ItemSearchCall && arguments.Type == gjson.String:
		in.suspect("call-unreadable", "its arguments were left a string, and Codex needs an object", "a %s has a string as its arguments", kind)
	case !isFunction && kind != wire.ItemCustomCall:
	case name.Exists() && name.Str == "" || item.Get("call_id").Exists() && item.Get("call_id").Str == "":
		in.suspect("call-unreadable", lostPiece, "a finished %s has an empty name or call_id", kind)
	case item.Get("namespace").Str == "" && joinedName.MatchString(name.Str):
		in.suspect("name-not-restored", "", "a call has the flat name %s, and Codex needs its namespace and its name apart", name.Str)
	case isFunction && slices.Contains(customTools, name.Str) && (wire.ToolID{Namespace: item.Get("namespace").Str}).Canonical().Namespace == "":
		in.suspect("kind-changed", "", "%s is called by a function_call, which Codex aborts", name.Str)
	case kind == wire.ItemCustomCall && strings.HasPrefix(item.Get("input").Str, `{"`):
		in.suspect("arguments-changed", "the function that carried the custom tool was not unwrapped", "the input of %s is JSON, and not its plain text", name.Str)
	case isFunction && leadsWithJSON(arguments.Str):
		in.suspect("arguments-changed", "", "the arguments of %s go on behind their JSON", name.Str)
	}
}

func leadsWithJSON(text string) bool {
	decoder := wire.NewDecoder(text)
	return decoder.SkipValue() == nil && strings.HasPrefix(text[decoder.InputOffset():], "{")
}

func (in *inspection) checkEvents(events []gjson.Result, ended bool) {
	done, seen := map[string]int{}, map[string]bool{}
	for _, event := range events {
		kind := event.Get("type").Str
		seen[kind] = true
		switch kind {
		case "response.created":
			clear(done)
		case "response.output_item.done":
			in.checkItem(event.Get("item"))
			id := event.Get("item.call_id").Str
			done[id]++
			if id != "" && done[id] > 1 {
				in.suspect("call-repeated", "the translator finished one call twice, or gave two calls one id", "two finished calls have the id %s", id)
			}
		case "response.completed":
			// People shorten the response, and keep what they ask about.
			if field := client.MissingField(event.Get("response")); strings.Contains(field, "usage") {
				in.suspect("bad-finish", "", "the completed response lacks %s", field)
			}
		}
	}
	switch isWhole := seen["response.created"] && (seen["response.completed"] || ended); {
	case !isWhole:
	case !seen["response.completed"] && !seen["response.incomplete"] && !seen["response.failed"]:
		in.suspect("unreadable-reply", "", "the stream ends without response.completed")
	case len(done) == 0 && seen["response.function_call_arguments.delta"]:
		in.suspect("call-lost", "the stream lacks output_item.done, from which alone Codex takes a call", "a call is never finished")
	case len(done) == 0 && seen["response.output_text.delta"]:
		in.suspect("text-lost", "the stream lacks output_item.done, from which alone Codex takes a message", "a text is never finished")
	}
}
