package suite

import (
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
)

// Excerpts returns the files of the chosen scenarios with every other scenario
// and example row blanked out, so that an executor runs just these, at their own lines.
func (s *Suite) Excerpts(chosen []*Scenario) []File {
	return lists.Map(lists.Group(chosen, func(scenario *Scenario) *File { return scenario.File }), s.excerpt)
}

// excerpt takes the chosen scenarios of one file.
func (s *Suite) excerpt(chosen []*Scenario) File {
	file := chosen[0].File
	isChosen, kept := map[*Scenario]bool{}, map[int]bool{} // the second by first line
	for _, scenario := range chosen {
		isChosen[scenario], kept[scenario.first] = true, true
	}
	lines := strings.Split(file.Text, "\n")
	for _, other := range s.Scenarios {
		switch {
		case other.File != file || isChosen[other]:
		case kept[other.first]:
			lines[other.row-1] = ""
		default:
			clear(lines[other.first-1 : other.last])
		}
	}
	return File{Name: file.Name, Text: strings.Join(lines, "\n")}
}
