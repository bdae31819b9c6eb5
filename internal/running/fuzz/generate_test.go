package fuzz

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
)

const sample = 600

func preview(t *testing.T, c play.Case) *wire.Request {
	t.Helper()
	request, err := c.Preview(func(handle string) string { return "alias_of_" + handle })
	if err != nil {
		t.Fatal(err)
	}
	return request
}

func anyName(c play.Case, holds func(wire.ToolID) bool) (found bool) {
	c.MapNames(func(id wire.ToolID) wire.ToolID {
		found = found || id != wire.SearchID && id.Name != "" && holds(id)
		return id
	})
	return found
}

// Each feature must turn up where it is promised, and nowhere else.
func TestALevelAndAStyleGetWhatTheyPromiseAndNoMore(t *testing.T) {
	legal := regexp.MustCompile(`^[A-Za-z0-9][\w-]*$`)
	undeclared := func(c testCase, id wire.ToolID) bool { return declarationOf(id, c.Declared()) == nil }
	features := map[string]struct {
		level      judge.Level
		flattening bool
		in         func(testCase) bool
	}{
		"a long flat name": {judge.Core, true, func(c testCase) bool {
			return anyName(c.Case, func(id wire.ToolID) bool { return id.Namespace == "" && len(id.Name) > 64 })
		}},
		"a learned alias": {judge.Core, true, func(c testCase) bool { return c.NeededAliases() != nil }},
		"a stray history": {judge.Core, true, func(c testCase) bool {
			return slices.ContainsFunc(c.History, func(item play.Item) bool { return len(item.Calls) > 0 && undeclared(c, item.Calls[0].To) })
		}},
		"a conflict":       {judge.Core, false, func(c testCase) bool { return c.traits()&conflict != 0 }},
		"a shape":          {judge.Codex, false, func(c testCase) bool { return c.Answer.Shapes != nil }},
		"a long text":      {judge.Codex, false, func(c testCase) bool { return c.traits()&longText != 0 }},
		"an image":         {judge.Codex, false, func(c testCase) bool { return c.traits()&withImage != 0 }},
		"an output schema": {judge.Codex, false, func(c testCase) bool { return strings.Contains(c.Members, "json_schema") }},
		"a dialect":        {judge.Codex, false, func(c testCase) bool { return c.Dialect != "" }},
		"parallel calls":   {judge.Codex, false, func(c testCase) bool { return c.traits()&parallelCalls != 0 }},
		"a second turn":    {judge.Codex, false, func(c testCase) bool { return c.secondRequest == continued }},
		"the default namespace": {judge.Codex, false, func(c testCase) bool {
			return anyName(c.Case, func(id wire.ToolID) bool { return id.Namespace == wire.DefaultNamespace })
		}},
		"a split name":  {judge.Hardened, false, func(c testCase) bool { return slices.Contains(c.Answer.Shapes, wire.ShapeSplitName) }},
		"allowed_tools": {judge.Hardened, false, func(c testCase) bool { return c.Choice.Mode == wire.ChoiceAllowed }},
		"new order":     {judge.Hardened, true, func(c testCase) bool { return c.secondRequest == rearranged }},
		"an illegal name": {judge.Hardened, true, func(c testCase) bool {
			return anyName(c.Case, func(id wire.ToolID) bool {
				return !legal.MatchString(play.ReplaceAliases(id.Joined(), strings.TrimSpace))
			})
		}},
		"an alias that is no flat tool's name": {judge.Hardened, true, func(c testCase) bool {
			return anyName(c.Case, func(id wire.ToolID) bool { return isLearned(id) && (id.Namespace != "" || undeclared(c, id)) })
		}},
	}
	for _, level := range judge.Levels() {
		for _, style := range []wire.Style{wire.StyleChat, wire.StyleResponses} {
			g, cases := generator{1, level, provider.Strict(), style}, make([]testCase, sample)
			for i := range cases {
				cases[i] = g.generate(i)
			}
			for name, f := range features {
				if want := level.Includes(f.level) && (g.flattens() || !f.flattening); slices.ContainsFunc(cases, f.in) != want {
					t.Errorf("%s at %s in the %s style: want %v", name, level, style, want)
				}
			}
		}
	}
}

func TestMostCasesGiveNoGroundsForARefusal(t *testing.T) {
	g, refusable := generator{1, judge.Hardened, provider.Strict(), wire.StyleChat}, 0
	for i := range sample {
		c := g.generate(i)
		if judge.RequirementsOf(preview(t, c.Case)).IsRefusable() || len(c.Answer.Calls) > 0 && c.Answer.Calls[0].Verbatim {
			refusable++
		}
	}
	if refusable > sample/2 {
		t.Errorf("%d of %d may be refused", refusable, sample)
	}
}

func TestAProviderWithoutForcedChoicesGetsNone(t *testing.T) {
	tried := 0
	for _, profile := range provider.All() {
		if !profile.Supports(chat.API, wire.ChoiceNamed) {
			tried++
			for i := range sample {
				if c := (generator{1, judge.Hardened, profile, wire.StyleChat}).generate(i); c.Choice.Mode != "" {
					t.Fatalf("case %d for %s has a choice", i, profile.Name)
				}
			}
		}
	}
	if tried == 0 {
		t.Fatal("no profile has that rule")
	}
}

func TestEachTraitHasItsName(t *testing.T) {
	if last := traits(1) << (len(traitNames) - 1); last != onlyUnstreamed {
		t.Errorf("the last name is for the trait %b", last)
	}
}

func FuzzGenerate(f *testing.F) {
	f.Add(uint64(1), 1)
	f.Fuzz(func(t *testing.T, seed uint64, number int) {
		g := generator{seed, judge.Hardened, provider.Strict(), wire.StyleChat}
		if a, b := g.generate(number), g.generate(number); wire.Encode(a.script()) != wire.Encode(b.script()) {
			t.Error("the same number gave two cases")
		}
	})
}
