// Package features is the built-in suite: the .feature files in this folder, one
// for each requirement, and the regression cases of package corpus.
//
// A Go proxy runs it in its own tests, in process:
//
//	func TestConformance(t *testing.T) {
//		features.Run(t, translators.Handler("my-proxy", func(upstream string) http.Handler {
//			return myproxy.New(upstream)
//		}))
//	}
package features

import (
	"embed"
	"errors"

	"github.com/toolcert/toolcert/corpus"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

//go:embed *.feature
var files embed.FS

// Load compiles the feature files in paths, or without any the built-in suite.
func Load(paths ...string) (*suite.Suite, error) { return load(paths, false) }

func load(paths []string, otherSteps bool) (*suite.Suite, error) {
	s := &suite.Suite{BuiltIn: len(paths) == 0, OtherSteps: otherSteps}
	if s.BuiltIn {
		return s, errors.Join(s.AddFS(files, "features"), s.AddFS(corpus.Regressions, "corpus"))
	}
	for _, path := range paths {
		if err := s.AddPath(path); err != nil {
			return nil, err
		}
	}
	return s, nil
}
