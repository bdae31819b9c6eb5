package advice_test

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/reports/advice"
)

func TestEveryRuleHasAFixAndItsPlaceOnAPage(t *testing.T) {
	for _, rule := range judge.Rules() {
		if advice.Fix(rule.ID) == "" || !strings.Contains(advice.Page(rule), "`"+rule.ID+"`") {
			t.Errorf("%s: the fix is %q, and the page:\n%s", rule.ID, advice.Fix(rule.ID), advice.Page(rule))
		}
	}
}
