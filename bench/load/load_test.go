package load_test

import (
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

func TestLoadsAreWhatTheirNamesSay(t *testing.T) {
	for l, size := range map[load.Load]float64{load.Usual: 30e3, load.Large: 3e6} {
		body := l.Responses(true)
		request, err := responses.ReadRequest(body)
		if err != nil {
			t.Fatal(err)
		}
		if len(request.Tools) != l.Tools || len(request.Items) != l.Items || math.Abs(float64(len(body))/size-1) > 0.1 {
			t.Errorf("%s has %d bytes, %d tools and %d items", l.Name, len(body), len(request.Tools), len(request.Items))
		}
	}
}

// A rejection would be quicker than an answer, and so flatter the mock.
func TestTheStrictMockAnswersWithTheCall(t *testing.T) {
	for _, api := range []wire.API{chat.API, responses.API} {
		reply := httptest.NewRecorder()
		mockupstream.New(mockupstream.Options{}).ServeHTTP(reply, httptest.NewRequest(http.MethodPost, api.Endpoint(), strings.NewReader(load.Usual.Body(api, true))))
		if body := reply.Body.String(); !load.Answers(api, body) || load.Answers(api, body[:len(body)/2]) {
			t.Errorf("%s: want the whole reply to count as the answer, and half of it not:\n%s", api, body)
		}
	}
}
