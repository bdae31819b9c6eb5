package translators

import (
	"context"
	"net/http"

	"github.com/toolcert/toolcert/internal/base/loopback"
)

// Handler is a translator in this process, served on a free loopback port. Each
// start calls build with the upstream's base URL, which ends in /v1.
func Handler(name string, build func(upstream string) http.Handler) Target {
	return Target{Name: name, Restartable: true, Start: func(_ context.Context, upstream string) (*Running, error) {
		url, stop, err := loopback.Serve("", build(upstream))
		if err != nil {
			return nil, err
		}
		return &Running{URL: url, Concurrent: true, Stop: stop}, nil
	}}
}
