package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/toolcert/toolcert/internal/base/loopback"
)

// Requests in flight get this long to finish after Ctrl-C.
const drainTime = 2 * time.Second

// serve runs handler on the listener until ctx ends.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server, endSockets := loopback.NewServer(handler)
	defer endSockets()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return couldNotRun(fmt.Errorf("serving on %s: %w", listener.Addr(), err))
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if err := server.Shutdown(drain); errors.Is(err, context.DeadlineExceeded) {
		return server.Close()
	}
	return nil
}

// listen opens the address of a --listen flag.
func listen(address string) (net.Listener, error) {
	listener, err := loopback.Listen(address)
	if err != nil && !errors.Is(err, loopback.ErrAddress) {
		return nil, couldNotRun(err)
	}
	return listener, err
}
