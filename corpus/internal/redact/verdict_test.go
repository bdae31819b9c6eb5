package redact_test

import (
	"slices"
	"testing"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// blamedAfterRedaction plays scenarios, and lists the rules that the translator breaks in their redacted logs.
func blamedAfterRedaction(t *testing.T, loaded *suite.Suite, translator, tags string) (rules []string) {
	t.Helper()
	selection, err := loaded.Select(suite.Filter{Level: judge.Codex, Tags: tags})
	if err != nil {
		t.Fatal(err)
	}
	targets, _, err := builtin.Targets(translator, nil)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := runner.Run(t.Context(), selection, runner.Options{Targets: targets, Evidence: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, scenario := range outcome.Scenarios {
		for _, play := range scenario.Plays {
			logged := new(redact.Redactor).Turn(cassette.Turn{Exchange: play.Turns[0].Exchange})
			setting := judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Codex, Style: play.Style}
			for _, finding := range judge.Judge(setting, []judge.Turn{{Exchange: logged.Exchange}}).Findings {
				rules = append(rules, finding.Rule)
			}
		}
	}
	return rules
}

func TestRedactionKeepsTheVerdictOnContent(t *testing.T) {
	loaded, err := features.Load()
	if err != nil {
		t.Fatal(err)
	}
	if rules := blamedAfterRedaction(t, loaded, builtin.Reference, "@prompts or @results or @images or @descriptions or @options or @answers or @provider-habits or @turns or @schemas or @thinking or @early-endings or @call-ids"); rules != nil {
		t.Errorf("the reference breaks %q", rules)
	}
	for _, c := range []struct{ translator, tag, rule string }{
		{"last-prompt-wins", "@prompts", "message-lost"}, {"drops-user-images", "@images", "image-lost"}, {"drops-output-schema", "@options", "option-lost"},
	} {
		rules := blamedAfterRedaction(t, loaded, c.translator, c.tag)
		if !slices.Contains(rules, c.rule) {
			t.Errorf("%s breaks %q, and not %s", c.translator, rules, c.rule)
		}
	}
}
