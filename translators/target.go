// Package translators says how to reach a translator that is to be judged: at a
// URL, as a command that toolcert starts and stops, or as an http.Handler in
// this process. Each becomes a Target, so nothing above tells them apart.
//
// A Target only brings a translator up and down. It sends no request and does
// not know whether the translator works.
package translators

import "context"

// Target is a translator to judge.
type Target struct {
	// Name is how results call it.
	Name string
	// Listen is where the translator expects its upstream. If it is empty, the
	// mock takes any free loopback port.
	Listen string
	// Command is how it was given: a program and its arguments, or a URL. The keys
	// in it are masked in every result.
	Command []string
	// Restartable says that Start may be called again after Stop, as the scenarios about a restart need.
	Restartable bool
	// Start brings the translator up in front of upstream, a base URL that ends
	// in /v1, and returns once it accepts connections or ctx ends.
	Start func(ctx context.Context, upstream string) (*Running, error)
}

// Running is a translator that is up.
type Running struct {
	// URL is its base URL. Requests go to URL + "/responses".
	URL string
	// Concurrent says that an idle connection holds up no other, so connections may be kept.
	Concurrent bool
	// Stop ends it and all that it started, and waits for that.
	Stop func()
	// Output returns the end of what it has printed. It is nil unless the output is captured.
	Output func() string
	// Exited returns how it ended, or nil while it runs. It is nil unless toolcert started a process.
	Exited func() error
}
