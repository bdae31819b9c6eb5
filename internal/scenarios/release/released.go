package release

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/toolcert/toolcert/internal/base/storage"
)

//go:embed manifests/*.json
var files embed.FS

// Manifests are the manifests of some versions, the oldest first.
type Manifests []*Manifest

// Shipped returns the manifests of this version and of every released one.
var Shipped = sync.OnceValue(func() Manifests {
	names, _ := fs.Glob(files, "manifests/*.json") // the pattern is well formed
	all := make(Manifests, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name) // it is compiled in
		if err := storage.Decode(string(text), Format, &all[i]); err != nil {
			panic(fmt.Sprintf("release: %s: %v", name, err))
		}
	}
	slices.SortFunc(all, func(a, b *Manifest) int { return semver.Compare("v"+a.Toolcert, "v"+b.Toolcert) })
	return all
})

// Find returns the manifest of a suite, or nil. Several versions may share their
// scenarios. Then it is that of the given version, or else the newest.
func (all Manifests) Find(digest, toolcert string) *Manifest {
	var found *Manifest
	for _, m := range all {
		if m.Suite == digest && (found == nil || found.Toolcert != toolcert) {
			found = m
		}
	}
	return found
}

// Newest is the manifest of this version.
func (all Manifests) Newest() *Manifest { return all[len(all)-1] }
