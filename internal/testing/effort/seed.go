package effort

import "flag"

// FixSeed makes rapid's property tests draw the same cases in each run, unless -rapid.seed asks for others.
func FixSeed() {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
}
