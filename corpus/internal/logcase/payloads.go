package logcase

import (
	"math/bits"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

const (
	// What translators trip over: spacing, escapes, key order and numbers. The alias and the end follow.
	awkwardJSON = `{ "z": "é \u00e9 \/ <a&b>", "n": [1.0, 12345678901234567890], "query": "`
	awkwardText = "\n  say(\"é 😀 \\n \\\\ \\u00e9\");\t\x01 \n"
	// From here on a payload can overflow a line buffer, and the steps take none past the second.
	largePayload, maxPayload = 32 << 10, 4 << 20
)

// restorePayloadTraits makes up for what redaction takes from a payload: its size, and whatever made the translator change it.
func (l Logged) restorePayloadTraits(c *play.Case, called []judge.Called) {
	if l.KeepText {
		return
	}
	for _, item := range c.History {
		for i, call := range item.Calls {
			if call.Payload == nil && l.brokeFor("history-changed", call.To) {
				item.Calls[i].Payload = new(awkwardJSON + `" }`)
			}
		}
	}
	for i := range c.Answer.Calls {
		call := &c.Answer.Calls[i]
		at := slices.IndexFunc(called, func(made judge.Called) bool { return made.Meant != nil && made.Meant.ID == call.To })
		switch {
		case call.Payload != nil || call.Verbatim || at < 0:
		case len(called[at].Payload) >= largePayload:
			call.Size = min(1<<bits.Len(uint(len(called[at].Payload))), maxPayload)
		case !l.broke("arguments-changed", "deltas-differ"):
		case called[at].Meant.Latest().Kind == wire.KindCustom:
			// The input is unwrapped from JSON as it streams, so where the deltas are cut matters too.
			call.Payload = new(awkwardText)
			if !slices.Contains(c.Answer.Shapes, wire.ShapeSplitBytes) {
				c.Answer.Shapes = append(c.Answer.Shapes, wire.ShapeSplitBytes)
			}
		default:
			call.Payload = new(awkwardJSON + aliasIn(c, call.To) + `" }`)
		}
	}
}

func (l Logged) brokeFor(rule string, id wire.ToolID) bool {
	return slices.ContainsFunc(l.Findings, func(f judge.Finding) bool { return f.Rule == rule && f.Tool.Canonical() == id.Canonical() })
}

// aliasIn gives the tool a handle, and returns the placeholder of its alias.
func aliasIn(c *play.Case, id wire.ToolID) (placeholder string) {
	name := func(tools []play.Tool) {
		for i := range tools {
			if tools[i].ID == id {
				tools[i].Handle, placeholder = marker.For(id), play.AliasOf(marker.For(id))
			}
		}
	}
	name(c.Tools)
	for _, item := range c.History {
		name(item.Tools)
	}
	return placeholder
}
