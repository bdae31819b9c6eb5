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

// allOf gives the first outcome that is no hit.
func allOf(checks ...check) check {
	return func(a *answer) outcome {
		for _, check := range checks {
			o := check(a)
			if o.kind != hit {
				return o
			}
		}
		return outcome{}
	}
}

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
	calls := begun(wire.ItemFunctionCall, wire.ItemCustomCall, wire.ItemSearchCall)
	if calls > len(a.Reply.Calls) {
		return missed(sureMiss, "call-lost", display.Count(calls, "finished call"), fmt.Sprint(len(a.Reply.Calls)), "a call began, and no output_item.done carried it")
	}
	if hasText && strings.TrimSpace(a.Reply.Text) == "" {
		return missed(sureMiss, "text-lost", "a message in output_item.done", "", "a text was streamed, and no item that Codex can read carried it")
	}
	ids := map[string]bool{}
	for _, call := range a.Reply.Calls {
		dispatch := client.Codex.Dispatch(a.declared, &call)
		switch {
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
