package mockupstream

import (
	"cmp"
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
		isFallback, phrase := match[1] != "", match[2]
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
		default:
			calls = append(calls, callTo(&tool, payloadFor(tool, order{line: match[0], arguments: match[3], block: match[4]}, req)))
		}
	}
	return calls, isLacking
}

// order is what a prompt says of one call: all of it, and the JSON or the fenced block in that.
type order struct{ line, arguments, block string }

func payloadFor(tool wire.Tool, asked order, req *wire.Request) string {
	schema, text := gjson.Parse(tool.Schema), withNestedName(tool, asked)
	switch {
	case tool.Kind == wire.KindCustom:
		return text
	case text != "" && schema.Get("properties.@keys.0").Exists():
		return Arguments(tool, text)
	case asked.arguments == "":
		return example(schema, listCodeWords(req, ""))
	case strings.Contains(asked.line, "its schema requires"):
		return rawjson.Merge(example(schema, ""), asked.arguments)
	}
	return asked.arguments
}

var (
	nestedTool = regexp.MustCompile(`nested tool that "([^"]+)"`)
	nestedName = regexp.MustCompile(`tools\.(\w+)`)
)

// withNestedName is the block, with NAME replaced by what the tool's description calls the nested tool that is asked for.
func withNestedName(tool wire.Tool, asked order) string {
	wanted := nestedTool.FindStringSubmatch(asked.line)
	if wanted == nil {
		return asked.block
	}
	for line := range strings.Lines(tool.Description()) {
		name := nestedName.FindStringSubmatch(line)
		if name != nil && strings.Contains(line, wanted[1]) {
			return strings.ReplaceAll(asked.block, "NAME", name[1])
		}
	}
	return strings.ReplaceAll(asked.block, "NAME", "unknown")
}

// goesOnAfterSearch reports whether the last call only looked for the tool that the prompt asks for.
func goesOnAfterSearch(req *wire.Request, prompt string) bool {
	if len(req.Calls) == 0 {
		return false
	}
	query := gjson.Get(req.Calls[len(req.Calls)-1].Payload, "query").Str
	return query != "" && slices.ContainsFunc(description.FindAllStringSubmatch(prompt, -1), func(match []string) bool { return match[2] == query })
}

// always is a property's description that states its value.
var always = regexp.MustCompile(`^Always (\S+)\.`)

// example is the least value that fits a schema. A string is the one that the schema names, or else the text.
func example(schema gjson.Result, text string) string {
	const deepest = 8
	return cmp.Or(exampleWithin(deepest, schema, text), "{}")
}

// exampleWithin is empty for a schema of another type, or below that many levels.
func exampleWithin(levels int, schema gjson.Result, text string) string {
	stated := always.FindStringSubmatch(schema.Get("description").Str)
	switch {
	case schema.Get("enum.0").Exists():
		return schema.Get("enum.0").Raw
	case stated != nil:
		return rawjson.Quote(stated[1])
	case strings.EqualFold(schema.Get("type").Str, "string"):
		return rawjson.Quote(text)
	case levels == 0 || !schema.Get("properties").IsObject():
		return ""
	}
	properties := schema.Get("properties").Map()
	var members rawjson.Members
	for _, name := range lists.Distinct(lists.Map(schema.Get("required").Array(), gjson.Result.String)) {
		members = append(members, name, exampleWithin(levels-1, properties[name], text))
	}
	return rawjson.Object(members...)
}
