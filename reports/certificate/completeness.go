package certificate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/client"
	"github.com/toolcert/toolcert/internal/judge"
	"github.com/toolcert/toolcert/internal/marker"
	"github.com/toolcert/toolcert/internal/play"
	"github.com/toolcert/toolcert/internal/result"
	"github.com/toolcert/toolcert/internal/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// holdToSuite finds what digests cannot, since a forger can work them out again:
// a scenario, a play, a turn or an expectation that was dropped, moved or swapped.
func (v *Review) holdToSuite(r *result.Result, builtIn *suite.Suite, profile *provider.Profile) {
	listed, tokens := byID(r), map[string]bool{}
	for _, want := range builtIn.Scenarios {
		got := listed[want.ID]
		delete(listed, want.ID)
		switch {
		case got == nil:
			v.problem("the suite has %s, and the certificate lacks it", want.ID)
		case got.Level != want.Level || !slices.Equal(got.Tags, want.Requirements):
			v.problem("%s is not listed under its level and requirements in the suite", want.ID)
		case got.Verdict != result.Blocked:
			if err := fitPlays(got.Plays, want, playsOf(want, r, profile, len(got.Plays) > 0), tokens); err != nil {
				v.problem("the evidence of %s does not fit the suite: %v", want.ID, err)
			}
		}
	}
	for _, s := range r.Scenarios {
		if listed[s.ID] != nil {
			v.problem("the certificate has %s, and the suite lacks it", s.ID)
		}
	}
}

func byID(r *result.Result) map[string]*result.Scenario {
	listed := map[string]*result.Scenario{}
	for _, s := range r.Scenarios {
		listed[s.ID] = s
	}
	return listed
}

// playsOf lists the plays that a run makes of a scenario, without their turns.
func playsOf(s *suite.Scenario, r *result.Result, profile *provider.Profile, played bool) []result.Play {
	var plays []result.Play
	for _, style := range r.Translator.Styles {
		// Only the evidence tells whether the translator's output could be watched.
		watched := s.Script.Watches() && played
		if watched || s.Inapplicable(&play.Stage{Options: play.Options{Profile: profile}, Style: style}) == "" {
			for _, streamed := range s.Modes() {
				plays = append(plays, result.Play{Style: style, Streamed: streamed})
			}
		}
	}
	return plays
}

func fitPlays(got []result.Play, s *suite.Scenario, want []result.Play, tokens map[string]bool) error {
	if !slices.EqualFunc(got, want, func(a, b result.Play) bool { return a.Style == b.Style && a.Streamed == b.Streamed }) {
		return fmt.Errorf("its %d plays are not the %d that the scenario takes", len(got), len(want))
	}
	for _, p := range got {
		if len(p.Turns) > len(s.Script) || len(p.Turns) < len(s.Script) && p.Blocked == "" && !endsInRefusal(p, s.Script) {
			return fmt.Errorf("a play has %d turns, not %d", len(p.Turns), len(s.Script))
		}
		for i := range p.Turns {
			if err := fitTurn(&p.Turns[i], &s.Script[i], tokens); err != nil {
				return fmt.Errorf("turn %d %w", i+1, err)
			}
		}
	}
	return nil
}

// endsInRefusal reports a play whose next turn had no reply to go on from.
func endsInRefusal(p result.Play, script play.Script) bool {
	if len(p.Turns) == 0 || script[len(p.Turns)].Follows == "" {
		return false
	}
	reply := p.Turns[len(p.Turns)-1].Client.Response
	return reply != nil && client.Read(reply, p.Streamed).Refused()
}

// fitTurn adds the turn's token to tokens.
func fitTurn(turn *judge.Turn, c *play.Case, tokens map[string]bool) error {
	// The judge excuses what a log may lack, and a request that cannot be read.
	if !turn.Live || turn.Client.Request == nil || turn.Client.Response == nil {
		return errors.New("is not a whole live exchange")
	}
	body := turn.Client.Request.Body
	if _, err := wire.ParseRequest(wire.Responses, body); err != nil {
		return errors.New("has a request that cannot be read")
	}
	token := marker.Turn.First(body)
	if token == "" || tokens[token] {
		return errors.New("is a copy of another")
	}
	tokens[token] = true
	if !slices.EqualFunc(turn.Expect, c.Expect, sameExpectation) {
		return errors.New("is not judged by the scenario's Then steps")
	}
	for _, tool := range c.Declared() {
		if tool.Raw == "" && !learned(tool.ID) && !strings.Contains(body, wire.Encode(tool.ID.Name)) {
			return fmt.Errorf("does not declare %s", tool.ID)
		}
	}
	return nil
}

func sameExpectation(got, want judge.Expectation) bool {
	tools := slices.EqualFunc(got.Tools, want.Tools, func(a, b wire.ToolID) bool { return a == b || learned(b) })
	got.Tools, want.Tools = nil, nil
	return tools && wire.Encode(got) == wire.Encode(want)
}

// learned reports whether a name is made from an alias, and so differs by translator.
func learned(id wire.ToolID) bool {
	name := id.Namespace + id.Name
	return play.ReplaceAliases(name, func(string) string { return "" }) != name
}

func (v *Review) noteUncovered(r *result.Result, builtIn *suite.Suite) {
	listed := byID(r)
	var lacking []string
	for _, s := range builtIn.Scenarios {
		if listed[s.ID] == nil {
			lacking = append(lacking, s.ID)
		}
	}
	if len(lacking) > 0 {
		v.Notes = append(v.Notes, fmt.Sprintf("it lacks %d of today's %d scenarios: %s",
			len(lacking), len(builtIn.Scenarios), strings.Join(lacking[:min(len(lacking), maxShown)], ", ")))
	}
}
