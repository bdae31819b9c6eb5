package live

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

// wanted is a call that the model is asked for.
type wanted struct {
	tool wire.ToolID
	// holds is what its arguments or input must contain, and rule what is broken if the model has no such tool.
	holds, rule string
	// piece names it if it can be padded.
	piece string
}

// calls wants those calls, each dispatched to its tool.
func calls(all ...wanted) check {
	return func(a *answer) outcome {
		got := a.Reply.Calls
		first := all[0]
		switch {
		case len(a.Reply.Items) == 0:
			return missed(miss, "call-lost", "a call", "", "the reply is empty")
		case len(got) == 0 && a.says(noTool):
			o := missed(miss, first.rule, "a call to "+first.tool.String(), a.Reply.Text, "the model says that it has no such tool as %s", first.tool)
			o.piece, o.finding.Tool = first.tool.String(), first.tool
			return o
		case len(got) < len(all):
			return a.checkTooFew(got, all)
		case len(got) > len(all) && got[len(got)-1].Tool == got[0].Tool && got[len(got)-1].Payload == got[0].Payload:
			return missed(miss, "call-repeated", "one call", got[0].Raw, "the same call came twice")
		}
		return a.checkEach(got[:len(all)], all)
	}
}

func (a *answer) checkTooFew(got []wire.Call, all []wanted) outcome {
	o := a.checkEach(got, all)
	if o.kind != hit {
		return o
	}
	last := all[len(all)-1]
	if last.piece == "" || len(got) != len(all)-1 || len(got) > 0 && holds(got[0], last.holds) {
		return a.lapsed()
	}
	// Many models make one call at a time, or none beside a text. Only the output tokens can tell.
	o = missed(miss, "call-lost", display.Count(len(all), "call"), fmt.Sprint(len(got)), "a call did not come back, though the output tokens count it")
	o.piece, o.inOutput = last.piece, true
	return o
}

func (a *answer) checkEach(got []wire.Call, all []wanted) outcome {
	for i := range got {
		want, isFound := lists.First(all, func(w wanted) bool { return w.holds != "" && holds(got[i], w.holds) })
		if !isFound {
			want = all[i]
		}
		o := a.checkCall(&got[i], want)
		if o.kind != hit {
			o.finding.Tool, o.finding.At = want.tool, wire.OutputRef(got[i].Item)
			return o
		}
	}
	return outcome{}
}

func (a *answer) checkCall(call *wire.Call, want wanted) outcome {
	dispatch := client.Codex.Dispatch(a.declared, call)
	isWrapped := call.Kind == wire.KindCustom && wire.Validate(call.Payload) == nil
	switch {
	case dispatch.Handling == client.Unsupported:
		return missed(miss, "name-not-restored", want.tool.String(), call.Tool.String(), "the call came back as %s, which the client does not know", call.Tool)
	case dispatch.Tool.ID.Canonical() != want.tool && dispatch.Tool.ID.Name == want.tool.Name:
		return missed(miss, "wrong-dispatch", want.tool.String(), dispatch.Tool.ID.String(), "the client would run %s, the namesake of the tool that was described", dispatch.Tool.ID)
	case call.Kind == wire.KindSearch && want.tool != wire.SearchID:
		return missed(miss, "tool-lost", want.tool.String(), call.Payload, "the model searches again for %s, which a search has found", want.tool)
	case dispatch.Tool.ID.Canonical() != want.tool:
		return a.lapsed()
	case dispatch.Handling != client.Runs || isWrapped:
		return missed(miss, "arguments-changed", "arguments that the client can run", call.Payload, "the call to %s came back with arguments that Codex cannot use", want.tool)
	case !holds(*call, want.holds):
		return missed(miss, "arguments-changed", want.holds, call.Payload, "the call to %s does not hold what the model was asked for", want.tool)
	}
	return outcome{}
}

// holds looks in a call's input, or in the values of its arguments. A model may space its words otherwise.
func holds(call wire.Call, words string) bool {
	text := call.Payload
	if call.Kind != wire.KindCustom {
		text = strings.Join(lists.Map(gjson.Get(call.Payload, "@values").Array(), gjson.Result.String), "\n")
	}
	return strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(words), " "))
}

// callHolds wants the call that came back to hold words that the prompt does not.
func callHolds(secrets ...secret) check {
	return func(a *answer) outcome {
		call := a.Reply.Calls[0]
		for _, s := range secrets {
			if !holds(call, s.word) {
				o := missed(miss, s.rule, s.word, call.Payload, "the call to %s lacks what stands in %s", call.Tool, s.piece)
				o.finding.Tool = call.Tool
				return o
			}
		}
		return outcome{}
	}
}
