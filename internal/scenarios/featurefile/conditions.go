package featurefile

import (
	"cmp"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
)

// isLegalName reports whether every provider takes the characters of a name.
func isLegalName(name string) bool {
	for i, r := range name {
		isLetterOrDigit := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
		if !isLetterOrDigit && (i == 0 || r != '_' && r != '-') {
			return false
		}
	}
	return true
}

// conditions returns the level, and then the tags that say where the case applies.
func (w *writer) conditions(s Scenario) []string {
	level := w.contentLevel()
	if next := nextLevel(s.Next); !level.Includes(next) {
		level = next
	}
	if !cmp.Or(s.Ceiling, level).Includes(level) {
		level = s.Ceiling
	}
	rule, _ := judge.RuleNamed(s.Rule)
	for _, floor := range []judge.Level{rule.Level, s.Floor} {
		if !level.Includes(floor) {
			level = floor
		}
	}
	tags, answer := []string{string(level)}, w.c.Answer
	if w.c.NeededAliases() != nil {
		tags = append(tags, "flattening") // elsewhere a tool has no alias
	}
	if answer.Fails != "" && answer.Fails != mockupstream.FailBefore && answer.Fails != mockupstream.FailInside {
		tags = append(tags, "streamed")
	}
	return tags
}

// contentLevel is the lowest level whose requirements cover everything in the case.
func (w *writer) contentLevel() judge.Level {
	c, answer := w.c, w.c.Answer
	oddName, learned := false, map[string]bool{}
	for _, handle := range c.NeededAliases() {
		learned[play.AliasOf(handle)] = true
	}
	twins := map[wire.ToolID]bool{}
	for _, tool := range c.Declared() {
		twins[tool.ID] = tool.ID.Namespace == "" && learned[tool.ID.Name]
	}
	// A placeholder is no legal name. Core knows it only as the whole name of a declared flat tool.
	c.MapNames(func(id wire.ToolID) wire.ToolID {
		oddName = oddName || !twins[id] && !isLegalName(id.Joined())
		return id
	})
	switch {
	case oddName, c.Zstd, c.Watch, answer.Pauses, w.sent.Choice.Mode == wire.ChoiceAllowed, slices.Contains(answer.Shapes, wire.ShapeSplitName):
		return judge.Hardened
	case c.Dialect != "", c.Transport != "", c.Compacts != "", c.Request != "", len(answer.Shapes) > 0, answer.Fails != "", answer.Reasons, answer.Speaks,
		beyondCore(answer.Calls), slices.ContainsFunc(c.History, func(item play.Item) bool {
			return item.Kind == play.Orphan || item.Kind == play.RawItem || item.Between || item.Parts+item.Size+item.ImageSize > 0 || beyondCore(item.Calls)
		}):
		return judge.Codex
	}
	return judge.Core
}

func beyondCore(calls []play.Call) bool {
	return len(calls) > 1 || slices.ContainsFunc(calls, func(call play.Call) bool {
		return call.To == wire.SearchID || call.IDLength > 0 || call.Size+call.OutputSize > 0 || call.Result != "" || call.ReusesID
	})
}
