package play

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/toolcert/toolcert/internal/base/process"
)

// setUp runs the user's command for a translator that has just begun to listen.
func (h *Harness) setUp(ctx context.Context) error {
	if h.Setup == "" {
		return nil
	}
	cmd := exec.Command("sh", "-c", h.Setup)
	if runtime.GOOS == "windows" {
		cmd = exec.Command("cmd", "/C", h.Setup)
	}
	url := h.running().URL
	cmd.Env = append(os.Environ(), "TOOLCERT_PROXY="+url, "TOOLCERT_ORIGIN="+strings.TrimSuffix(url, "/v1"), "TOOLCERT_UPSTREAM="+h.upstream, KeyVariable+"="+h.APIKey)
	tree, err := process.Start(cmd, nil)
	if err != nil {
		return fmt.Errorf("cannot run the set-up command: %w", err)
	}
	defer tree.Stop()
	select {
	case <-tree.Done():
		err = tree.Wait()
	case <-time.After(h.StartTimeout):
		err = fmt.Errorf("it did not end within %s", h.StartTimeout)
	case <-ctx.Done():
		return ErrInterrupted
	}
	if err != nil {
		return fmt.Errorf("the set-up command failed: %w%s", err, process.OutputTail(tree.Output()))
	}
	return nil
}

// pacer spaces requests out.
type pacer struct {
	mu   sync.Mutex
	next time.Time
}

// pace waits until the next request is due.
func (h *Harness) pace(ctx context.Context) {
	if h.Pace == 0 {
		return
	}
	h.pacer.mu.Lock()
	defer h.pacer.mu.Unlock()
	sleep(ctx, time.Until(h.pacer.next))
	h.pacer.next = time.Now().Add(h.Pace)
}

// Room for a stack trace.
const maxOutput = 6 << 10

// printedSince is the end of what the translator has printed after that many bytes, in whole lines.
func (h *Harness) printedSince(ctx context.Context, before int64) string {
	if !h.CanWatch() {
		return ""
	}
	// A process logs an error after it has answered. Only one that prints at all is waited for more than once.
	if h.watcher.written.Load() > 0 || !h.waitedForOutput.Swap(true) {
		sleep(ctx, logDelay)
	}
	count, output := int(h.watcher.written.Load()-before), h.running().Output()
	recent := output[max(0, len(output)-min(count, maxOutput)):]
	if start := len(output) - len(recent); start > 0 && output[start-1] != '\n' {
		_, recent, _ = strings.Cut(recent, "\n") // a key that is cut could not be masked
	}
	return strings.TrimSpace(recent)
}
