package providererror

import (
	"slices"
	"testing"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// AllCauses is for the test that needs the judge, which imports this package.
func AllCauses() []Cause { return lists.Map(entries(), func(e *entry) Cause { return e.Cause }) }

func TestEveryCauseNamesWhatExists(t *testing.T) {
	for _, e := range entries() {
		if Named(e.ID) != e.Cause || !slices.Contains([]string{"translator", "client", "provider", Setup, Nobody}, e.Usually) {
			t.Errorf("%s stands twice, or has no party", e.ID)
		}
		for _, id := range e.Like {
			if Named(id).ID == "" || e.At == nil {
				t.Errorf("%s is like %s, at %q", e.ID, id, e.At)
			}
		}
	}
}

func TestNoWordingStandsInAProfileToo(t *testing.T) {
	for _, profile := range provider.All() {
		for _, rule := range profile.Rules {
			isShared := func(other provider.Rule) bool { return other.Message == rule.Message && other.Check != rule.Check }
			if slices.ContainsFunc(profile.Rules, isShared) {
				continue // it tells no rule, so causes.yaml may say what it means
			}
			for _, e := range entries() {
				for said := range e.Says {
					own := phraseOf(said)
					if slices.ContainsFunc(phrasesOf(rule.Message), func(p phrase) bool { return slices.EqualFunc(p.runs, own.runs, slices.Equal) }) {
						t.Errorf("%s says %q, as the profile %s does", e.ID, said, profile.Name)
					}
				}
			}
		}
	}
}
