package provider

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// itemShape takes the roles from the rule's lists.
func (c *checker) itemShape() {
	for i, item := range c.req.Items {
		if hasRole := item.Type == wire.ItemMessage || item.Role != ""; hasRole && !c.rule.Permits(item.Role) {
			c.report(problem{at: wire.ItemRef(i).Member("role"), expected: c.rule.permitted("a role"), actual: strconv.Quote(item.Role)})
		}
	}
	c.reportProblems(wire.PartItem, wire.PartCall)
}

func (c *checker) inputList() {
	if input := c.req.Field("input"); input.Type == gjson.String {
		c.report(problem{at: wire.Ref{Part: wire.PartItems}, expected: "a list", actual: input.Raw})
	}
}

func (c *checker) itemType() {
	for i := range c.req.Items {
		if kind := c.req.Items[i].Type; !c.rule.Permits(kind) {
			c.report(problem{at: wire.ItemRef(i).Member("type"), value: kind, item: i, expected: c.rule.permitted("a type of item"), actual: "the type " + strconv.Quote(kind)})
		}
	}
}

func (c *checker) resultText() {
	for i := range c.req.Results {
		if result := &c.req.Results[i]; strings.HasPrefix(string(result.Output), "[") {
			c.report(problem{at: result.Ref(), item: result.Item, expected: "a string", actual: string(result.Output)})
		}
	}
}

// callArguments leaves arguments that are objects to the API's schema, which may let them be missing.
func (c *checker) callArguments() {
	if c.traits.ObjectArguments {
		return
	}
	for i := range c.req.Calls {
		if call := &c.req.Calls[i]; call.Kind == wire.KindFunction && !wire.IsObject(call.Payload) {
			c.report(problem{at: call.Ref().With(wire.DetailPayload), tool: call.Tool, value: call.CallID, expected: "a JSON object", actual: cmp.Or(call.RawPayload, "none")})
		}
	}
}

// encryptedContent tells the provider's own by its form. Without any, an id is of use only if the provider stores items.
func (c *checker) encryptedContent() {
	storesNothing := c.req.Field("store").Type == gjson.False
	for i := range c.req.Items {
		item := &c.req.Items[i]
		if item.Type != wire.ItemReasoning && item.Type != wire.ItemCompaction {
			continue
		}
		b := problem{at: wire.ItemRef(i).Member("encrypted_content"), value: item.ID, item: i, expected: "what the provider has encrypted"}
		switch content := gjson.Get(item.Raw, "encrypted_content").Str; {
		case content != "" && !responses.IsCiphertext(content):
			b.actual = content
			c.report(b)
		case content == "" && item.ID != "" && storesNothing:
			b.actual, b.unworded = "none, and the id of an item that is not stored", true
			c.report(b)
		}
	}
}

// callShape leaves arguments that are objects to the API's schema.
func (c *checker) callShape() {
	if c.traits.ObjectArguments {
		return
	}
	for i := range c.req.Calls {
		call := &c.req.Calls[i]
		refuse := func(detail wire.Detail, expected, actual string) {
			c.report(problem{at: call.Ref().With(detail), tool: call.Tool, expected: expected, actual: actual})
		}
		switch payload := call.RawPayload; {
		case payload == "":
			refuse(wire.DetailPayload, "this member", "none")
		case call.Kind == wire.KindSearch:
			if payload[0] != '{' {
				refuse(wire.DetailPayload, "an object", payload)
			}
		case payload[0] != '"':
			refuse(wire.DetailPayload, "a string", payload)
		case call.CallID == "":
			refuse(wire.DetailCallID, "a call id", "none")
		case call.Tool.Name == "":
			refuse(wire.DetailName, "a name", "none")
		}
	}
}

func (c *checker) itemIDPrefix() {
	for i := range c.req.Items {
		item := &c.req.Items[i]
		if prefix := strings.TrimSuffix(responses.ItemIDPrefix(item.Type), "_"); item.ID != "" && !c.rule.Permits(item.Type) && !strings.HasPrefix(item.ID, prefix) {
			c.report(problem{at: wire.ItemRef(i).Member("id"), value: item.ID, expected: "an ID that begins with '" + prefix + "'", actual: item.ID})
		}
	}
}

func (c *checker) callCount() {
	for i, call := range c.req.Calls {
		if i+1 == len(c.req.Calls) || c.req.Calls[i+1].Item != call.Item {
			c.atMost(call.Index+1, "calls", wire.ItemRef(call.Item).With(wire.DetailCalls))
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
			c.report(problem{at: call.Ref().Member("namespace"), tool: call.Tool, expected: "the namespace of " + name, actual: "none"})
		}
	}
}

// reasoningReplay looks only at the current turn, unless the rule says otherwise. The rule's
// field says where the reasoning stands in the calls' message. Without one, it is an item of its own.
func (c *checker) reasoningReplay() {
	turn := len(c.req.Items)
	for turn > 0 && c.req.Items[turn-1].Role != "user" {
		turn--
	}
	for i := range c.req.Calls {
		call := &c.req.Calls[i]
		switch {
		case call.Item < turn && !c.rule.AllTurns || call.Index > 0:
		case c.rule.Field == "" && !c.followsReasoning(call.Item):
			c.report(problem{at: call.Ref(), tool: call.Tool, item: call.Item, expected: "a reasoning item with reasoning_text before the calls", actual: "none"})
		case c.rule.Field != "" && gjson.Get(c.req.Items[call.Item].Raw, c.rule.Field).Type != gjson.String:
			at := wire.ItemRef(call.Item)
			at.Below = wire.Path(c.rule.Field)
			c.report(problem{at: at, tool: call.Tool, item: call.Item, expected: "what the provider sent with these calls", actual: "none"})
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
