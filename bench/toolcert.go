package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// The median of this many runs is not moved by one cold start.
const repeats = 3

// scratchFolder is gone before each timed command, so that none finds its work done.
const scratchFolder = "scratch"

// The exit codes of a command that has done its work.
const noFault, foundFaults = 0, 1

// timed returns the median time of a toolcert command, which must succeed.
func (b *bench) timed(args ...string) (time.Duration, error) {
	var took [repeats]time.Duration
	for i := range took {
		err := os.RemoveAll(filepath.Join(b.dir, scratchFolder))
		if err != nil {
			return 0, err
		}
		spent, err := b.toolcert(args, noFault)
		if err != nil {
			return 0, err
		}
		took[i] = spent.wall
	}
	slices.Sort(took[:])
	return took[repeats/2], nil
}

// cost is the time that a command took.
type cost struct{ wall, cpu time.Duration }

// toolcert runs a command in the temporary folder. It must end with one of the statuses.
func (b *bench) toolcert(args []string, statuses ...int) (cost, error) {
	cmd := exec.CommandContext(b.ctx, b.binary, args...)
	cmd.Dir = b.dir
	started := time.Now()
	_, err := output(cmd)
	if !slices.Contains(statuses, cmd.ProcessState.ExitCode()) {
		return cost{}, errors.Join(errors.New("toolcert "+args[0]+" ended with an unexpected status"), err)
	}
	return cost{time.Since(started), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
}
