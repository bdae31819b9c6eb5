// Package goproxy stands for a proxy in a module of its own. It shows how such a
// module runs toolcert's scenarios and its strict mock in its tests.
package goproxy

import (
	"net/http"

	"github.com/toolcert/toolcert/translators/reference"
)

// New returns a proxy that translates to Chat Completions. It asks its clients for the key, if there is one.
func New(upstream, clientKey string) http.Handler {
	translate := reference.New(reference.Options{Upstream: upstream})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if clientKey != "" && r.Header.Get("Authorization") != "Bearer "+clientKey {
			http.Error(w, "wrong key", http.StatusUnauthorized)
			return
		}
		w.Header().Set("Via", "1.1 goproxy")
		translate.ServeHTTP(w, r)
	})
}
