package translators

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/internal/base/process"
)

const (
	// dialInterval adds no wait that a person notices to a start.
	dialInterval = 25 * time.Millisecond
	// dialTimeout is ample on loopback. Windows takes seconds to refuse a connection.
	dialTimeout = 250 * time.Millisecond
	// An error quotes this much of the output: the last frames of a stack trace, on one screen.
	quotedLines, quotedLineBytes = 20, 400
)

// Command is a translator that toolcert starts, and stops with all its
// descendants. {port} and {upstream} in its arguments, and PORT and
// TOOLCERT_UPSTREAM in its environment, say where to listen and where the
// upstream is. {origin} is {upstream} without its /v1. The rest of the environment is toolcert's own, unchanged.
//
// The context given to Start bounds only the wait for the port. The Name is the
// program's alone, because arguments may hold keys.
func Command(argv []string) Target {
	if len(argv) == 0 {
		return Target{Start: func(context.Context, string) (*Running, error) { return nil, errors.New("no command to start") }}
	}
	name := filepath.Base(argv[0])
	return Target{Name: name, Command: argv, Restartable: true, Start: func(ctx context.Context, upstream string) (*Running, error) {
		port, err := freePort()
		if err != nil {
			return nil, err
		}
		fill := strings.NewReplacer("{port}", port, "{upstream}", upstream, "{origin}", strings.TrimSuffix(upstream, "/v1"))
		cmd := exec.Command(argv[0], lists.Map(argv[1:], fill.Replace)...)
		cmd.Env = append(os.Environ(), "PORT="+port, "TOOLCERT_UPSTREAM="+upstream)
		tree, err := process.Start(cmd, process.Observer(ctx))
		if err != nil {
			return nil, fmt.Errorf("cannot start %s: %w", display.Line(name), err)
		}
		address, err := awaitPort(ctx, tree, port)
		if err != nil {
			output := tree.Output() // before Stop makes it print more
			tree.Stop()
			return nil, fmt.Errorf("%s %w\n%s", display.Line(name), err, quoteEnd(output))
		}
		return &Running{URL: "http://" + address + "/v1", Stop: tree.Stop, Output: tree.Output, Exited: func() error { return exited(tree) }}, nil
	}}
}

// freePort returns a port on which nothing listens at either loopback address. It is below those
// that systems hand out, or another socket could get it before the program listens.
func freePort() (port string, err error) {
	const lowest, firstHandedOut, tries = 20000, 32768, 100
	for range tries {
		port = strconv.Itoa(lowest + rand.IntN(firstHandedOut-lowest))
		var listener net.Listener
		listener, err = loopback.Listen(port)
		if err != nil {
			continue
		}
		_ = listener.Close()
		if !accepts(net.JoinHostPort("::1", port)) {
			return port, nil
		}
	}
	return "", errors.Join(errors.New("no port is free for the command"), err)
}

func accepts(address string) bool {
	conn, err := net.DialTimeout("tcp", address, dialTimeout)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// awaitPort returns the loopback address at which port accepts connections.
func awaitPort(ctx context.Context, tree *process.Tree, port string) (string, error) {
	for {
		// A program told to bind "localhost" may take only the second.
		for _, host := range []string{"127.0.0.1", "::1"} {
			address := net.JoinHostPort(host, port)
			if !accepts(address) {
				continue
			}
			// Some programs open the port for an instant, to see that it is free, long before they serve.
			time.Sleep(dialInterval)
			if accepts(address) {
				return address, nil
			}
		}
		select {
		case <-tree.Done():
			if err := tree.Wait(); err != nil {
				return "", fmt.Errorf("ended before it listened on port %s: %w", port, err)
			}
			return "", fmt.Errorf("ended before it listened on port %s: exit status 0; it must stay in the foreground", port)
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.Canceled) {
				return "", fmt.Errorf("was stopped before it listened: %w", ctx.Err())
			}
			return "", fmt.Errorf("did not listen on 127.0.0.1:%s in time (%w); put {port} in its arguments or have it read PORT, "+
				"or start it yourself and use --proxy and --listen", port, ctx.Err())
		case <-time.After(dialInterval):
		}
	}
}

// exited is nil while the program runs. A server should not end, so status 0 is an error too.
func exited(tree *process.Tree) error {
	select {
	case <-tree.Done():
		return cmp.Or(tree.Wait(), errors.New("exit status 0"))
	default:
		return nil
	}
}

func quoteEnd(output string) string {
	output = strings.TrimSpace(output)
	if output == "" {
		return "it printed nothing"
	}
	lines := strings.Split(output, "\n")
	quoted := []string{"its output ends:"}
	for _, line := range lines[max(0, len(lines)-quotedLines):] {
		quoted = append(quoted, display.Text(display.Clip(strings.TrimRight(line, "\r"), quotedLineBytes)))
	}
	return strings.Join(quoted, "\n  ")
}
