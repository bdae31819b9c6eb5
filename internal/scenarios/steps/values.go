package steps

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

var (
	aliasReference = regexp.MustCompile(`\{alias of (` + handlePattern + `)\}`)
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
func is(word, form string) bool { return strings.EqualFold(folded(word), form) }

// folded is captured words in lower case, with one space between them.
func folded(words string) string { return strings.ToLower(strings.Join(strings.Fields(words), " ")) }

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
