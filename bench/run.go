package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/reports"
)

// oneStyle is the reference in front of Chat Completions. A run against a real proxy has one style too.
const oneStyle = "reference-chat"

// run times the suite against the reference, and sets the harness's CPU time beside a real proxy's.
func (b *bench) run() error {
	everyStyle, err := b.timed("run")
	if err != nil {
		return err
	}
	row("`run`: the default, in every style", milliseconds(everyStyle), "", "")
	one, err := b.timed("run", "--translator", oneStyle)
	if err != nil {
		return err
	}
	row("`run`: one style", milliseconds(one), "", "")
	return b.runAgainstOpencodex()
}

func (b *bench) runAgainstOpencodex() error {
	upstream, err := freeAddress()
	if err != nil {
		return err
	}
	opencodex, err := b.startOpencodex(baseURL(upstream))
	if err != nil {
		return err
	}
	before := opencodex.cpuTime()
	ours, err := b.toolcert([]string{"run", "--proxy", opencodex.url(), "--listen", upstream, "--model", load.Model}, noFault, foundFaults)
	if err != nil {
		return err
	}
	theirs := opencodex.cpuTime() - before
	row("`run`: CPU time against opencodex", milliseconds(ours.cpu), "opencodex "+milliseconds(theirs), times(float64(theirs)/float64(ours.cpu)))
	return nil
}

// codex counts the scenarios that the real client plays in a second. Those that it cannot express do not count.
func (b *bench) codex() error {
	recipe := exec.CommandContext(b.ctx, "recipes/codex.sh")
	var complaints strings.Builder
	recipe.Stderr = &complaints
	binary, err := recipe.Output()
	if err != nil {
		return fmt.Errorf("recipes/codex.sh: %w\n%.2000s", err, &complaints)
	}
	const saved = "codex.json"
	spent, err := b.toolcert([]string{"run", "--codex", strings.TrimSpace(string(binary)), "--translator", oneStyle, "--report", "json:" + saved}, noFault)
	if err != nil {
		return err
	}
	outcome, err := reports.Load(filepath.Join(b.dir, saved))
	if err != nil {
		return err
	}
	row("`run --codex`: scenarios", perSecond(float64(outcome.Summary.Passed)/spent.wall.Seconds()), "", "")
	return nil
}
