package inspect

import (
	"context"
	"iter"

	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/parallel"
	"github.com/toolcert/toolcert/internal/judging/judge"
)

// Diagnosed is a turn with its diagnosis, or the reader's error in its place.
type Diagnosed struct {
	Turn      logs.Record
	Diagnosis Diagnosis
	Err       error
}

// Logs diagnoses turns on every core, and yields them in their order.
func Logs(ctx context.Context, setting judge.Setting, records logs.Records) iter.Seq[Diagnosed] {
	read := func(yield func(Diagnosed) bool) {
		for record, err := range records {
			if !yield(Diagnosed{Turn: record, Err: err}) {
				return
			}
		}
	}
	size := func(d Diagnosed) int { return d.Turn.Size() }
	return parallel.Map(ctx, read, size, func(d Diagnosed) Diagnosed {
		if d.Err == nil {
			d.Diagnosis = Record(setting, d.Turn)
		}
		return d
	})
}
