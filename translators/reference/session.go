package reference

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Codex keeps a session going with items that only OpenAI's own endpoint knows. For any other
// provider they become plain messages, and the summary of a compaction is asked for in words.

// The proxy keeps no state, so the client carries the summary. The prefix tells ours from a provider's; the number is the format.
const summaryPrefix = "toolcert.summary.1."

const (
	summaryRequest = "Sum up this conversation for a model that will go on with the work without seeing it: the task, what was done and found, and what is left."
	summaryLead    = "A summary of the conversation before this point:\n"
	summaryLost    = "The conversation before this point was summed up by another provider, in a form that cannot be read here."
)

// withPlainItems rewrites the items that the upstream would not know.
func (x *exchange) withPlainItems(request *wire.Request) (*wire.Request, error) {
	var (
		items    = make([]string, 0, len(request.Items))
		settings rawjson.Members
		changed  bool
	)
	for i := range request.Items {
		item := &request.Items[i]
		plain, err := x.plainItem(request, i)
		if err != nil {
			return nil, err
		}
		if item.Type == wire.ItemSettings && plain == "" {
			settings = rawjson.Members{"reasoning", rawjson.Merge(request.Field("reasoning").Raw, gjson.Get(item.Raw, "reasoning").Raw)}
		}
		changed = changed || plain != item.Raw
		if plain != "" {
			items = append(items, plain)
		}
	}
	if !changed {
		return request, nil
	}
	if x.summarises(request) {
		settings = append(settings, "tools", "", "tool_choice", "", "parallel_tool_calls", "", "text", "")
	}
	return responses.ReadRequest(rawjson.With(request.Raw, append(settings, "input", rawjson.Array(items...))...))
}

// summarises reports whether the proxy must make a compaction item itself.
func (x *exchange) summarises(request *wire.Request) bool {
	return request.AsksCompaction() && x.Style != wire.StyleResponses
}

// plainItem is empty for an item that goes.
func (x *exchange) plainItem(request *wire.Request, index int) (string, error) {
	item := &request.Items[index]
	if item.Type == wire.ItemCompaction {
		if summary, ours := openSummary(item); ours {
			return userMessage(summaryLead + summary), nil
		}
	}
	switch {
	case x.Style == wire.StyleResponses && !x.wouldNotDecrypt(item):
	case item.Type == wire.ItemCompaction:
		x.unsupported("item", item.Type)
		return userMessage(summaryLost), nil
	case item.Type == wire.ItemTrigger:
		return userMessage(summaryRequest), nil
	case item.Type == wire.ItemSettings, item.Type == wire.ItemAdditionalTools && request.AsksCompaction():
		return "", nil
	case item.Type == wire.ItemSearchOutput && request.AsksCompaction():
		return rawjson.With(item.Raw, "tools", "[]"), nil
	case item.Type == wire.ItemAgentMessage:
		return plainAgentMessage(request, index)
	}
	return item.Raw, nil
}

// wouldNotDecrypt reports a task that another provider's model wrote, in the place where OpenAI expects its own encryption.
func (x *exchange) wouldNotDecrypt(item *wire.Item) bool {
	if x.Profile == nil || item.Type != wire.ItemAgentMessage || !x.Profile.Has(provider.EncryptedContent) {
		return false
	}
	task := gjson.Get(string(item.Content), "#(encrypted_content).encrypted_content").Str
	return task != "" && !responses.IsCiphertext(task)
}

// plainAgentMessage makes a user's message of a sub-agent's task or answer.
func plainAgentMessage(request *wire.Request, index int) (string, error) {
	var parts []string
	for _, part := range contentParts(request.Items[index].Content) {
		switch task := part.Get("encrypted_content"); {
		case responses.IsCiphertext(task.Str):
			return "", refuse(request.Spell(wire.ItemRef(index)), "This agent's message was encrypted by OpenAI, and no other provider can read it")
		case task.Type == gjson.String:
			parts = append(parts, textPart(task.Raw))
		default:
			parts = append(parts, part.Raw)
		}
	}
	return messageOfUser(rawjson.Array(parts...)), nil
}

func userMessage(text string) string {
	return messageOfUser(rawjson.Array(textPart(rawjson.Quote(text))))
}

func messageOfUser(content string) string {
	return rawjson.Object("type", `"message"`, "role", `"user"`, "content", content)
}

func openSummary(item *wire.Item) (summary string, ours bool) {
	encoded, ours := strings.CutPrefix(gjson.Get(item.Raw, "encrypted_content").Str, summaryPrefix)
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	return string(decoded), ours && err == nil
}

// fromSummary answers a request for a compaction with the model's text, as the one item that Codex takes.
func (x *exchange) fromSummary(request *wire.Request, upstream *http.Response) {
	body, _ := readBody(upstream) // a reply that is cut has no ending
	reply := x.api.ReadReply(&wire.Message{Body: body})
	x.ending = reply.Ending
	summary := withoutThought(reply.Text)
	if reply.Ending != wire.Completed || strings.TrimSpace(summary) == "" {
		// An empty summary would take the place of all the work.
		failure := gatewayError(cmp.Or(reply.Failure, "The upstream did not finish a summary of the conversation."))
		x.fail(http.StatusBadGateway, failure)
		return
	}
	out := x.startReply(request, upstream)
	out.AddCompaction(summaryPrefix + base64.RawURLEncoding.EncodeToString([]byte(summary)))
	x.endReply(request, out, outcome{ending: wire.Completed, usage: reply.Usage})
}

// continuationError refuses a frame with the result of a call that its socket's history lacks. The
// client then means another history, and the code has it send that.
func continuationError(request *wire.Request, omitted int) (failure wire.Error, misfits bool) {
	if omitted == 0 {
		return failure, false
	}
	called := map[string]bool{"": true}
	for _, call := range request.Calls {
		called[call.CallID] = true
	}
	misfits = slices.ContainsFunc(request.Results, func(result wire.Result) bool { return result.Item >= omitted && !called[result.CallID] })
	return wire.Error{Message: "No previous response holds the call of this output.", Type: wire.InvalidRequest, Param: responses.PreviousID, Code: responses.CodeUnknownID}, misfits
}
