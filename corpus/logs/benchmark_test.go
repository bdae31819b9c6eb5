package logs_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/corpus/logs"
)

// enlarged gives each request of a fixture the size of a real one: 42 tools and about 30 KB.
func enlarged(text string, escape func(string) string) string {
	var tools strings.Builder
	for i := range 41 {
		fmt.Fprintf(&tools, `{"type":"function","name":"tool_%d","description":"%d %s","parameters":{"type":"object","properties":{"path":{"type":"string","description":"Where."}}}},`,
			i, i, strings.Repeat("Does one thing well. ", 28))
	}
	return strings.ReplaceAll(text, escape(`"tools":[{"type":"namespace"`), escape(`"tools":[`+tools.String()+`{"type":"namespace"`))
}

func readThrough(b *testing.B, log io.Reader, redacted bool) {
	for turn, err := range logs.Read(log, logs.Stdin) {
		if _, isPassedOver := errors.AsType[*logs.PassedOver](err); isPassedOver {
			continue
		}
		check(b, err)
		if redacted {
			redact.Turn(turn.Turn, false)
		}
	}
}

// BenchmarkRead reads a 200 MB log, and reports the most memory that the process took from the system.
func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"requests.jsonl", "litellm.jsonl", "cliproxyapi.log", "both-sides.har"} {
		text := enlarged(enlarged(fixture(b, name), strings.Clone), strings.NewReplacer(`"`, `\"`).Replace)
		for _, redacted := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/redacted=%t", name, redacted), func(b *testing.B) {
				copies := make([]io.Reader, 200_000_000/len(text))
				b.SetBytes(int64(len(copies) * len(text)))
				for b.Loop() {
					for i := range copies {
						copies[i] = strings.NewReader(text)
					}
					readThrough(b, io.MultiReader(copies...), redacted)
				}
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
			})
		}
	}
}
