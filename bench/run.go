package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/toolcert/toolcert/bench/load"
)

// The median of this many runs is not moved by one cold start.
const repeats = 3

// scratchFolder is gone before each timed command, so that none finds its work done.
const scratchFolder = "scratch"

// timed returns the median time of a toolcert command, which must succeed.
func (b *bench) timed(args ...string) (time.Duration, error) {
	var took [repeats]time.Duration
	for i := range took {
		if err := os.RemoveAll(filepath.Join(b.dir, scratchFolder)); err != nil {
			return 0, err
		}
		started := time.Now()
		if _, err := b.toolcert(args, 0); err != nil {
			return 0, err
		}
		took[i] = time.Since(started)
	}
	slices.Sort(took[:])
	return took[repeats/2], nil
}

// toolcert runs a command in the temporary folder, and returns its CPU time.
func (b *bench) toolcert(args []string, statuses ...int) (time.Duration, error) {
	cmd := exec.CommandContext(b.ctx, b.binary, args...)
	cmd.Dir = b.dir
	if _, err := output(cmd); !slices.Contains(statuses, cmd.ProcessState.ExitCode()) {
		return 0, errors.Join(errors.New("toolcert "+args[0]+" ended with an unexpected status"), err)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

// run times the default run, and sets the harness's CPU time beside a real proxy's.
func (b *bench) run() error {
	took, err := b.timed("run")
	if err != nil {
		return err
	}
	row("run: the default", milliseconds(took), "", "", verdict("under 1000 ms", took < time.Second))

	upstream, err := freeAddress()
	if err != nil {
		return err
	}
	opencodex, err := b.startOpencodex(baseURL(upstream))
	if err != nil {
		return err
	}
	before := opencodex.cpuTime()
	// Status 1 is a finished run that found faults.
	harness, err := b.toolcert([]string{"run", "--proxy", opencodex.url(), "--listen", upstream, "--model", load.Model}, 0, 1)
	if err != nil {
		return err
	}
	proxy := opencodex.cpuTime() - before
	row("run: CPU time against opencodex", milliseconds(harness), "opencodex "+milliseconds(proxy), times(float64(proxy)/float64(harness)), verdict("less than the proxy", harness < proxy))
	return nil
}
