package baseline_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/testing/effort"
	"github.com/toolcert/toolcert/reports/baseline"
)

// run makes a result from lines such as "a passed", "b unselected" or "c rule-1 rule-2".
func run(outcomes ...string) *result.Result {
	r := &result.Result{Scope: result.Whole}
	for _, outcome := range outcomes {
		words := strings.Fields(outcome)
		s, rules := &result.Scenario{ID: words[0], Verdict: result.Verdict(words[1])}, words[2:]
		switch s.Verdict {
		case "unselected":
			r.Unselected = append(r.Unselected, s.ID)
			continue
		case result.Passed:
		case result.Blocked, result.NotApplicable:
			s.Reason = "some reason"
		default:
			s.Verdict, rules = result.Failed, words[1:]
		}
		for _, rule := range rules {
			s.Findings = append(s.Findings, result.Finding{Finding: judge.Finding{Rule: rule}})
		}
		r.Scenarios = append(r.Scenarios, s)
	}
	r.Tally()
	return r
}

func parse(t rapid.TB, text string) *baseline.Baseline {
	b, err := baseline.Parse("known.txt", text)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestApply(t *testing.T) {
	for _, c := range []struct {
		name, entries, outcome string
		verdict                result.Verdict
		stale                  string
	}{
		{"listed", "a x", "a x x", result.Known, ""},
		{"not listed", "", "a x", result.Failed, ""},
		{"another rule as well", "a x", "a x y", result.Failed, ""},
		{"another rule instead", "a x", "a y", result.Failed, ""},
		{"listed as blocked", "a blocked", "a blocked", result.Known, ""},
		{"newly blocked", "a x", "a blocked", result.Blocked, ""},
		{"newly blocked by a known fault", "a x", "a blocked x", result.Blocked, ""},
		{"blocked, now failing", "a blocked", "a x", result.Failed, ""},
		{"passes now", "a x", "a passed", result.Passed, "2: the scenario passes now"},
		{"one of two rules fixed", "a x\na y", "a x", result.Known, "3: the scenario no longer breaks that rule"},
		{"no longer blocked", "a blocked\na x", "a x", result.Known, "2: the scenario is no longer blocked"},
		{"not applicable", "a x", "a not-applicable", result.NotApplicable, "2: the scenario does not apply to this translator"},
		{"matches nothing", "\n# gone\na/gone x", "a passed", result.Passed, "4: no scenario has that id"},
		{"of other feature files", "mine/first x", "a passed", result.Passed, ""},
		{"filtered out", "other x", "a passed", result.Passed, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := run(c.outcome, "other unselected", "sound passed")
			parse(t, "format 1\n"+c.entries).Apply(r)
			stale := ""
			for _, line := range r.Stale {
				stale += fmt.Sprintf("%d: %s", line.Line, line.Why)
			}
			if r.Scenarios[0].Verdict != c.verdict || stale != c.stale {
				t.Errorf("got %s and stale %q, want %s and %q", r.Scenarios[0].Verdict, stale, c.verdict, c.stale)
			}
			if want := c.stale == "" && c.verdict != result.Failed && c.verdict != result.Blocked; r.Passes() != want {
				t.Errorf("passes = %v, want %v", r.Passes(), want)
			}
		})
	}
}

func TestOnlyTheListedRuleIsKnown(t *testing.T) {
	r := run("a x y")
	parse(t, "format 1\na x").Apply(r)
	if found := r.Scenarios[0].Findings; !found[0].Known || found[1].Known {
		t.Errorf("got %+v", found)
	}
}

func TestFormat1AsUsersSaveIt(t *testing.T) {
	data, err := os.ReadFile("testdata/format1.txt")
	if err != nil {
		t.Fatal(err)
	}
	frozen := strings.ReplaceAll(string(data), "\r\n", "\n")
	failures := []string{"hazard-3/twin name-length history-wrong-tool", "isolation/busy blocked"}
	fresh := parse(t, "")
	if _, _, err := fresh.Update(run(failures...), true); err != nil || fresh.String() != frozen {
		t.Errorf("wrote:\n%s", fresh)
	}
	for _, text := range []string{
		frozen, "\ufeff" + frozen, strings.TrimSpace(frozen), strings.ToUpper(frozen), strings.ReplaceAll(frozen, "\n", "\r"),
		strings.ReplaceAll(frozen, "\n", "\r\n"), strings.ReplaceAll(frozen, "\n", " # why\n\n\t"), strings.ReplaceAll(frozen, " ", "\t"),
	} {
		r := run(failures...)
		parse(t, text).Apply(r)
		if !r.Passes() || r.Summary.Known != 2 {
			t.Errorf("%q gave %+v and %v", text, r.Summary, r.Stale)
		}
	}
}

func TestParseNamesTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"format 2\n":          "known.txt:1: this toolcert reads baselines up to format 1",
		"# notes\n{\n":        "known.txt:2: a baseline is UTF-8 text",
		"format 1\n\na\n":     "known.txt:3: an entry is one scenario id and one rule id",
		"format 1\na x y\n":   "known.txt:2: an entry is",
		"format 1\n=======\n": "known.txt:2: an entry is",
	} {
		if _, err := baseline.Parse("known.txt", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestUpdateKeepsCommentsAndUnselectedEntries(t *testing.T) {
	b := parse(t, "format 1\r\n# Ours\r\na x # ticket 7\r\nb x\r\nc x\r\ngone x\r\n")
	added, removed, err := b.Update(run("a x y", "b passed", "c unselected"), true)
	if want := "format 1\r\n# Ours\r\na x # ticket 7\r\nc x\r\ngone x\r\na y\r\n"; err != nil || b.String() != want || added != 1 || removed != 1 {
		t.Errorf("got %q, %d added, %d removed", b, added, removed)
	}
}

func TestAnUpdatedBaselinePassesItsRunAndNoOther(t *testing.T) {
	effort.FixSeed()
	outcomes := []string{"passed", "blocked", "blocked x", "x", "y", "x y"}
	rapid.Check(t, func(t *rapid.T) {
		runs := [2][]string{{"sound passed"}, {"sound passed"}}
		for i := range runs {
			for _, id := range []string{"a", "B#1"} {
				runs[i] = append(runs[i], id+" "+rapid.SampledFrom(outcomes).Draw(t, id))
			}
		}
		b := parse(t, "")
		for _, outcome := range runs {
			if _, _, err := b.Update(run(outcome...), true); err != nil {
				t.Fatal(err)
			}
		}
		for _, outcome := range runs {
			r := run(outcome...)
			parse(t, b.String()).Apply(r)
			if r.Passes() != slices.Equal(outcome, runs[1]) {
				t.Fatalf("%v against\n%s passes = %v", outcome, b, r.Passes())
			}
		}
	})
}

func TestARunUnderAnotherProfileRemovesNoLine(t *testing.T) {
	written, first := parse(t, ""), run("a x")
	first.Profile = "narrow"
	if _, _, err := written.Update(first, true); err != nil {
		t.Fatal(err)
	}
	known, second := parse(t, written.String()), run("a passed")
	second.Profile = "strict"
	if _, _, err := known.Update(second, false); err == nil || !strings.Contains(err.Error(), "under the profile narrow") || known.String() != written.String() {
		t.Errorf("%v, and it holds:\n%s", err, known)
	}
	second.Profile = "narrow"
	if _, removed, err := known.Update(second, false); err != nil || removed != 1 {
		t.Errorf("under its own profile %d lines went: %v", removed, err)
	}
}
