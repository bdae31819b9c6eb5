// Package loopback opens the servers that toolcert runs, on the loopback
// interface unless the user names another.
package loopback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// ErrAddress marks an address that is not HOST:PORT, :PORT or PORT.
var ErrAddress = errors.New("an address is HOST:PORT, :PORT or PORT")

// Address returns address as HOST:PORT. Without a host it is 127.0.0.1; an empty one has port 0, any free port.
func Address(address string) (string, error) {
	full := address
	if !strings.Contains(address, ":") {
		full = ":" + cmp.Or(address, "0")
	}
	host, port, err := net.SplitHostPort(full)
	if _, notPort := strconv.ParseUint(port, 10, 16); err != nil || notPort != nil {
		return "", fmt.Errorf("cannot listen on %q: %w", address, ErrAddress)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

// Listen opens an address, as Address reads it.
func Listen(address string) (net.Listener, error) {
	full, err := Address(address)
	if err != nil {
		return nil, err
	}
	return new(net.ListenConfig).Listen(context.Background(), "tcp", full)
}

// NewServer returns a server with no limit on the length of a stream. Call endSockets once it is
// closed, since it does not close a connection that has become a WebSocket.
func NewServer(handler http.Handler) (server *http.Server, endSockets func()) {
	ctx, endSockets := context.WithCancel(context.Background())
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
		BaseContext: func(net.Listener) context.Context { return ctx },
	}, endSockets
}

// Serve runs handler on address in the background. It returns the base URL,
// which ends in /v1, and a function that closes the server and its connections.
func Serve(address string, handler http.Handler) (url string, stop func(), err error) {
	listener, err := Listen(address)
	if err != nil {
		return "", nil, err
	}
	server, endSockets := NewServer(handler)
	go func() { _ = server.Serve(listener) }() // ends with ErrServerClosed
	return BaseURL(listener), func() {
		_ = server.Close()
		endSockets()
	}, nil
}

// BaseURL is the URL of the API on a listener.
func BaseURL(listener net.Listener) string { return "http://" + listener.Addr().String() + "/v1" }
