package process

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// patience bounds a wait that only a fault makes long.
const patience = 30 * time.Second

// roles are the programs that the test binary plays when run as "BINARY play ROLE ARGS...".
var roles = map[string]func(args []string){
	"print": func([]string) {
		dir, _ := os.Getwd()
		fmt.Println("out", os.Getenv("GREETING"), dir)
		fmt.Fprintln(os.Stderr, "err")
		os.Exit(7)
	},
	"flood": func([]string) { fmt.Print(strings.Repeat("x", 20*OutputLimit), "the end") },
	"hold":  hold,
	// wrap waits for a child, as a script does; abandon leaves it behind, holding the pipes.
	"wrap":    func(args []string) { _ = inheriting(args).Run() },
	"abandon": func(args []string) { _ = inheriting(args).Start() },
	"own": func(args []string) {
		if tree, err := Start(play(args...), nil); err == nil {
			_ = tree.Wait()
		}
	},
}

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "play" {
		roles[os.Args[2]](os.Args[3:])
		return
	}
	os.Exit(m.Run())
}

func play(args ...string) *exec.Cmd {
	self, _ := os.Executable()
	return exec.Command(self, append([]string{"play"}, args...)...)
}

func inheriting(args []string) *exec.Cmd {
	cmd := play(args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

// hold lives as long as its connection to the test, so a failing test leaves no process.
func hold(args []string) {
	if conn, err := net.Dial("tcp", args[0]); err == nil {
		_, _ = io.Copy(io.Discard, conn)
	}
}

// startHolding starts a chain of roles that ends in hold, and returns that last process's connection.
func startHolding(t *testing.T, chain string) (*Tree, net.Conn) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	tree := start(t, play(append(strings.Fields(chain), listener.Addr().String())...))
	_ = listener.SetDeadline(time.Now().Add(patience))
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err, tree.Output())
	}
	t.Cleanup(func() { _ = conn.Close() })
	return tree, conn
}

func start(t *testing.T, cmd *exec.Cmd) *Tree {
	t.Helper()
	tree, err := Start(cmd, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tree.Stop)
	return tree
}

// endsWithin tells whether the process behind conn is gone in that time.
func endsWithin(conn net.Conn, wait time.Duration) bool {
	_ = conn.SetDeadline(time.Now().Add(wait))
	_, err := conn.Read(make([]byte, 1))
	return !errors.Is(err, os.ErrDeadlineExceeded)
}

func testStopEnds(t *testing.T, chains ...string) {
	t.Helper()
	for _, chain := range chains {
		t.Run(chain, func(t *testing.T) {
			t.Parallel()
			tree, conn := startHolding(t, chain)
			if strings.HasPrefix(chain, "abandon") {
				if err := tree.Wait(); err != nil {
					t.Errorf("a wrapper that exits 0 with its pipes held gave %v", err)
				}
			}
			if endsWithin(conn, pollInterval) {
				t.Fatal("the last process ended before Stop")
			}
			tree.Stop()
			if !endsWithin(conn, patience) {
				t.Error("the last process outlived Stop")
			}
		})
	}
}

func TestStopEndsDescendants(t *testing.T) {
	t.Parallel()
	testStopEnds(t, "hold", "wrap wrap hold", "abandon hold")
}

func TestStopSparesAnotherTree(t *testing.T) {
	first, _ := startHolding(t, "wrap hold")
	_, later := startHolding(t, "wrap hold")
	first.Stop()
	if endsWithin(later, 5*pollInterval) {
		t.Error("stopping one tree ended another")
	}
}

func TestCallerChoosesEnvironmentDirectoryAndOutput(t *testing.T) {
	var stdout bytes.Buffer
	cmd := play("print")
	cmd.Env, cmd.Dir, cmd.Stdout = append(os.Environ(), "GREETING=hello"), t.TempDir(), &stdout
	cmd.Env = append(cmd.Env, "PWD="+cmd.Dir)
	tree := start(t, cmd)
	if exit, ok := errors.AsType[*exec.ExitError](tree.Wait()); !ok || exit.ExitCode() != 7 {
		t.Errorf("Wait() = %v, want status 7", tree.Wait())
	}
	if want := "out hello " + cmd.Dir + "\n"; stdout.String() != want || !strings.HasPrefix(tree.Output(), "err\n") {
		t.Errorf("stdout %q, want %q; Output() %q, want only stderr", &stdout, want, tree.Output())
	}
}

func TestOutputKeepsOnlyTheEnd(t *testing.T) {
	tree := start(t, play("flood"))
	if err := tree.Wait(); err != nil {
		t.Fatal(err)
	}
	if output := tree.Output(); len(output) != OutputLimit || !strings.Contains(output, "xthe end") {
		t.Errorf("kept %d bytes, want the last %d", len(output), OutputLimit)
	}
}

func TestStartReportsAMissingProgram(t *testing.T) {
	if _, err := Start(exec.Command("toolcert-no-such-program"), nil); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("got %v, want %v", err, exec.ErrNotFound)
	}
}
