package wire

import (
	"maps"

	"github.com/tidwall/gjson"
)

// Difference is how far two declarations of one tool or namespace are apart.
type Difference int

// The differences, from none to irreconcilable.
const (
	Identical Difference = iota
	// Reworded declarations differ in their description only.
	Reworded
	// Redeferred declarations differ in defer_loading, which says how a tool
	// was found and not how it is called.
	Redeferred
	// Conflicting declarations differ in kind, schema or any other member.
	Conflicting
)

// Compare says how two raw declarations differ. The children of namespaces are
// not compared.
func Compare(a, b string) Difference {
	if a == b {
		return Identical
	}
	left, right := gjson.Parse(a).Map(), gjson.Parse(b).Map()
	keys := maps.Clone(left)
	maps.Copy(keys, right)
	worst := Identical
	for key := range keys {
		switch {
		case key == "tools" || SameJSON(left[key].Raw, right[key].Raw):
		case key == "description":
			worst = max(worst, Reworded)
		case key == "defer_loading":
			worst = max(worst, Redeferred)
		default:
			return Conflicting
		}
	}
	return worst
}
