package builtin_test

import (
	"regexp"
	"testing"

	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

func TestEachNameFindsOneTranslator(t *testing.T) {
	word, seen := regexp.MustCompile(`^[a-z0-9-]+$`), map[string]bool{}
	for _, translator := range builtin.All() {
		if !word.MatchString(translator.Name) || seen[translator.Name] || translator.Summary == "" {
			t.Errorf("%q is no plain word, is taken, or has no summary", translator.Name)
		}
		seen[translator.Name] = true
	}
}

func TestAGivenProfileOutranksAFaultsOwn(t *testing.T) {
	for given, want := range map[*provider.Profile]string{nil: "deepseek", provider.Strict(): "strict"} {
		if _, got, err := builtin.Targets("drops-reasoning", given); err != nil || got.Name != want {
			t.Errorf("got the profile %v and the error %v, want %s", got, err, want)
		}
	}
}
