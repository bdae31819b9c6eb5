package manual

import (
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
)

func table(head []string, rows [][]string) string {
	rule := strings.Repeat("|---", len(head)) + "|\n"
	return tableRow(head) + rule + strings.Join(lists.Map(rows, tableRow), "") + "\n"
}

func tableRow(cells []string) string {
	escaped := lists.Map(cells, func(cell string) string { return strings.ReplaceAll(cell, "|", `\|`) })
	return "| " + strings.Join(escaped, " | ") + " |\n"
}

func code[Text ~string](text Text) string { return "`" + string(text) + "`" }

func codeList[Text ~string](texts []Text) string { return strings.Join(lists.Map(texts, code), ", ") }

func codeBlock(text string) string { return "```\n" + text + "\n```\n\n" }

// sentence gives a phrase its capital and its full stop. A first word with an underscore is a name, and keeps its case.
func sentence(phrase string) string {
	first, _, _ := strings.Cut(phrase, " ")
	if first != "" && !strings.Contains(first, "_") {
		phrase = strings.ToUpper(phrase[:1]) + phrase[1:]
	}
	return strings.TrimSuffix(phrase, ".") + "."
}
