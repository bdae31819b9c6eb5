package steps

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judge"
	"github.com/toolcert/toolcert/internal/play"
	"github.com/toolcert/toolcert/wire"
)

// Builder compiles one scenario.
type Builder struct {
	// ReadFile reads a side file.
	ReadFile func(name string) (string, error)

	script   play.Script
	next     play.Case // what the Given steps have built so far
	pending  bool      // a Given step waits for its When
	answered int       // the number of turns that the last When made
	kinds    map[wire.ToolID]wire.Kind
	revealed string // the handle that "that alias" refers to
}

// Apply compiles the next step.
func (b *Builder) Apply(step Step) error {
	definition, words := find(step.Text)
	if definition == nil {
		return unknown(step.Text)
	}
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
	if b.pending || b.answered == 0 {
		return nil, errors.New("the scenario must end with a When step, such as \"the model answers in text\", or a Then step after one")
	}
	return b.script, nil
}

// snapshot is the next case, sharing nothing with what later steps may change.
func (b *Builder) snapshot() play.Case {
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
}

func (b *Builder) expect(e judge.Expectation) error {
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
	parsed, err := wire.ParseRequest(wire.Responses, request)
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

var (
	aliasReference = regexp.MustCompile(`\{alias of (` + handlePattern + `)\}`)
	fileReference  = regexp.MustCompile(`^\{contents of ([^{}]+)\}$`)
	toolReference  = regexp.MustCompile(`(?i)^(?:(` + stringPattern + `)(?:\s+in\s+(` + stringPattern + `))?|(` + handlePattern + `))(?:,?\s+and\s+|,\s+|$)`)
	wholeHandle    = regexp.MustCompile(`^` + handlePattern + `$`)
)

// interpolate turns {alias of HANDLE} into a placeholder.
func (b *Builder) interpolate(text string) (string, error) {
	var err error
	text = aliasReference.ReplaceAllStringFunc(text, func(reference string) string {
		handle := aliasReference.FindStringSubmatch(reference)[1]
		if _, missing := b.handle(handle); missing != nil {
			err = missing
		}
		return play.AliasOf(handle)
	})
	return text, err
}

// name reads a name: as it stands, or as a JSON string if it is in quotes.
func (b *Builder) name(text string) (string, error) {
	interpolated, err := b.interpolate(text)
	switch {
	case err != nil:
		return "", err
	case interpolated != text && len(b.script) == 0:
		return "", errors.New("an alias is known only after \"a first request has revealed\" it")
	}
	return unquote(interpolated)
}

// payload reads arguments or an input, which are written like a name.
func (b *Builder) payload(text string) (*string, error) {
	text, err := b.interpolate(text)
	if err == nil {
		text, err = unquote(text)
	}
	return &text, err
}

func unquote(text string) (string, error) {
	if !strings.HasPrefix(text, `"`) {
		return text, nil
	}
	if err := wire.Validate(text); err != nil {
		return "", fmt.Errorf("%s begins with a quote, so it must be a JSON string: %w", text, err)
	}
	return gjson.Parse(text).Str, nil
}

// tools reads TOOL or TOOLS.
func (b *Builder) tools(text string) ([]wire.ToolID, error) {
	var ids []wire.ToolID
	for text != "" {
		match := toolReference.FindStringSubmatch(text)
		if match == nil {
			return nil, fmt.Errorf("cannot read %q as a tool", text)
		}
		var id wire.ToolID
		var errs [2]error
		if match[3] != "" {
			id, errs[0] = b.handle(match[3])
		} else {
			id.Name, errs[0] = b.name(match[1])
			id.Namespace, errs[1] = b.name(match[2])
		}
		if err := errors.Join(errs[:]...); err != nil {
			return nil, err
		}
		ids, text = append(ids, id), text[len(match[0]):]
	}
	return ids, nil
}

// declaredTools reads TOOL or TOOLS that the client must have declared.
func (b *Builder) declaredTools(text string) ([]wire.ToolID, error) {
	ids, err := b.tools(text)
	if i := slices.IndexFunc(ids, func(id wire.ToolID) bool { return b.kinds[id.Canonical()] == "" }); i >= 0 {
		return nil, fmt.Errorf("the client does not declare %s", ids[i])
	}
	return ids, err
}

// is compares a captured word, in any letter case.
func is(word, form string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(word), " "), form)
}

func count(word string, limit int) (int, error) {
	n, err := strconv.Atoi(word)
	if err != nil || n < 1 || n > limit {
		return 0, fmt.Errorf("%s is not between 1 and %d", word, limit)
	}
	return n, nil
}

func jsonObject(text string) (string, error) {
	if err := wire.Validate(text); err != nil {
		return "", err
	}
	if !gjson.Parse(text).IsObject() {
		return "", errors.New("this must be a JSON object")
	}
	return strings.TrimSpace(text), nil
}
