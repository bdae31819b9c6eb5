package features

import (
	"context"

	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/translators"
)

// Failures is Options.Run for a test that expects some: it counts the subtests that would fail.
func Failures(ctx context.Context, options Options, target translators.Target) (int, error) {
	outcome, err := options.run(ctx, target)
	if err != nil {
		return 0, err
	}
	failures := 0
	for _, scenario := range outcome.Scenarios {
		if scenario.Verdict == result.Failed {
			failures++
		}
	}
	return failures, nil
}
