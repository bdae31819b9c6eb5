// Package featurefile writes a case as a feature file that a person can read and edit.
//
// Goals: loaded again, the file sends the same request; its Then steps hold for
// every right translator; no name or text can break out of its place or steer a
// path; the same case gives the same bytes.
//
// Non-goals: redaction, and conversations of more than two turns.
package featurefile

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

const (
	// Past a couple of screens of steps, a history reads better as JSON Lines in a file of its own.
	maxHistorySteps = 100
	// With 48 bits, a folder of ten thousand cases has one chance in five million of a clash.
	digestBytes = 6
	// Leaves room in a path on Windows.
	maxSlug = 60
)

// Scenario is a case and what to say about it.
type Scenario struct {
	// Case stands alone. Its Expect is ignored: the Then steps follow from its request.
	Case               play.Case
	Title, Description string
	// Next, if set, is a second turn: Case again, perhaps with other top-level
	// tools and aliases that must be unchanged, or its sequel by history.
	Next *play.Case
	// Tags are without their @. The first begins the id.
	Tags []string
	// Rule is the id of the rule that the case is about, if any. The level is at least the rule's.
	Rule string
	// Ceiling, if set, is the highest level to which the case's content may raise it.
	Ceiling judge.Level
	// Floor, if set, is the lowest level, for a case whose rule is not known.
	Floor judge.Level
}

// Feature is a written scenario.
type Feature struct {
	// Name is the feature file's name, and Files the text of it and its side files, by name.
	Name  string
	Files map[string]string
	// Digest identifies the steps and where they apply, whatever the title and description.
	Digest string
}

// Write returns the scenario as files.
func Write(s Scenario) (*Feature, error) {
	c := s.Case
	w, err := newWriter(&c)
	if err != nil {
		return nil, err
	}
	conditions := w.conditions(s)
	if len(c.History) > maxHistorySteps && c.NeededAliases() == nil {
		c = c.Frozen()
	}
	w.nameTools()
	w.request()
	w.answer()
	w.expectations()
	if s.Next != nil {
		w.nextTurn(*s.Next)
	}
	if w.err != nil {
		return nil, w.err
	}
	f := &Feature{Files: w.files, Digest: digest([]byte(strings.Join(conditions, " ") + w.out.String()))}
	id := strings.TrimPrefix(slug(s.Title)+"-"+f.Digest, "-")
	tags := slices.Clone(conditions[:1])
	for _, tag := range s.Tags {
		tags = append(tags, notTag.ReplaceAllString(tag, "-"))
	}
	title := oneLine(s.Title)
	f.Name = strings.ReplaceAll(id, "-", "_") + ".feature"
	heading := fmt.Sprintf("@%s\nFeature: %s\n%s\n  @id:%s\n  Scenario: %s\n",
		strings.Join(append(tags, conditions[1:]...), " @"), title, prose(s.Description), id, title)
	f.Files[f.Name] = heading + w.out.String()
	return f, nil
}

// Load adds the feature to a suite, as if its files were in dir.
func (f *Feature) Load(s *suite.Suite, dir string) error { return s.AddFiles(f.Files, f.Name, dir) }

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:digestBytes])
}

var (
	notWord = regexp.MustCompile(`[^a-z0-9]+`)
	notTag  = regexp.MustCompile(`[^\w:-]+|^$`)
)

func slug(title string) string {
	words := notWord.ReplaceAllString(strings.ToLower(title), "-")
	if len(words) > maxSlug {
		words = words[:max(strings.LastIndex(words[:maxSlug+1], "-"), 0)]
	}
	return strings.Trim(words, "-")
}
