package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
)

// answer is a reply as the client reads it.
type answer struct {
	client.Outcome
	turn     *judge.Turn
	response *wire.Message
	declared *client.Registry
	// control is the code word that stands beside the instruction.
	control string
}

// check says what an answer shows.
type check func(*answer) outcome

const maxQuote = 200

func missed(kind kind, ruleID, expected, actual, format string, args ...any) outcome {
	rule, _ := judge.RuleNamed(ruleID)
	return outcome{kind: kind, finding: judge.Finding{
		Rule: ruleID, Harm: rule.Harm, Fault: judge.ByTranslator, Side: judge.ClientSide,
		Expected: expected, Actual: display.Clip(cmp.Or(actual, "nothing"), maxQuote), Message: fmt.Sprintf(format, args...),
	}}
}

func (a *answer) lapsed() outcome {
	said := a.Reply.Text
	if len(a.Reply.Calls) > 0 {
		said = a.Reply.Calls[0].Raw
	}
	return outcome{kind: lapse, why: fmt.Sprintf("the model did not do as it was asked, and answered %q", display.Clip(said, maxQuote))}
}

func (a *answer) inputTokens() int64 { return a.Reply.Response.Get("usage.input_tokens").Int() }

// shownTokens are the output tokens that the client should have got as text and calls. It is 0 if that is not known.
func (a *answer) shownTokens() int64 {
	usage := a.Reply.Response.Get("usage")
	hidden := usage.Get("output_tokens_details.reasoning_tokens").Int()
	if hidden == 0 && a.hasReasoning() || len(a.Reply.Text) > maxQuote {
		return 0
	}
	return usage.Get("output_tokens").Int() - hidden
}

func (a *answer) hasReasoning() bool {
	return slices.ContainsFunc(a.Reply.Items, func(item gjson.Result) bool { return item.Get("type").Str == wire.ItemReasoning })
}

// says reports whether the text holds a phrase as the model's own, and not in a copy of the instruction.
func (a *answer) says(phrase string) bool {
	text := strings.ToLower(a.Reply.Text)
	isCopy := slices.ContainsFunc([]string{"list every code word", "if you have no", "if you see no"}, func(own string) bool { return strings.Contains(text, own) })
	return strings.Contains(text, strings.ToLower(phrase)) && !isCopy
}

// checkStream finds what a stream shows of itself: something began, and Codex did not get it, or got it twice.
func (a *answer) checkStream() outcome {
	begun := func(kinds ...string) (count int) {
		isOfKind := func(item gjson.Result) bool { return slices.Contains(kinds, item.Get("type").Str) }
		added := lists.Only(a.Reply.Events, func(event gjson.Result) bool {
			return event.Get("type").Str == "response.output_item.added" && isOfKind(event.Get("item"))
		})
		return max(len(added), len(lists.Only(a.Reply.Response.Get("output").Array(), isOfKind)))
	}
	hasText := slices.ContainsFunc(a.Reply.Events, func(event gjson.Result) bool {
		return event.Get("type").Str == "response.output_text.delta" && strings.TrimSpace(event.Get("delta").Str) != ""
	})
	if calls := begun(wire.ItemFunctionCall, wire.ItemCustomCall, wire.ItemSearchCall); calls > len(a.Reply.Calls) {
		return missed(sureMiss, "call-lost", display.Count(calls, "finished call"), fmt.Sprint(len(a.Reply.Calls)), "a call began, and no output_item.done carried it")
	}
	if hasText && strings.TrimSpace(a.Reply.Text) == "" {
		return missed(sureMiss, "text-lost", "a message in output_item.done", "", "a text was streamed, and no item that Codex can read carried it")
	}
	ids := map[string]bool{}
	for _, call := range a.Reply.Calls {
		switch dispatch := client.Codex.Dispatch(a.declared, &call); {
		case dispatch.Handling == client.Dropped:
			return missed(sureMiss, "call-unreadable", "an item with "+dispatch.Why, call.Raw, "the client drops the call in silence: it lacks %s", dispatch.Why)
		case call.CallID == "":
			return missed(sureMiss, "call-id-missing", "an id of its own", call.Raw, "a call has an empty id")
		case ids[call.CallID]:
			return missed(sureMiss, "call-repeated", "each call once, with its own id", call.Raw, "two finished calls have the id %s", call.CallID)
		}
		ids[call.CallID] = true
	}
	return outcome{}
}

// secret is a code word that only one piece of the request holds.
type secret struct{ word, piece, rule string }

// repeats wants the model to name the code words. One that names the control and not another has not been shown that.
func repeats(secrets ...secret) check {
	return func(a *answer) outcome {
		if len(a.Reply.Items) == 0 {
			return missed(miss, "text-lost", "an answer", "", "the reply is empty")
		}
		if len(a.Reply.Calls) > 0 && len(secrets) > 0 && secrets[0].rule == "result-lost" {
			return missed(miss, "result-lost", secrets[0].word, a.Reply.Calls[0].Raw, "the model calls again, as if its call had no result")
		}
		for _, s := range secrets {
			switch {
			case a.says(s.word):
			case a.says(a.control):
				o := missed(miss, s.rule, s.word, a.Reply.Text, "the model names the other code words, and not the one in %s", s.piece)
				o.piece = s.piece
				return o
			default:
				return a.lapsed()
			}
		}
		if len(secrets) == 0 && !a.says(a.control) {
			return a.lapsed()
		}
		return outcome{}
	}
}

// wanted is a call that the model is asked for.
type wanted struct {
	tool wire.ToolID
	// holds is what its arguments or input must contain, and rule what is broken if the model has no such tool.
	holds, rule string
	// changed is the rule that is broken if the call lacks that.
	changed string
	// piece names it if it can be padded.
	piece string
}

// calls wants those calls, each dispatched to its tool.
func calls(all ...wanted) check {
	return func(a *answer) outcome {
		got := a.Reply.Calls
		switch first := all[0]; {
		case len(a.Reply.Items) == 0:
			return missed(miss, "call-lost", "a call", "", "the reply is empty")
		case len(got) == 0 && a.says(noTool):
			o := missed(miss, first.rule, "a call to "+first.tool.String(), a.Reply.Text, "the model says that it has no such tool as %s", first.tool)
			o.piece, o.finding.Tool = first.tool.String(), first.tool
			return o
		case len(got) < len(all):
			if o := a.checkEach(got, all); o.kind != hit {
				return o
			}
			if last := all[len(all)-1]; last.piece == "" || len(got) != len(all)-1 || len(got) > 0 && holds(got[0], last.holds) {
				return a.lapsed()
			}
			// Many models make one call at a time, or none beside a text. Only the output tokens can tell.
			o := missed(miss, "call-lost", display.Count(len(all), "call"), fmt.Sprint(len(got)), "a call did not come back, though the output tokens count it")
			o.piece, o.inOutput = all[len(all)-1].piece, true
			return o
		case len(got) > len(all) && got[len(got)-1].Tool == got[0].Tool && got[len(got)-1].Payload == got[0].Payload:
			return missed(miss, "call-repeated", "one call", got[0].Raw, "the same call came twice")
		}
		return a.checkEach(got[:len(all)], all)
	}
}

func (a *answer) checkEach(got []wire.Call, all []wanted) outcome {
	for i := range got {
		want, isFound := lists.First(all, func(w wanted) bool { return w.holds != "" && holds(got[i], w.holds) })
		if !isFound {
			want = all[i]
		}
		if o := a.checkCall(&got[i], want); o.kind != hit {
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
		return missed(miss, cmp.Or(want.changed, "arguments-changed"), want.holds, call.Payload, "the call to %s does not hold what the model was asked for", want.tool)
	}
	return outcome{}
}

// sees wants the model to name the colours of an image.
func sees(colours ...string) check {
	return func(a *answer) outcome {
		switch {
		case a.says(noImage):
			return missed(miss, "image-lost", strings.Join(colours, " and "), a.Reply.Text, "the model says that it sees no image")
		case a.says(colours[0]) && a.says(colours[1]):
			return outcome{}
		}
		return a.lapsed()
	}
}

func both(first, second check) check {
	return func(a *answer) outcome {
		if o := first(a); o.kind != hit {
			return o
		}
		return second(a)
	}
}

func reasons(a *answer) outcome {
	switch {
	case strings.Contains(a.Reply.Text, "</think>"):
		return missed(miss, "reasoning-dropped", "a reasoning item", a.Reply.Text, "the model's reasoning reaches the user as its answer")
	case !a.hasReasoning():
		return outcome{kind: untold, why: "no reasoning came back; the model may have none"}
	}
	return outcome{}
}

func countsTokens(a *answer) outcome {
	usage := a.Reply.Response.Get("usage")
	cached := usage.Get("input_tokens_details.cached_tokens").Int()
	if cached > 0 && usage.Get("total_tokens").Int() == a.inputTokens()+usage.Get("output_tokens").Int()+cached {
		return missed(sureMiss, "usage-changed", "input_tokens with the cached ones", usage.Raw, "the input tokens leave the cached ones out")
	}
	if a.inputTokens() == 0 {
		return missed(sureMiss, "usage-changed", "usage.input_tokens", usage.Raw, "the reply counts no input tokens, so Codex will not compact in time")
	}
	return outcome{}
}

// isRefused wants a refusal that Codex does not send again.
func isRefused(a *answer) outcome {
	isOverflow := providererror.ReadError(a.Failure).ID == providererror.Overflow
	switch {
	case a.Failure == "" && len(a.Reply.Items) == 0:
		return missed(miss, "error-swallowed", "an error, or an answer", "", "a request that providers refuse got an empty reply, as if it had worked")
	case a.Failure == "":
		return outcome{kind: untold, why: "the endpoint took a request that providers refuse, so it showed no error"}
	case !a.HasExplicitError():
		return missed(miss, "error-swallowed", "an HTTP error or response.failed", a.Failure, "a request that providers refuse got no error that Codex can read")
	case isOverflow && a.Kind != client.Overflow:
		return missed(sureMiss, "error-unrecognised", "the code "+client.CodeOverflow, a.Failure, "the error tells of a context overflow, and Codex takes it for %s, so it does not compact", a.Kind)
	case a.Kind == client.Passing:
		return missed(miss, "error-changed", "HTTP 400", a.Failure, "Codex takes a refusal for a passing error, and sends the request at least six times")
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

// unpadded is for a piece whose size the client does not set, or that need not count as input.
func unpadded(c check) check {
	return func(a *answer) outcome {
		o := c(a)
		o.piece = ""
		return o
	}
}
