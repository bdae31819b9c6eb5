package reference_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
)

func adapted(t *testing.T, name string, style wire.Style) *fixture {
	return newFixture(t, reference.Options{Style: style, Profile: profile(t, name)}, profile(t, name))
}

func withSchema(schema string) string {
	return request(`{"type":"function","name":"f","parameters":`+schema+`}`, hello)
}

func TestEveryProviderTakesAnAwkwardRequest(t *testing.T) {
	long := strings.Repeat("call-", 20)
	tools := strings.Join([]string{
		strings.Replace(files, "Files.", "", 1), `{"type":"web_search","search_content_types":["text"]}`,
		`{"type":"function","name":"tree","defer_loading":true,"parameters":{"oneOf":[{"$ref":"#/$defs/n","type":"object"},{"type":"null"}],"$defs":{"n":{"type":"object","properties":{"next":{"$ref":"#/$defs/n"}}}}}}`,
	}, ",")
	input := tangledHistory + `,{"type":"function_call","id":"wrong","name":"read","call_id":"` + long + `","arguments":"{}"},` + outputItem(long, `"Long."`)
	for _, p := range provider.All() {
		for _, style := range p.Styles {
			t.Run(p.Name+"/"+string(style), func(t *testing.T) {
				r := adapted(t, p.Name, style)
				r.send(request(tools, input, `"tool_choice":null`))
				seen := r.seen.Load()
				last := seen.Results[len(seen.Results)-1]
				if last.Output.Text() != "Long." || last.CallID != seen.Calls[len(seen.Calls)-1].CallID || !strings.Contains(seen.Raw, "Alone.") ||
					!slices.ContainsFunc(seen.Tools, func(tool wire.Tool) bool { return strings.Contains(tool.Schema, `"next"`) }) {
					t.Errorf("upstream saw %s", seen.Raw)
				}
				r.send(request("", input, `"tool_choice":"auto","parallel_tool_calls":false`))
			})
		}
	}
}

func TestOnlyRefusedCallIDsChange(t *testing.T) {
	r := adapted(t, "mistral", wire.StyleChat)
	input := strings.Join([]string{callItem("abcDEF123"), callItem("call_1"), outputItem("call_1", `"1"`), outputItem("abcDEF123", `"0"`)}, ",")
	r.send(request(files, input))
	ids := fmt.Sprintf(`["abcDEF123",%q]`, r.seen.Load().Calls[1].CallID)
	r.send(request(files, input+","+hello))
	r.saw("messages.0.tool_calls.#.id", ids)
	r.saw("messages.#.tool_call_id", ids)
}

func TestSchemasKeepTheirMeaning(t *testing.T) {
	for _, c := range []struct{ profile, given, want string }{
		{"deepseek", `{"oneOf":[{"required":["a"]}]}`, `{"oneOf":[{"required":["a"]}],"type":"object"}`},
		{"kimi", `{"type":"object","properties":{"a":{"$ref":"#/$defs/s","type":"string"},"b":{"$ref":"#/$defs/s","type":"null"}},"$defs":{"s":{"type":"string"}}}`,
			`{"type":"object","properties":{"a":{"$ref":"#/$defs/s"},"b":{"allOf":[{"$ref":"#/$defs/s"}],"type":"null"}},"$defs":{"s":{"type":"string"}}}`},
		{"openrouter-meta", `{"type":"object","properties":{"$ref":{"anyOf":[{"$ref":"#"}]}},"default":{"$ref":"#"}}`,
			`{"type":"object","properties":{"$ref":{"anyOf":[{"type":"object","description":"Has the same shape as #, to any depth."}]}},"default":{"$ref":"#"}}`},
	} {
		r := adapted(t, c.profile, wire.StyleChat)
		r.send(withSchema(c.given))
		r.saw("tools.0.function.parameters", c.want)
	}
}

func TestLeadingDigitChangesOnlyWhereRefused(t *testing.T) {
	for name, want := range map[string]string{"strict": `"3d"`, "kimi": `"tool_3d"`} {
		r := adapted(t, name, wire.StyleChat)
		r.send(request(`{"type":"function","name":"3d"}`, hello))
		r.saw("tools.0.function.name", want)
	}
}

func TestWhatAProviderCannotDoIsRefused(t *testing.T) {
	many := make([]string, 129)
	for i := range many {
		many[i] = fmt.Sprintf(`{"type":"function","name":"f%d"}`, i)
	}
	tooMany := request(strings.Join(many, ","), hello)
	adapted(t, "groq", wire.StyleChat).refuses(tooMany, "at most 128 tools, and would get 129 tools")
	adapted(t, "kimi", wire.StyleChat).refuses(request(files, hello, `"tool_choice":"required"`), "choice-unsupported")
	adapted(t, "deepseek", wire.StyleChat).refuses(withSchema(`{"type":"string"}`), "schema-root")
	adapted(t, "no-namespaces", wire.StyleResponses).refuses(request(files, hello), "would drop this namespace")

	if _, body := post(t, newFixture(t, reference.Options{}, profile(t, "groq")).url+"/responses", tooMany); !strings.Contains(body, "maximum number of items is 128") {
		t.Errorf("without a profile, got %s", body)
	}
}
