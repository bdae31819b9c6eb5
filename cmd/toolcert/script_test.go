package main

import (
	"archive/tar"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"toolcert": main, "testproxy": testProxy})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			// The race detector otherwise sleeps for a second at every exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			fixtures, err := filepath.Abs("testdata")
			env.Setenv("FIXTURES", fixtures)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "replace": replace, "unpack": unpack, "cutfailures": cutFailures, "await": await,
		},
	})
}

// exits runs a command and checks its exit code: exits 2 toolcert run --level nope
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE COMMAND [ARG...]")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// replace edits a file: replace FILE OLD NEW
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
}

// await waits for a file to appear: await FILE
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s did not appear", args[0])
}

// unpack extracts an archive into the script's folder: unpack FILE.tar.zst
func unpack(ts *testscript.TestScript, _ bool, args []string) {
	plain, err := zstd.NewReader(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	defer plain.Close()
	archive := tar.NewReader(plain)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		ts.Check(err)
		if header.Typeflag == tar.TypeDir {
			ts.Check(os.MkdirAll(ts.MkAbs(header.Name), 0o700))
			continue
		}
		content, err := io.ReadAll(archive)
		ts.Check(cmp.Or(err, os.WriteFile(ts.MkAbs(header.Name), content, 0o600)))
	}
}

// cutFailures forges a certificate of level codex into one of level hardened. It takes the
// failed scenarios out, names another suite if one is given, and mends every count and digest:
// cutfailures DIR [SUITE]
func cutFailures(ts *testscript.TestScript, _ bool, args []string) {
	path := func(name string) string { return ts.MkAbs(filepath.Join(args[0], name)) }
	set := func(text, key string, value any) string {
		text, err := sjson.Set(text, key, value)
		ts.Check(err)
		return text
	}
	outcome, certificate := ts.ReadFile(path("result.json")), ts.ReadFile(path("certificate.json"))
	outcome = set(outcome, "scenarios", json.RawMessage(gjson.Get(outcome, `scenarios.#(verdict!="failed")#`).Raw))
	suite := gjson.Get(outcome, "suite").Str
	if len(args) > 1 {
		suite = args[1]
	}
	outcome = set(set(outcome, "summary.failed", 0), "suite", suite)
	certificate = set(set(set(certificate, "summary.failed", 0), "suite", suite), "level", "hardened")
	for name, text := range map[string]string{"result.json": outcome, "badge.svg": strings.ReplaceAll(ts.ReadFile(path("badge.svg")), "codex", "hardened")} {
		ts.Check(os.WriteFile(path(name), []byte(text), 0o600))
		certificate = set(certificate, "files."+gjson.Escape(name), fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
	}
	ts.Check(os.WriteFile(path("certificate.json"), []byte(certificate), 0o600))
}
