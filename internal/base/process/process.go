// Package process starts a program and later ends it together with everything
// that it started, so that a run leaves nothing behind.
//
// On Unix the program leads a new session. Its tree is that session's process
// group and, on Linux and macOS, also every descendant and every later process
// that has inherited a marker variable, which finds daemons whose parent is
// gone. On Windows the tree is a job object.
//
// It is no sandbox: a process that leaves the session, loses its parent and
// clears its environment is not found.
package process

import (
	"errors"
	"io"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

const (
	// grace lets a server close its files and a script run its exit trap, and is
	// short enough that Ctrl-C feels answered.
	grace = 2 * time.Second
	// drainTime is how long output is still read after the program has ended. It
	// runs out only when a descendant holds the pipe open.
	drainTime = time.Second
	// pollInterval is below what a person notices.
	pollInterval = 20 * time.Millisecond
)

// Tree is a started program and its descendants.
type Tree struct {
	family *family
	output Tail
	done   chan struct{}
	err    error // set before done is closed
	stop   sync.Once
}

// Start starts cmd, which must come from exec.Command, and takes over waiting for
// it. The caller chooses Env, Dir and Stdin; a Stdout or Stderr left nil goes to
// Output, and to observer unless that is nil. Call Stop even if the program ends by itself, as its children may not.
func Start(cmd *exec.Cmd, observer io.Writer) (*Tree, error) {
	tree := &Tree{done: make(chan struct{}), output: Tail{Observer: observer}}
	if cmd.Stdout == nil {
		cmd.Stdout = &tree.output
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &tree.output
	}
	cmd.WaitDelay = drainTime
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so keep it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		tree.family, err = startFamily(cmd)
		started <- err
		if err != nil {
			return
		}
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			tree.err = err
		}
		close(tree.done)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return tree, nil
}

// Done is closed once the program itself has ended and its output is read.
func (t *Tree) Done() <-chan struct{} { return t.done }

// Wait waits for Done and returns what exec.Cmd.Wait would: nil for status 0.
func (t *Tree) Wait() error {
	<-t.done
	return t.err
}

// Output returns the last OutputLimit bytes that the tree has printed.
func (t *Tree) Output() string { return t.output.String() }

// Stop asks every process in the tree to end, kills those that remain after a
// short grace, and waits for that. It may be called more than once.
func (t *Tree) Stop() {
	t.stop.Do(func() {
		t.family.end()
		select {
		case <-t.done:
		case <-time.After(grace): // it cannot be killed, as under sudo
		}
	})
}

// poll calls finished until it is true or the grace is over.
func poll(finished func() bool) {
	for deadline := time.Now().Add(grace); !finished() && time.Now().Before(deadline); {
		time.Sleep(pollInterval)
	}
}
