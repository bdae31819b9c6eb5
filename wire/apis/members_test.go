package apis_test

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

// A request is read in one pass, so nothing may depend on which member comes first.
func TestOrderAndRepeatsOfMembers(t *testing.T) {
	for _, c := range []struct {
		api        wire.API
		body, want string
	}{
		{responses.API, `{"tools":[{"tools":[{"name":"f"}],"name":"n","type":"namespace"}]}`, "tools[0].tools[0].name function n / f\n"},
		{responses.API, `{"tools":[{"tools":[{"name":"stray"}],"name":"f","type":"function"}]}`, "tools[0].name function (flat) f\n"},
		{responses.API, `{"tools":[{"type":"namespace","name":"n","tools":[{"name":"old"}],"tools":[{"name":"f"}]}]}`, "tools[0].tools[0].name function n / f\n"},
		{responses.API, `{"tools":[{"type":"custom","name":"old"}],"tools":[{"type":"custom","name":"f"}]}`, "tools[0].name custom (flat) f\n"},
		{responses.API, `{"input":[{"tools":[{"type":"custom","name":"f"}],"type":"additional_tools"}],"tools":null}`, "input[0].tools[0].name custom (flat) f\n"},
		{responses.API, `{"input":[{"type":"additional_tools","tools":[1]},{"type":"function_call"}],"input":"hi"}`, ""},
		{chat.API, `{"messages":[{"tool_calls":[{"id":"old"}],"tool_calls":[{"id":"a"}]}]}`, "messages[0].tool_calls[0].function.name function (flat)  a \n"},
	} {
		if got := outline(parse(t, c.api, c.body)); got != c.want {
			t.Errorf("%s\ngot  %q\nwant %q", c.body, got, c.want)
		}
	}
}

func TestEscapesAreReadAndOtherBytesKept(t *testing.T) {
	for raw, want := range map[string]string{`"a\n\u00e9\ud83d\ude00"`: "a\né😀", "\"\xff\\t\"": "\xff\t", `"\ud83d!"`: "\uFFFD!", `7`: ""} {
		if got := parse(t, responses.API, `{"tools":[{"description":`+raw+`}]}`).Tools[0].Description(); got != want {
			t.Errorf("%s reads as %q, want %q", raw, got, want)
		}
	}
}

func TestInvalidJSONIsRefusedWhereverItIs(t *testing.T) {
	bodies := []string{`{} {}`, `{}]`, `{"tools":[1,]}`, `{"tools":[}`, `{"tools":[{"a"}]}`, `{"input":[{"x":tru}]}`}
	for cut := range len(responsesRequest) {
		bodies = append(bodies, responsesRequest[:cut])
	}
	for _, body := range bodies {
		if _, err := responses.ReadRequest(body); err == nil || !strings.Contains(err.Error(), "invalid JSON") {
			t.Errorf("%s: %v", body, err)
		}
	}
}
