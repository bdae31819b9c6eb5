package play

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// NeededAliases lists the handles whose aliases the request needs, once each.
func (c Case) NeededAliases() []string {
	var handles []string
	c.resolveWith(func(handle string) string {
		if !slices.Contains(handles, handle) {
			handles = append(handles, handle)
		}
		return handle
	})
	return handles
}

// Script plays a case that stands alone. If its request holds placeholders, a
// first request reveals the aliases: it declares the tools that hold none, each once.
func (c Case) Script() Script {
	if c.NeededAliases() == nil {
		return Script{c}
	}
	var tools []Tool
	first, seen := Case{Dialect: c.Dialect, Transport: c.Transport}, map[wire.ToolID]bool{}
	for _, tool := range c.Declared() {
		id := tool.ID.Canonical()
		if tool.Raw != "" || HoldsAlias(id.Joined()) {
			continue
		}
		if tool.Handle != "" {
			first.Handles = append(first.Handles, judgeHandle(tool))
		}
		if !seen[id] {
			tools = append(tools, Tool{ID: tool.ID, Kind: tool.Kind})
		}
		seen[id] = true
	}
	first.Tools = slices.Concat(lists.Group(tools, func(tool Tool) string { return tool.ID.Namespace })...)
	return Script{first, c}
}

// Preview returns the request that a case that stands alone would send. Alias fills its placeholders.
func (c Case) Preview(alias func(handle string) string) (*wire.Request, error) {
	c = c.resolveWith(alias)
	c.Follows = ""
	out, err := c.render(DefaultModel, true, nil)
	if err != nil {
		return nil, err
	}
	return out.Request, nil
}

// randomWord is the random part of a marker or an id. No prefix ends in a hex digit.
var randomWord = regexp.MustCompile(`[0-9a-f]{16}`)

// Frozen returns the case with its history moved into its raw request, an item
// to a line. The same history gives the same text. It must hold no placeholder.
func (c Case) Frozen() Case {
	const separator = ",\n"
	text, again := strings.Join(RenderItems(c.History), separator), strings.Join(RenderItems(c.History), separator)
	seed, numbers, frozen := sha256.Sum256([]byte(wire.Encode(c.History))), map[string]int{}, []byte(text)
	for _, match := range randomWord.FindAllStringIndex(text, -1) {
		// What two renderings share is the case's own text.
		if word := text[match[0]:match[1]]; word != again[match[0]:match[1]] {
			if numbers[word] == 0 {
				numbers[word] = len(numbers) + 1
			}
			copy(frozen[match[0]:], fmt.Sprintf("%x%06x", seed[:5], numbers[word]))
		}
	}
	items := append(ownItems(gjson.Get(c.Request, "input")), string(frozen))
	c.Request, c.History = rawjson.With(cmp.Or(c.Request, unstored), "input", "[\n"+strings.Join(items, separator)+"\n]"), nil
	return c
}
