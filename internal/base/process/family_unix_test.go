//go:build linux || darwin

package process

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Each of these changes its own process and goes on with the next role.
func init() {
	for name, change := range map[string]func(){
		"ignore-term": func() { signal.Ignore(syscall.SIGTERM) },
		"new-session": func() { _, _ = syscall.Setsid() },
		"clear-env":   os.Clearenv, // for its children
		"tidy-up": func() {
			asked := make(chan os.Signal, 1)
			signal.Notify(asked, syscall.SIGTERM)
			go func() {
				<-asked
				time.Sleep(5 * pollInterval)
				fmt.Println("tidied")
				os.Exit(0)
			}()
		},
	} {
		roles[name] = func(args []string) {
			change()
			roles[args[0]](args[1:])
		}
	}
}

func TestStopEndsDescendantsThatResist(t *testing.T) {
	t.Parallel()
	testStopEnds(t,
		"ignore-term hold",
		"abandon clear-env abandon hold",              // found only by its group
		"abandon new-session abandon hold",            // only by its marker
		"clear-env wrap new-session ignore-term hold", // only by a parent that TERM ends
	)
}

func TestStopLetsAGrandchildTidyUp(t *testing.T) {
	tree, _ := startHolding(t, "wrap tidy-up hold")
	tree.Stop()
	if !strings.Contains(tree.Output(), "tidied") {
		t.Errorf("it was given no time after TERM; output %q", tree.Output())
	}
}

func TestProgramEndsWhenItsOwnerIsKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a parent-death signal")
	}
	owner, conn := startHolding(t, "own hold")
	if err := syscall.Kill(owner.family.leader.pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if !endsWithin(conn, patience) {
		t.Error("the program outlived its owner")
	}
}
