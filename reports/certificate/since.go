package certificate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/scenarios/release"
)

// noteChanges says what today's rules and scenarios would add to a certificate of an
// earlier suite. None of it counts against the certificate.
func (v *Review) noteChanges(r *result.Result, today *release.Manifest) {
	v.note("it was made with the suite of toolcert %s, and is checked by the rules of that version", v.manifest.Toolcert)
	listed := r.ByID()
	var lacking []string
	for _, s := range today.Scenarios {
		if listed[s.ID] == nil {
			lacking = append(lacking, s.ID)
		}
	}
	if lacking != nil {
		v.note("it lacks %d of today's %d scenarios: %s", len(lacking), len(today.Scenarios), firstOf(lacking))
	}
	profile := today.Profile(r.Profile)
	if profile == nil {
		return
	}
	broken := map[string][]string{} // the scenarios, by rule
	for _, then := range r.Scenarios {
		now := *then
		now.JudgeAgain(judge.Setting{Profile: profile, Client: r.Client})
		for _, rule := range now.Faults() {
			if !slices.Contains(then.Faults(), rule) {
				broken[rule] = append(broken[rule], then.ID)
			}
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(broken)) {
		v.Newer = append(v.Newer, fmt.Sprintf("%s in %s: %s", rule, display.Count(len(broken[rule]), "scenario"), firstOf(broken[rule])))
	}
}

// firstOf lists as many ids as fit a line.
func firstOf(ids []string) string {
	const shown = 3
	if len(ids) > shown {
		return strings.Join(ids[:shown], ", ") + ", …"
	}
	return strings.Join(ids, ", ")
}
