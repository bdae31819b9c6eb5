package reports

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolcert/toolcert/internal/release"
	"github.com/toolcert/toolcert/internal/result"
	"github.com/toolcert/toolcert/internal/stored"
)

// JSON is the result itself, less the exchanges of the scenarios that passed.
func JSON(r *result.Result) string {
	return stored.Indented(r.WithPlaysOf(func(s *result.Scenario) bool { return len(s.Faults()) > 0 }))
}

// Load reads the json report in a file.
func Load(path string) (*result.Result, error) {
	text, err := stored.ReadFile(path, stored.MaxResultSize)
	if err != nil {
		return nil, err
	}
	r, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Parse reads a json report.
func Parse(text string) (*result.Result, error) {
	r := new(result.Result)
	if err := stored.Decode(text, result.Format, r); err != nil {
		return nil, err
	}
	if len(r.Scenarios) == 0 {
		return nil, errors.New("it has no scenarios; a result comes from --report json:FILE, or is a certificate's result.json")
	}
	seen := map[string]bool{}
	for i, s := range r.Scenarios {
		switch {
		case s == nil || s.ID == "" || seen[s.ID]:
			return nil, fmt.Errorf("scenarios[%d] has no id of its own", i)
		case !slices.Contains(verdicts, s.Verdict):
			return nil, fmt.Errorf("scenarios[%d] has the unknown verdict %q", i, s.Verdict)
		}
		seen[s.ID] = true
	}
	if r.Scope == "" {
		release.Shipped().Complete(r)
	}
	stated := r.Summary
	if r.Tally(); r.Summary != stated {
		return nil, errors.New("its summary does not count its scenarios")
	}
	return r, nil
}
