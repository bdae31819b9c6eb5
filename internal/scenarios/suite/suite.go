// Package suite loads feature files into compiled scenarios and selects among them.
//
// Goals: every mistake in a file is an error with its line, before anything
// runs; a selection that matches nothing is an error, not a pass.
//
// Tags say what a scenario is and where it applies:
//
//	@core @codex @hardened   its level; without one it takes the run's
//	@id:NAME                 the end of its id; without one, its title in lower case
//	@style:STYLE             only for these styles; @flattening means every one that does not keep namespaces
//	@needs:RULE              only under a profile that has this rule
//	@streamed                not played unstreamed
//	@reach:REACH             who sends it; without one, occasional
//	@capability:NAME         what a user of Codex does with it
//
// Any other tag names a requirement. The first of them begins the id.
package suite

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/wire"
)

// Suite is the scenarios of some feature files.
type Suite struct {
	Scenarios []*Scenario
	// BuiltIn says that it is toolcert's own suite, and nothing else.
	BuiltIn bool
	// OtherSteps says that the user defines steps too, so an unknown one is no error here.
	OtherSteps bool

	files  map[string]bool
	ids    map[string]*Scenario
	digest hash.Hash
}

// Digest identifies the text of the feature files and their side files,
// whatever their line ends and wherever they are kept.
func (s *Suite) Digest() string {
	if s.digest == nil {
		return ""
	}
	return "sha256:" + hex.EncodeToString(s.digest.Sum(nil))
}

const extension = ".feature"

func isFeature(name string) bool { return strings.EqualFold(path.Ext(name), extension) }

// AddFS adds every feature file in fsys. Messages and results show its files below dir.
func (s *Suite) AddFS(fsys fs.FS, dir string) error {
	var failures []error
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && isFeature(name) {
			failures = append(failures, s.addFile(fsys, name, dir))
		}
		return err
	})
	return errors.Join(append(failures, err)...)
}

// AddFiles adds the named feature among some files in memory, as if they were in dir.
func (s *Suite) AddFiles(files map[string]string, name, dir string) error {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return s.addFile(fsys, name, dir)
}

// AddPath adds a feature file, or every one below a folder.
func (s *Suite) AddPath(name string) error {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		err = s.AddFS(os.DirFS(name), filepath.ToSlash(name))
		if err == nil && len(s.files) == 0 {
			return fmt.Errorf("%s holds no %s file", name, extension)
		}
		return err
	case !isFeature(name):
		return fmt.Errorf("%s is not a %s file; for a log, use 'toolcert replay'", name, extension)
	}
	return s.addFile(os.DirFS(filepath.Dir(name)), filepath.Base(name), filepath.ToSlash(filepath.Dir(name)))
}

func (s *Suite) addFile(fsys fs.FS, name, dir string) error {
	if s.files == nil {
		s.files, s.ids, s.digest = map[string]bool{}, map[string]*Scenario{}, sha256.New()
	}
	shown := path.Join(dir, name)
	if s.files[shown] {
		return nil
	}
	s.files[shown] = true
	text, err := s.read(fsys, name)
	if err != nil {
		return fmt.Errorf("%s: %w", shown, err)
	}
	readSide := func(side string) (string, error) {
		if !filepath.IsLocal(side) {
			return "", fmt.Errorf("the side file %q must be in the feature's folder, or below it", side)
		}
		return s.read(fsys, path.Join(path.Dir(name), side))
	}
	scenarios, err := parse(&File{Name: shown, Text: text}, steps.Builder{ReadFile: readSide, AllowsOthers: s.OtherSteps})
	for _, scenario := range scenarios {
		if other := s.ids[scenario.ID]; other != nil {
			err = errors.Join(err, fmt.Errorf("%s: the id %s is also that of %s; give one of them another @id: tag", scenario.Place(), scenario.ID, other.Place()))
		}
		s.ids[scenario.ID] = scenario
		s.Scenarios = append(s.Scenarios, scenario)
	}
	return err
}

// read is readText that adds the file to the digest.
func (s *Suite) read(fsys fs.FS, name string) (string, error) {
	text, err := readText(fsys, name)
	_, _ = io.WriteString(s.digest, text+"\x00") // a hash takes everything
	return text, err
}

// readText returns a file without its byte-order mark and with plain line ends.
func readText(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := wire.ReadBody(file, "", -1)
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", name, err)
	}
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), nil
}
