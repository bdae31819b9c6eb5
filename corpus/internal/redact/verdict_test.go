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
func blamedAfterRedaction(t *testing.T, translator, tags string) (rules []string) {
	t.Helper()
	loaded, err := features.Load()
	if err != nil {
		t.Fatal(err)
	}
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
	if rules := blamedAfterRedaction(t, builtin.Reference, "@prompts or @results or @images or @descriptions or @options or @answers or @provider-habits or @turns or @schemas or @thinking or @early-endings or @call-ids"); rules != nil {
		t.Errorf("the reference breaks %q", rules)
	}
	for translator, rule := range map[string]string{"last-prompt-wins": "message-lost", "drops-user-images": "image-lost", "drops-output-schema": "option-lost"} {
		if rules := blamedAfterRedaction(t, translator, "@prompts or @images or @options"); !slices.Contains(rules, rule) {
			t.Errorf("%s breaks %q, and not %s", translator, rules, rule)
		}
	}
}
