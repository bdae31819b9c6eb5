// Package effort tells the tests how much to try. Each runs on a sample by default, and in full in CI.
package effort

import "os"

// Thorough reports whether TOOLCERT_THOROUGH is set.
func Thorough() bool { return os.Getenv("TOOLCERT_THOROUGH") != "" }

// Pick returns the size for this run.
func Pick[Size any](quick, thorough Size) Size {
	if Thorough() {
		return thorough
	}
	return quick
}
