package survey

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// ruleOf lays what a file says of a rule over another.
func ruleOf(written yaml.Node, under provider.Rule) provider.Rule {
	if err := written.Decode(&under); err != nil {
		panic(err) // the files are compiled in
	}
	return under
}

func (s *surveyor) indexOf(rule provider.Rule) int {
	return slices.IndexFunc(s.Rules, func(other provider.Rule) bool {
		return other.Check == rule.Check && other.API == s.api.Name() && other.In == rule.In && (other.Field == rule.Field || rule.Field == "")
	})
}

// inquiry is one trial under way.
type inquiry struct {
	*surveyor
	trial
	rule provider.Rule
	// refusal is the first, whose words the rule takes.
	refusal *answer
	// inEveryProfile says that the rule holds even if it is not written down.
	inEveryProfile bool
}

func (s *surveyor) try(ctx context.Context, t trial) {
	in := &inquiry{surveyor: s, trial: t, rule: ruleOf(t.Rule, provider.Rule{})}
	under, inEveryProfile := provider.Base().Rule(in.rule.Check, s.api)
	if i := s.indexOf(in.rule); i >= 0 {
		under = s.Rules[i]
	} else if t.Adds {
		return
	}
	in.rule, in.inEveryProfile = ruleOf(t.Rule, under), inEveryProfile
	in.Words = slices.Clone(t.Words)
	switch control := s.ask(ctx, s.request(t.Ask, valuesOf(t.Control, t.Size))); {
	case control.verdict == covered: // what it is about is refused as a whole
	case control.verdict == untold:
		in.untold("", control.why)
	case control.verdict == refused:
		in.untold("", "its control was refused; "+control.why)
	case t.Most > 0:
		in.searchLimit(ctx)
	default:
		in.askWords(ctx)
	}
}

func (in *inquiry) untold(word, why string) {
	what := strings.Join(strings.Fields(fmt.Sprint(in.rule.Check, " ", in.rule.In, " ", in.rule.Field)), " ")
	if word != "" && why != notAsked {
		what += " " + strconv.Quote(word)
	}
	in.unknown(what, why)
}

// knownRules leave out what the trial may loosen of its own rule.
func (in *inquiry) knownRules() *provider.Profile {
	known, own := in.Profile, in.indexOf(in.rule)
	if own < 0 || !in.IfTaken && in.Most == 0 {
		return &known
	}
	known.Rules = slices.Clone(known.Rules)
	known.Rules[own] = in.rule
	if in.Most > 0 {
		*in.limitIn(&known.Rules[own]) = in.Most
	}
	return &known
}

// limitIn is the member that the trial searches for.
func (t *trial) limitIn(rule *provider.Rule) *int {
	return map[string]*int{"limit": &rule.Limit, "child-limit": &rule.ChildLimit, "minimum": &rule.Minimum}[t.Into]
}

func (in *inquiry) askWith(ctx context.Context, with values) verdict {
	if in.Paired {
		control := with
		control.IsControl = true
		if got := in.ask(ctx, in.request(in.Ask, control)); got.verdict != taken {
			in.untold(with.Word, "its control was not taken; "+got.why)
			return untold
		}
	}
	got := in.askUnless(ctx, in.knownRules(), in.request(in.Ask, with))
	switch {
	case got.verdict == refused && in.refusal == nil:
		in.refusal = &got
	case got.verdict == untold:
		in.untold(with.Word, got.why)
	}
	return got.verdict
}

func (in *inquiry) askWords(ctx context.Context) {
	var takenWords, refusedWords []string
	isUntold := false
	for _, word := range in.Words {
		with := valuesOf(word, in.rule.Limit)
		switch got := in.askWith(ctx, with); got {
		case refused:
			refusedWords = append(refusedWords, with.Word)
		case taken, untold: // a rule must not refuse what may be taken
			takenWords, isUntold = append(takenWords, with.Word), isUntold || got == untold
		case covered:
		}
	}
	if in.Other != "" && in.askWith(ctx, valuesOf(in.Other, 0)) != refused {
		in.Into, in.rule.Allow, in.rule.Deny = "deny", nil, []string{}
	}
	holds := in.refusal != nil
	switch {
	case in.IfTaken:
		holds = len(takenWords) > 0 && !isUntold
	case in.inEveryProfile && in.Into != "": // its lists are the provider's own
		holds = !isUntold || holds
	case in.inEveryProfile && len(takenWords) > 0 && !isUntold:
		in.Lenient = append(in.Lenient, in.api.Name()+", "+string(in.rule.Check))
	}
	if holds {
		in.fillLists(takenWords, refusedWords)
		in.keep(in.rule, in.refusal)
	}
}

func (in *inquiry) fillLists(takenWords, refusedWords []string) {
	rule := &in.rule
	switch in.Into {
	case "allow":
		allowed := lists.Without(rule.Allow, func(word string) bool { return slices.Contains(refusedWords, word) })
		rule.Allow = append([]string{}, lists.Distinct(append(allowed, takenWords...))...)
	case "deny":
		rule.Deny = append(rule.Deny, refusedWords...)
	case "not-last":
		rule.NotLast = refusedWords
	case "not-after":
		if rule.NotAfter == nil {
			rule.NotAfter = map[string][]string{}
		}
		for _, pair := range refusedWords {
			before, role, _ := strings.Cut(pair, " ")
			rule.NotAfter[role] = append(rule.NotAfter[role], before)
		}
	case "characters":
		// A dash is a character only at the end of a class.
		class := "a-zA-Z" + strings.ReplaceAll(strings.Join(takenWords, ""), "-", "")
		if slices.Contains(takenWords, "-") {
			class += "-"
		}
		rule.Characters = new(provider.Charset)
		_ = rule.Characters.UnmarshalText([]byte(strings.Replace(class, "0123456789", "0-9", 1))) // it takes any text
	}
	in.needLimit()
}

// needLimit gives a rule on call ids the limit that it must have.
func (in *inquiry) needLimit() {
	if in.rule.Check == provider.CallID && in.rule.Limit == 0 {
		in.rule.Limit = math.MaxInt32
	}
}

var number = regexp.MustCompile(`\b\d{1,4}\b`)

// searchLimit finds the last size that is taken, on the way from the control's to the most. The refusal often names it.
func (in *inquiry) searchLimit(ctx context.Context) {
	good, bad, step := in.Size, in.Most, 1
	if bad < good {
		step = -1
	}
	if in.askWith(ctx, values{N: bad}) != refused {
		return
	}
	var guesses []int
	for _, digits := range number.FindAllString(in.refusal.why[len("HTTP 400"):], -1) {
		guess, _ := strconv.Atoi(digits) // the pattern is one of numbers
		guesses = append(guesses, guess, guess+step)
	}
	for good+step != bad {
		size, isGuessed := lists.First(guesses, func(guess int) bool { return min(good, bad) < guess && guess < max(good, bad) })
		if !isGuessed {
			size = (good + bad) / 2
		}
		switch in.askWith(ctx, values{N: size}) {
		case taken:
			good = size
		case refused:
			bad = size
		case untold, covered:
			return
		}
	}
	*in.limitIn(&in.rule) = good
	in.needLimit()
	in.keep(in.rule, in.refusal)
}
