package logs

import "testing"

// LimitRecords lowers the largest size of a record until the test ends. The test must not be a parallel one.
func LimitRecords(t *testing.T, size int) {
	usual := maxRecordSize
	maxRecordSize = size
	t.Cleanup(func() { maxRecordSize = usual })
}
