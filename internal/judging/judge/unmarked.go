package judge

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

const (
	// A shorter description turns up inside another text by chance.
	minQuotedDescription = 8
	// Names that share fewer bytes in a row are not evidence of each other.
	minSharedName = 12
	// Comparing every pair is for the few tools that nothing else tells apart.
	// Past this many pairs they are left unidentified.
	maxPairs = 1 << 17
)

// traits is what can be known of a tool without a marker.
type traits struct {
	// text is the declared description that the tool carries, whole or wrapped.
	text string
	name wire.ToolID
	// shape is the names of its parameters.
	shape string
}

// likenesses are tried in order, the strongest first. Each picks the traits that
// must agree, or says that they prove nothing.
var likenesses = []func(traits) (traits, bool){
	func(t traits) (traits, bool) { return traits{name: t.name}, t.name.Namespace != "" },
	func(t traits) (traits, bool) { return t, t.text != "" },
	func(t traits) (traits, bool) { return traits{text: t.text, name: t.name}, t.text != "" },
	func(t traits) (traits, bool) { return traits{text: t.text, shape: t.shape}, t.text != "" },
	func(t traits) (traits, bool) { return traits{text: t.text}, t.text != "" },
	func(t traits) (traits, bool) { return traits{name: t.name}, t.text == "" },
	func(t traits) (traits, bool) { return traits{shape: t.shape}, t.text == "" && t.shape != "" },
}

// unmarked is the evidence on both sides.
type unmarked struct {
	*Aliases
	declaredAs map[*client.Entry][]traits // every way in which a tool could look upstream
	offeredAs  map[*wire.Tool]traits
}

// matchUnmarked pairs what markers did not: the tools of a log, and tools whose
// description was dropped. It takes a pair only if neither side has a rival.
func (a *Aliases) matchUnmarked() {
	missing := lists.Without(a.declared.Entries, func(entry *client.Entry) bool { return a.of[entry] != nil })
	if len(a.unclaimed) == 0 || len(missing) == 0 {
		return
	}
	u := unmarked{a, map[*client.Entry][]traits{}, map[*wire.Tool]traits{}}
	for _, entry := range missing {
		u.declaredAs[entry] = declaredTraits(entry)
	}
	descriptions := u.descriptions()
	for _, tool := range a.unclaimed {
		u.offeredAs[tool] = traits{u.carried(tool, descriptions), tool.ID.Canonical(), shapeOf(tool)}
	}
	u.matchSearch()
	u.matchAlike()
	if u.matchByNamePart() {
		u.matchAlike() // what is left may now have no rival
	}
	u.findUnidentified()
}

func declaredTraits(entry *client.Entry) []traits {
	names := []wire.ToolID{entry.ID.Canonical()}
	for _, joined := range client.JoinedNames(entry.ID) {
		names = append(names, wire.ToolID{Name: joined})
	}
	var all []traits
	seen := map[traits]bool{}
	for _, declaration := range entry.Declarations {
		shape := shapeOf(declaration)
		for _, text := range []string{strings.TrimSpace(declaration.Description()), ""} {
			for _, name := range names {
				if t := (traits{text, name, shape}); !seen[t] {
					seen[t] = true
					all = append(all, t)
				}
			}
		}
	}
	return all
}

func shapeOf(tool *wire.Tool) string {
	var names []string
	for name := range gjson.Get(tool.Schema, "properties").ForEach {
		names = append(names, name.Str)
	}
	slices.Sort(names)
	return strings.Join(names, "\n")
}

func (u unmarked) descriptions() map[string]bool {
	descriptions := map[string]bool{}
	for _, entry := range u.declared.Entries {
		for _, declaration := range entry.Declarations {
			descriptions[strings.TrimSpace(declaration.Description())] = true
		}
	}
	return descriptions
}

// carried returns the one declared description in a tool's own. A catalogue,
// which quotes several, carries none.
func (u unmarked) carried(tool *wire.Tool, descriptions map[string]bool) string {
	own := strings.TrimSpace(tool.Description())
	if descriptions[own] {
		return own
	}
	if len(descriptions)*len(u.unclaimed) > maxPairs {
		return ""
	}
	var quoted []string
	for description := range descriptions {
		if len(description) >= minQuotedDescription && strings.Contains(own, description) {
			quoted = append(quoted, description)
		}
	}
	if len(quoted) == 0 {
		return ""
	}
	longest := slices.MaxFunc(quoted, func(a, b string) int { return len(a) - len(b) })
	if slices.ContainsFunc(quoted, func(other string) bool { return !strings.Contains(longest, other) }) {
		return ""
	}
	return longest
}

// matchSearch finds a bridged search tool, which may have a description of the translator's.
func (u unmarked) matchSearch() {
	entry := u.declared.Exact(wire.SearchID)
	if u.declaredAs[entry] == nil || entry.Latest().Kind != wire.KindSearch {
		return
	}
	var bridges []*wire.Tool
	for _, tool := range u.unclaimed {
		declaredByName := slices.ContainsFunc(u.declared.Joined(tool.ID.Joined()), func(other *client.Entry) bool { return other != entry })
		if strings.Contains(tool.ID.Name, wire.SearchID.Name) && !declaredByName {
			bridges = append(bridges, tool)
		}
	}
	if len(bridges) == 1 {
		u.take(map[*wire.Tool]*client.Entry{bridges[0]: entry})
	}
}

func (u unmarked) take(pairs map[*wire.Tool]*client.Entry) {
	u.unclaimed = slices.DeleteFunc(u.unclaimed, func(tool *wire.Tool) bool {
		if entry := pairs[tool]; entry != nil {
			u.claim(entry, tool)
			delete(u.declaredAs, entry)
		}
		return pairs[tool] != nil
	})
}

func (u unmarked) matchAlike() {
	for _, likeness := range likenesses {
		owners := map[traits]*client.Entry{} // nil where there are rivals
		for entry, all := range u.declaredAs {
			for _, t := range all {
				key, telling := likeness(t)
				if owner, taken := owners[key]; telling && !taken {
					owners[key] = entry
				} else if telling && owner != entry {
					owners[key] = nil
				}
			}
		}
		u.take(u.unrivalled(func(tool *wire.Tool) *client.Entry {
			if key, telling := likeness(u.offeredAs[tool]); telling {
				return owners[key]
			}
			return nil
		}))
	}
}

// unrivalled pairs each tool with its owner, unless a tool of another name has the same one.
func (u unmarked) unrivalled(ownerOf func(*wire.Tool) *client.Entry) map[*wire.Tool]*client.Entry {
	pairs, names, rivalled := map[*wire.Tool]*client.Entry{}, map[*client.Entry]wire.ToolID{}, map[*client.Entry]bool{}
	for _, tool := range u.unclaimed {
		if owner := ownerOf(tool); owner != nil {
			name, seen := names[owner]
			rivalled[owner] = rivalled[owner] || seen && name != tool.ID
			pairs[tool], names[owner] = owner, tool.ID
		}
	}
	for tool, owner := range pairs {
		if rivalled[owner] {
			delete(pairs, tool)
		}
	}
	return pairs
}

// matchByNamePart tells apart tools that look the same but for their names, by
// the longest piece of a name that was kept, wherever in the name that is.
func (u unmarked) matchByNamePart() bool {
	const cost = 32 // of comparing two names, against that of two descriptions
	if len(u.declaredAs)*len(u.unclaimed)*cost > maxPairs {
		return false
	}
	pairs := u.unrivalled(func(tool *wire.Tool) (best *client.Entry) {
		longest, offered := minSharedName-1, u.offeredAs[tool]
		for entry := range u.declaredAs {
			if strings.TrimSpace(entry.Latest().Description()) != offered.text || shapeOf(entry.Latest()) != offered.shape || u.standsForNamespace(tool) {
				continue
			}
			if shared := sharedRun(entry.ID.Joined(), tool.ID.Name); shared > longest {
				best, longest = entry, shared
			} else if shared == longest {
				best = nil
			}
		}
		return best
	})
	u.take(pairs)
	return len(pairs) > 0
}

// sharedRun is the length of the longest text that is in both names.
func sharedRun(a, b string) int {
	const longestName = 256 // twice what any client sends
	a, b = a[:min(len(a), longestName)], b[:min(len(b), longestName)]
	longest := 0
	for start := 0; start+longest < len(b); {
		if strings.Contains(a, b[start:start+longest+1]) {
			longest++
		} else {
			start++
		}
	}
	return longest
}

// standsForNamespace reports whether a whole namespace became this one empty function.
func (u unmarked) standsForNamespace(tool *wire.Tool) bool {
	return u.offeredAs[tool].shape == "" &&
		slices.ContainsFunc(u.declared.Entries, func(entry *client.Entry) bool { return entry.ID.Namespace == tool.ID.Name })
}

// findUnidentified marks the missing tools that one of the unclaimed ones could be: it
// carries the same description, or none and the same parameters.
func (u unmarked) findUnidentified() {
	left, anonymous := map[traits]bool{}, false
	for _, tool := range u.unclaimed {
		if t := u.offeredAs[tool]; t.text != "" {
			left[traits{text: t.text}] = true
		} else if t.shape != "" || !left[traits{}] && !u.standsForNamespace(tool) {
			left[traits{shape: t.shape}], anonymous = true, true
		}
	}
	u.unidentified = map[*client.Entry]bool{}
	for entry, all := range u.declaredAs {
		// Other kinds get whatever parameters the translator makes up.
		u.unidentified[entry] = entry.Latest().Kind != wire.KindFunction && anonymous ||
			slices.ContainsFunc(all, func(t traits) bool { return t.text != "" && left[traits{text: t.text}] || left[traits{shape: t.shape}] })
	}
}

// mayBeOffered reports whether a tool that was not found could still be one of
// the upstream's. With a marker it could not.
func (a *Aliases) mayBeOffered(entry *client.Entry) bool {
	return a.unidentified[entry] && marker.Tool.First(entry.Latest().Description()) == ""
}
