package translators_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/toolcert/toolcert/translators"
)

// Run as "BINARY play ROLE ARGS...", the test binary is the child.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "play" {
		os.Exit(m.Run())
	}
	switch os.Args[2] {
	case "serve":
		fmt.Println("starting")
		_ = http.ListenAndServe(os.Args[3], http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v1/quit" {
				os.Exit(0)
			}
			key, isSet := os.LookupEnv("TOOLCERT_API_KEY")
			fmt.Fprintln(w, os.Args[4:], os.Getenv("PORT"), os.Getenv("TOOLCERT_UPSTREAM"), key, isSet)
		}))
	case "crash":
		fmt.Fprint(os.Stderr, "first line\n", strings.Repeat("noise\n", 100), "bad \x1b[2Jconfig\r\n")
		os.Exit(4)
	case "idle":
		time.Sleep(time.Minute)
	}
}

func child(args ...string) translators.Target {
	return translators.Command(append([]string{os.Args[0], "play"}, args...))
}

func portOf(running *translators.Running) string {
	parsed, _ := url.Parse(running.URL)
	return parsed.Port()
}

func TestCommandIsToldItsPortAndUpstream(t *testing.T) {
	t.Setenv("PORT", "1")
	t.Setenv("TOOLCERT_API_KEY", "mine")
	target := child("serve", "127.0.0.1:{port}", "--to={upstream}", "{origin}/v1", "{other}")
	running := start(t, target)
	if err := running.Exited(); err != nil || running.URL != "http://127.0.0.1:"+portOf(running)+"/v1" {
		t.Errorf("Exited() = %v, URL = %q", err, running.URL)
	}
	checkServesUntilStopped(t, running, fmt.Sprintf("[--to=%s %[1]s {other}] %s %[1]s mine true\n", upstream, portOf(running)))
	if !strings.Contains(running.Output(), "starting") {
		t.Errorf("Output() = %q", running.Output())
	}

	os.Unsetenv("TOOLCERT_API_KEY")
	again := start(t, target)
	checkServesUntilStopped(t, again, fmt.Sprintf("[--to=%s %[1]s {other}] %s %[1]s  false\n", upstream, portOf(again)))
}

func TestCommandThatBindsOnlyIPv6(t *testing.T) {
	listener, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("no IPv6 loopback:", err)
	}
	listener.Close()
	t.Setenv("TOOLCERT_API_KEY", "")
	running := start(t, child("serve", "[::1]:{port}"))
	checkServesUntilStopped(t, running, fmt.Sprintf("[] %s %s  true\n", portOf(running), upstream))
}

func TestCommandOutlivesItsStartContextAndReportsItsEnd(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	running, err := child("serve", "127.0.0.1:{port}").Start(ctx, upstream)
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	defer running.Stop()
	_, _ = get(running.URL + "/quit") // it ends without an answer
	for deadline := time.Now().Add(30 * time.Second); running.Exited() == nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	if err := running.Exited(); err == nil || err.Error() != "exit status 0" {
		t.Errorf("Exited() = %v, want exit status 0", err)
	}
}

func TestCommandSaysWhyItDidNotStart(t *testing.T) {
	for name, c := range map[string]struct {
		target translators.Target
		wait   time.Duration
		want   []string
	}{
		"empty":   {translators.Command(nil), time.Minute, []string{"no command"}},
		"missing": {translators.Command([]string{"toolcert-no-such-program"}), time.Minute, []string{"cannot start toolcert-no-such-program", "not found"}},
		"crash":   {child("crash", "--key=secret"), time.Minute, []string{"exit status 4", `bad \x1b[2Jconfig`}},
		"return":  {child("return"), time.Minute, []string{"exit status 0", "foreground"}},
		"idle":    {child("idle"), 100 * time.Millisecond, []string{"did not listen", "{port}", "PORT", "printed nothing"}},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), c.wait)
			defer cancel()
			_, err := c.target.Start(ctx, upstream)
			if err == nil || errors.Is(err, context.DeadlineExceeded) != (name == "idle") {
				t.Fatalf("got %v", err)
			}
			for _, want := range c.want {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("no %q in: %v", want, err)
				}
			}
			if text := c.target.Name + err.Error(); strings.Contains(text, "secret") || strings.Contains(text, "first line") {
				t.Errorf("it shows an argument or the start of the output: %s", text)
			}
		})
	}
}

func TestCommandInterruptedWhileStarting(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := child("idle").Start(ctx, upstream); !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "{port}") {
		t.Errorf("got %v, want a cancellation with no advice", err)
	}
}
