package suite_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

const sample = `@core @alpha
Feature: Sample

  Background:
    Given the client declares:
      | as   | namespace  | name |
      | read | mcp__files | read |

  Scenario: First one
    When the model calls read with:
      """
      {"text":
       "two lines"}
      """
    Then the client dispatches to read

  @beta @codex @id:second
  Scenario Outline: Second <size>
    When the model calls read with <size> bytes

    Examples:
      | size |
      | 10   |
      | 20   |

  @beta @hardened
  Scenario: Third
    When the model answers in text
`

func load(text string) (*suite.Suite, error) {
	s := new(suite.Suite)
	return s, s.AddFS(fstest.MapFS{
		"a.feature": {Data: []byte(text)},
		"bad.json":  {Data: []byte("{\n\"input\": [,]}")},
	}, "dir")
}

func mustLoad(t *testing.T, text string) *suite.Suite {
	t.Helper()
	s, err := load(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := mustLoad(t, sample)
	for name, text := range map[string]string{
		"crlf":        strings.ReplaceAll(sample, "\n", "\r\n"),
		"bom":         "\uFEFF" + sample,
		"comment":     "# Our cases\n\n" + sample,
		"no last end": strings.TrimSuffix(sample, "\n"),
		"letter case": strings.NewReplacer("the model calls", "The Model  calls", "| namespace", "| Namespace", "@core", "@Core").Replace(sample),
	} {
		for i, got := range mustLoad(t, text).Scenarios {
			if want := clean.Scenarios[i]; got.ID != want.ID || got.Level != want.Level || !reflect.DeepEqual(got.Script, want.Script) {
				t.Errorf("%s: %s is not read as the clean one", name, got.ID)
			}
		}
	}
	if mustLoad(t, "\uFEFF"+strings.ReplaceAll(sample, "\n", "\r\n")).Digest() != clean.Digest() || mustLoad(t, sample+"#").Digest() == clean.Digest() {
		t.Error("the digest must follow the text, and not its line ends")
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"dispatches to read", "dispaches to read", "dir/a.feature:15: unknown step"},
		{"dispatches to read", "dispaches to read", "nearest known step is: the client dispatches to TOOLS"},
		{"dispatches to read", "dispatches to write", ":15: no tool is declared as write (the handles are read"},
		{"dispatches to read", `dispatches to "x" in "y"`, ":15: the client does not declare y / x"},
		{"| namespace ", "| server    ", `:5: unknown or repeated column "server"`},
		{"| mcp__files | read |", "| mcp__files |      |", ":5: row 2 of the table: the tool has no name"},
		{"| mcp__files | read |", "| mcp__files |", ":7: inconsistent cell count"},
		{"| mcp__files | read |", "| x | {alias of read} |", "no tool is declared as read"},
		{"When the model answers in text", "when the model answers in text", ":28: this line would be read as prose"},
		{"When the model answers in text", "Then every rule holds", ":28: a When step"},
		{"When the model answers in text", "Given the choice is auto", ":27: the scenario must end with a When"},
		{"When the model answers in text", "When the model calls read with:", ":28: this step needs a doc string"},
		{"When the model answers in text", "Given the upstream streams with jam", `:28: unknown shape "jam"`},
		{"When the model answers in text", `Given the client sends the request in "../x.json"`, "must be in the feature's folder"},
		{"When the model answers in text", `Given the client sends the request in "bad.json"`, ":28: bad.json: invalid JSON at line 2"},
		{"Scenario: Third", "Scenario: First one", "the id alpha/first-one is also that of dir/a.feature:9"},
		{"| size |\n      | 10   |\n      | 20   |", "| size\n| 10", ":23: the row has no cell"},
		{"@hardened", "@style:grpc", ":27: @style:grpc names no style"},
		{"@core @alpha", "Our cases", ":1: 'Our cases' is not Gherkin here"},
		{"Third", strings.Repeat("x", suite.MaxLine), ":27: the line is over the limit"},
		{"Third", "Th\xefrd", ":27: this is not UTF-8"},
		{sample, "", "holds no feature"},
		{sample, "Feature: Empty", "holds no scenario"},
	} {
		if _, err := load(strings.Replace(sample, c.old, c.replacement, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestSelect(t *testing.T) {
	s := mustLoad(t, sample)
	for _, c := range []struct {
		filter suite.Filter
		want   string
	}{
		{suite.Filter{}, "first-one second/10 second/20"},
		{suite.Filter{Any: true}, "first-one second/10 second/20 third"},
		{suite.Filter{Level: judge.Core}, "first-one"},
		{suite.Filter{Tags: "@alpha and not @beta"}, "first-one"},
		{suite.Filter{Tags: "~@beta,@id:second"}, "first-one second/10 second/20"},
		{suite.Filter{Tags: "beta && (hardened)"}, "third"},
		{suite.Filter{IDs: []string{"alpha/second/20", "alpha/third"}}, "second/20 third"},
		{suite.Filter{IDs: []string{"alpha/second"}}, "second/10 second/20"},
		{suite.Filter{IDs: []string{"alpha/sec"}}, `no scenario matches the id "alpha/sec"; the nearest is`},
		{suite.Filter{IDs: []string{"alpha/third"}, Level: judge.Core}, "no scenario matches the selection at level core"},
		{suite.Filter{Tags: "@alpah"}, "no scenario has the tag @alpah; the nearest is @alpha"},
		{suite.Filter{Tags: "@alpha,"}, "cannot read the tags"},
		{suite.Filter{Tags: "not @alpha"}, "no scenario matches the selection"},
		{suite.Filter{Level: "top"}, `unknown level "top"`},
	} {
		selection, err := s.Select(c.filter)
		if err != nil {
			if !strings.HasPrefix(err.Error(), c.want) {
				t.Errorf("%+v: got %v, want %q", c.filter, err, c.want)
			}
			continue
		}
		if got := names(selection.Scenarios); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.filter, got, c.want)
		}
		// The excerpt is what godog runs.
		if got := names(mustLoad(t, s.Excerpts(selection.Scenarios)[0].Text).Scenarios); got != c.want {
			t.Errorf("%+v: the excerpt has %q, want %q", c.filter, got, c.want)
		}
	}
}

func names(scenarios []*suite.Scenario) string {
	var names []string
	for _, scenario := range scenarios {
		names = append(names, strings.TrimPrefix(scenario.ID, "alpha/"))
	}
	return strings.Join(names, " ")
}

func FuzzLoad(f *testing.F) {
	f.Add(sample)
	// Every step, over a table without cells and over an empty doc string.
	values := strings.NewReplacer("TOOLS", "read", "TOOL", "read", "HANDLE", "read", "STRING", `"read"`, "JSON", "{}", " N ", " 1 ", "[", "", "]", "")
	laterChoices := regexp.MustCompile(`\{|\|[^}]*\}`)
	for _, step := range steps.Vocabulary() {
		text := values.Replace(laterChoices.ReplaceAllString(step.Form, ""))
		below := map[steps.Attachment]string{steps.Table: "|\n|\n", steps.DocString: "```\n```\n"}[step.Attachment]
		f.Add(sample + "* " + text + "\n" + below + "When the model answers in text\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := load(text)
		if err != nil {
			return
		}
		for _, scenario := range s.Scenarios {
			excerpt, err := load(s.Excerpts([]*suite.Scenario{scenario})[0].Text)
			if err == nil && (len(excerpt.Scenarios) != 1 || excerpt.Scenarios[0].Key != scenario.Key) {
				t.Errorf("the excerpt of %s holds other scenarios", scenario.ID)
			}
		}
	})
}
