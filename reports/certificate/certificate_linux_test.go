package certificate

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A limit on this process's file sizes cuts a write short, as a full disk does.
func TestAFailedWriteLeavesTheEarlierCertificateWhole(t *testing.T) {
	dir, r := t.TempDir(), honestRun(t)
	must(Write(dir, r))
	var usual syscall.Rlimit
	check(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	// The report is too large for this, and the badge and the claims, which are written before it, are not.
	limit := must(os.Stat(filepath.Join(dir, reportFile))).Size() / 2
	check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(limit), Max: usual.Max}))
	r.Translator.Version = "later"
	_, err := Write(dir, r)
	check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if err == nil || !strings.Contains(err.Error(), "cannot write "+dir) {
		t.Errorf("got %v", err)
	}
	review := must(Verify(dir, released()))
	if review.Problems != nil || review.Translator.Version == "later" {
		t.Errorf("the earlier certificate now gives:\n%s", review)
	}
	left := must(filepath.Glob(filepath.Join(dir, ".toolcert-*")))
	if left != nil {
		t.Errorf("left behind: %q", left)
	}
}
