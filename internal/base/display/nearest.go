package display

import (
	"slices"

	"github.com/agnivade/levenshtein"
)

// Nearest is the known word that is fewest typos from what was typed.
func Nearest(typed string, known []string) string {
	if len(known) == 0 {
		return "none"
	}
	return slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(typed, a) - levenshtein.ComputeDistance(typed, b)
	})
}
