package reference_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators/reference"
)

// The provider sees one flat name, and the client gets its namespace back.
func ExampleNew() {
	provider := httptest.NewServer(mockupstream.New(mockupstream.Options{}))
	defer provider.Close()

	const body = `{"model":"m","input":"call mcp__files__read","tools":[{"type":"namespace","name":"mcp__files","tools":[{"type":"function","name":"read"}]}]}`
	reply := httptest.NewRecorder()
	proxy := reference.New(reference.Options{Upstream: provider.URL + "/v1"})
	proxy.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/v1/responses", strings.NewReader(body)))
	fmt.Println(gjson.Get(reply.Body.String(), "output.0.[namespace,name]"))
	// Output: ["mcp__files","read"]
}
