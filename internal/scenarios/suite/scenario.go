package suite

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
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
	// Compiled has an entry for each step.
	Compiled []CompiledStep
	// Key tells it from the other scenarios of its file when godog runs it.
	Key string

	Conditions

	// What Excerpt keeps for it: a range of lines and, in an outline, one row among others.
	first, last, row int
}

// CompiledStep is what a step became.
type CompiledStep struct {
	// Definition is nil for a step of the user's own.
	Definition *steps.Definition
	// Turns is how many turns of the script are complete with it.
	Turns int
}

// Place is the file and line.
func (s *Scenario) Place() string { return fmt.Sprintf("%s:%d", s.File.Name, s.Line) }

// applyTags reads the tags, the feature's first, and makes the id. Example is an outline row's first cell.
func (s *Scenario) applyTags(tags []*messages.PickleTag, example string) error {
	name := slug(s.Name)
	s.Reach = result.Occasional
	for _, written := range tags {
		tag := strings.ToLower(strings.TrimPrefix(written.Name, "@"))
		key, value, _ := strings.Cut(tag, ":")
		if key == "reach" || key == "capability" { // a scenario's own replaces its feature's
			s.Tags = slices.DeleteFunc(s.Tags, func(earlier string) bool { return strings.HasPrefix(earlier, key+":") })
		}
		s.Tags = append(s.Tags, tag)
		switch {
		case slices.Contains(judge.Levels(), judge.Level(tag)):
			s.Level = judge.Level(tag)
		case key == "id" && value != "":
			name = value
		case tag == "streamed":
			s.StreamedOnly = true
		case tag == "flattening":
			s.Flattening = true
		case key == "style" && slices.Contains(apis.Styles(), wire.Style(value)):
			s.Styles = append(s.Styles, wire.Style(value))
		case key == "needs" && provider.Check(value).Known():
			s.Needs = append(s.Needs, provider.Check(value))
		case key == "reach" && slices.Contains(result.Reaches(), result.Reach(value)):
			s.Reach = result.Reach(value)
		case key == "capability" && slices.Contains(result.Capabilities(), result.Capability(value)):
			s.Capability = result.Capability(value)
		case key == "reach":
			return fmt.Errorf("@%s names no reach; use one of %s", tag, result.Reaches())
		case key == "capability":
			return fmt.Errorf("@%s names no capability; use one of %s", tag, result.Capabilities())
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
	s.ID = family + "/" + name
	if example != "" {
		s.ID += "/" + example
	}
	return nil
}

var notWord = regexp.MustCompile(`[^\pL\pN]+`)

func slug(text string) string {
	return strings.Trim(notWord.ReplaceAllString(strings.ToLower(text), "-"), "-")
}
