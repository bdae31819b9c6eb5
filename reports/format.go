// Package reports draws a result.Result for people and for CI systems.
//
// Every report is a pure function of the result, so a saved json report can be
// drawn again in any other format. Text from a proxy, a log or a scenario stays
// text in all of them. Forty scenarios that one cause strikes
// read as one problem. The package judges nothing and masks nothing: a result
// comes with its verdicts set and its credentials masked.
//
// To add a format, write its function and list it in Formats.
package reports

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// Format is one kind of report.
type Format struct {
	Name string
	// Render draws one result. Only the terminal and full reports have colour.
	Render func(r *result.Result, colour bool) string
	// Compare draws several results side by side. It is nil if the format cannot.
	Compare func([]*result.Result) string
}

// Formats lists the formats.
func Formats() []Format {
	return []Format{
		{Name: "terminal", Render: Terminal},
		{Name: "full", Render: Full},
		{Name: "json", Render: colourless(JSON)},
		{Name: "junit", Render: colourless(junit)},
		{Name: "cucumber", Render: colourless(cucumber)},
		{Name: "markdown", Render: colourless(markdown), Compare: markdownMatrix},
		{Name: "github", Render: colourless(annotations)},
		{Name: "html", Render: colourless(HTML), Compare: htmlMatrix},
	}
}

func colourless(render func(*result.Result) string) func(*result.Result, bool) string {
	return func(r *result.Result, _ bool) string { return render(r) }
}

// FormatNames lists the names of the formats, for a reader.
func FormatNames() string {
	names := lists.Map(Formats(), func(format Format) string { return format.Name })
	return strings.Join(names, ", ")
}

// FormatNamed returns the format with that name, in any letter case.
func FormatNamed(name string) (Format, error) {
	for _, format := range Formats() {
		if strings.EqualFold(format.Name, name) {
			return format, nil
		}
	}
	return Format{}, fmt.Errorf("unknown report format %q: use one of %s", name, FormatNames())
}
