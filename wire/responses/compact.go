package responses

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// CompactEndpoint is where clients other than Codex ask for a compaction.
const CompactEndpoint = "/responses/compact"

// ServeCompact answers a request to CompactEndpoint. It puts the question to a handler of
// the Responses API as Codex would: streamed, not stored, and with a trigger at the end of the input.
func ServeCompact(w http.ResponseWriter, r *http.Request, handler http.Handler) {
	request := wire.ReadRequest(w, r, API)
	if request == nil {
		return
	}
	if request.Model == "" {
		wire.WriteJSON(w, http.StatusBadRequest, wire.Error{Message: "Missing required parameter: 'model'.", Type: wire.InvalidRequest, Param: "model"}.Body())
		return
	}
	input := append(RawItems(request), rawjson.Texts("type", wire.ItemTrigger))
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, Post(r.Context(), r, rawjson.With(request.Raw, "stream", "true", "store", "false", "input", rawjson.Array(input...))))
	reply := ReadReply(answer.Body.String())
	switch {
	case answer.Code != http.StatusOK:
		wire.WriteJSON(w, answer.Code, answer.Body.String())
	case reply.Ending != wire.Completed || len(Compactions(reply.Items)) != 1:
		wire.WriteJSON(w, http.StatusBadGateway, wire.Error{Message: "The model did not sum the conversation up.", Type: "server_error"}.Body())
	default:
		wire.WriteJSON(w, http.StatusOK, compactionObject(request, reply))
	}
}

// compactionObject's output is the next request's input: what the user and the prompts said, and then the summary.
func compactionObject(request *wire.Request, reply *wire.Reply) string {
	response := reply.Response
	var output []string
	for i, raw := range Uncompacted(RawItems(request)) {
		item := gjson.Parse(raw)
		content := item.Get("content")
		if content.Type == gjson.String {
			raw = rawjson.With(raw, "content", rawjson.Array(rawjson.Object("type", `"input_text"`, "text", content.Raw)))
		}
		if content.Exists() {
			id := cmp.Or(item.Get("id").Str, "msg_"+response.Get("id").Str+"_"+strconv.Itoa(i))
			raw = rawjson.Merge(raw, rawjson.Texts("type", wire.ItemMessage, "id", id, "status", string(wire.Completed)))
		}
		output = append(output, raw)
	}
	for _, item := range reply.Items {
		output = append(output, item.Raw)
	}
	return rawjson.Object("id", response.Get("id").Raw, "object", `"response.compaction"`, "created_at", response.Get("created_at").Raw,
		"output", rawjson.Array(output...), "usage", cmp.Or(rawjson.Present(response.Get("usage")), wire.Encode(usageOf(&wire.Usage{}))))
}

// Post is the POST to /responses, with that body, that a request by another route stands for.
func Post(ctx context.Context, original *http.Request, body string) *http.Request {
	post := original.Clone(ctx)
	post.Method, post.URL.Path = http.MethodPost, strings.TrimSuffix(post.URL.Path, "/compact")
	post.Body, post.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
	post.Header.Del("Content-Encoding")
	return post
}
