package mockupstream

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// A translator may split the user's message, so this many in a row count as one.
const maxPieces = 16

// thought is longer than a call, as a real model's reasoning is.
const thought = "The user has asked me to think it over. I will read what each tool is for, pick the one that fits, and give it just what I was told to. Then I will wait for its result."

// improvise is the reply when no Director gives one. It calls the tools that
// the prompt asks for and the choice allows, and otherwise answers with text.
func improvise(req *wire.Request, profile *provider.Profile, id string) Reply {
	choice := req.Choice
	forced := choice.Forces()
	prompt := len(req.Items) - 1
	for prompt >= 0 && req.Items[prompt].Role != "user" {
		prompt--
	}
	answered := len(req.Results) > 0 && req.Results[len(req.Results)-1].Item > prompt
	refusal := cmp.Or(outOfRange(req), looseStrictTool(req), inputFromTheModel(req), renamedCompaction(req))
	if refusal != nil {
		return Reply{Failure: refusal}
	}
	var asked string
	for i := prompt; i >= 0 && i > prompt-maxPieces && req.Items[i].Role == "user"; i-- {
		asked = req.Items[i].Content.Text() + " " + asked
	}
	if answered && !forced && !goesOnAfterSearch(req, asked) {
		return Reply{Text: cmp.Or(recall(req, asked), "The tool's result has arrived.")}
	}
	counted := count(asked)
	if counted != "" && !forced {
		return withinLimit(req, counted)
	}
	tools := callable(profile.Offered(req), choice)
	calls, isLacking := describedCalls(asked, tools, req)
	if len(calls) == 0 && !isLacking {
		calls = requestedCalls(asked, tools)
	}
	asksForTheOneTool := len(tools) == 1 && !isLacking && mentions(asked, tools[0].ID.Name)
	if len(calls) == 0 && len(tools) > 0 && (forced || asksForTheOneTool) {
		calls = []wire.Call{callTo(&tools[0], "")}
	}
	reply := Reply{Calls: calls}
	switch {
	case isLacking && len(calls) == 0:
		reply.Text = "I have no such tool."
	case len(calls) == 0:
		reply.Text = cmp.Or(recall(req, asked), hint(tools))
	case strings.Contains(asked, "Say one short sentence"):
		reply.Text = "I will call it."
	}
	if strings.Contains(asked, "Think it over") {
		reply.Reasoning = thought
	}
	if strings.Contains(asked, fence) {
		// A real model's tokens can end inside an escape.
		reply.Shapes = []wire.Shape{wire.ShapeSplitBytes}
	}
	for i := range calls {
		calls[i].CallID = "call_" + id + "_" + strconv.Itoa(i)
	}
	return reply
}

// mentions reports whether a prompt holds a long word of a tool's name, as "How is the weather?" does of get_weather.
func mentions(prompt, name string) bool {
	const minWord = 6 // shorter ones, such as "get" or "read", are in any prompt
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return len(word) >= minWord && strings.Contains(strings.ToLower(prompt), word) })
}

// callable keeps the tools that the choice lets the model call.
func callable(tools []wire.Tool, choice wire.Choice) []wire.Tool {
	if choice.Mode == wire.ChoiceNone {
		return nil
	}
	chosen := map[wire.ToolID]bool{}
	for _, tool := range choice.Tools {
		chosen[tool.ID.Canonical()] = true
	}
	restricted := choice.Mode == wire.ChoiceNamed || choice.Mode == wire.ChoiceAllowed
	return slices.DeleteFunc(tools, func(tool wire.Tool) bool {
		return !tool.Kind.Callable() || restricted && !chosen[tool.ID.Canonical()]
	})
}

// instruction is "call NAME", with or without quotes and a following "with".
var instruction = regexp.MustCompile("(?i)\\bcall[ \t]+[`'\"]?([^\\s`'\"{]+)[`'\"]?(?:[ \t]+with\\b)?[ \t]*")

// requestedCalls reads at most one call from each line of the prompt.
func requestedCalls(prompt string, tools []wire.Tool) []wire.Call {
	if !strings.Contains(strings.ToLower(prompt), "call") {
		return nil
	}
	// A flat tool's own name wins over a child's joined one, and the first declaration over later ones.
	byName := make(map[string]*wire.Tool, len(tools))
	for i := range slices.Backward(tools) {
		if tools[i].ID.Namespace != "" {
			byName[tools[i].ID.Joined()] = &tools[i]
		}
	}
	for i := range slices.Backward(tools) {
		byName[spelling(tools[i].ID)] = &tools[i]
	}
	var calls []wire.Call
	for line := range strings.Lines(prompt) {
		for _, match := range instruction.FindAllStringSubmatchIndex(line, -1) {
			name := line[match[2]:match[3]]
			if byName[name] == nil {
				name = strings.TrimRight(name, ".,;:!?")
			}
			tool := byName[name]
			if tool != nil {
				calls = append(calls, callTo(tool, strings.TrimSpace(line[match[1]:])))
				break
			}
		}
	}
	return calls
}

// spelling is how a prompt names a tool.
func spelling(id wire.ToolID) string {
	id = id.Canonical()
	if id.Namespace == "" {
		return id.Name
	}
	return id.Namespace + "/" + id.Name
}

// callTo makes a call from the text that follows the tool's name in a prompt.
func callTo(tool *wire.Tool, rest string) wire.Call {
	call := wire.Call{Tool: tool.ID, Kind: tool.Kind, Payload: rest}
	if tool.Kind != wire.KindCustom {
		call.Payload = "{}"
		if strings.HasPrefix(rest, "{") {
			call.Payload = gjson.Get("["+rest, "0").Raw // the object, without the words after it
		}
	}
	return call
}

func hint(tools []wire.Tool) string {
	const text = "This is the toolcert mock."
	if len(tools) == 0 {
		return text + " It has no tool to call."
	}
	return text + " To have it call a tool, write a line such as: call " + spelling(tools[0].ID) + " {}"
}
