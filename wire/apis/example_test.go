package apis_test

import (
	"fmt"

	"github.com/toolcert/toolcert/wire/apis"
)

func ExampleStyles() {
	for _, style := range apis.Styles() {
		fmt.Println(style, apis.OfStyle(style).Endpoint(), apis.KeepsNamespaces(style))
	}
	// Output:
	// chat /chat/completions false
	// responses /responses true
	// responses-flat /responses false
}
