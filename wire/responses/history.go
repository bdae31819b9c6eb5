package responses

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// PreviousID is the member by which a request leaves out the history of an earlier response.
const PreviousID = "previous_response_id"

// CodeUnknownID is the error code on which a client sends the whole history again.
const CodeUnknownID = "previous_response_not_found"

// UnknownID is the error for a request that names a response which is not kept.
func UnknownID(id string) wire.Error {
	const longestID = 200 // more than real ids have, and short enough for a message
	message := "Previous response with id '" + display.Clip(id, longestID) + "' not found."
	return wire.Error{Message: message, Type: wire.InvalidRequest, Param: PreviousID, Code: CodeUnknownID}
}

// History is the conversation up to and including one response, as raw items.
type History struct {
	ID    string
	Items []string
}

// HistoryAfter is the conversation once a whole request has got its reply.
func HistoryAfter(request *wire.Request, reply *wire.Reply) History {
	items := RawItems(request)
	if request.AsksCompaction() {
		items = Uncompacted(items)
	}
	output := lists.Map(reply.Items, func(item gjson.Result) string { return item.Raw })
	return History{reply.Response.Get("id").Str, append(items, output...)}
}

// Whole returns the body of a request that names this response, with the history in place of the id.
func (h History) Whole(request *wire.Request) string {
	return rawjson.With(request.Raw, PreviousID, "", "input", rawjson.Array(slices.Concat(h.Items, RawItems(request))...))
}

// RawItems returns the items of a request. An input that is a string becomes the user's message.
func RawItems(request *wire.Request) []string {
	if input := request.Field("input"); input.Type == gjson.String {
		return []string{rawjson.Object("type", `"message"`, "role", `"user"`, "content", input.Raw)}
	}
	return lists.Map(request.Items, func(item wire.Item) string { return item.Raw })
}

// Uncompacted returns the items that outlast a compaction: tools, prompts and the user's messages.
func Uncompacted(items []string) []string {
	return lists.Only(items, func(item string) bool {
		role := gjson.Get(item, "role").Str
		return role != "" && role != "assistant"
	})
}

// Compactions returns the encrypted content of each compaction item that has any.
func Compactions(items []gjson.Result) []string {
	var contents []string
	for _, item := range items {
		content := item.Get("encrypted_content")
		if content.Type == gjson.String && readItem(rawjson.NewCursor(item.Raw, 0)).Type == wire.ItemCompaction {
			contents = append(contents, content.Str)
		}
	}
	return contents
}
