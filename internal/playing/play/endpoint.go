package play

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/wire"
)

// Connect returns a harness for an endpoint that has a model of its own, so that only the client's side
// is seen. A Case's Answer then only says how the conversation goes on. It sends nothing.
func Connect(baseURL string, options Options) *Harness {
	h := &Harness{Options: options, client: newClient(options.KeepAlive)}
	h.Profile, h.SingleTry, h.NoKey = provider.Strict(), true, h.APIKey == ""
	h.APIKey = cmp.Or(h.APIKey, marker.Random())
	h.Secrets, h.watcher = cmp.Or(h.Secrets, new(secret.Masker)), newWatcher(h.clientKey())
	h.learnSecrets(translators.Target{Command: []string{baseURL}})
	base, query, _ := strings.Cut(baseURL, "?")
	h.query = strings.TrimSuffix("?"+query, "?")
	h.current.Store(&translators.Running{URL: base})
	return h
}

// Post sends a body of any API to a path below the base URL, within the budget. The headers stand in for the usual one with the key.
func (h *Harness) Post(ctx context.Context, path, body string, header http.Header) (wire.Hop, error) {
	h.pace(ctx)
	return h.post(ctx, path, body, body, header, func() {})
}

// MaskError hides the keys in an error.
func (h *Harness) MaskError(err error) error { return h.maskError(err) }
