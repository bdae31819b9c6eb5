package clienttest

import (
	"slices"
	"strings"
)

const (
	runs        = "runs mcp__alpha/read"
	runsOwn     = "runs list_mcp_resources"
	runsFails   = runs + ", fails"
	unsupported = "unsupported"
	aborted     = "aborted"
	badArgs     = "bad arguments"
	nothing     = "nothing"
	fails       = "fails"

	alpha  = `"namespace":"mcp__alpha","name":"read"`
	call   = `{"type":"function_call","call_id":"c","arguments":"{}",` + alpha + `}`
	other  = `{"type":"function_call","call_id":"c","arguments":"{}","namespace":"mcp__beta","name":"read"}`
	counts = `"input_tokens":1,"output_tokens":1,"total_tokens":2`
)

func event(kind, members string) string {
	return `data: {"type":"` + kind + `",` + members + "}\n\n"
}
func done(item string) string  { return event("response.output_item.done", `"item":`+item) }
func added(item string) string { return event("response.output_item.added", `"item":`+item) }
func finish(members string) string {
	return event("response.completed", `"response":{`+members+`}`)
}

var (
	completed = finish(`"id":"r"`)
	failed    = event("response.failed", `"response":{"id":"r","error":{"code":"server_error","message":"no"}}`)
)

// item is a whole stream around one item.
func item(kind, members string) string { return done(`{"type":"`+kind+`",`+members+`}`) + completed }

func named(name string) string       { return item("function_call", `"call_id":"c","arguments":"{}",`+name) }
func function(members string) string { return item("function_call", alpha+","+members) }
func custom(name string) string {
	return item("custom_tool_call", `"call_id":"c","input":"text",`+name)
}
func search(members string) string  { return item("tool_search_call", members) }
func message(content string) string { return item("message", `"role":"assistant","content":`+content) }
func usage(value string) string     { return done(call) + finish(`"id":"r","usage":`+value) }

// Rows is the table.
func Rows() []Row { return slices.Concat(names, kinds, members, streams, endings, strictParsing) }

var names = []Row{
	{"exact pair", named(alpha), runs},
	{"another server with that tool", done(other) + completed, "runs mcp__beta/read"},
	{"another server without it", named(`"namespace":"mcp__beta","name":"unique"`), unsupported},
	{"namespace ends in the separator", named(`"namespace":"mcp__alpha__","name":"read"`), unsupported},
	{"namespace without its prefix", named(`"namespace":"alpha","name":"read"`), unsupported},
	{"joined", named(`"name":"mcp__alpha__read"`), unsupported},
	{"joined, null namespace", named(`"namespace":null,"name":"mcp__alpha__read"`), unsupported},
	{"joined, empty namespace", named(`"namespace":"","name":"mcp__alpha__read"`), unsupported},
	{"joined, in functions", named(`"namespace":"functions","name":"mcp__alpha__read"`), unsupported},
	{"joined, in its namespace", named(`"namespace":"mcp__alpha","name":"mcp__alpha__read"`), unsupported},
	{"joined by a dot", named(`"name":"mcp__alpha.read"`), unsupported},
	{"joined by a slash", named(`"name":"mcp__alpha/read"`), unsupported},
	{"joined by nothing", named(`"name":"mcp__alpharead"`), unsupported},
	{"joined without the prefix", named(`"name":"alpha__read"`), unsupported},
	{"bare and shared", named(`"name":"read"`), unsupported},
	{"bare and unique", named(`"name":"unique"`), unsupported},
	{"other letter case", named(`"namespace":"mcp__alpha","name":"READ"`), unsupported},
	{"own tool", named(`"name":"list_mcp_resources"`), runsOwn},
	{"own tool, null namespace", named(`"namespace":null,"name":"list_mcp_resources"`), runsOwn},
	{"own tool, empty namespace", named(`"namespace":"","name":"list_mcp_resources"`), runsOwn},
	{"own tool, in functions", named(`"namespace":"functions","name":"list_mcp_resources"`), runsOwn},
	{"own tool, in a server", named(`"namespace":"mcp__alpha","name":"list_mcp_resources"`), unsupported},
	{"own tool, dotted", named(`"name":"functions.list_mcp_resources"`), unsupported},
	{"own tool, joined", named(`"name":"functions__list_mcp_resources"`), unsupported},
}

var kinds = []Row{
	{"custom tool", custom(`"name":"apply_patch"`), "runs apply_patch"},
	{"custom tool, in functions", custom(`"namespace":"functions","name":"apply_patch"`), "runs apply_patch"},
	{"custom tool as a function", named(`"name":"apply_patch"`), aborted},
	{"MCP tool as a custom tool", custom(alpha), aborted},
	{"own function as a custom tool", custom(`"name":"list_mcp_resources"`), aborted},
	{"unknown custom tool", custom(`"name":"nobody"`), unsupported},
	{"custom call without input", item("custom_tool_call", `"call_id":"c","name":"apply_patch"`), nothing},
	{"search", search(`"call_id":"c","execution":"client","arguments":{"query":"read"}`), "runs tool_search"},
	{"search as a function", named(`"name":"tool_search"`), aborted},
	{"search without execution", search(`"call_id":"c","arguments":{"query":"read"}`), nothing},
	{"search by the server", search(`"call_id":"c","execution":"server","arguments":{"query":"read"}`), nothing},
	{"search without call_id", search(`"execution":"client","arguments":{"query":"read"}`), nothing},
	{"search without arguments", search(`"call_id":"c","execution":"client"`), nothing},
	{"search without a query", search(`"call_id":"c","execution":"client","arguments":{}`), badArgs},
	{"search with string arguments", search(`"call_id":"c","execution":"client","arguments":"{\"query\":\"read\"}"`), badArgs},
}

var members = []Row{
	{"empty arguments", function(`"call_id":"c","arguments":""`), runs},
	{"blank arguments", function(`"call_id":"c","arguments":" "`), runs},
	{"broken arguments", function(`"call_id":"c","arguments":"{\"a\":"`), badArgs},
	{"arguments twice over", function(`"call_id":"c","arguments":"{}{}"`), badArgs},
	{"arguments that are a list", function(`"call_id":"c","arguments":"[1]"`), badArgs},
	{"arguments that are a string", function(`"call_id":"c","arguments":"\"{}\""`), badArgs},
	{"arguments that are null", function(`"call_id":"c","arguments":"null"`), badArgs},
	{"arguments as an object", function(`"call_id":"c","arguments":{}`), nothing},
	{"no arguments", function(`"call_id":"c"`), nothing},
	{"no call_id", function(`"arguments":"{}"`), nothing},
	{"null call_id", function(`"call_id":null,"arguments":"{}"`), nothing},
	{"empty call_id", function(`"call_id":"","arguments":"{}"`), runs},
	{"no name", named(`"namespace":"mcp__alpha"`), nothing},
	{"namespace that is no string", named(`"namespace":1,"name":"list_mcp_resources"`), nothing},
	{"id without a prefix", function(`"id":"abc","call_id":"c","arguments":"{}"`), runs},
	{"null id", function(`"id":null,"call_id":"c","arguments":"{}"`), runs},
	{"id that is a number", function(`"id":1,"call_id":"c","arguments":"{}"`), nothing},
	{"incomplete item with an unknown member", function(`"status":"incomplete","extra":1,"call_id":"c","arguments":"{}"`), runs},
	{"unknown status", function(`"status":"done","call_id":"c","arguments":"{}"`), runs},
	{"text", message(`[{"type":"output_text","text":"hi"}]`), "says hi"},
	{"text as a string", message(`"hi"`), nothing},
	{"text in a Chat part", message(`[{"type":"text","text":"hi"}]`), nothing},
	{"text beside a refusal", message(`[{"type":"output_text","text":"hi"},{"type":"refusal","refusal":"no"}]`), nothing},
	{"text in an input part", message(`[{"type":"input_text","text":"hi"}]`), "says hi"},
	{"text without a role", item("message", `"content":[{"type":"output_text","text":"hi"}]`), nothing},
}

var streams = []Row{
	{"added only", added(call) + completed, nothing},
	{"deltas only", added(call) + event("response.function_call_arguments.done", `"arguments":"{}"`) + completed, nothing},
	{"final output only", finish(`"id":"r","output":[` + call + `]`), nothing},
	{"done against added and final output", added(other) + done(call) + finish(`"id":"r","output":[`+other+`]`), runs},
	{"text without done", event("response.output_text.delta", `"delta":"hi"`) + completed, nothing},
	{"done twice", done(call) + done(call) + completed, runs + ", " + runs},
	{"two calls with one id", done(call) + done(other) + completed, runs + ", runs mcp__beta/read"},
	{"done after completed", completed + done(call), nothing},
	{"index that is a string", event("response.output_item.done", `"output_index":"0","sequence_number":"1","item":`+call) + completed, runs},
	{"byte-order mark", "\uFEFF" + done(call) + completed, fails},
	{"event lines", "event: response.output_item.done\n" + done(call) + "event: response.completed\n" + completed, runs},
	{"type only in the event line", "event: response.output_item.done\ndata: {\"item\":" + call + "}\n\n" + completed, nothing},
	{"junk and unknown events", ": hello\n\ndata: {oops\n\n" + event("response.new", `"a":1`) + done(call) + completed, runs},
	{"CRLF", strings.ReplaceAll(done(call)+completed, "\n", "\r\n"), runs},
	{"no space after data", strings.ReplaceAll(done(call)+completed, "data: ", "data:"), runs},
	{"data on two lines", strings.Replace(done(call), ",", ",\ndata: ", 1) + completed, runs},
	{"no blank line between events", strings.TrimSuffix(done(call), "\n") + completed, fails},
	{"DONE before completed", done(call) + "data: [DONE]\n\n" + completed, runs},
	{"DONE after completed", done(call) + completed + "data: [DONE]\n\n", runs},
}

var endings = []Row{
	{"no completed", done(call), runsFails},
	{"DONE for completed", done(call) + "data: [DONE]\n\n", runsFails},
	{"completed without its blank line", done(call) + strings.TrimSuffix(completed, "\n"), runsFails},
	{"completed without a response", done(call) + event("response.completed", `"id":"r"`), runsFails},
	{"completed without an id", done(call) + finish(""), runsFails},
	{"completed with the status failed", done(call) + finish(`"id":"r","status":"failed"`), runs},
	{"failed", done(call) + failed, runsFails},
	{"failed, then completed", failed + completed, fails},
	{"incomplete", done(call) + event("response.incomplete", `"response":{"id":"r","incomplete_details":{"reason":"max_output_tokens"}}`), runsFails},
	{"error event", event("error", `"message":"no"`), fails},
	{"error event, then completed", event("error", `"message":"no"`) + done(call) + completed, runs},
	{"one JSON body", `{"id":"r","status":"completed","output":[` + call + `]}`, fails},
	{"empty body", "", fails},
	{"HTTP 400", badRequest + `{"error":{"message":"no"}}`, fails},
	{"usage", usage(`{` + counts + `}`), runs},
	{"null usage", usage(`null`), runs},
	{"empty usage", usage(`{}`), runsFails},
	{"usage without input", usage(`{"output_tokens":1,"total_tokens":2}`), runsFails},
	{"usage without output", usage(`{"input_tokens":1,"total_tokens":2}`), runsFails},
	{"usage without total", usage(`{"input_tokens":1,"output_tokens":1}`), runsFails},
	{"usage with Chat's names", usage(`{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}`), runsFails},
	{"usage with a fraction", usage(`{"input_tokens":1.0,"output_tokens":1,"total_tokens":2}`), runsFails},
	{"null details", usage(`{` + counts + `,"input_tokens_details":null,"output_tokens_details":null}`), runs},
	{"empty input details", usage(`{` + counts + `,"input_tokens_details":{}}`), runsFails},
	{"empty output details", usage(`{` + counts + `,"output_tokens_details":{}}`), runsFails},
	{"null cached tokens", usage(`{` + counts + `,"input_tokens_details":{"cached_tokens":null}}`), runsFails},
}

func doneWith(members string) string {
	return event("response.output_item.done", members+`,"item":`+call) + completed
}

func said(members string) string {
	return item("message", members+`,"role":"assistant","content":[{"type":"output_text","text":"hi"}]`)
}

func nested(levels int) string {
	return function(`"call_id":"c","arguments":"` + strings.Repeat(`{\"a\":`, levels) + "1" + strings.Repeat("}", levels) + `"`)
}

func searchFor(arguments string) string {
	return search(`"call_id":"c","execution":"client","arguments":` + arguments)
}

func errorEvent(code string) string {
	return event("error", `"error":{"code":"`+code+`","message":"no"}`) + done(call) + completed
}

var strictParsing = []Row{
	{"null cache writes", usage(`{` + counts + `,"input_tokens_details":{"cached_tokens":0,"cache_write_tokens":null}}`), runsFails},
	{"end_turn as a string", done(call) + finish(`"id":"r","end_turn":"true"`), runsFails},
	{"invalid UTF-8", event("response.output_text.delta", "\"delta\":\"\xff\"") + completed, fails},
	{"error event of an overflow", errorEvent("context_length_exceeded"), fails},
	{"error event of a rate limit", errorEvent("rate_limit_exceeded"), runs},
	{"known phase", said(`"phase":"commentary"`), "says hi"},
	{"empty phase", said(`"phase":""`), nothing},
	{"unknown phase", said(`"phase":"final"`), nothing},
	{"message id that is a number", said(`"id":1`), nothing},
	{"item_id that is a number", doneWith(`"item_id":1`), nothing},
	{"status that is a number", function(`"status":1,"call_id":"c","arguments":"{}"`), nothing},
	{"content_index that is a string", doneWith(`"content_index":"0"`), nothing},
	{"repeated type", doneWith(`"type":"response.output_item.done"`), nothing},
	{"lone surrogate in an item", function(`"extra":"\ud83d","call_id":"c","arguments":"{}"`), nothing},
	{"surrogate pair in an item", function(`"extra":"\ud83d\ude00","call_id":"c","arguments":"{}"`), runs},
	{"byte-order mark before an event", added(call) + "\uFEFF" + done(call) + completed, nothing},
	{"lone surrogate in the arguments", function(`"call_id":"c","arguments":"{\"a\":\"\\ud83d\"}"`), badArgs},
	{"arguments of 100 levels", nested(100), runs},
	{"arguments of 130 levels", nested(130), badArgs},
	{"search with an empty query", searchFor(`{"query":" "}`), badArgs},
	{"search with a limit as a string", searchFor(`{"query":"read","limit":"5"}`), badArgs},
	{"search with a limit as a fraction", searchFor(`{"query":"read","limit":5.0}`), badArgs},
	{"search with a limit of 0", searchFor(`{"query":"read","limit":0}`), badArgs},
	{"CR", strings.ReplaceAll(done(call)+completed+": end\n", "\n", "\r"), runs},
	{"unknown first field", "hello: there\n" + done(call) + completed, runs},
	{"interrupted", done(call) + event("response.incomplete", `"response":{"id":"r","incomplete_details":{"reason":"interrupted"}}`), runs},
	{"completed without a response, then with one", event("response.completed", `"id":"r"`) + done(call) + completed, runs},
}
