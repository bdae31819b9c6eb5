package certificate

import (
	"encoding/xml"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/release"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func smallSuite() *suite.Suite {
	s := &suite.Suite{BuiltIn: true}
	check(s.AddFS(os.DirFS("testdata/suite"), "suite"))
	return s
}

// released stands for a toolcert whose only suite is the small one.
func released() release.Manifests {
	small := *release.Shipped().Newest()
	small.Suite, small.Rules, small.Scenarios = smallSuite().Digest(), maps.Clone(small.Rules), nil
	check(storage.Decode(must(storage.ReadFile("testdata/scenarios.json", storage.MaxResultSize)), release.Format, &small))
	return release.Manifests{&small}
}

// honestRun reaches level codex.
func honestRun(t *testing.T) *result.Result {
	target := translators.Handler("my-proxy", func(upstream string) http.Handler {
		return reference.New(reference.Options{Upstream: upstream, Style: wire.StyleChat, Log: slog.New(slog.NewTextHandler(io.Discard, nil))})
	})
	selection := must(smallSuite().Select(suite.Filter{Level: judge.Hardened}))
	return must(runner.Run(t.Context(), selection, runner.Options{Evidence: true, Targets: []translators.Target{target}}))
}

func TestWriteReplacesACertificateAndNothingElse(t *testing.T) {
	dir, r := t.TempDir(), honestRun(t)
	notes := filepath.Join(dir, "notes.txt")
	check(storage.WriteFile(notes, "mine"))
	if level := must(Write(dir, r)).Level; level != judge.Codex {
		t.Errorf("level %s", level)
	}
	r.Scenarios = r.Scenarios[:2]
	must(Write(dir, r))
	if left := must(os.ReadDir(filepath.Join(dir, "evidence", "round-trip"))); len(left) != 2 || must(storage.ReadFile(notes, storage.MaxResultSize)) != "mine" {
		t.Errorf("left %v", left)
	}
	if strings.Contains(must(storage.ReadFile(filepath.Join(dir, ResultFile), storage.MaxResultSize)), `"plays"`) {
		t.Error("the result holds exchanges")
	}

	check(os.Remove(filepath.Join(dir, File)))
	if _, err := Write(dir, r); err == nil || !strings.Contains(err.Error(), "result.json is in the way") {
		t.Errorf("got %v", err)
	}
}

func TestWriteRefusesAnEasedRun(t *testing.T) {
	for _, r := range []*result.Result{
		{Scope: result.Whole, Level: judge.Codex},
		{Scope: result.Custom, Level: judge.Hardened},
		{Scope: result.Whole, Level: judge.Hardened, Unselected: []string{"a"}},
		{Scope: result.Whole, Level: judge.Hardened, Summary: result.Summary{Known: 1}},
	} {
		if _, err := Write(t.TempDir(), r); err == nil {
			t.Errorf("%+v was certified", r)
		}
	}
}

func TestBadgeIsSVG(t *testing.T) {
	var svg struct {
		Title string `xml:"title"`
	}
	check(xml.Unmarshal([]byte(badge(Claims{Level: judge.Codex, Limits: []string{"<b>"}, Capabilities: []Capability{{result.MCP, result.Broken}}})), &svg))
	if svg.Title != "toolcert: codex, <b>; mcp broken" {
		t.Errorf("got %q", svg.Title)
	}
}
