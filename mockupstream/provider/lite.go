package provider

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/socket"
)

// IsLite reports a body in Codex's lite form: namespaces in its first item, and Codex's settings for that form.
// Some translators drop reasoning, so the others count too.
func IsLite(req *wire.Request) bool {
	if len(req.Items) == 0 || req.Items[0].Type != wire.ItemAdditionalTools || !gjson.Get(req.Items[0].Raw, `tools.#(type=="namespace")`).Exists() {
		return false
	}
	hasOthers := req.Field("parallel_tool_calls").Type == gjson.False && req.Field("prompt_cache_key").Exists() && req.Field("include").Exists()
	return req.Field("reasoning").Get("context").Str == "all_turns" || hasOthers
}

// liteRequest takes from the rule's Deny what is refused in such a request: parallel-calls, no-header and no-context.
// With the last, the header alone makes a request lite.
func (c *checker) liteRequest() {
	hasHeader := c.req.Header.Get(socket.LiteHeader) != ""
	goesByHeader := hasHeader && slices.Contains(c.rule.Deny, "no-context")
	if !goesByHeader && !IsLite(c.req) {
		return
	}
	context := c.req.Field("reasoning").Get("context")
	if goesByHeader && context.Str != "all_turns" {
		message := socket.LiteHeader + " requires reasoning.context to be all_turns."
		c.report(problem{at: wire.MemberRef("reasoning").Member("context"), expected: `"all_turns"`, actual: cmp.Or(context.Raw, "nothing"), message: message})
	}
	parallel := c.req.Field("parallel_tool_calls")
	if slices.Contains(c.rule.Deny, "parallel-calls") && parallel.Type != gjson.False {
		c.report(problem{at: wire.MemberRef("parallel_tool_calls"), expected: "false", actual: cmp.Or(parallel.Raw, "nothing")})
	}
	lacksHeader := c.atMock && c.req.Header != nil && !hasHeader
	if slices.Contains(c.rule.Deny, "no-header") && lacksHeader {
		at := wire.Ref{Part: wire.PartHeader}.Member(socket.LiteHeader)
		c.report(problem{at: at, expected: "this header with a lite request", actual: "nothing", message: "A lite request needs the header " + socket.LiteHeader + "."})
	}
}
