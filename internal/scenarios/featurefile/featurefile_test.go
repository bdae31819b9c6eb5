package featurefile_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/featurefile"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/internal/testing/effort"
	"github.com/toolcert/toolcert/wire"
)

var (
	pieces = []string{
		"read", "mcp__files", "nothing", "and", "|", `"`, `\`, `\n`, "\n", "\r\n", " ", "\t", `"""`, `\"\"\"`, "```", "#", "@", "<x>", "%s", "é", "\u00a0", "\x00",
		"{alias of x}", "{contents of x}", "../", "Scenario: x", "Given the choice is none", "9",
	}
	texts = rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4).Draw(t, "pieces"), "")
	})
	objects = rapid.Custom(func(t *rapid.T) string {
		padding := rapid.SampledFrom([]int{0, 0, 0, 0, 0, 200, 200, suite.MaxLine}).Draw(t, "padding")
		return wire.Encode(map[string]any{"x" + texts.Draw(t, "key"): []string{texts.Draw(t, "value") + strings.Repeat("v", padding)}})
	})
	kinds = rapid.SampledFrom([]wire.Kind{"", wire.KindFunction, wire.KindCustom})
)

func maybe[T any](t *rapid.T, from *rapid.Generator[T]) (value T) {
	if rapid.IntRange(0, 2).Draw(t, "maybe") == 2 {
		return from.Draw(t, "value")
	}
	return value
}

func anyCase(t *rapid.T) play.Case {
	ids := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) wire.ToolID {
		return wire.ToolID{Namespace: maybe(t, texts), Name: texts.Draw(t, "name")}
	}), 1, 4).Draw(t, "ids")
	c := play.Case{Tools: []play.Tool{{Handle: "first", ID: ids[0]}, {ID: wire.SearchID, Kind: wire.KindSearch}}}
	if maybe(t, rapid.Bool()) {
		ids = append(ids, wire.ToolID{Name: maybe(t, texts) + play.AliasOf("first")})
	}
	id := rapid.SampledFrom(ids)
	tools := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) play.Tool {
		if rapid.IntRange(0, 5).Draw(t, "raw") == 5 {
			return play.Tool{Raw: objects.Draw(t, "entry")}
		}
		return play.Tool{
			ID: id.Draw(t, "id"), Kind: kinds.Draw(t, "kind"), Description: maybe(t, texts),
			Schema: maybe(t, objects), Members: maybe(t, objects), NamespaceMembers: maybe(t, objects),
		}
	}), 0, 3)
	call := rapid.Custom(func(t *rapid.T) play.Call {
		return play.Call{
			To: id.Draw(t, "to"), Kind: kinds.Draw(t, "kind"), Payload: maybe(t, rapid.Ptr(rapid.OneOf(texts, objects, rapid.Just("")), false)),
			Output: maybe(t, texts), Size: maybe(t, rapid.Just(90)), IDLength: maybe(t, rapid.Just(70)), Result: maybe(t, rapid.SampledFrom([]play.ResultForm{play.InParts, play.WithImage})),
		}
	})
	c.Tools = append(c.Tools, tools.Draw(t, "tools")...)
	c.History = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) play.Item {
		return rapid.SampledFrom([]play.Item{
			{Kind: play.Message, Role: rapid.SampledFrom([]string{"user", "assistant", "developer", "system"}).Draw(t, "role"), Text: maybe(t, texts)},
			{Kind: play.Calls, Calls: rapid.SliceOfN(call, 1, 2).Draw(t, "calls"), Between: maybe(t, rapid.Bool())},
			{Kind: play.Search, Tools: tools.Draw(t, "found"), Text: maybe(t, objects)},
			{Kind: play.Additional, Tools: tools.Draw(t, "added")},
			{Kind: play.Orphan, NoID: maybe(t, rapid.Bool())},
			{Kind: play.RawItem, Text: objects.Draw(t, "item")},
		}).Draw(t, "item")
	}), 0, 4).Draw(t, "history")
	c.Choice = rapid.SampledFrom([]play.Choice{
		{}, {Mode: wire.ChoiceRequired}, {Mode: wire.ChoiceNamed, Tools: []wire.Chosen{{ID: ids[0], Kind: kinds.Draw(t, "kind")}}},
		{Mode: wire.ChoiceAllowed, Tools: []wire.Chosen{{ID: ids[0]}, {ID: wire.ToolID{Name: "x" + texts.Draw(t, "allowed")}}}},
	}).Draw(t, "choice")
	c.Members, c.Dialect = maybe(t, objects), maybe(t, rapid.SampledFrom(play.Dialects()))
	for _, made := range rapid.SliceOfN(call, 0, 2).Draw(t, "answer") {
		made.Kind, made.Result, made.Output, made.Verbatim = "", "", "", made.To != ids[0]
		if made.Payload != nil {
			made.Size = 0
		}
		c.Answer.Calls = append(c.Answer.Calls, made)
	}
	c.Answer.Shapes = maybe(t, rapid.SliceOfN(rapid.SampledFrom(wire.Shapes()), 1, 2))
	return c
}

var random = regexp.MustCompile(`[0-9a-f]{16}|image/png;base64,[A-Za-z0-9+/=]{130,170}"`)

// played is what a script sends and answers, without its random words.
func played(t rapid.TB, script play.Script) (lines []string) {
	for _, c := range script {
		request, err := c.Preview(func(string) string { return "ALIAS" })
		if err != nil {
			t.Fatal(err)
		}
		answer := play.ReplaceAliases(wire.Encode(c.Answer), func(string) string { return "ALIAS" })
		lines = append(lines, random.ReplaceAllString(wire.Canonical(request.Raw), ""), answer)
	}
	return lines
}

func writeAndLoad(t rapid.TB, s featurefile.Scenario) *featurefile.Feature {
	feature, err := featurefile.Write(s)
	if err != nil {
		t.Fatal(err)
	}
	var loaded suite.Suite
	if err := feature.Load(&loaded, "."); err != nil || len(loaded.Scenarios) != 1 {
		t.Fatalf("%d scenarios, %v\n%s", len(loaded.Scenarios), err, feature.Files[feature.Name])
	}
	got := played(t, loaded.Scenarios[0].Script)
	for i, want := range played(t, s.Case.Script()) {
		if got[i] != want {
			t.Fatalf("loaded\n%.3000s\nwant\n%.3000s\n%s", got[i], want, feature.Files[feature.Name])
		}
	}
	return feature
}

var safeName = regexp.MustCompile(`^[a-z0-9_]+\.(feature|json|txt)$`)

func TestADescriptionThatLooksLikeAStepStaysText(t *testing.T) {
	for _, description := range []string{"9Given the choice is none", "Whem the model answers in text", "the client declares:", "* the choice is none"} {
		writeAndLoad(t, featurefile.Scenario{Title: "read", Description: description, Tags: []string{"fuzz"}})
	}
}

func TestAnyCaseLoadsAsItWasWritten(t *testing.T) {
	effort.FixSeed()
	rapid.Check(t, func(t *rapid.T) {
		feature := writeAndLoad(t, featurefile.Scenario{Case: anyCase(t), Title: texts.Draw(t, "title"), Description: texts.Draw(t, "description"), Tags: []string{"fuzz"}})
		for name := range feature.Files {
			if !safeName.MatchString(name) {
				t.Fatalf("file name %q", name)
			}
		}
	})
}

var sheets = wire.ToolID{Namespace: "mcp__codex_apps__spreadsheets", Name: "get_cell_values_from_spreadsheet_range"}

func TestAFeatureReadsLikeOneWrittenByHand(t *testing.T) {
	twin := wire.ToolID{Name: play.AliasOf("t0")}
	feature := writeAndLoad(t, featurefile.Scenario{
		Title: "A twin keeps its calls", Description: "Found by chance.", Tags: []string{"hazard-3"}, Rule: "history-wrong-tool",
		Case: play.Case{
			Tools:   []play.Tool{{Handle: "t0", ID: sheets}, {Handle: "t1", ID: twin}},
			History: []play.Item{{Kind: play.Calls, Calls: []play.Call{{To: twin}}}},
			Answer:  play.Answer{Calls: []play.Call{{To: sheets}}},
		},
	})
	want := `@core @hazard-3 @flattening
Feature: A twin keeps its calls
  Found by chance.

  @id:a-twin-keeps-its-calls-` + feature.Digest + `
  Scenario: A twin keeps its calls
    Given the client declares:
      | as              | namespace                     | name                                   |
      | get_cell_values | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    And a first request has revealed the alias of get_cell_values
    And the client also declares:
      | as   | name                       |
      | twin | {alias of get_cell_values} |
    And the history holds a call to twin
    When the model calls get_cell_values
    Then the upstream sees that earlier call as twin
    And the client dispatches to get_cell_values
`
	if got := feature.Files[feature.Name]; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestALongHistoryGoesToASideFileThatIsAlwaysTheSame(t *testing.T) {
	c := play.Case{Tools: []play.Tool{{ID: sheets}}}
	for range 300 {
		c.History = append(c.History, play.Item{Kind: play.Calls, Calls: []play.Call{{To: sheets}}}, play.Item{Kind: play.Message, Role: "user"})
	}
	c.History = append(c.History,
		play.Item{Kind: play.Calls, Calls: []play.Call{{To: sheets, IDLength: 70}, {To: sheets, Kind: wire.KindCustom, Size: 200}}},
		play.Item{Kind: play.Search}, play.Item{Kind: play.Orphan})
	one := writeAndLoad(t, featurefile.Scenario{Case: c})
	two := writeAndLoad(t, featurefile.Scenario{Case: c})
	if lines := strings.Count(one.Files[one.Name], "\n"); len(one.Files) != 2 || lines > 20 || one.Digest != two.Digest {
		t.Errorf("%d files, %d lines, digests %s and %s", len(one.Files), lines, one.Digest, two.Digest)
	}
}

func TestSavingAgainLeavesAnEditedOrRenamedFileAlone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	save := func(title string) (string, bool) {
		feature := writeAndLoad(t, featurefile.Scenario{Title: title, Case: play.Case{Tools: []play.Tool{{ID: sheets}}}})
		folder, err := featurefile.OpenFolder(dir)
		if err != nil {
			t.Fatal(err)
		}
		path, created, err := folder.Save(feature)
		if err != nil {
			t.Fatal(err)
		}
		return path, created
	}
	path, created := save("../One")
	if !created || filepath.Dir(path) != dir {
		t.Fatalf("saved %s: %v", path, created)
	}
	renamed := filepath.Join(dir, "mine.feature")
	_ = os.Rename(path, renamed)
	if again, created := save("Another title"); created || again != renamed {
		t.Errorf("after a rename, saved %s: %v", again, created)
	}
	_ = os.Rename(renamed, path)
	_ = os.WriteFile(path, []byte("edited"), 0o644)
	_, created = save("../One")
	if text, _ := os.ReadFile(path); created || string(text) != "edited" {
		t.Errorf("after an edit, created: %v, and the file holds %q", created, text)
	}
}
