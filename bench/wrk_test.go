package main

import "testing"

func TestOneFailureMakesARunInvalid(t *testing.T) {
	const report = "Running 2s test\nTransfer/sec: 1.00MB\n"
	if result, err := readCounts(report + "counts 5000 2000000 0\n"); err != nil || result.rate() != 2500 {
		t.Errorf("%+v, %v; want 2500 a second", result, err)
	}
	for _, printed := range []string{report + "counts 5000 2000000 1\n", report} {
		if _, err := readCounts(printed); err == nil {
			t.Errorf("taken as valid: %q", printed)
		}
	}
}
