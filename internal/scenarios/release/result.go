package release

import "github.com/toolcert/toolcert/internal/judging/result"

// Complete works out what a result of version 0.1.0 does not state: its scope, and
// which scenarios it left out.
func (all Manifests) Complete(r *result.Result) {
	m := all.Find(r.Suite, r.Toolcert)
	if m == nil {
		r.Scope = result.Custom
		return
	}
	r.Scope = result.Whole
	ran := r.ByID()
	for _, s := range m.Scenarios {
		switch got := ran[s.ID]; {
		case got != nil:
			got.LeftOut = s.Watches && got.Verdict == result.NotApplicable
		case r.Level.Includes(s.Level):
			r.Scope = result.Partial
		}
	}
	if r.Codex != "" {
		r.Scope = result.Partial
	}
}
