package suite

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
)

// MaxLine is the longest line of a feature file, which is what the Gherkin parser takes.
const MaxLine = bufio.MaxScanTokenSize - 1

// outline indexes a parsed file by the ids that its pickles refer to.
type outline struct {
	file      *File
	lines     []string
	steps     map[string]*messages.Step
	scenarios map[string]*messages.Scenario
	rows      map[string]*messages.TableRow
	starts    []int // the first line of each scenario, rule and background, rising
	failures  []error
}

// parse compiles each scenario with a copy of the builder.
func parse(file *File, builder steps.Builder) ([]*Scenario, error) {
	o := &outline{
		file: file, lines: strings.Split(file.Text, "\n"),
		steps: map[string]*messages.Step{}, scenarios: map[string]*messages.Scenario{}, rows: map[string]*messages.TableRow{},
	}
	for i, line := range o.lines {
		if len(line) > MaxLine {
			return nil, o.at(i+1, fmt.Errorf("the line is over the limit of %d bytes; put a large request in a side file", MaxLine))
		}
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return nil, o.at(i+1, errors.New("this is not UTF-8 text; save the file as UTF-8"))
		}
	}
	newID := new(messages.Incrementing).NewId
	document, err := gherkin.ParseGherkinDocument(strings.NewReader(file.Text), newID)
	if err != nil {
		return nil, o.syntaxError(err)
	}
	if document.Feature == nil {
		return nil, fmt.Errorf("%s: the file holds no feature", file.Name)
	}
	o.index(document.Feature)
	var scenarios []*Scenario
	for _, pickle := range gherkin.Pickles(*document, file.Name, newID) {
		scenario, err := o.compile(pickle, builder)
		if err == nil {
			scenario.Feature = document.Feature.Name
			scenarios = append(scenarios, scenario)
		} else if len(o.failures) == 0 || o.failures[len(o.failures)-1].Error() != err.Error() { // an outline's rows fail alike
			o.failures = append(o.failures, err)
		}
	}
	if len(scenarios)+len(o.failures) == 0 {
		return nil, fmt.Errorf("%s: the feature holds no scenario", file.Name)
	}
	return scenarios, errors.Join(o.failures...)
}

func (o *outline) at(line int, err error) error {
	return fmt.Errorf("%s:%d: %w", o.file.Name, line, err)
}

var parserPlace = regexp.MustCompile(`\((\d+):\d+\): (.*)`)

// syntaxError rewords the parser's first complaint. The rest follow from it.
func (o *outline) syntaxError(err error) error {
	match := parserPlace.FindStringSubmatch(err.Error())
	if match == nil {
		return fmt.Errorf("%s: %w", o.file.Name, err)
	}
	line, _ := strconv.Atoi(match[1])
	if _, got, found := strings.Cut(match[2], ", got "); found {
		return o.at(line, fmt.Errorf("%s is not Gherkin here. A file begins with Feature:, keywords have a capital, and a comment starts with #", got))
	}
	return o.at(line, errors.New(match[2]))
}

func (o *outline) index(feature *messages.Feature) {
	o.checkDescription(feature.Location, feature.Description)
	add := func(background *messages.Background, scenario *messages.Scenario) {
		if background != nil {
			o.addPart(background.Location, nil, background.Steps)
			o.checkDescription(background.Location, background.Description)
		}
		if scenario != nil {
			o.addPart(scenario.Location, scenario.Tags, scenario.Steps)
			o.addScenario(scenario)
		}
	}
	for _, child := range feature.Children {
		add(child.Background, child.Scenario)
		if child.Rule != nil {
			o.addPart(child.Rule.Location, child.Rule.Tags, nil)
			o.checkDescription(child.Rule.Location, child.Rule.Description)
			for _, inner := range child.Rule.Children {
				add(inner.Background, inner.Scenario)
			}
		}
	}
}

func (o *outline) addPart(location *messages.Location, tags []*messages.Tag, steps []*messages.Step) {
	if len(tags) > 0 {
		location = tags[0].Location
	}
	o.starts = append(o.starts, int(location.Line))
	for _, step := range steps {
		o.steps[step.Id] = step
	}
}

func (o *outline) addScenario(scenario *messages.Scenario) {
	o.scenarios[scenario.Id] = scenario
	o.checkDescription(scenario.Location, scenario.Description)
	for _, examples := range scenario.Examples {
		o.checkDescription(examples.Location, examples.Description)
		if len(examples.TableBody) == 0 {
			o.failures = append(o.failures, o.at(int(examples.Location.Line), errors.New("the examples have no rows")))
		}
		for _, row := range examples.TableBody {
			o.rows[row.Id] = row
		}
	}
}

var strayHeading = regexp.MustCompile(`(?i)^(scenario( outline)?|background|examples)\s*:`)

// LooksLikeGherkin reports a heading in the wrong letter case, or a step whose keyword is at most mistyped.
func LooksLikeGherkin(line string) bool {
	const maxTypos = 2
	first, step, _ := strings.Cut(line, " ")
	isNear := func(keyword string) bool {
		return levenshtein.ComputeDistance(strings.ToLower(first), keyword) <= maxTypos
	}
	isStep := slices.ContainsFunc([]string{"given", "when", "then", "and", "but", "*"}, isNear) && steps.Known(strings.TrimSpace(step))
	return isStep || strayHeading.MatchString(line)
}

// checkDescription finds steps and scenarios that the parser took for prose, and that would never run.
func (o *outline) checkDescription(location *messages.Location, description string) {
	for text := range strings.Lines(description) {
		if !LooksLikeGherkin(strings.TrimSpace(text)) {
			continue
		}
		line := int(location.Line)
		for line < len(o.lines) && strings.TrimSpace(o.lines[line]) != strings.TrimSpace(text) {
			line++
		}
		o.failures = append(o.failures, o.at(line+1, errors.New("this line would be read as prose: keywords such as Scenario and Given need their capital and their spelling, and steps belong below a scenario")))
		return
	}
}

func (o *outline) compile(pickle *messages.Pickle, builder steps.Builder) (*Scenario, error) {
	s := &Scenario{Name: pickle.Name, File: o.file, Line: int(o.scenarios[pickle.AstNodeIds[0]].Location.Line), Key: Key(pickle), last: len(o.lines)}
	for _, start := range o.starts {
		if start <= s.Line {
			s.first = start
		} else {
			s.last = min(s.last, start-1)
		}
	}
	example := ""
	if row := o.rows[pickle.AstNodeIds[len(pickle.AstNodeIds)-1]]; row != nil {
		if len(row.Cells) == 0 {
			return nil, o.at(int(row.Location.Line), errors.New("the row has no cell; each cell ends with |"))
		}
		s.row, example = int(row.Location.Line), slug(row.Cells[0].Value)
		if example == "" {
			example = "line-" + strconv.Itoa(s.row)
		}
	}
	for _, step := range pickle.Steps {
		written := o.steps[step.AstNodeIds[0]]
		plain := stepOf(step)
		shown := result.Step{Keyword: strings.TrimSpace(written.Keyword), Text: step.Text, Line: int(written.Location.Line), Table: plain.Table}
		if plain.DocString != nil {
			shown.DocString = *plain.DocString
		}
		s.Steps = append(s.Steps, shown)
	}
	if line, err := s.compile(pickle, example, builder); err != nil {
		return nil, o.at(line, err)
	}
	return s, nil
}

// compile reads the tags and the steps. An error comes with its line.
func (s *Scenario) compile(pickle *messages.Pickle, example string, builder steps.Builder) (line int, err error) {
	if err := s.applyTags(pickle.Tags, example); err != nil {
		return s.Line, err
	}
	for i, step := range pickle.Steps {
		definition, err := builder.Apply(stepOf(step))
		if err != nil {
			return s.Steps[i].Line, err
		}
		s.Compiled = append(s.Compiled, CompiledStep{definition, builder.Turns()})
	}
	s.Script, err = builder.Script()
	s.StreamedOnly = s.StreamedOnly || s.Script.StreamsOnly()
	s.UnstreamedOnly = s.Script.NeverStreams()
	s.Watches, s.Restarts = s.Script.Watches(), s.Script.BeforeRestart() >= 0
	s.Transport, s.GoesOn = s.Script.Transport(), s.Script.GoesOn()
	return s.Line, err
}

// FromPickle compiles a scenario of a godog suite that is the user's own. It has no lines.
func FromPickle(pickle *messages.Pickle) (*Scenario, error) {
	s := &Scenario{Name: pickle.Name, File: &File{Name: pickle.Uri}}
	s.Steps = lists.Map(pickle.Steps, func(step *messages.PickleStep) result.Step { return result.Step{Text: step.Text} })
	read := func(side string) (string, error) { return readText(os.DirFS(filepath.Dir(pickle.Uri)), side) }
	_, err := s.compile(pickle, "", steps.Builder{ReadFile: read, AllowsOthers: true})
	return s, err
}

func stepOf(step *messages.PickleStep) steps.Step {
	out := steps.Step{Text: step.Text}
	switch argument := step.Argument; {
	case argument == nil:
	case argument.DocString != nil:
		out.DocString = &argument.DocString.Content
	case argument.DataTable != nil:
		for _, row := range argument.DataTable.Rows {
			cells := lists.Map(row.Cells, func(cell *messages.PickleTableCell) string { return cell.Value })
			out.Table = append(out.Table, cells)
		}
	}
	return out
}

// Key is the same for a pickle in any parse of its file. Only scenarios that are
// alike in every way share one.
func Key(pickle *messages.Pickle) string {
	parts := []string{pickle.Uri, pickle.Name}
	for _, tag := range pickle.Tags {
		parts = append(parts, tag.Name)
	}
	for _, step := range pickle.Steps {
		plain := stepOf(step)
		parts = append(parts, plain.Text)
		for _, row := range plain.Table {
			parts = append(parts, row...)
		}
		if plain.DocString != nil {
			parts = append(parts, *plain.DocString)
		}
	}
	return strings.Join(parts, "\x00")
}
