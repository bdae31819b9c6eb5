package advice

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/judge"
)

func TestEveryRuleHasAFixAndAWhy(t *testing.T) {
	for _, rule := range judge.Rules() {
		if Fix(rule.ID) == "" {
			t.Errorf("%s has no fix in reports/advice/fixes.yaml", rule.ID)
		}
		if !strings.Contains(Page(rule), "\n## Why\n") {
			t.Errorf("the page of %s in docs/requirements has no section Why", rule.ID)
		}
	}
}

func TestEveryTextIsForARule(t *testing.T) {
	for _, texts := range []map[string]string{fixes(), details()} {
		for id := range texts {
			_, known := judge.RuleNamed(id)
			if !known {
				t.Errorf("there is no rule %s", id)
			}
		}
	}
}

func TestPageHasTheDetailsOfOneRule(t *testing.T) {
	rule, _ := judge.RuleNamed("option-lost")
	page := Page(rule)
	if !strings.Contains(page, Details(rule.ID)) {
		t.Errorf("the page lacks the rule's details:\n%s", page)
	}
	for _, unwanted := range []string{Details("hint-lost"), "<!--", "]("} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page holds %q:\n%s", unwanted, page)
		}
	}
}
