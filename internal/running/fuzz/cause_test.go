package fuzz

import (
	"testing"

	"github.com/toolcert/toolcert/internal/judging/judge"
)

func TestTheRulesNamedHereExist(t *testing.T) {
	for root, rules := range symptoms {
		for _, id := range append([]string{root, noAnswer}, rules...) {
			if _, ok := judge.RuleNamed(id); !ok {
				t.Errorf("there is no rule %s", id)
			}
		}
	}
}
