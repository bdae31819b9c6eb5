package manual

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

func stepList() string {
	var text strings.Builder
	for _, group := range lists.Group(steps.Vocabulary(), func(step *steps.Definition) steps.Keyword { return step.Keyword }) {
		fmt.Fprintf(&text, "## %s\n\n", group[0].Keyword)
		text.WriteString(table([]string{"Step", "Meaning"}, lists.Map(group, stepRow)))
	}
	return text.String()
}

func stepRow(step *steps.Definition) []string {
	form := code(step.Form)
	if step.Attachment != "" {
		form += " with " + string(step.Attachment)
	}
	return []string{form, step.Help}
}

func shapeList() string {
	rows := [][]string{
		{"Habits that a translator must cope with", codeList(wire.Shapes())},
		{"Defects: a provider's mistakes, which only level `hardened` asks a translator to mend", codeList(wire.Defects())},
	}
	for _, api := range apis.All() {
		own := api.Traits().OwnShapes
		if len(own) > 0 {
			rows = append(rows, []string{"Only in the API " + code(api.Name()), codeList(own)})
		}
	}
	return "## Shapes\n\n" + table([]string{"Kind", "Shapes"}, rows)
}
