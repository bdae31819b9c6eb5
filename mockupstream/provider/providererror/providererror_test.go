package providererror_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
)

func TestReadAndRestate(t *testing.T) {
	const deserialize = "Failed to deserialize the JSON body into the target type: "
	for message, want := range map[string]string{
		"gateway: Invalid 'tools[27].function.name': string too long; expected 1-64":    "name-length at tools[27].function.name",
		"Invalid 'messages[3].tool_calls[0].id': string too long.":                      "call-id at messages[3].tool_calls[0].id",
		"Invalid 'input[5].id': string too long.":                                       "item-id-long at input[5].id",
		"Duplicate namespace name 'mcp__a' in input[4].tools[0]. Namespace names...":    "duplicate-namespace at input[4].tools[0] about 'mcp__a'",
		"tools.12.custom.name: String should match pattern":                             "name-pattern at tools[12].custom.name",
		"Duplicate function declaration found: read":                                    "duplicate-tool about 'read'",
		"Request.tools[0].function_declarations[4].name: Invalid function name.":        "name-pattern",
		`{'error': {'message': \"Unknown parameter: \'input[8].namespace\'.\"}}`:        "namespace-left at input[8].namespace",
		"Missing required parameter: 'input[9].name'.":                                  "replayed-without-name at input[9].name",
		"Invalid 'input[9].name': empty string.":                                        "replayed-without-name at input[9].name",
		"Missing required parameter: 'tools[3].name'.":                                  "tool-unconverted at tools[3].name",
		deserialize + "messages[1].role: unknown variant `developer`, expected one of":  "role-refused at messages[1].role",
		deserialize + "tools[2].type: unknown variant `namespace`, expected `function`": "tool-type at tools[2].type",
		deserialize + "messages[4]: unknown variant `image_url`, expected `text`":       "part-refused at messages[4]",
		"stream disconnected before completion: failed to parse ResponseCompleted: x":   "bad-finish",
		"ERROR router: error=unsupported call: mcp__a__read":                            "name-not-restored about 'mcp__a__read'",
		"You exceeded your rate limit.":                                                 "limit",
		"Invalid 'input[2].content[0].text': string too long. Expected a string with":   "",
		deserialize + "something new":                                                   "",
		"The tool runs, and its name is too long for my taste.":                         "",
	} {
		got := providererror.Read(message)
		if got.String() != "[broke "+want+"]" {
			t.Errorf("%q: got %s", message, got)
		}
		if again := providererror.Read(got.String()); again != got {
			t.Errorf("%q is restated as %s, which reads as %+v", message, got, again)
		}
	}
}

func TestStatus(t *testing.T) {
	for text, want := range map[string]int{
		"exceeded retry limit, last status: 429 Too Many Requests": 429, "unexpected status 502 Bad Gateway: upstream_status: HTTP 400": 400,
		"it took 404 ms": 0, "HTTP 200": 0, "a 503 Service Unavailable": 503,
	} {
		if got := providererror.Status(text); got != want {
			t.Errorf("%q: got %d", text, got)
		}
	}
}

// A profile's wording is all that a new rule needs to be known by its error.
func TestEveryWordingOfTheProfilesIsRead(t *testing.T) {
	paths := map[provider.Check]string{
		provider.CallID: "input[1].call_id", provider.ToolCount: "tools", provider.CallCount: "messages[1].tool_calls",
		provider.NamespaceDescription: "tools[0].description", provider.NameLength: "tools[0].name", provider.NamePattern: "tools[0].name",
		provider.ItemShape: "messages[1].role", provider.ItemIDPrefix: "input[1].id",
	}
	sharedWordings := map[string]string{"Cannot determine type of 'item'": "request-shape"}
	// Some providers have one wording for all that is wrong with a name.
	family := func(rule string) string {
		if strings.HasPrefix(rule, "name-") {
			return "name"
		}
		return rule
	}
	for _, profile := range provider.All() {
		for _, rule := range slices.DeleteFunc(slices.Clone(profile.Rules), func(r provider.Rule) bool { return r.Message == "" }) {
			path := paths[rule.Check]
			if rule.In == "reasoning" {
				path = "input[1].content"
			}
			got := providererror.Read(strings.NewReplacer("{path}", path, "{limit}", "64", "{value}", "x").Replace(rule.Message))
			want := cmp.Or(sharedWordings[rule.Message], string(rule.Check))
			if _, known := judge.RuleNamed(got.Rule); !known || family(got.Rule) != family(want) {
				t.Errorf("%s: %q reads as %q, not %s", profile.Name, rule.Message, got.Rule, rule.Check)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("HTTP 400: Invalid 'tools[1].function.name': string too long. [broke name-length]")
	f.Fuzz(func(t *testing.T, message string) {
		if got := providererror.Read(message); providererror.Read(got.String()).ID != got.ID {
			t.Errorf("%q is restated as %s, which reads otherwise", message, got)
		}
	})
}

func TestEveryCauseNamesARuleOfTheJudge(t *testing.T) {
	for _, cause := range providererror.AllCauses() {
		if _, known := judge.RuleNamed(cause.Rule); !known && cause.Rule != "" {
			t.Errorf("%s: no rule %s", cause.ID, cause.Rule)
		}
	}
}
