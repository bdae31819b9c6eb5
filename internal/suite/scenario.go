package suite

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/judge"
	"github.com/toolcert/toolcert/internal/play"
	"github.com/toolcert/toolcert/internal/result"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// File is a feature file.
type File struct {
	Name, Text string
}

// Scenario is a compiled scenario, or one row of an outline.
type Scenario struct {
	ID, Name, Feature string
	File              *File
	Line              int
	Steps             []result.Step
	// Level is empty if the scenario has no level tag.
	Level judge.Level
	// Requirements are its requirement tags, and Tags all of them, without their @.
	Requirements, Tags []string

	Script play.Script
	// TurnsAfter is, for each step, how many turns of the script are complete with it.
	TurnsAfter []int
	// Key tells it from the other scenarios of its file when godog runs it.
	Key string

	styles   []wire.Style
	needs    []provider.Check
	streamed bool
	// What Excerpt keeps for it: a range of lines and, in an outline, one row among others.
	first, last, row int
}

// Place is the file and line.
func (s *Scenario) Place() string { return fmt.Sprintf("%s:%d", s.File.Name, s.Line) }

// Modes lists whether to stream, for each play.
func (s *Scenario) Modes() []bool {
	if s.streamed || s.Script.StreamsOnly() {
		return []bool{true}
	}
	return []bool{true, false}
}

// Inapplicable says why the scenario cannot apply to the stage, or is empty.
func (s *Scenario) Inapplicable(stage *play.Stage) string {
	if s.styles != nil && !slices.Contains(s.styles, stage.Style) {
		return fmt.Sprintf("it does not apply to the %s style", stage.Style)
	}
	for _, check := range s.needs {
		if _, ok := stage.Profile.Rule(check, stage.Style.API()); !ok {
			return fmt.Sprintf("the %s profile has no %s rule", stage.Profile.Name, check)
		}
	}
	if s.Script.Watches() && !stage.CanWatch() {
		return "the output of a translator that toolcert did not start cannot be watched"
	}
	return ""
}

// applyTags reads the tags, the feature's first, and makes the id. Example is an outline row's first cell.
func (s *Scenario) applyTags(tags []string, example string) error {
	name := slug(s.Name)
	for _, tag := range tags {
		tag = strings.ToLower(strings.TrimPrefix(tag, "@"))
		key, value, _ := strings.Cut(tag, ":")
		s.Tags = append(s.Tags, tag)
		switch {
		case slices.Contains(judge.Levels(), judge.Level(tag)):
			s.Level = judge.Level(tag)
		case key == "id" && value != "":
			name = value
		case tag == "streamed":
			s.streamed = true
		case tag == "flattening":
			s.styles = append(s.styles, wire.StyleChat, wire.StyleResponsesFlat)
		case key == "style" && slices.Contains(wire.Styles(), wire.Style(value)):
			s.styles = append(s.styles, wire.Style(value))
		case key == "needs" && provider.Check(value).Known():
			s.needs = append(s.needs, provider.Check(value))
		case key == "style" || key == "needs":
			return fmt.Errorf("@%s names no style or provider rule; see 'toolcert list'", tag)
		case !slices.Contains(s.Requirements, tag):
			s.Requirements = append(s.Requirements, tag)
		}
	}
	family := slug(strings.TrimSuffix(path.Base(s.File.Name), path.Ext(s.File.Name)))
	if len(s.Requirements) > 0 {
		family = s.Requirements[0]
	}
	if s.ID = family + "/" + name; example != "" {
		s.ID += "/" + example
	}
	return nil
}

var notWord = regexp.MustCompile(`[^\pL\pN]+`)

func slug(text string) string {
	return strings.Trim(notWord.ReplaceAllString(strings.ToLower(text), "-"), "-")
}
