package codex_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/codex"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

func run(t *testing.T, translator, id string) *result.Scenario {
	t.Helper()
	options := runner.Options{Codex: codex.Real(t), Evidence: true}
	loaded, err := features.Load()
	if err != nil {
		t.Fatal(err)
	}
	selection, err := loaded.Select(suite.Filter{IDs: []string{id}})
	if err != nil {
		t.Fatal(err)
	}
	if options.Targets, options.Profile, err = builtin.Targets(translator, nil); err != nil {
		t.Fatal(err)
	}
	outcome, err := runner.Run(t.Context(), selection, options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Scenarios[0]
}

// ran lists what ran in each turn of the play.
func ran(play result.Play) []string {
	var tools []string
	for _, turn := range play.Turns {
		for _, id := range *turn.Ran {
			tools = append(tools, id.Namespace+"/"+id.Name)
		}
	}
	return tools
}

func TestTheRightToolRunsThroughTheReference(t *testing.T) {
	for i, c := range []struct {
		id    string
		plays int
		want  []string
	}{
		{"name-length/spreadsheet", 3, []string{"mcp__codex_apps__spreadsheets/get_cell_values_from_spreadsheet_range"}},
		{"hazard-2/joined-alike", 2, []string{"mcp__a/b__c", "mcp__a__b/c"}},
		{"duplicate-namespace/two-searches", 1, []string{"mcp__memory/retain"}},
		{"tool-search/found-tool-is-callable", 2, []string{"/tool_search", "/tool_search", "mcp__memory/retain"}},
		{"custom-tools/apply-patch/in-functions", 2, []string{"functions/apply_patch"}},
		{"websocket/lite-tools-stay", 1, []string{"mcp__files/read_file", "mcp__files/read_file"}},
		{"remote-compaction/summary-goes-back", 2, []string{"/exec_command", "/exec_command"}},
		{"resume/after-a-restart", 2, []string{"mcp__files/read_file", "mcp__files/read_file"}},
		{"code-mode/script", 2, []string{"functions/exec", "functions/exec"}},
	} {
		t.Run(c.id, func(t *testing.T) {
			t.Parallel()
			style := apis.Styles()[i%len(apis.Styles())] // the real client is slow, so the styles take turns
			scenario := run(t, builtin.Reference+"-"+string(style), c.id)
			if scenario.Verdict != result.Passed || len(scenario.Plays) != c.plays {
				t.Fatalf("%s in %d plays, want %d: %s %v", scenario.Verdict, len(scenario.Plays), c.plays, scenario.Reason, scenario.Findings)
			}
			for _, play := range scenario.Plays {
				if got := ran(play); !slices.Equal(got, c.want) {
					t.Errorf("%s, %s: ran %v, want %v", play.Style, play.Dialect, got, c.want)
				}
			}
		})
	}
}

func TestEachDialectDeclaresToolsInItsOwnPlace(t *testing.T) {
	holders := map[string]string{"direct": "", "search": wire.ItemSearchOutput, "lite": wire.ItemAdditionalTools}
	for _, play := range run(t, "reference-chat", "name-length/spreadsheet").Plays {
		request, _ := responses.ReadRequest(play.Turns[0].Client.Request.Body)
		i := slices.IndexFunc(request.Namespaces, func(ns wire.Namespace) bool { return strings.HasPrefix(ns.Name, "mcp__") })
		holder := ""
		if item := request.Namespaces[i].At.Item; item != wire.None {
			holder = request.Items[item].Type
		}
		if holder != holders[play.Dialect] {
			t.Errorf("the %s dialect declares the tool in %q", play.Dialect, holder)
		}
		delete(holders, play.Dialect)
	}
	if len(holders) > 0 {
		t.Errorf("not played: %v", holders)
	}
}

func TestANameThatCodexRewritesIsNotApplicable(t *testing.T) {
	if s := run(t, "reference-chat", "charset/illegal-characters/a-dot"); s.Verdict != result.NotApplicable || !strings.Contains(s.Reason, "renames") {
		t.Errorf("%s: %s", s.Verdict, s.Reason)
	}
}

func TestTheUsersSetUpIsLeftAlone(t *testing.T) {
	const private = "a-word-of-the-user"
	user := t.TempDir()
	skill := "---\nname: " + private + "\ndescription: " + private + "\n---\n"
	for name, text := range map[string]string{
		".codex/config.toml": "developer_instructions = \"" + private + "\"\n", ".codex/AGENTS.md": private, "AGENTS.md": private,
		".agents/skills/s/SKILL.md": skill, ".codex/skills/s/SKILL.md": skill, ".git/HEAD": "ref: refs/heads/main\n",
	} {
		path := filepath.Join(user, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	list := func() (paths []string) {
		_ = fs.WalkDir(os.DirFS(user), ".", func(path string, _ fs.DirEntry, err error) error {
			paths = append(paths, path)
			return err
		})
		return paths
	}
	before := list()
	for name, value := range map[string]string{"HOME": user, "TMPDIR": user, "CODEX_HOME": filepath.Join(user, ".codex"), "OPENAI_PROJECT": private} {
		t.Setenv(name, value)
	}
	if s := run(t, "reference-chat", "round-trip/flat-function"); s.Verdict != result.Passed || strings.Contains(wire.Encode(s), private) {
		t.Errorf("want a pass without %s: %s", private, wire.Encode(s))
	}
	if after := list(); !slices.Equal(before, after) {
		t.Errorf("the user had %v, and now has %v", before, after)
	}
}

func TestNothingRunsThroughATranslatorThatDoesNotRestoreNames(t *testing.T) {
	for _, id := range []string{"name-length/spreadsheet", "duplicate-namespace/two-searches"} {
		scenario := run(t, "no-restore", id)
		if scenario.Verdict != result.Failed || !slices.Equal(scenario.Faults(), []string{"name-not-restored"}) {
			t.Errorf("%s: %s with %v", id, scenario.Verdict, scenario.Faults())
		}
		for _, play := range scenario.Plays {
			if got := ran(play); got != nil {
				t.Errorf("%s, %s: ran %v", id, play.Dialect, got)
			}
		}
	}
}
