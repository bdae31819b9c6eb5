package certificate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/scenarios/release"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/wire"
)

func wantReview(t *testing.T, dir string, builtIn release.Manifests, supported bool, want string) {
	t.Helper()
	review := must(Verify(dir, builtIn))
	if (len(review.Problems) == 0) != supported || !strings.Contains(review.String(), want) {
		t.Errorf("want %q in:\n%s", want, review)
	}
}

func edit(dir, name, from, to string) {
	path := filepath.Join(dir, name)
	check(storage.WriteFile(path, strings.ReplaceAll(must(storage.ReadFile(path, storage.MaxResultSize)), from, to)))
}

func TestAnHonestCertificateVerifies(t *testing.T) {
	dir := t.TempDir()
	must(Write(dir, honestRun(t)))
	want := "PASS the evidence supports level codex for my-proxy (suite of toolcert " + version.String() + "; profile strict; client codex; 5 exchanges"
	wantReview(t, dir, released(), true, want)

	// As Git checks it out on Windows.
	for name := range must(read(dir)).Files {
		edit(dir, name, "\n", "\r\n")
	}
	edit(dir, File, "\n", "\r\n")
	wantReview(t, dir, released(), true, want)
}

func TestWhatNewerRulesFindIsShownApart(t *testing.T) {
	then, now := released()[0], released()[0]
	then.Toolcert, now.Toolcert = version.String(), "99.0.0"
	r, dir := honestRun(t), t.TempDir()
	failing := r.Scenarios[2]
	rule := failing.Faults()[0]
	failing.Verdict, failing.Findings = result.Passed, nil
	r.Tally()
	must(Write(dir, r))
	wantReview(t, dir, release.Manifests{then, now}, false, "listed as passed, and its evidence gives failed")

	delete(then.Rules, rule)
	wantReview(t, dir, release.Manifests{then, now}, true, "newer rules, which it was not held to, find "+rule+" in 1 scenario")
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	check(storage.WriteFile(filepath.Join(dir, File), `{"format": 2, "level": []}`))
	if _, err := Verify(dir, released()); !errors.Is(err, storage.ErrNewer) {
		t.Errorf("got %v", err)
	}
}

func TestEditsAreCaught(t *testing.T) {
	r := honestRun(t)
	const core = "evidence/round-trip/core.json"
	for _, c := range []struct{ file, old, new, want string }{
		{File, `"level": "codex"`, `"level": "hardened"`, `level: the certificate says "hardened", and the evidence gives "codex"`},
		{File, `"level": "codex"`, `"level": "core"`, "level: the"},
		{File, "my-proxy", "other", "translator: the"},
		{File, `"styles"`, `"version": "2", "styles"`, "translator: the"},
		{File, `"chat"`, `"responses"`, "translator: the"},
		{File, `"strict"`, `"xai"`, "profile: the"},
		{File, `"client": "codex"`, `"client": "bare"`, "client: the"},
		{File, `"client"`, `"codex": "0.150.0", "client"`, "and the evidence gives nothing"},
		{File, `"failed": 1`, `"failed": 0`, "summary: the"},
		{File, `"level": "codex"`, `"level": "codex", "limits": ["none"]`, "limits: the"},
		{File, core, "../outside.json", "../outside.json is missing"},
		{File, core, "other.json", core + " is not listed"},
		{File, reportFile, "other.html", "no digest of report.html"},
		{core, "read_file", "read_fill", core + " has been changed"},
		{ResultFile, `"failed"`, `"passed"`, "result.json has been changed"},
		{badgeFile, "codex", "hardened", "badge.svg has been changed"},
		{core, "", "", core + " is missing"},
	} {
		dir := t.TempDir()
		must(Write(dir, r))
		if c.old == "" {
			check(os.Remove(filepath.Join(dir, c.file)))
		} else {
			edit(dir, c.file, c.old, c.new)
		}
		wantReview(t, dir, released(), false, c.want)
	}
}

// These forgers change the result and write it out again, so every digest and count is right.
func TestForgeriesAreCaught(t *testing.T) {
	honest := wire.Encode(honestRun(t))
	pass := func(s *result.Scenario) { s.Verdict, s.Findings = result.Passed, nil }
	for want, forge := range map[string]func(r *result.Result, core, codex, failing *result.Scenario){
		"listed as passed, and its evidence gives failed": func(_ *result.Result, _, _, failing *result.Scenario) { pass(failing) },
		"listed as passed, and has no evidence": func(_ *result.Result, _, _, failing *result.Scenario) {
			pass(failing)
			failing.Plays = nil
		},
		"the suite has round-trip/hardened, and the certificate lacks it": func(r *result.Result, _, _, _ *result.Scenario) {
			r.Scenarios = r.Scenarios[:2]
		},
		"the certificate has extra, and the suite lacks it": func(r *result.Result, _, _, _ *result.Scenario) {
			r.Scenarios = append(r.Scenarios, &result.Scenario{ID: "extra", Verdict: result.NotApplicable})
		},
		"its 0 plays are not the 1": func(_ *result.Result, _, _, failing *result.Scenario) {
			failing.Verdict, failing.Findings, failing.Plays = result.NotApplicable, nil, nil
		},
		"its 1 plays are not the 2":   func(_ *result.Result, core, _, _ *result.Scenario) { core.Plays = core.Plays[1:] },
		"a play has 1 turns, not 2":   func(_ *result.Result, _, codex, _ *result.Scenario) { codex.Plays[0].Turns = codex.Plays[0].Turns[:1] },
		"is a copy of another":        func(_ *result.Result, core, _, _ *result.Scenario) { core.Plays[1].Turns = core.Plays[0].Turns },
		"not listed under its level":  func(_ *result.Result, core, _, _ *result.Scenario) { core.Level = judge.Hardened },
		"not a whole live exchange":   func(_ *result.Result, core, _, _ *result.Scenario) { core.Plays[0].Turns[0].Live = false },
		"request that cannot be read": func(_ *result.Result, core, _, _ *result.Scenario) { core.Plays[0].Turns[0].Client.Request.Body = "" },
		"names no style":              func(r *result.Result, _, _, _ *result.Scenario) { r.Translator.Styles = nil },
		"does not declare": func(_ *result.Result, core, _, _ *result.Scenario) {
			request := core.Plays[0].Turns[0].Client.Request
			request.Body = strings.ReplaceAll(request.Body, "read_file", "easier")
		},
		"not judged by the scenario's Then steps": func(_ *result.Result, _, _, failing *result.Scenario) {
			pass(failing)
			failing.Plays[0].Turns[0].Expect = nil
		},
		"its evidence gives failed (": func(_ *result.Result, core, _, _ *result.Scenario) {
			reply := core.Plays[0].Turns[0].Client.Response
			reply.Body = strings.ReplaceAll(reply.Body, "read_file", "other")
		},
	} {
		dir, r := t.TempDir(), must(reports.Parse(honest))
		forge(r, r.Scenarios[0], r.Scenarios[1], r.Scenarios[2])
		r.Tally()
		must(Write(dir, r))
		wantReview(t, dir, released(), false, want)
	}
}

func TestAForgedBadgeIsCaught(t *testing.T) {
	dir := t.TempDir()
	honest := must(Write(dir, honestRun(t)))
	forged := honest
	forged.Level = judge.Hardened
	check(storage.WriteFile(filepath.Join(dir, badgeFile), badge(forged)))
	edit(dir, File, digest(badge(honest)), digest(badge(forged)))
	wantReview(t, dir, released(), false, "badge.svg does not show the level codex")
}
