package reports

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/scenarios/release"
)

// JSON is the result itself, less the exchanges of the scenarios that passed.
func JSON(r *result.Result) string {
	return storage.Indented(r.WithPlaysOf(func(s *result.Scenario) bool { return len(s.Faults()) > 0 }))
}

// Load reads the json report in a file.
func Load(path string) (*result.Result, error) {
	text, err := storage.ReadFile(path, storage.MaxResultSize)
	if err != nil {
		return nil, err
	}
	r, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.SavedAs = path
	return r, nil
}

// Parse reads a json report.
func Parse(text string) (*result.Result, error) {
	r := new(result.Result)
	if err := storage.Decode(text, result.Format, r); err != nil {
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
	r.Tally()
	if r.Summary != stated {
		return nil, errors.New("its summary does not count its scenarios")
	}
	return r, nil
}
