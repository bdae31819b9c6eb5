// Package version holds toolcert's version.
package version

// A release build sets this with -ldflags "-X".
var version = "0.2.0"

// String is the version that results, cassettes and certificates carry.
func String() string { return version }
