package provider_test

import (
	"fmt"
	"log"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

func ExampleProfile_Check() {
	request, err := apis.ReadRequest(&wire.Message{Body: `{"model":"m","input":"hi","tools":[{"type":"function","name":"read file"}]}`})
	if err != nil {
		log.Fatal(err)
	}
	for _, violation := range provider.Strict().Check(request) {
		fmt.Println(violation.Check, "at", violation.Path)
	}
	// Output: name-pattern at tools[0].name
}
