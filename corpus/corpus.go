// Package corpus holds the regression cases that run with the built-in suite:
// incidents that were reported against real proxies, and requests recorded from
// the real client. Its sub-packages record, read, inspect, import and replay logs.
//
// A case is a .feature file in regressions/, tagged with its level and requirement.
package corpus

import "embed"

// Regressions holds the folder regressions.
//
//go:embed regressions
var Regressions embed.FS
