package chat_test

import (
	"fmt"

	"github.com/toolcert/toolcert/wire/chat"
)

func ExampleAssembler() {
	var reply chat.Assembler
	reply.Add(`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"read","arguments":"{\"n\":"}}]}}]}`)
	reply.Add(`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"1}"}}]}}]}`)
	fmt.Println(reply.Calls[0].Name, reply.Calls[0].Payload.String())
	// Output: read {"n":1}
}
