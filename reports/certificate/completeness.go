package certificate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/release"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// compareWithSuite finds what digests cannot, since a forger can work them out again:
// a scenario, a play, a turn or an expectation that was dropped, moved or swapped.
func (v *Review) compareWithSuite(r *result.Result, profile *provider.Profile) {
	listed, tokens := r.ByID(), map[string]bool{}
	for _, want := range v.manifest.Scenarios {
		got := listed[want.ID]
		delete(listed, want.ID)
		if got == nil {
			v.problem("the suite has %s, and the certificate lacks it", want.ID)
			continue
		}
		plays := playsOf(want, r.Translator, profile)
		// Only the evidence tells whether the translator's output could be watched, or it could be restarted.
		neededProcess := (want.Watches || want.Restarts) && plays != nil
		neededSocket := got.LeftOut && want.Transport == play.NeedsSocket && plays == nil
		got.LeftOut = got.Verdict == result.NotApplicable && (neededProcess || neededSocket)
		if want.Transport == play.TriesSocket && got.Verdict == result.Passed && !r.Translator.Sockets && slices.ContainsFunc(got.Plays, tookSocket) {
			v.problem("%s shows that the translator takes a WebSocket, and the certificate says that it takes none", want.ID)
		}
		switch {
		case got.Level != want.Level || !slices.Equal(got.Tags, want.Tags):
			v.problem("%s is not listed under its level and requirements in the suite", want.ID)
		case got.Verdict != result.Blocked && !got.LeftOut:
			if err := fitPlays(got.Plays, plays, want.Turns, tokens); err != nil {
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

// playsOf lists the plays that a run makes of a scenario, without their turns.
func playsOf(s release.Scenario, translator result.Translator, profile *provider.Profile) []result.Play {
	var plays []result.Play
	for _, style := range translator.Styles {
		if s.Inapplicable(style, profile) == "" {
			for _, mode := range s.Modes(translator.Sockets) {
				plays = append(plays, result.Play{Style: style, Streamed: mode.Streamed, Socket: mode.Socket})
			}
		}
	}
	return plays
}

func tookSocket(p result.Play) bool {
	return len(p.Turns) > 0 && p.Turns[0].Client.Response != nil && p.Turns[0].Client.Response.Socket != nil
}

func fitPlays(got, want []result.Play, turns []release.Demand, tokens map[string]bool) error {
	if !slices.EqualFunc(got, want, func(a, b result.Play) bool { return a.Style == b.Style && a.Mode() == b.Mode() }) {
		return fmt.Errorf("its %d plays are not the %d that the scenario takes", len(got), len(want))
	}
	for _, p := range got {
		if len(p.Turns) > len(turns) || len(p.Turns) < len(turns) && p.Blocked == "" && !endsInRefusal(p, turns) {
			return fmt.Errorf("a play has %d turns, not %d", len(p.Turns), len(turns))
		}
		own := map[string]bool{} // over a socket, the turns of a thread share their token
		for i := range p.Turns {
			if token := tokenOf(&p.Turns[i]); p.Socket && turns[i].Follows && own[token] {
				delete(tokens, token)
			}
			own[tokenOf(&p.Turns[i])] = true
			if err := fitTurn(&p.Turns[i], turns[i], tokens); err != nil {
				return fmt.Errorf("turn %d %w", i+1, err)
			}
		}
	}
	return nil
}

// endsInRefusal reports a play whose next turn had no reply to go on from.
func endsInRefusal(p result.Play, turns []release.Demand) bool {
	if len(p.Turns) == 0 || !turns[len(p.Turns)].Follows {
		return false
	}
	reply := p.Turns[len(p.Turns)-1].Client.Response
	return reply != nil && client.Read(reply, p.Streamed).Refused()
}

func tokenOf(turn *judge.Turn) string {
	if turn.Client.Request == nil {
		return ""
	}
	return marker.Turn.First(turn.Client.Request.Body)
}

// fitTurn adds the turn's token to tokens.
func fitTurn(turn *judge.Turn, want release.Demand, tokens map[string]bool) error {
	// The judge excuses what a log may lack, and a request that cannot be read.
	if !turn.Live || turn.Client.Request == nil || turn.Client.Response == nil {
		return errors.New("is not a whole live exchange")
	}
	body := turn.Client.Request.Body
	if _, err := responses.ReadRequest(body); err != nil {
		return errors.New("has a request that cannot be read")
	}
	token := tokenOf(turn)
	if token == "" || tokens[token] {
		return errors.New("is a copy of another")
	}
	tokens[token] = true
	if !slices.EqualFunc(turn.Expect, want.Expect, sameExpectation) {
		return errors.New("is not judged by the scenario's Then steps")
	}
	for _, name := range want.Tools {
		if !strings.Contains(body, wire.Encode(name)) {
			return fmt.Errorf("does not declare %s", name)
		}
	}
	return nil
}

func sameExpectation(got, want judge.Expectation) bool {
	tools := slices.EqualFunc(got.Tools, want.Tools, func(a, b wire.ToolID) bool { return a == b || play.HoldsAlias(b.Joined()) })
	got.Tools, want.Tools, got.Step = nil, nil, want.Step
	return tools && wire.Encode(got) == wire.Encode(want)
}
