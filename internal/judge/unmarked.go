package judge

import (
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/client"
	"github.com/toolcert/toolcert/internal/marker"
	"github.com/toolcert/toolcert/wire"
)

// A likeness is evidence that an offered tool is a declared one.
type likeness func(entry *client.Entry, offered *wire.Tool) bool

// likenesses are tried in order, the strongest first.
var likenesses = []likeness{
	func(entry *client.Entry, offered *wire.Tool) bool {
		description := entry.Latest().Description
		return description != "" && offered.Description == description
	},
	func(entry *client.Entry, offered *wire.Tool) bool {
		return offered.ID.Canonical() == entry.ID.Canonical() || slices.Contains(client.JoinedNames(entry.ID), offered.ID.Name)
	},
	// A translator that bridges the search tool may write its own description.
	func(entry *client.Entry, offered *wire.Tool) bool {
		return entry.Latest().Kind == wire.KindSearch && strings.Contains(offered.ID.Name, wire.SearchID.Name)
	},
}

// matchUnmarked pairs what markers did not: the tools of a log, and tools whose
// description was dropped. It takes a pair only if neither side has a rival.
func (a *Aliases) matchUnmarked() {
	for _, alike := range likenesses {
		if len(a.unclaimed) == 0 {
			return
		}
		matches, rivals := map[*wire.Tool][]*client.Entry{}, map[*client.Entry]int{}
		for _, entry := range a.declared.Entries {
			for _, tool := range a.unclaimed {
				if a.of[entry] == nil && alike(entry, tool) {
					matches[tool] = append(matches[tool], entry)
					rivals[entry]++
				}
			}
		}
		a.unclaimed = slices.DeleteFunc(a.unclaimed, func(tool *wire.Tool) bool {
			sure := len(matches[tool]) == 1 && rivals[matches[tool][0]] == 1
			if sure {
				a.claim(matches[tool][0], tool)
			}
			return sure
		})
	}
}

// mayBeOffered reports whether a tool that was not found could still be one of
// the upstream's. With a marker it could not.
func (a *Aliases) mayBeOffered(entry *client.Entry) bool {
	return a.of[entry] == nil && len(a.unclaimed) > 0 && marker.Tool.First(entry.Latest().Description) == ""
}
