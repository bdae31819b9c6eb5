package logcase

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// The tightest limit that a provider sets on a call id. A longer id keeps its length.
const usualIDLength = 40

// reader reads the input items in order. What has no regular form stays raw.
type reader struct {
	*conversion
	lists    map[int][]play.Tool
	calls    map[int]*wire.Call   // by item
	results  map[int]*wire.Result // by item
	called   map[string]bool      // by call id
	payloads map[string]int       // how many calls have each
}

func (v *conversion) history(lists map[int][]play.Tool) {
	request, c := v.Request, &v.out.Case
	r := reader{v, lists, map[int]*wire.Call{}, map[int]*wire.Result{}, map[string]bool{}, map[string]int{}}
	for i, call := range request.Calls {
		r.calls[call.Item], r.called[call.CallID] = &request.Calls[i], true
		r.payloads[call.Payload]++
	}
	for i, result := range request.Results {
		r.results[result.Item] = &request.Results[i]
	}
	for at := r.lite(); at < len(request.Items); {
		item, size := r.item(at)
		c.History = append(c.History, item)
		at += size
	}
	if request.AsksCompaction() {
		c.Compacts, c.History = play.Remote, c.History[:len(c.History)-1]
	}
	// Every play ends in a user's message of its own.
	if n := len(c.History); n > 0 && c.History[n-1].Role == "user" && c.History[n-1].Text == "" {
		c.History = c.History[:n-1]
	}
	if slices.ContainsFunc(c.History, func(item play.Item) bool { return item.Kind == play.Search }) && v.requirements.Declared.Exact(wire.SearchID) == nil {
		c.Tools = append(c.Tools, play.Tool{ID: wire.SearchID, Kind: wire.KindSearch})
	}
}

// lite takes a lite request's first item for its list of tools, and returns how many items that took.
func (r *reader) lite() int {
	request, tools := r.Request, r.lists[0]
	if request.Field("tools").IsArray() || len(tools) == 0 || request.Items[0].Type != wire.ItemAdditionalTools {
		return 0
	}
	// The dialect puts the default namespace first, once, and knows no other flat tools.
	for i, tool := range tools {
		builtIn := tool.ID.Namespace == wire.DefaultNamespace
		if tool.Raw == "" && tool.Kind != wire.KindSearch && tool.ID.Namespace == "" || builtIn && i > 0 && !tools[i-1].SharesNamespace(tool) {
			return 0
		}
	}
	for i := range tools {
		if tools[i].ID.Namespace == wire.DefaultNamespace {
			tools[i].NamespaceMembers = ""
		}
	}
	r.out.Dialect, r.out.Tools = play.Lite, tools
	return 1
}

// item reads what begins at an item, and says how many items that is.
func (r *reader) item(at int) (play.Item, int) {
	item, call, result := r.Request.Items[at], r.calls[at], r.results[at]
	switch {
	case isMessage(item, "user", "assistant", "developer", "system"):
		return play.Item{Kind: play.Message, Role: item.Role, Text: r.textOf(item.Content)}, 1
	case item.Type == wire.ItemAdditionalTools && len(r.lists[at]) > 0:
		return play.Item{Kind: play.Additional, Tools: r.lists[at]}, 1
	case call != nil && call.Kind == wire.KindSearch:
		if r.answers(at+1, call) && gjson.Get(item.Raw, "execution").Str != "server" && gjson.Get(r.Request.Items[at+1].Raw, "tools").IsArray() {
			search := play.Item{Kind: play.Search, Tools: r.lists[at+1]}
			if strings.HasPrefix(call.Payload, "{") && wire.Validate(call.Payload) == nil {
				search.Text = r.text(call.Payload)
			}
			return search, 2
		}
	case call != nil:
		if calls, size := r.group(at); size > 0 {
			return calls, size
		}
	case result != nil && result.Kind == wire.KindFunction && !r.called[result.CallID] && !r.KeepText:
		return play.Item{Kind: play.Orphan, NoID: result.CallID == ""}, 1
	}
	return play.Item{Kind: play.RawItem, Text: whole(item.Raw)}, 1
}

func (r *reader) answers(at int, call *wire.Call) bool {
	result := r.results[at]
	return result != nil && result.CallID == call.CallID && result.Kind == call.Kind
}

// group reads calls that are followed by their results, in order.
func (r *reader) group(start int) (item play.Item, size int) {
	// If the call before this one had no regular form, this one is part of its group.
	if before := r.calls[start-1]; before != nil {
		return item, 0
	}
	end := start
	for r.calls[end] != nil {
		end++
	}
	at := end
	item.Between = at < len(r.Request.Items) && isMessage(r.Request.Items[at], "developer") && !r.KeepText
	if item.Between {
		at++
	}
	for i := start; i < end; i, at = i+1, at+1 {
		call := r.calls[i]
		if call.Kind == wire.KindSearch || call.Tool.Name == "" || call.CallID == "" || !r.answers(at, call) {
			return item, 0
		}
		form, regular := formOf(r.results[at].Output)
		if !regular {
			return item, 0
		}
		made := play.Call{To: call.Tool, Kind: call.Kind, Result: form, Output: r.textOf(r.results[at].Output)}
		if r.payloads[call.Payload] > 1 || r.mustKeepPayload(call.Kind, call.Payload) {
			made.Payload = &call.Payload
		}
		if len(call.CallID) > usualIDLength {
			made.IDLength = min(len(call.CallID), redact.MaxIDLength)
		}
		item.Calls = append(item.Calls, made)
	}
	item.Kind = play.Calls
	return item, at - start
}

// mustKeepPayload reports whether a marked payload could not stand for this one: it is empty,
// or arguments that are no JSON object, or an input that is one.
func (v *conversion) mustKeepPayload(kind wire.Kind, payload string) bool {
	if v.KeepText || strings.TrimSpace(payload) == "" {
		return true
	}
	object := payload[0] == '{' && wire.Validate(payload) == nil
	return object == (kind == wire.KindCustom) || payload == "{}"
}

// textOf is empty unless KeepText is set. It decodes nothing in vain.
func (v *conversion) textOf(content wire.Content) string {
	if v.KeepText {
		return content.Text()
	}
	return ""
}

func isMessage(item wire.Item, roles ...string) bool {
	form, regular := formOf(item.Content)
	return item.Type == wire.ItemMessage && slices.Contains(roles, item.Role) && regular && form != play.WithImage
}

// formOf says which form some content has, if it has one and is not empty.
func formOf(content wire.Content) (form play.ResultForm, regular bool) {
	if !strings.HasPrefix(string(content), "[") {
		return "", strings.HasPrefix(string(content), `"`) && content != `""`
	}
	form = play.InParts
	for _, part := range gjson.Parse(string(content)).ForEach {
		switch part.Get("type").Str {
		case "input_image":
			form = play.WithImage
		case "input_text", "output_text":
		default:
			return "", false
		}
		regular = true
	}
	return form, regular
}
