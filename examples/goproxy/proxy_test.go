package goproxy_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/cucumber/godog"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators"

	"example.com/goproxy"
)

const key = "sk-example-key"

func TestConformance(t *testing.T) {
	features.Run(t, translators.Handler("goproxy", func(upstream string) http.Handler {
		return goproxy.New(upstream, "")
	}))
}

func TestSecretsStayPrivate(t *testing.T) {
	options := features.Options{Level: "hardened", Tags: "@secrets", APIKey: key}
	options.Run(t, translators.Handler("goproxy", func(upstream string) http.Handler {
		return goproxy.New(upstream, key)
	}))
}

// A scenario of our own, with a step of our own. The baseline lists what is known to fail.
func TestOwnScenarios(t *testing.T) {
	options := features.Options{
		Paths: []string{"testdata"}, Baseline: "testdata/baseline.txt",
		Steps: func(steps *godog.ScenarioContext) {
			steps.Step(`^the client reply has the header "([^"]+)"$`, replyHasHeader)
		},
	}
	options.Run(t, translators.Handler("goproxy", func(upstream string) http.Handler {
		return goproxy.New(upstream, "")
	}))
}

func replyHasHeader(ctx context.Context, name string) error {
	for _, exchange := range features.Exchanges(ctx) {
		if exchange.ClientReply.Header.Get(name) == "" {
			return fmt.Errorf("the reply has no %s header", name)
		}
	}
	return nil
}

func TestProvidersRejectionReachesTheClient(t *testing.T) {
	provider := httptest.NewServer(mockupstream.New(mockupstream.Options{}))
	defer provider.Close()

	body := `{"model":"mock","messages":[{"role":"user","content":"hi"}],"tools":[{"type":"function","function":{"name":"no spaces"}}]}`
	request := httptest.NewRequest(http.MethodPost, "/v1/chat/completions", strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+key)
	reply := httptest.NewRecorder()
	goproxy.New(provider.URL+"/v1", key).ServeHTTP(reply, request)

	if reply.Code != http.StatusBadRequest || !strings.Contains(reply.Body.String(), "tools[0].function.name") {
		t.Errorf("got %d %s", reply.Code, reply.Body)
	}
}
