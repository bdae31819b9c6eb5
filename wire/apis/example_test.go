package apis_test

import (
	"fmt"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

func ExampleOfStyle() {
	for _, style := range []wire.Style{wire.StyleChat, wire.StyleResponses, wire.StyleResponsesFlat} {
		fmt.Println(style, apis.OfStyle(style).Endpoint(), apis.KeepsNamespaces(style))
	}
	// Output:
	// chat /chat/completions false
	// responses /responses true
	// responses-flat /responses false
}
