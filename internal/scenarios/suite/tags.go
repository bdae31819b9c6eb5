package suite

import (
	"fmt"
	"go/build/constraint"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/judge"
)

var (
	tagToken = regexp.MustCompile(`&&|\|\||[(),~!]|[^\s(),~!&|]+|\S`)
	// Cucumber's words and godog's signs, as Go's build constraints spell them.
	operators = map[string]string{
		"and": "&&", "&&": "&&", "or": "||", "||": "||", ",": "||", "not": "!", "~": "!", "!": "!", "(": "(", ")": ")",
	}
)

// tagMatcher compiles a tag expression. The @ may be left out.
func (s *Suite) tagMatcher(expression string) (func(tags []string) bool, error) {
	if strings.TrimSpace(expression) == "" {
		return func([]string) bool { return true }, nil
	}
	known := s.tags()
	var names []string
	line := []string{"//go:build"}
	for _, token := range tagToken.FindAllString(strings.ToLower(expression), -1) {
		word, tag := operators[token], strings.TrimPrefix(token, "@")
		if word == "" {
			if !slices.Contains(known, tag) {
				return nil, fmt.Errorf("no scenario has the tag @%s; the nearest is @%s", tag, nearest(tag, known))
			}
			word, names = strconv.Itoa(len(names)), append(names, tag)
		}
		line = append(line, word)
	}
	parsed, err := constraint.Parse(strings.Join(line, " "))
	if err != nil {
		return nil, fmt.Errorf("cannot read the tags %q; join tags with and, or, not and brackets", expression)
	}
	return func(tags []string) bool {
		return parsed.Eval(func(number string) bool {
			i, _ := strconv.Atoi(number)
			return slices.Contains(tags, names[i])
		})
	}, nil
}

func (s *Suite) tags() []string {
	var all []string
	for _, level := range judge.Levels() {
		all = append(all, string(level))
	}
	for _, scenario := range s.Scenarios {
		all = append(all, scenario.Tags...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
