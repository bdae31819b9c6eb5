// Package certificate writes down the level that a translator reached, with the
// evidence for it, and checks that the two still agree.
//
// A certificate is a directory:
//
//	certificate.json   the claims, and the SHA-256 of every other file
//	result.json        the json report, without exchanges
//	evidence/ID.json   the exchanges of each scenario that was played
//	report.html
//	badge.svg
//
// Goal: anyone can judge the exchanges again, offline, and get the same level.
// Non-goal: proving where the exchanges came from. Nothing is signed.
package certificate

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/reports"
)

// format is the version of certificate.json and of the evidence.
const format = 1

// The names in a certificate's directory.
const (
	File        = "certificate.json"
	ResultFile  = "result.json"
	reportFile  = "report.html"
	badgeFile   = "badge.svg"
	evidenceDir = "evidence"
)

// Parts lists what Write puts in a directory.
func Parts() []string { return []string{File, ResultFile, reportFile, badgeFile, evidenceDir} }

// Certificate is what certificate.json holds.
type Certificate struct {
	Format int `json:"format"`
	Claims
	// Files maps each other file, by its slash-separated path, to its SHA-256.
	Files map[string]string `json:"files"`
}

// Claims are the part of a certificate that follows from its result.
type Claims struct {
	// Level is the highest that was passed in full, or reports.NoLevel.
	Level judge.Level `json:"level"`
	// Limits say how it was reached other than in the usual way. The badge shows them.
	Limits []string `json:"limits,omitempty"`
	// Capabilities are absent from a certificate whose suite had none.
	Capabilities []Capability      `json:"capabilities,omitempty"`
	Translator   result.Translator `json:"translator"`
	Profile      string            `json:"profile"`
	Client       client.Model      `json:"client"`
	Codex        string            `json:"codex,omitempty"`
	Toolcert     string            `json:"toolcert"`
	Suite        string            `json:"suite"`
	Started      time.Time         `json:"started"`
	Summary      result.Summary    `json:"summary"`
}

// Capability is the state of one.
type Capability struct {
	ID    result.Capability `json:"id"`
	State result.State      `json:"state"`
}

// Working counts the capabilities in each state. It is empty if there are none.
func (c Claims) Working() string {
	return reports.CountStates(lists.Map(c.Capabilities, func(c Capability) result.Standing { return result.Standing{State: c.State} }))
}

// Award is the level with its limits.
func (c Claims) Award() string {
	return strings.Join(append([]string{string(c.Level)}, c.Limits...), ", ")
}

func claimsOf(r *result.Result) Claims {
	level := reports.LevelReached(r)
	var capabilities []Capability
	if r.Scenarios[0].Reach != "" {
		capabilities = lists.Map(r.Capabilities, func(s result.Standing) Capability { return Capability{s.ID, s.State} })
	}
	return Claims{level, reports.Limits(r, level), capabilities, r.Translator, r.Profile, r.Client, r.Codex, r.Toolcert, r.Suite, r.Started, r.Summary}
}

// evidence is the file of one scenario.
type evidence struct {
	Format   int           `json:"format"`
	Scenario string        `json:"scenario"`
	Plays    []result.Play `json:"plays"`
}

func evidenceFile(id string) string {
	return evidenceDir + "/" + strings.ReplaceAll(url.QueryEscape(id), "%2F", "/") + ".json"
}

// AddPlays gives a scenario its exchanges from the certificate in dir, if it was played.
func AddPlays(dir string, s *result.Scenario) error {
	path := filepath.Join(dir, evidenceFile(s.ID))
	text, err := storage.ReadFile(path, storage.MaxResultSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var e evidence
	if err == nil {
		err = storage.Decode(text, format, &e)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	s.Plays = e.Plays
	return nil
}

// digest ignores CRLF, which Git may put in these text files and which JSON does not count.
func digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n"))))
}

// checkWhole refuses a run that a filter or a baseline has eased.
func checkWhole(r *result.Result) error {
	if r.Scope != result.Whole || r.Level != judge.Hardened || len(r.Unselected) > 0 || r.Summary.Known > 0 || len(r.Stale) > 0 {
		return errors.New("a certificate takes the whole suite, with no filter or baseline")
	}
	return nil
}

// CheckDir reports whether Write could use dir. It may hold an earlier
// certificate, and other files, as long as none of those would be overwritten.
func CheckDir(dir string) error {
	_, err := earlierFiles(dir)
	return err
}

func earlierFiles(dir string) (map[string]string, error) {
	if err := storage.CheckWritable(filepath.Join(dir, File)); err != nil {
		return nil, err
	}
	earlier, err := read(dir)
	if err == nil {
		return earlier.Files, nil
	}
	for _, name := range Parts() {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is in the way, and is no part of a certificate that this toolcert can replace; use another directory", path)
		}
	}
	return nil, nil
}

func read(dir string) (*Certificate, error) {
	path := filepath.Join(dir, File)
	text, err := storage.ReadFile(path, storage.MaxResultSize)
	if err != nil {
		return nil, err
	}
	c := new(Certificate)
	if err := storage.Decode(text, format, c); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Write makes the certificate of r in dir, in place of any earlier one, and returns its claims.
// After an error the earlier one is still whole.
func Write(dir string, r *result.Result) (Claims, error) {
	if err := checkWhole(r); err != nil {
		return Claims{}, err
	}
	earlier, err := earlierFiles(dir)
	if err != nil {
		return Claims{}, err
	}
	c := Certificate{Format: format, Claims: claimsOf(r), Files: map[string]string{}}
	files := map[string]string{
		ResultFile: storage.Indented(r.WithPlaysOf(func(*result.Scenario) bool { return false })),
		reportFile: reports.HTML(r),
		badgeFile:  badge(c.Claims),
	}
	for _, s := range r.Scenarios {
		if len(s.Plays) > 0 {
			files[evidenceFile(s.ID)] = storage.Indented(evidence{format, s.ID, s.Plays})
		}
	}
	byPath := map[string]string{}
	for name, text := range files {
		c.Files[name], byPath[filepath.Join(dir, name)] = digest(text), text
	}
	byPath[filepath.Join(dir, File)] = storage.Indented(c)
	if err := storage.WriteFiles(byPath); err != nil {
		return Claims{}, err
	}
	return c.Claims, removeEvidence(dir, earlier, c.Files)
}

// removeEvidence deletes the earlier certificate's evidence that the new one did not replace.
func removeEvidence(dir string, earlier, current map[string]string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name := range earlier {
		if current[name] == "" && fs.ValidPath(name) && strings.HasPrefix(name, evidenceDir+"/") {
			if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
