// Package output is what becomes of a result: its baseline, and its reports in their
// files. The command and the Go API share it.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/reports/baseline"
)

// Plan says what to do with a result. Call Check first.
type Plan struct {
	// Reports are each FORMAT or FORMAT:FILE.
	Reports []string
	// Baseline is a file of known failures, WriteBaseline one to bring up to date, and PruneBaseline one to take the fixed ones out of.
	Baseline, WriteBaseline, PruneBaseline string

	// Set by Check.
	Targets []Target
	Known   *baseline.Baseline
}

// Target is one report and where it goes. No file means standard output.
type Target struct {
	Format reports.Format
	File   string
}

// TakesStdout reports whether it leaves no room there for the terminal report.
func (t Target) TakesStdout() bool { return t.File == "" && t.Format.Name != "terminal" }

// Write puts a drawn report in its place.
func (t Target) Write(stdout io.Writer, report string) error {
	if t.File != "" {
		return storage.WriteFile(t.File, report)
	}
	_, err := io.WriteString(stdout, report)
	return err
}

// Check finds, before a run, whatever would keep its result from being written.
func (p *Plan) Check() error {
	p.Targets = nil
	for _, report := range p.Reports {
		name, file, hasFile := strings.Cut(report, ":")
		format, err := reports.FormatNamed(name)
		if err != nil {
			return err
		}
		if hasFile && file == "" {
			return fmt.Errorf("--report %s: a file name must follow the colon", report)
		}
		if file == "-" || file == "/dev/stdout" {
			file = ""
		}
		if err := p.checkPlace(file); err != nil {
			return fmt.Errorf("--report %s: %w", report, err)
		}
		p.Targets = append(p.Targets, Target{format, file})
	}
	return p.readBaseline()
}

func (p *Plan) checkPlace(file string) error {
	taken := slices.ContainsFunc(p.Targets, func(other Target) bool { return SamePlace(other.File, file) })
	switch {
	case taken && file == "":
		return errors.New("only one report can go to standard output; give the others a file, as FORMAT:FILE")
	case file == "":
		return nil
	case taken || SamePlace(file, p.Baseline) || SamePlace(file, cmp.Or(p.WriteBaseline, p.PruneBaseline)):
		return errors.New("another report or the baseline has that file")
	}
	return storage.CheckWritable(file)
}

// SamePlace reports whether two paths lead to one file, which need not exist.
func SamePlace(a, b string) bool {
	if a == "" || b == "" {
		return a == b
	}
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b || os.SameFile(x, y)
}

func (p *Plan) readBaseline() (err error) {
	written := cmp.Or(p.WriteBaseline, p.PruneBaseline)
	path := cmp.Or(written, p.Baseline)
	switch {
	case path == "":
		return nil
	case p.WriteBaseline != "" && p.PruneBaseline != "":
		return errors.New("--write-baseline accepts new failures and --prune-baseline does not; use one of them")
	case p.Baseline != "" && !SamePlace(p.Baseline, path):
		return errors.New("--baseline and the baseline to write are different files; use one of them")
	}
	p.Known, err = baseline.Load(path)
	missing := errors.Is(err, fs.ErrNotExist)
	if p.WriteBaseline == "" && missing {
		return fmt.Errorf("there is no baseline at %s; make it with --write-baseline %s", path, display.Shell(path))
	}
	if missing {
		p.Known, err = baseline.Parse(path, "")
	}
	if written == "" {
		return err
	}
	return cmp.Or(storage.CheckWritable(path), err)
}

// Clear empties the reports of an earlier run, so that none outlives a run that is killed.
func (p *Plan) Clear() error {
	for _, target := range p.Targets {
		if err := storage.Empty(target.File); err != nil {
			return err
		}
	}
	return nil
}

// ApplyBaseline marks the known failures of a finished run. If it writes the baseline, it tells log.
func (p *Plan) ApplyBaseline(r *result.Result, log io.Writer) error {
	written := cmp.Or(p.WriteBaseline, p.PruneBaseline)
	if written == "" {
		if p.Known != nil {
			p.Known.Apply(r)
		}
		return nil
	}
	added, removed, err := p.Known.Update(r, p.WriteBaseline != "")
	if err != nil {
		return err
	}
	if err := storage.WriteFile(written, p.Known.String()); err != nil {
		return err
	}
	fmt.Fprintf(log, "wrote %s: %d added, %d removed\n", display.Line(written), added, removed)
	return nil
}

// WriteReports writes each report but a terminal one without a file, even if another fails.
func (p *Plan) WriteReports(r *result.Result, stdout io.Writer) error {
	if saved, ok := lists.First(p.Targets, func(t Target) bool { return t.Format.Name == "json" && t.File != "" }); ok {
		r.SavedAs = saved.File
	}
	var failures []error
	for _, target := range p.Targets {
		if target.File != "" || target.TakesStdout() {
			failures = append(failures, target.Write(stdout, target.Format.Render(r, false)))
		}
	}
	return errors.Join(failures...)
}
