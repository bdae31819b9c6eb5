// Package providererror reads which rule a provider's error message is about.
//
// Goals: the wordings of real providers, also inside a gateway's own words; a
// restatement that says the same and quotes nothing.
//
// Non-goals: errors that are not about tools, such as quotas and keys.
package providererror

import (
	"regexp"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// Complaint is what an error message says, as far as it says it.
type Complaint struct {
	Check provider.Check // empty if the message is about no known rule
	// Path is the place in the upstream request, such as tools[3].function.name.
	Path string
	// Name is the tool or namespace that the message quotes.
	Name string
}

// The first wording that matches wins, so the narrow ones come first.
var wordings = []struct {
	check   provider.Check
	pattern *regexp.Regexp
}{
	{provider.DuplicateNamespace, re(`duplicate namespace|namespace names must be unique`)},
	{provider.DuplicateResult, re(`duplicate function_call_output`)},
	{provider.DuplicateCallID, re(`duplicate value for 'tool_call_id'|tool_use.? ids must be unique`)},
	{provider.DuplicateTool, re(`(tool|function) names must be unique|duplicate (function|tool)( |_)(declaration|definition|name)`)},
	{provider.ReservedNamespace, re(`collides with an existing tool namespace|not allowed in namespace|is reserved for use by`)},
	{provider.CallID, re(`(call_id|\.id)': string too long|tool call id was|tooluseid`)},
	{provider.ItemIDPrefix, re(`expected an id that begins`)},
	{provider.NameLength, re(`name'?: string too long|name.? must be at most \d+|length of the tool name|name' failed to satisfy constraint: member must have length less|(tool|function) name.{0,200} (too long|exceeds)`)},
	{provider.NameStart, re(`name is invalid, must start with a letter`)},
	{provider.NamePattern, re(`name'?: string (does not|should) match pattern|invalid function name|function name was|name' failed to satisfy constraint: member must satisfy`)},
	{provider.CallCount, re(`tool_calls': array too long`)},
	{provider.ToolCount, re(`'tools'.{0,3}(array too long|maximum number)|maximum tools limit`)},
	{provider.EmptyTools, re(`tools.? must not be an empty array|'tools': empty array`)},
	{provider.ParallelWithoutTools, re(`'parallel_tool_calls' is only allowed`)},
	{provider.ChoiceWithoutTools, re(`'tool_choice' is only allowed|no tools were specified|must be specified with 'tools'`)},
	{provider.ChoiceNull, re(`only allowed string values for 'tool_choice'`)},
	{provider.ChoiceUnsupported, re(`is supported for .tool_choice|tool_choice.{0,20} is incompatible`)},
	{provider.CallUnanswered, re(`must be followed by tool messages|no tool output found|ids were found without .tool_result`)},
	{provider.ResultOrphan, re(`must be a response to a prec|no tool call found|unexpected .tool_use_id`)},
	{provider.ResultWithoutID, re(`missing field .call_id`)},
	{provider.CallNamespace, re(`missing namespace for function_call`)},
	{provider.NamespaceDescription, re(`\]\.description'(: empty string|\.)`)},
	{provider.CustomUnsupported, re(`unsupported custom tool:`)},
	{provider.DeferredWithoutSearch, re(`deferred tools require`)},
	{provider.ToolType, re(`unknown variant .(namespace|custom|tool_search|web_search)|tools(\[\d+\]|\.\d+)\.type\b|(unsupported|unknown|invalid) tool type`)},
	{provider.SchemaRecursive, re(`recursive json schemas`)},
	{provider.SchemaRefType, re(`when using \$ref, type should`)},
	{provider.SchemaRoot, re(`schema must be a json schema of|root must be an object`)},
	{provider.ReasoningReplay, re(`in the thinking mode must be passed back|reasoning_content is missing|missing a thought_signature`)},
}

func re(pattern string) *regexp.Regexp { return regexp.MustCompile(pattern) }

var (
	restated = re(`\[broke ([a-z-]+)`)
	path     = re(`\b(tools|input|messages)(\.?\[\d{1,5}\]|\.\d{1,5}\b)(\.(tools|tool_calls|function|custom|name|namespace|type|id|call_id|role|description|parameters|arguments)\b|\[\d{1,5}\])*`)
	dotted   = re(`\.\[?(\d+)\]?`)
	name     = re(`(?:(?:namespace(?: name)?|[fF]unction|function_call|tool:?|about) '([^']+)'|(?:found:|provided:|name was) (\S+))`)
)

// A rule is named at the start. What follows this much is an echo of the request.
const maxMessage = 2000

// Read reads an error message.
func Read(message string) Complaint {
	message = strings.ReplaceAll(display.Clip(message, maxMessage), `\'`, "'")
	c := Complaint{Check: check(strings.ToLower(message))}
	if c.Check == "" {
		return c
	}
	if !strings.Contains(message, "function_declarations") { // whose paths are not those of the request
		c.Path = dotted.ReplaceAllString(path.FindString(message), "[$1]")
	}
	if match := name.FindStringSubmatch(message); match != nil {
		c.Name = match[1] + match[2]
	}
	return c
}

func check(message string) provider.Check {
	if match := restated.FindStringSubmatch(message); match != nil && provider.Check(match[1]).Known() {
		return provider.Check(match[1])
	}
	for _, wording := range wordings {
		if wording.pattern.MatchString(message) {
			return wording.check
		}
	}
	return ""
}

// String restates the complaint in a form that Read reads back.
func (c Complaint) String() string {
	text := "[broke " + string(c.Check)
	if c.Path != "" {
		text += " at " + c.Path
	}
	if c.Name != "" {
		text += " about '" + c.Name + "'"
	}
	return text + "]"
}
