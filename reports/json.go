package reports

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolcert/toolcert/internal/result"
	"github.com/toolcert/toolcert/wire"
)

// JSON is the result itself, less the exchanges of the scenarios that passed.
func JSON(r *result.Result) string {
	slim := *r
	slim.Scenarios = make([]*result.Scenario, len(r.Scenarios))
	for i, scenario := range r.Scenarios {
		kept := *scenario
		if kept.Verdict == result.Passed || kept.Verdict == result.NotApplicable {
			kept.Plays = nil
		}
		slim.Scenarios[i] = &kept
	}
	return Indented(slim)
}

// Indented is v as a JSON file that any reader takes: invalid UTF-8 becomes U+FFFD.
func Indented(v any) string {
	out := wire.Raw(wire.Encode(v))
	if err := out.Indent(jsontext.WithIndent("  "), jsontext.PreserveRawStrings(false)); err != nil {
		panic(err) // Encode writes valid JSON
	}
	return string(out) + "\n"
}
