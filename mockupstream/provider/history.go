package provider

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// itemShape takes the roles from the rule's lists.
func (c *checker) itemShape() {
	calls := c.req.Calls
	for i := range c.req.Items {
		own := 0
		for own < len(calls) && calls[own].Item == i {
			own++
		}
		switch item := &c.req.Items[i]; {
		case !c.rule.Permits(item.Role):
			c.report(breach{path: c.req.ItemPath(i) + ".role", expected: c.rule.permitted("a role"), actual: strconv.Quote(item.Role)})
		case item.Content == "" && needsContent(item, own > 0):
			c.report(breach{path: c.req.ItemPath(i) + ".content", expected: "content, or in an assistant message tool_calls", actual: "neither, with the role " + item.Role})
		}
		for j := range calls[:own] {
			if call := &calls[j]; strings.Contains(call.Raw, `"namespace"`) {
				if member := namespaceMember(call.Raw, call.Kind); member != "" {
					c.report(breach{path: c.req.CallPath(call) + member, tool: call.Tool, expected: "no namespace in a Chat Completions call", actual: "a namespace member"})
				}
			}
		}
		calls = calls[own:]
	}
}

func needsContent(message *wire.Item, hasCalls bool) bool {
	if message.Role != "assistant" {
		return message.Role != "function"
	}
	return !hasCalls && !hasMember(message.Raw, "function_call") && !hasMember(message.Raw, "refusal") && !hasMember(message.Raw, "audio")
}

func (c *checker) callShape() {
	for i := range c.req.Calls {
		call := &c.req.Calls[i]
		key := "arguments"
		if call.Kind == wire.KindCustom {
			key = "input"
		}
		if c.req.API == wire.Chat {
			key = string(call.Kind) + "." + key
		}
		refuse := func(path, expected, actual string) {
			c.report(breach{path: path, tool: call.Tool, expected: expected, actual: actual})
		}
		switch payload := gjson.Get(call.Raw, key); {
		case !payload.Exists():
			refuse(c.req.CallPath(call)+"."+key, "this member", "none")
		case call.Kind == wire.KindSearch:
			if !payload.IsObject() {
				refuse(c.req.CallPath(call)+"."+key, "an object", payload.Raw)
			}
		case payload.Type != gjson.String:
			refuse(c.req.CallPath(call)+"."+key, "a string", payload.Raw)
		case call.CallID == "":
			refuse(c.callIDPath(call), "a call id", "none")
		case call.Tool.Name == "":
			refuse(c.req.CallNamePath(call), "a name", "none")
		}
	}
}

func (c *checker) itemIDPrefix() {
	for i := range c.req.Items {
		item := &c.req.Items[i]
		if prefix := strings.TrimSuffix(wire.ItemIDPrefix(item.Type), "_"); item.ID != "" && !c.rule.Permits(item.Type) && !strings.HasPrefix(item.ID, prefix) {
			c.report(breach{path: c.req.ItemPath(i) + ".id", value: item.ID, expected: "an ID that begins with '" + prefix + "'", actual: item.ID})
		}
	}
}

func (c *checker) callCount() {
	for i := range c.req.Calls {
		if call := &c.req.Calls[i]; i+1 == len(c.req.Calls) || c.req.Calls[i+1].Item != call.Item {
			c.atMost(call.Index+1, "calls", func() string { return c.req.ItemPath(call.Item) + ".tool_calls" })
		}
	}
}

func (c *checker) callNamespace() {
	const flat, child = 0, 1
	declared := c.emptySet()
	for _, tool := range c.tools {
		if tool.ID.Canonical().Namespace == "" {
			declared.add(flat, tool.ID.Name)
		} else {
			declared.add(child, tool.ID.Name)
		}
	}
	for i := range c.req.Calls {
		call := &c.req.Calls[i]
		if name := call.Tool.Name; call.Kind == wire.KindFunction && call.Tool.Namespace == "" && declared.has(child, name) && !declared.has(flat, name) {
			c.report(breach{path: c.req.CallPath(call) + ".namespace", tool: call.Tool, expected: "the namespace of " + name, actual: "none"})
		}
	}
}

// reasoningReplay looks only at the current turn: providers let older reasoning go.
func (c *checker) reasoningReplay() {
	turn := len(c.req.Items)
	for turn > 0 && c.req.Items[turn-1].Role != "user" {
		turn--
	}
	first := slices.IndexFunc(c.req.Calls, func(call wire.Call) bool { return call.Item >= turn })
	if first < 0 {
		return
	}
	for i := first; i < len(c.req.Calls); i++ {
		call := &c.req.Calls[i]
		if c.req.API == wire.Responses && !c.followsReasoning(call.Item) {
			c.report(breach{path: c.req.CallPath(call), tool: call.Tool, item: call.Item, expected: "a reasoning item with reasoning_text before the calls", actual: "none"})
		}
		if call.Index == 0 && gjson.Get(c.req.Items[call.Item].Raw, c.rule.Field).Type != gjson.String {
			path := c.req.ItemPath(call.Item) + "." + strings.Replace(c.rule.Field, ".0.", "[0].", 1)
			c.report(breach{path: path, tool: call.Tool, item: call.Item, expected: "what the provider sent with these calls", actual: "none"})
		}
	}
}

// followsReasoning reports whether the reply that holds a call began with
// reasoning text. The first call of a reply stands for the rest.
func (c *checker) followsReasoning(item int) bool {
	for _, earlier := range slices.Backward(c.req.Items[:item]) {
		switch {
		case strings.HasSuffix(earlier.Type, "_call"), earlier.Type == wire.ItemReasoning && earlier.Content.Text() != "":
			return true
		case earlier.Role == "user", strings.HasSuffix(earlier.Type, "_output"):
			return false
		}
	}
	return false
}
