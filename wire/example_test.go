package wire_test

import (
	"fmt"
	"log"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// A request of any API reads as one model, and its API spells the places in it.
func ExampleRequest() {
	request, err := apis.ReadRequest(&wire.Message{
		Method: "POST", Path: "/v1/chat/completions",
		Body: `{"model":"m","messages":[],"tools":[{"type":"function","function":{"name":"read"}}]}`,
	})
	if err != nil {
		log.Fatal(err)
	}
	tool := request.Tools[0]
	fmt.Println(tool.ID.Name, "at", request.Spell(tool.Ref().With(wire.DetailName)))
	// Output: read at tools[0].function.name
}
