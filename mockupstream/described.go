package mockupstream

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// description asks for a tool without its name, which a translator may have changed. What the call is to hold follows
// as JSON on the line, or as a fenced block below it.
var description = regexp.MustCompile("(?i)(If you have no such tool, )?call (?:the tool whose description says \"([^\"]+)\"|again the tool that you called last)" +
	"[^{\n]*(\\{.*\\})?.*(?:\n```\n((?s:.*?))\n```)?")

// describedCalls makes those calls. isLacking says that a tool was asked for which is not offered.
func describedCalls(prompt string, tools []wire.Tool, req *wire.Request) (calls []wire.Call, isLacking bool) {
	if !strings.Contains(prompt, "the tool") {
		return nil, false
	}
	for _, match := range description.FindAllStringSubmatch(prompt, -1) {
		isFallback, phrase, arguments, text := match[1] != "", match[2], match[3], match[4]
		tool, found := lists.First(tools, func(tool wire.Tool) bool {
			if phrase == "" {
				return len(req.Calls) > 0 && req.Calls[len(req.Calls)-1].Tool.Canonical() == tool.ID.Canonical()
			}
			return strings.Contains(tool.Description(), phrase)
		})
		switch {
		case isFallback && !isLacking:
		case !found:
			isLacking = true
		case tool.Kind == wire.KindCustom:
			calls = append(calls, callTo(&tool, text))
		case text != "" && gjson.Get(tool.Schema, "properties.@keys.0").Exists():
			calls = append(calls, callTo(&tool, Arguments(tool, text)))
		case arguments != "":
			calls = append(calls, callTo(&tool, arguments))
		default:
			calls = append(calls, callTo(&tool, example(gjson.Parse(tool.Schema), "")))
		}
	}
	return calls, isLacking
}

// goesOnAfterSearch reports whether the last call only looked for the tool that the prompt asks for.
func goesOnAfterSearch(req *wire.Request, prompt string) bool {
	if len(req.Calls) == 0 {
		return false
	}
	query := gjson.Get(req.Calls[len(req.Calls)-1].Payload, "query").Str
	return query != "" && slices.ContainsFunc(description.FindAllStringSubmatch(prompt, -1), func(match []string) bool { return match[2] == query })
}

// example is an object that fits a flat schema: of each property its first fixed value, or else the text.
func example(schema gjson.Result, text string) string {
	var members rawjson.Members
	for name, property := range schema.Get("properties").ForEach {
		if fixed := property.Get("enum.0"); fixed.Exists() {
			members = append(members, name.Str, fixed.Raw)
		} else if strings.EqualFold(property.Get("type").Str, "string") {
			members = append(members, name.Str, rawjson.Quote(text))
		}
	}
	return rawjson.Object(members...)
}
