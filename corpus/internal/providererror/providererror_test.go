package providererror_test

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/corpus/internal/providererror"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

func TestReadAndRestate(t *testing.T) {
	for message, want := range map[string]providererror.Complaint{
		"gateway: Invalid 'tools[27].function.name': string too long; expected 1-64":  {Check: provider.NameLength, Path: "tools[27].function.name"},
		"Invalid 'messages[3].tool_calls[0].id': string too long.":                    {Check: provider.CallID, Path: "messages[3].tool_calls[0].id"},
		"Duplicate namespace name 'mcp__a' in input[4].tools[0]. Namespace names...":  {Check: provider.DuplicateNamespace, Path: "input[4].tools[0]", Name: "mcp__a"},
		"tools.12.custom.name: String should match pattern":                           {Check: provider.NamePattern, Path: "tools[12].custom.name"},
		"Duplicate function declaration found: read":                                  {Check: provider.DuplicateTool, Name: "read"},
		"Request.tools[0].function_declarations[4].name: Invalid function name.":      {Check: provider.NamePattern},
		"Invalid 'input[2].content[0].text': string too long. Expected a string with": {},
		"You exceeded your current quota.":                                            {},
	} {
		got := providererror.Read(message)
		if got != want {
			t.Errorf("%q: got %+v", message, got)
		}
		if again := providererror.Read(got.String()); again != got {
			t.Errorf("%q is restated as %s, which reads as %+v", message, got, again)
		}
	}
}

// A new rule's wording must not be taken for another rule's.
func TestTheProfilesOwnWordings(t *testing.T) {
	paths := map[provider.Check]string{
		provider.CallID: "input[1].call_id", provider.ToolCount: "tools", provider.CallCount: "messages[1].tool_calls",
		provider.NamespaceDescription: "tools[0].description",
	}
	for _, profile := range provider.All() {
		for _, rule := range profile.Rules {
			path, ok := paths[rule.Check]
			if !ok {
				path = "tools[0].name"
			}
			got := providererror.Read(strings.NewReplacer("{path}", path, "{limit}", "64", "{value}", "namespace").Replace(rule.Message)).Check
			// Some providers have one wording for all that is wrong with a name.
			sameFamily := got == provider.NamePattern || got == provider.NameStart
			if got != "" && got != rule.Check && (!sameFamily || !strings.HasPrefix(string(rule.Check), "name-")) {
				t.Errorf("%s: %q reads as %s, not %s", profile.Name, rule.Message, got, rule.Check)
			}
		}
	}
}
