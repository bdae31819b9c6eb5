package suite

import "strings"

// Excerpts returns the files of the chosen scenarios with every other scenario
// and example row blanked out, so that an executor runs just these, at their own lines.
func (s *Suite) Excerpts(chosen []*Scenario) []File {
	isChosen := map[*Scenario]bool{}
	kept := map[*File]map[int]bool{} // the first lines of the scenarios to keep
	var order []*File
	for _, scenario := range chosen {
		if kept[scenario.File] == nil {
			kept[scenario.File], order = map[int]bool{}, append(order, scenario.File)
		}
		isChosen[scenario], kept[scenario.File][scenario.first] = true, true
	}
	lines := map[*File][]string{}
	for _, file := range order {
		lines[file] = strings.Split(file.Text, "\n")
	}
	for _, other := range s.Scenarios {
		switch text := lines[other.File]; {
		case text == nil || isChosen[other]:
		case kept[other.File][other.first]:
			text[other.row-1] = ""
		default:
			clear(text[other.first-1 : other.last])
		}
	}
	excerpts := make([]File, len(order))
	for i, file := range order {
		excerpts[i] = File{Name: file.Name, Text: strings.Join(lines[file], "\n")}
	}
	return excerpts
}
