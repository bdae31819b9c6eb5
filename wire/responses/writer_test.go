package responses_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func TestResponseWriterNumbersEventsAndLeavesOutOpenItems(t *testing.T) {
	var names []string
	w := responses.NewWriter("x", &wire.Request{}, 1, func(e wire.Event) {
		if int(gjson.Get(e.Data, "sequence_number").Int()) != len(names) || gjson.Get(e.Data, "type").Str != e.Name {
			t.Errorf("event %d is %+v", len(names), e)
		}
		names = append(names, strings.TrimPrefix(e.Name, "response."))
	})
	call := w.OpenCall(wire.ToolID{Namespace: "n", Name: "f"}, wire.KindFunction, "a")
	w.Append(call, "{}")
	w.Close(call)
	w.OpenMessage()
	response := w.Stop("max_output_tokens", nil)
	const (
		events = "created in_progress output_item.added function_call_arguments.delta function_call_arguments.done output_item.done output_item.added content_part.added incomplete"
		output = `[{"id":"fc_x_0","type":"function_call","status":"completed","call_id":"a","namespace":"n","name":"f","arguments":"{}"}]`
	)
	if got := strings.Join(names, " "); got != events || gjson.Get(response, "output").Raw != output {
		t.Errorf("events %s\nresponse %s", got, response)
	}
}
