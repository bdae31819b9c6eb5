package provider_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

func TestProfilesAreComplete(t *testing.T) {
	date := regexp.MustCompile(`^(20\d\d-\d\d(-\d\d)?|undated)$`)
	used := map[provider.Check]bool{}
	for _, p := range provider.All() {
		unknownStyle := func(s wire.Style) bool { return !slices.Contains(apis.Styles(), s) }
		if p.Summary == "" || len(p.Styles) == 0 || slices.ContainsFunc(p.Styles, unknownStyle) {
			t.Errorf("%s: summary %q, styles %v", p.Name, p.Summary, p.Styles)
		}
		if h := p.Habits; (h.Shapes != nil || h.Reasoning || h.ThoughtSignature || h.CallIDLength > 0) && (h.Source == "" || !date.MatchString(h.Date)) {
			t.Errorf("%s: habits without a source and a date", p.Name)
		}
		for _, rule := range p.Rules {
			used[rule.Check] = true
			if rule.Check.Summary() == "" || rule.Source == "" || !date.MatchString(rule.Date) || rule.API != "" && endpoint(rule.API).api().Name() != rule.API {
				t.Errorf("%s: incomplete rule %+v", p.Name, rule)
			}
		}
	}
	for _, check := range provider.Checks() {
		if !used[check] {
			t.Errorf("no profile has the check %s", check)
		}
	}
}

func TestNamed(t *testing.T) {
	if profile(t, "DeepSeek").Name != "deepseek" || provider.All()[0] != provider.Strict() {
		t.Error("names ignore case, and strict comes first")
	}
	for _, name := range []string{"nope", "", "base/sdk", "../profiles/strict"} {
		if _, err := provider.Named(name); err == nil || !strings.Contains(err.Error(), "azure, chatgpt, deepseek") {
			t.Errorf("Named(%q): %v", name, err)
		}
	}
}

func TestRule(t *testing.T) {
	openai := profile(t, "openai")
	onChat, _ := openai.Rule(provider.NameLength, chat.api())
	onResponses, _ := openai.Rule(provider.NameLength, responses.api())
	if _, counted := openai.Rule(provider.ToolCount, responses.api()); onChat.Limit != 64 || onResponses.Limit != 128 || counted {
		t.Errorf("limits %d and %d, tools counted on Responses: %v", onChat.Limit, onResponses.Limit, counted)
	}
}

func TestRejectionsAreWordedAsReported(t *testing.T) {
	long := tools(chat.function(letters(69)))
	repeated := tools(namespace("ns", responses.function("a"))) + "," + responses.items(additional(namespace("ns", responses.function("a"))))
	for _, c := range []struct {
		profile  string
		endpoint endpoint
		request  string
		status   int
		body     string
	}{
		{"strict", chat, long, 400, `{"error":{"message":"Invalid 'tools[0].function.name': string too long. Expected a string with maximum length 64, but got a string with length 69 instead.","type":"invalid_request_error","param":"tools[0].function.name","code":"string_above_max_length"}}`},
		{"deepseek", responses, repeated, 400, `{"error":{"message":"Duplicate namespace name 'ns' in input[0].tools[0]. Namespace names must be unique.","type":"invalid_request_error","param":null,"code":"invalid_request_error"}}`},
		{"opencode-go", responses, repeated, 400, `{"error":{"message":"Error from provider (Console Go): Upstream request failed: [invalid_request_error] Duplicate namespace name 'ns' in input[0].tools[0]. Namespace names must be unique.","type":"invalid_request_error","param":null,"code":null}}`},
		{"openrouter-meta", chat, long, 400, `{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":"{\"error\":{\"message\":\"` + "`name`" + ` must be at most 64 characters, got 69\",\"type\":\"invalid_request_error\",\"param\":\"name\",\"code\":null}}","provider_name":"Meta"}}}`},
		{"gemini", chat, tools(chat.function("a"), chat.function("a")), 400, `[{"error":{"code":400,"message":"Duplicate function declaration found: a","status":"INVALID_ARGUMENT"}}]`},
		{"mistral", chat, chat.items(chat.call("call_1", "a")), 400, `{"object":"error","message":"Tool call id was call_1 but must be a-z, A-Z, 0-9, with a length of 9.","type":"invalid_function_call","param":null,"code":"3280"}`},
		{"xai", responses, repeated, 422, `{"error":"Failed to deserialize the JSON body into the target type: unknown variant ` + "`namespace`" + `"}`},
		{"xai", chat, choice(`"auto"`), 400, `{"code":"invalid-argument","error":"Invalid request content: A tool_choice was set on the request but no tools were specified."}`},
		{"groq", chat, tools(numbered(129, chat.function)...), 400, `{"error":{"message":"'tools' : maximum number of items is 128","type":"invalid_request_error"}}`},
		{"kimi", chat, tools(chat.function("a")) + "," + choice(chat.function("a")), 400, `{"error":{"message":"tool_choice 'specified' is incompatible with thinking enabled","type":"invalid_request_error"}}`},
		// A name is text: it fills no placeholder and ends no string.
		{"xai", chat, tools(chat.function(`{code}"{path}`), chat.function(`{code}"{path}`)), 400, `{"code":"invalid-argument","error":"Duplicate function definition provided: {code}\"{path}"}`},
	} {
		p := profile(t, c.profile)
		found := p.Check(c.endpoint.parse(t, c.request))
		if len(found) == 0 {
			t.Errorf("%s accepts %s", c.profile, c.request)
		} else if body := p.Rejection(found[0].Status, found[0].Error); found[0].Status != c.status || body != c.body {
			t.Errorf("%s:\n got %d %s\nwant %d %s", c.profile, found[0].Status, body, c.status, c.body)
		}
	}
}

func TestCallID(t *testing.T) {
	mistral := profile(t, "mistral")
	derived := mistral.CallID("call_1")
	if !regexp.MustCompile(`^[a-zA-Z0-9]{9}$`).MatchString(derived) || derived == mistral.CallID("call_2") || derived != mistral.CallID(derived) {
		t.Errorf("Mistral's id for call_1 is %q", derived)
	}
	if mistral.CallID("call_1234") == "call_1234" || provider.Strict().CallID("call_1") != "call_1" {
		t.Error("only an id that lacks the provider's form changes")
	}
}
