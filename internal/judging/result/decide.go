package result

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/wire"
)

// JudgeAgain sets the verdict from stored plays. The judge is pure, so they get the verdict
// that the run gave them. The level and the style of the setting are the scenario's and the play's.
func (s *Scenario) JudgeAgain(setting judge.Setting) {
	judgements := make([]judge.Judgement, len(s.Plays))
	for i, play := range s.Plays {
		setting.Level, setting.Style = s.Level, play.Style
		judgements[i] = judge.Judge(setting, play.Turns)
	}
	s.Decide(judgements)
}

// Decide sets the verdict, findings and notes from a judgement on each play. A
// scenario without plays is not applicable.
func (s *Scenario) Decide(judgements []judge.Judgement) {
	s.Verdict, s.Findings, s.Notes, s.Hidden = Passed, []Finding{}, nil, false
	s.BeyondProvider = slices.ContainsFunc(judgements, func(j judge.Judgement) bool { return j.BeyondProvider })
	if len(s.Plays) == 0 {
		s.Verdict = NotApplicable
		return
	}
	s.Reason = ""
	givenBy := map[findingKey][]int{}
	for i, play := range s.Plays {
		judgement := judgements[i]
		for _, f := range judgement.Findings {
			key := keyOf(f)
			if givenBy[key] == nil {
				s.Findings = append(s.Findings, Finding{Finding: f, Play: i})
			}
			givenBy[key] = append(givenBy[key], i)
		}
		if s.Notes == nil {
			s.Notes = judgement.Notes // the other plays would say the same with other markers
		}
		switch {
		case slices.ContainsFunc(judgement.Findings, play.reached):
			s.Verdict, s.Reason = Failed, ""
		case play.Blocked != "" && s.Verdict != Failed:
			s.Verdict, s.Reason = Blocked, cmp.Or(s.Reason, play.Blocked)
		}
	}
	hidden := lists.Map(s.Plays, func(play Play) bool { return play.Blocked != "" })
	for i := range s.Findings {
		plays := givenBy[keyOf(s.Findings[i].Finding)]
		s.Findings[i].When = s.when(plays)
		s.describe(&s.Findings[i], plays)
		for _, play := range plays {
			hidden[play] = hidden[play] || s.Findings[i].Hides
		}
	}
	s.Hidden = s.isHidden(hidden)
	slices.SortStableFunc(s.Findings, func(a, b Finding) int { return a.Harm.Rank() - b.Harm.Rank() })
}

// reached reports whether a finding answers a question of the scenario, and is
// not just what kept the play from asking one.
func (p Play) reached(f judge.Finding) bool {
	return p.Blocked == "" || len(p.Turns[f.Turn].Expect) > 0
}

// findingKey is what stays the same when a fault shows again in another turn or play.
type findingKey struct {
	rule, path string
	tool       wire.ToolID
	// Two Then steps about one place are two faults.
	step int
}

func keyOf(f judge.Finding) findingKey {
	key := findingKey{rule: f.Rule, path: f.Path, tool: f.Tool}
	if f.Rule == judge.StepUnmet {
		key.step = f.Step
	}
	return key
}

// when names some of the plays by what sets them apart from the rest.
func (s *Scenario) when(plays []int) string {
	var words []string
	for _, trait := range []func(Play) string{
		func(p Play) string { return string(p.Style) },
		func(p Play) string { return p.Dialect + " dialect" },
		Play.Mode,
	} {
		var some, all []string
		for i, play := range s.Plays {
			all = append(all, trait(play))
			if slices.Contains(plays, i) {
				some = append(some, trait(play))
			}
		}
		some = lists.Distinct(some)
		if len(some) < len(lists.Distinct(all)) {
			words = append(words, strings.Join(some, " and "))
		}
	}
	return strings.Join(words, ", ")
}

// isHidden goes by the first play that Codex would send, which is in the scenario's own dialect.
func (s *Scenario) isHidden(hidden []bool) bool {
	own := slices.IndexFunc(s.Plays, func(play Play) bool { return play.Streamed && play.Socket == (s.Capability == WebSocket) })
	if own < 0 {
		return slices.Contains(hidden, true)
	}
	return hidden[own]
}
