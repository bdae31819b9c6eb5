package logcase

import (
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/internal/playing/play"
)

// renumber redacts the case's raw JSON once more. Placeholders are then numbered
// by their place in the case, and not by how much text the log had around them.
func renumber(c *play.Case) {
	r := redact.NewParts()
	tools := func(tools []play.Tool) {
		for i := range tools {
			tool := &tools[i]
			tool.Raw = r.Object(tool.Raw)
			tool.Schema = r.Schema(tool.Schema)
			tool.Members = r.Object(tool.Members)
		}
	}
	calls := func(calls []play.Call) {
		for i, call := range calls {
			if call.Payload != nil {
				calls[i].Payload = new(r.Arguments(*call.Payload))
			}
		}
	}
	tools(c.Tools)
	for i, item := range c.History {
		tools(item.Tools)
		calls(item.Calls)
		if item.Kind == play.RawItem {
			c.History[i].Text = r.Object(item.Text)
		}
	}
	calls(c.Answer.Calls)
	c.Members = r.Object(c.Members)
}
