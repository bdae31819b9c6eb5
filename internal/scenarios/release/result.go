package release

import (
	"strings"

	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/wire"
)

var indexes = strings.NewReplacer("[", ".", "]", "")

// Complete works out what a result of version 0.1.0 does not state: the places and
// attempts of its findings, its scope, and which scenarios it left out.
func (all Manifests) Complete(r *result.Result) {
	for _, s := range r.Scenarios {
		for i := range s.Findings {
			f := &s.Findings[i]
			f.Step = len(s.Steps)
			f.At = wire.Ref{Part: wire.PartBody, Below: wire.Path(indexes.Replace(f.Path))}
			if turn := s.Turn(f.Play, f.Turn); turn != nil {
				f.Attempt = max(len(turn.Upstream)-1, 0)
			}
		}
	}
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
