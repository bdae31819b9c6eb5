package judge

import (
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

// callKeys identify a call before and after translation, the most reliable first.
// Names are never used: they are what is being judged.
var callKeys = []func(*wire.Call) string{
	func(c *wire.Call) string { return c.CallID },
	func(c *wire.Call) string { return marker.Text.First(c.Payload) },
	func(c *wire.Call) string { return c.Payload },
}

// matchCalls returns, for each call before, the same call after, or nil.
func matchCalls(before, after []wire.Call) []*wire.Call {
	matches, taken := make([]*wire.Call, len(before)), make([]bool, len(after))
	pair := func(key func(*wire.Call) string) {
		free := map[string][]int{}
		for i := range after {
			if k := key(&after[i]); !taken[i] && k != "" {
				free[k] = append(free[k], i)
			}
		}
		for i := range before {
			if k := key(&before[i]); matches[i] == nil && len(free[k]) > 0 {
				matches[i], taken[free[k][0]] = &after[free[k][0]], true
				free[k] = free[k][1:]
			}
		}
	}
	for _, key := range callKeys {
		pair(key)
	}
	// With as many left on each side, they are the same calls with all else changed.
	if len(before) == len(after) {
		pair(func(*wire.Call) string { return "next" })
	}
	return matches
}
