package responses_test

import (
	"fmt"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func ExampleWriter() {
	writer := responses.NewWriter("1", &wire.Request{}, 0, nil)
	call := writer.OpenCall(wire.ToolID{Namespace: "mcp__files", Name: "read"}, wire.KindFunction, "call_1")
	writer.Append(call, "{}")
	writer.Close(call)

	reply := responses.ReadReply(writer.Complete(nil))
	fmt.Println(reply.Ending, reply.Calls[0].Tool)
	// Output: completed mcp__files / read
}
