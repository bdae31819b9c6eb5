package steps

import (
	"errors"
	"fmt"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/wire"
)

const nothing = "nothing"

const side = "{the upstream request|the reply} has "

// Steps that say what must hold.
var (
	RulesHold = define(Then, "every rule holds", claims(judge.ClaimRules),
		"Adds nothing: every turn gets every general check.")
	_ = define(Then, "the provider takes the request", claims(judge.ClaimTaken),
		"It breaks no rule of the profile, not even one that the client's own request breaks.")
	_ = define(Then, "the upstream is offered every tool", claims(judge.ClaimOffered),
		"Each declared tool can be called by the model.")
	_ = define(Then, "the upstream is offered TOOLS", claimsOfTools(judge.ClaimOffered),
		"These can.")
	_ = define(Then, "the upstream sees {that earlier call|the choice} unresolved", sees,
		"The last call in the history, or the choice, has no declared tool's alias.")
	SeesAs = define(Then, "the upstream sees {that earlier call|the choice} as TOOL [or unresolved]", sees,
		"It has this tool's alias.")
	_ = define(Then, "the upstream sees the namespaces unchanged", claims(judge.ClaimUnmerged),
		"Each is where the client put it, with the same children.")
	AliasUnchanged = define(Then, "the {alias|aliases} of TOOLS {is|are} unchanged", comparesTurns(keepAliases),
		"It is what it was in the first turn.")
	_ = define(Then, "the upstream request starts as in the first turn", comparesTurns(claims(judge.ClaimSameStart)),
		"Its tools and opening prompts have the same words and order, which a provider's cache needs.")
	Dispatches = define(Then, "the client dispatches to TOOLS [or nothing]", claimsOfTools(judge.ClaimDispatched),
		"These tools run, and no other. With the word nothing for TOOLS, no tool runs.")
	SeesError = define(Then, "the client sees an error", claims(judge.ClaimError),
		"The turn does not complete.")
	MayBeRefused = define(Then, "the request may be refused", claims(judge.ClaimRefusable),
		"An HTTP 4xx or response.failed passes too, in place of the other Then steps.")
	_ = define(Then, side+"{a value|nothing} at STRING", hasValue,
		"A gjson path exists, or does not. The reply is the response object with its finished items, or the error body.")
	_ = define(Then, side+"STRING equal to JSON", comparesPath(judge.ClaimEquals),
		"The path holds this JSON value.")
	_ = define(Then, side+"STRING containing STRING", comparesPath(judge.ClaimContains),
		"The path's text holds this text.")
)

func claims(claim judge.Claim) func(*Builder, arguments) error {
	return func(b *Builder, _ arguments) error { return b.expect(judge.Expectation{Claim: claim}) }
}

// claimsOfTools is for the forms that end in TOOLS and, optionally, words that allow none.
func claimsOfTools(claim judge.Claim) func(*Builder, arguments) error {
	return func(b *Builder, a arguments) error {
		if claim == judge.ClaimDispatched && is(a.words[0], nothing) {
			return b.expect(judge.Expectation{Claim: claim})
		}
		ids, err := b.declaredTools(a.words[0])
		return errors.Join(err, b.expect(judge.Expectation{Claim: claim, Tools: ids, OrNone: len(a.words) > 1 && a.words[1] != ""}))
	}
}

func sees(b *Builder, a arguments) error {
	claim, turn := judge.ClaimReplayed, b.script[len(b.script)-1]
	raw := turn.Request != "" || turn.Members != ""
	switch choice := is(a.words[0], "the choice"); {
	case choice && turn.Choice.Mode != wire.ChoiceNamed && !raw:
		return errors.New("the client chooses no tool in this turn")
	case choice:
		claim = judge.ClaimChosen
	case len(turn.History) == 0 && turn.Follows == "" && !raw:
		return errors.New("the history holds no call in this turn")
	}
	a.words = a.words[1:]
	if len(a.words) == 0 {
		return claims(claim)(b, a)
	}
	return claimsOfTools(claim)(b, a)
}

// comparesTurns is a step that has no meaning in the first turn.
func comparesTurns(step func(*Builder, arguments) error) func(*Builder, arguments) error {
	return func(b *Builder, a arguments) error {
		if len(b.script) < 2 {
			return errors.New("there is no earlier turn to compare with")
		}
		return step(b, a)
	}
}

func keepAliases(b *Builder, a arguments) error {
	a.words = a.words[1:2]
	return claimsOfTools(judge.ClaimSameAlias)(b, a)
}

func (b *Builder) expectAtPath(e judge.Expectation, side, path string) (err error) {
	e.Side = judge.UpstreamSide
	if is(side, "the reply") {
		e.Side = judge.ClientSide
	}
	e.Path, err = unquote(path)
	if err == nil && e.Path == "" {
		err = errors.New("the path is empty")
	}
	return errors.Join(err, b.expect(e))
}

func hasValue(b *Builder, a arguments) error {
	claim := judge.ClaimPresent
	if is(a.words[1], nothing) {
		claim = judge.ClaimAbsent
	}
	return b.expectAtPath(judge.Expectation{Claim: claim}, a.words[0], a.words[2])
}

func comparesPath(claim judge.Claim) func(*Builder, arguments) error {
	return func(b *Builder, a arguments) error {
		value := a.words[2]
		if err := wire.Validate(value); err != nil {
			return fmt.Errorf("%s is not JSON (text goes in double quotes): %w", value, err)
		}
		if claim == judge.ClaimContains {
			value, _ = unquote(value) // validated above
		}
		return b.expectAtPath(judge.Expectation{Claim: claim, Value: value}, a.words[0], a.words[1])
	}
}
