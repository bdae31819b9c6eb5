package judge

import (
	"slices"

	"github.com/toolcert/toolcert/wire"
)

// A model without a setting for the schema of its answer can be given a tool with that schema. The
// translator then gives the client the arguments of that tool's call as the answer.

// hasAnswerTool reports whether the translator has added a tool with the schema that the client wants of the answer.
func (t requestPair) hasAnswerTool() bool {
	return slices.ContainsFunc(t.aliases.unclaimed, t.isAnswerTool)
}

func (t requestPair) isAnswerTool(tool *wire.Tool) bool {
	schema := t.clientRequest.Field("text").Get("format.schema").Raw
	return schema != "" && tool.Schema != "" && compareSchemas(schema, tool.Schema, t.traits.ReducedSchemas) == nil
}

// becameAnswer reports a call to such a tool whose arguments the client got as its text.
func (t *turnFacts) becameAnswer(call wire.Call) bool {
	called := func(tool *wire.Tool) bool { return tool.ID == call.Tool && t.isAnswerTool(tool) }
	return slices.ContainsFunc(t.aliases.unclaimed, called) && wire.SameValue(call.Payload, t.clientReply.Reply.Text)
}
