package load

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Body is the request in either API. That for Chat Completions is what the
// reference translator makes of the other.
func (l Load) Body(api wire.API, stream bool) string {
	body := l.Responses(stream)
	if api.Traits().Namespaces {
		return body
	}
	var sent capture
	reference.New(reference.Options{Transport: &sent}).
		ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, responses.API.Endpoint(), strings.NewReader(body)))
	return sent.String()
}

// capture keeps a request's body, and gives no answer.
type capture struct{ strings.Builder }

func (c *capture) RoundTrip(r *http.Request) (*http.Response, error) {
	_, _ = io.Copy(c, r.Body) // from memory to memory
	return nil, io.EOF
}
