package release_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/scenarios/release"
)

var write = flag.Bool("write-manifest", false, "write the manifest of this version, unless it is released")

// released holds the SHA-256 of each released manifest. Add a line with each release.
var released = map[string]string{
	"0.1.0": "a0fde299c7f8d4c57f8dfa2540b86bd03bb0ea69e4402324d20428d4cc160718",
}

func text(t *testing.T, version string) string {
	t.Helper()
	data, err := os.ReadFile("manifests/" + version + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestReleasedManifestsNeverChange(t *testing.T) {
	for version, want := range released {
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(text(t, version)))); got != want {
			t.Errorf("the manifest of %s has the digest %s; certificates rely on it as it was released", version, got)
		}
	}
	for _, m := range release.Shipped() {
		if m.Toolcert != version.String() && released[m.Toolcert] == "" {
			t.Errorf("the manifest of %s is neither this version's nor listed as released", m.Toolcert)
		}
	}
}

func TestThisVersionHasItsManifest(t *testing.T) {
	builtIn, err := features.Load()
	if err != nil {
		t.Fatal(err)
	}
	today := describe(builtIn)
	if *write && released[today.Toolcert] == "" {
		if err := storage.WriteFile("manifests/"+today.Toolcert+".json", fileText(today)); err != nil {
			t.Fatal(err)
		}
	}
	if text(t, today.Toolcert) != fileText(today) {
		t.Errorf("the scenarios, rules or profiles are not those of version %s. If that version is released, raise it in "+
			"internal/base/version. Then run: make manifest", today.Toolcert)
	}
}
