package mockupstream_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream"
)

// Without a Director, the mock calls the tool that the prompt asks for.
func ExampleNew() {
	const body = `{"model":"m","messages":[{"role":"user","content":"call read {\"n\":1}"}],"tools":[{"type":"function","function":{"name":"read"}}]}`
	reply := httptest.NewRecorder()
	mockupstream.New(mockupstream.Options{}).ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/v1/chat/completions", strings.NewReader(body)))
	fmt.Println(reply.Code, gjson.Get(reply.Body.String(), "choices.0.message.tool_calls.0.function"))
	// Output: 200 {"name":"read","arguments":"{\"n\":1}"}
}

func ExampleShapes() {
	fmt.Println(slices.Contains(mockupstream.Shapes(), mockupstream.ShapeCRLF))
	// Output: true
}
