package faulty

import (
	"cmp"

	"github.com/toolcert/toolcert/wire"
)

// Controls lists right translators that name tools otherwise than the reference
// does. Each passes every level, but for the one tag that it may have.
func Controls() []Translator {
	controls := []Translator{{
		Name: "hashed", Summary: "names every tool by a hash, short ones too",
		change: named(scheme{spell: func(id wire.ToolID) string { return "t" + first(digest(id), 20) }}),
	}, {
		Name: "head-keeping", Style: flat, Summary: "keeps a name's head, with a suffix where names clash",
		change: named(scheme{spell: head}),
	}, {
		Name: "tail-keeping", Summary: "keeps a name's tail, with a suffix where names clash",
		change: named(scheme{spell: tail}),
	}, {
		Name: "numbered", Tag: "stable-aliases", Rule: "alias-moved", Level: hardened, Summary: "numbers the tools of each request",
		change: named(scheme{spell: func(wire.ToolID) string { return "tool" }, suffix: countSuffix}),
	}}
	for i := range controls {
		controls[i].Style = cmp.Or(controls[i].Style, wire.StyleChat)
	}
	return controls
}
