package steps

import (
	"errors"
	"fmt"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/wire"
)

const nothing = "nothing"

func expectationSteps() []Definition {
	const side = "{the upstream request|the reply} has "
	return []Definition{
		{Keyword: Then, Form: "every rule holds", apply: claims(judge.ClaimRules),
			Help: "Adds nothing: every turn gets every general check."},
		{Keyword: Then, Form: "the upstream is offered every tool", apply: claims(judge.ClaimOffered),
			Help: "Each declared tool can be called by the model."},
		{Keyword: Then, Form: "the upstream is offered TOOLS", apply: claimsOfTools(judge.ClaimOffered),
			Help: "These can."},
		{Keyword: Then, Form: "the upstream sees {that earlier call|the choice} unresolved", apply: sees,
			Help: "The last call in the history, or the choice, has no declared tool's alias."},
		{Keyword: Then, Form: "the upstream sees {that earlier call|the choice} as TOOL [or unresolved]", apply: sees,
			Help: "It has this tool's alias."},
		{Keyword: Then, Form: "the upstream sees the namespaces unchanged", apply: claims(judge.ClaimUnmerged),
			Help: "Each is where the client put it, with the same children."},
		{Keyword: Then, Form: "the {alias|aliases} of TOOLS {is|are} unchanged", apply: keepAliases,
			Help: "It is what it was in the first turn."},
		{Keyword: Then, Form: "the client dispatches to nothing", apply: claims(judge.ClaimDispatched),
			Help: "No tool runs."},
		{Keyword: Then, Form: "the client dispatches to TOOLS [or nothing]", apply: claimsOfTools(judge.ClaimDispatched),
			Help: "These tools run, and no other."},
		{Keyword: Then, Form: "the client sees an error", apply: claims(judge.ClaimError),
			Help: "The turn does not complete."},
		{Keyword: Then, Form: "the request may be refused", apply: claims(judge.ClaimRefusable),
			Help: "An HTTP 4xx or response.failed passes too, in place of the other Then steps."},
		{Keyword: Then, Form: side + "{a value|nothing} at STRING", apply: hasValue,
			Help: "A gjson path exists, or does not. The reply is the response object with its finished items, or the error body."},
		{Keyword: Then, Form: side + "STRING equal to JSON", apply: comparesPath(judge.ClaimEquals),
			Help: "The path holds this JSON value."},
		{Keyword: Then, Form: side + "STRING containing STRING", apply: comparesPath(judge.ClaimContains),
			Help: "The path's text holds this text."},
	}
}

func claims(claim judge.Claim) func(*Builder, arguments) error {
	return func(b *Builder, _ arguments) error { return b.expect(judge.Expectation{Claim: claim}) }
}

// claimsOfTools is for the forms that end in TOOLS and, optionally, words that allow none.
func claimsOfTools(claim judge.Claim) func(*Builder, arguments) error {
	return func(b *Builder, a arguments) error {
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
	if a.words = a.words[1:]; len(a.words) == 0 {
		return claims(claim)(b, a)
	}
	return claimsOfTools(claim)(b, a)
}

func keepAliases(b *Builder, a arguments) error {
	if len(b.script) < 2 {
		return errors.New("there is no earlier turn to compare with")
	}
	a.words = a.words[1:2]
	return claimsOfTools(judge.ClaimSameAlias)(b, a)
}

func (b *Builder) expectAtPath(e judge.Expectation, side, path string) (err error) {
	if e.Side = judge.UpstreamSide; is(side, "the reply") {
		e.Side = judge.ClientSide
	}
	if e.Path, err = unquote(path); err == nil && e.Path == "" {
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
