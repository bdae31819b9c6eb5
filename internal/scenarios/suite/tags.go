package suite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	tagexpressions "github.com/cucumber/tag-expressions/go/v7"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
)

var (
	tagToken = regexp.MustCompile(`&&|\|\||[(),~!]|[^\s(),~!&|]+|\S`)
	// Cucumber's words, by themselves and by godog's signs.
	operators = map[string]string{
		"and": "and", "&&": "and", "or": "or", "||": "or", ",": "or", "not": "not", "~": "not", "!": "not", "(": "(", ")": ")",
	}
)

// tagMatcher compiles a tag expression. The @ may be left out.
func (s *Suite) tagMatcher(expression string) (func(tags []string) bool, error) {
	known := s.tags()
	var words []string
	for _, token := range tagToken.FindAllString(strings.ToLower(expression), -1) {
		tag := strings.TrimPrefix(token, "@")
		if operators[token] == "" && !slices.Contains(known, tag) {
			return nil, fmt.Errorf("no scenario has the tag @%s; the nearest is @%s", tag, display.Nearest(tag, known))
		}
		words = append(words, cmp.Or(operators[token], tag))
	}
	unreadable := fmt.Errorf("cannot read the tags %q; join tags with and, or, not and brackets", expression)
	if len(words) > 0 && slices.Contains([]string{"and", "or", "not"}, words[len(words)-1]) {
		return nil, unreadable // the library would panic
	}
	parsed, err := tagexpressions.Parse(strings.Join(words, " "))
	if err != nil {
		return nil, unreadable
	}
	return parsed.Evaluate, nil
}

func (s *Suite) tags() []string {
	all := lists.Map(judge.Levels(), func(level judge.Level) string { return string(level) })
	for _, scenario := range s.Scenarios {
		all = append(all, scenario.Tags...)
	}
	return lists.Distinct(all)
}
