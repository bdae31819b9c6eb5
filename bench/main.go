// Command bench measures toolcert beside its peers and prints one Markdown
// table. Run it on Linux, from the top of a clone: go run ./bench.
//
// Goals: every figure comes from the built binary, over loopback, and from
// replies that were checked; about five minutes in all.
//
// Non-goals: failing a build on a figure, since timing depends on the machine.
// docs/performance.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/toolcert/toolcert/internal/base/lists"
)

type part struct {
	name    string
	measure func(*bench) error
}

var parts = []part{
	{"run", (*bench).run},
	{"codex", (*bench).codex},
	{"import", (*bench).importing},
	{"mock", (*bench).mock},
	{"proxy", (*bench).proxy},
	{"growth", (*bench).growth},
	{"logs", (*bench).logCommands},
	{"suite", (*bench).suiteCommands},
}

func partNames() []string { return lists.Map(parts, func(p part) string { return p.name }) }

// bench is one run of the benchmark.
type bench struct {
	ctx          context.Context
	dir, binary  string // a temporary folder, and toolcert in it
	each, warmUp time.Duration
	servers      []*server // those of the current part
}

func main() {
	var b bench
	flag.DurationVar(&b.each, "each", 5*time.Second, "load each server for this long per row, in whole seconds")
	flag.DurationVar(&b.warmUp, "warm", 30*time.Second, "warm WireMock for this long, and the other peers for a third of it")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench [FLAGS] [PART...], where the parts are", strings.Join(partNames(), ", "))
		flag.PrintDefaults()
	}
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	b.ctx = ctx
	err := b.measure(flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// measure runs the named parts, or all. One that fails does not stop the others.
func (b *bench) measure(names []string) (err error) {
	for _, name := range names {
		if !slices.Contains(partNames(), name) {
			flag.Usage()
			return fmt.Errorf("there is no part %q", name)
		}
	}
	if runtime.GOOS != "linux" {
		return errors.New("it runs on Linux only, as it reads memory and CPU time from /proc")
	}
	fmt.Fprintln(os.Stderr, "bench: the figures need an idle machine; the load average is", loadAverage())
	b.dir, err = os.MkdirTemp("", "toolcert-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	b.binary = filepath.Join(b.dir, "toolcert")
	if _, err := b.execute("go", "build", "-o", b.binary, "./cmd/toolcert"); err != nil {
		return err
	}
	fmt.Printf("%s\n\n%s", machine(), tableHead)
	for _, p := range parts {
		if b.ctx.Err() != nil || len(names) > 0 && !slices.Contains(names, p.name) {
			continue
		}
		if failure := p.measure(b); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", p.name, failure))
		}
		b.stopServers()
	}
	return err
}

// execute runs a program to its end and returns what it printed.
func (b *bench) execute(program string, args ...string) (string, error) {
	return output(exec.CommandContext(b.ctx, program, args...))
}

func output(cmd *exec.Cmd) (string, error) {
	printed, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%.2000s", strings.Join(cmd.Args, " "), err, printed)
	}
	return string(printed), err
}
