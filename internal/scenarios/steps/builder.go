package steps

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Builder compiles one scenario.
type Builder struct {
	// ReadFile reads a side file.
	ReadFile func(name string) (string, error)
	// AllowsOthers lets a scenario have steps that its user defines.
	AllowsOthers bool

	script   play.Script
	next     play.Case // what the Given steps have built so far
	number   int       // of the step at hand, from 1
	pending  bool      // a Given step waits for its When
	answered int       // the number of turns that the last When made
	kinds    map[wire.ToolID]wire.Kind
	revealed string // the handle that "that alias" refers to
}

// Apply compiles the next step, and returns its definition. That is nil for a step of the user's.
func (b *Builder) Apply(step Step) (*Definition, error) {
	b.number++
	definition, words := find(step.Text)
	switch {
	case definition != nil:
		return definition, b.apply(definition, step, words)
	case b.AllowsOthers:
		return nil, nil
	}
	return nil, Unknown(step.Text)
}

func (b *Builder) apply(definition *Definition, step Step, words []string) error {
	var attached Attachment
	switch {
	case step.Table != nil:
		attached = Table
	case step.DocString != nil:
		attached = DocString
	}
	switch {
	case attached != definition.Attachment && definition.Attachment == "":
		return fmt.Errorf("this step does not take %s", attached)
	case attached != definition.Attachment:
		return fmt.Errorf("this step needs %s below it", definition.Attachment)
	case definition.Keyword == Then && (b.pending || b.answered == 0):
		return errors.New("a When step, such as \"the model answers in text\", must come before this step")
	}
	if err := b.inline(&step); err != nil {
		return err
	}
	b.pending = definition.Keyword == Given
	return definition.apply(b, arguments{step, words})
}

var fileReference = regexp.MustCompile(`^\{contents of ([^{}]+)\}$`)

// inline replaces each cell or doc string that is {contents of FILE} with that side file.
func (b *Builder) inline(step *Step) (err error) {
	read := func(text string) string {
		if match := fileReference.FindStringSubmatch(text); match != nil && err == nil {
			text, err = b.ReadFile(match[1])
			return strings.TrimSuffix(text, "\n")
		}
		return text
	}
	if step.DocString != nil {
		step.DocString = new(read(*step.DocString))
	}
	for _, row := range step.Table {
		for i, cell := range row {
			row[i] = read(cell)
		}
	}
	return err
}

// Turns is the number of turns so far.
func (b *Builder) Turns() int { return len(b.script) }

// Script returns the compiled scenario.
func (b *Builder) Script() (play.Script, error) {
	if b.pending || b.answered == 0 && !b.AllowsOthers {
		return nil, errors.New("the scenario must end with a When step, such as \"the model answers in text\", or a Then step after one")
	}
	return b.script, nil
}

// snapshot is the next case, sharing nothing with what later steps may change.
func (b *Builder) snapshot() play.Case {
	b.next.Step = b.number
	return b.next.MapNames(func(id wire.ToolID) wire.ToolID { return id })
}

// answer makes a turn.
func (b *Builder) answer(fill func(*play.Answer)) {
	turn := b.snapshot()
	fill(&turn.Answer)
	b.script, b.answered = append(b.script, turn), 1
	if b.next.Follows != "" {
		b.next.History = nil
	}
	if b.next.Follows != "" && b.next.Follows != play.ByResponseID {
		b.next.Follows = play.ByHistory
	}
	b.next.Events = play.Events{}
}

func (b *Builder) expect(e judge.Expectation) error {
	e.Step = b.number
	for i := len(b.script) - b.answered; i < len(b.script); i++ {
		b.script[i].Expect = append(b.script[i].Expect, e)
	}
	return nil
}

func (b *Builder) declare(tool play.Tool) error {
	if b.kinds == nil {
		b.kinds = map[wire.ToolID]wire.Kind{}
	}
	b.kinds[tool.ID.Canonical()] = tool.Kind
	if tool.Handle == "" {
		return nil
	}
	id, err := b.handle(tool.Handle)
	switch {
	case err != nil:
		b.next.Handles = append(b.next.Handles, judge.Handle{Name: tool.Handle, Tool: tool.ID})
	case id != tool.ID:
		return fmt.Errorf("%s already stands for %s", tool.Handle, id)
	}
	return nil
}

// declareRaw notes the tools in a raw request, so that steps can name them.
func (b *Builder) declareRaw(request string) error {
	parsed, err := responses.ReadRequest(request)
	if err != nil {
		return err
	}
	for _, tool := range parsed.Tools {
		if tool.Kind.Callable() {
			_ = b.declare(play.Tool{ID: tool.ID, Kind: tool.Kind}) // without a handle it cannot fail
		}
	}
	return nil
}

func (b *Builder) handle(name string) (wire.ToolID, error) {
	var known []string
	for _, handle := range b.next.Handles {
		if handle.Name == name {
			return handle.Tool, nil
		}
		known = append(known, handle.Name)
	}
	hint := "write a tool's own name in quotes"
	if len(known) > 0 {
		hint = "the handles are " + strings.Join(known[:min(len(known), 12)], ", ") + "; or " + hint
	}
	return wire.ToolID{}, fmt.Errorf("no tool is declared as %s (%s)", name, hint)
}
