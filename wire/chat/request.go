package chat

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

func (api) ReadRequest(m *wire.Message) (*wire.Request, error) {
	r := &wire.Request{API: API, Raw: m.Body}
	// The last of a repeated key counts.
	err := reading.Request(r, func(key string, in *rawjson.Cursor) {
		switch key {
		case "tools":
			r.Tools = reading.NewTools(r)
			for index := range in.Elements {
				r.Tools = append(r.Tools, readTool(in, index))
				in.Stop(reading.PastLimit(r))
			}
		case "messages":
			r.Items, r.Calls, r.Results, r.Problems = nil, nil, nil, nil
			for item := range in.Elements {
				readMessage(r, in, item)
				in.Stop(reading.PastLimit(r))
			}
		}
	})
	if err := cmp.Or(err, reading.Choice(r, "allowed_tools", readChosen)); err != nil {
		return nil, err
	}
	r.Model, r.Stream = r.Field("model").Str, r.Field("stream").Bool()
	r.SkipsUsage = r.Stream && !r.Field("stream_options").Get("include_usage").Bool()
	if r.Choice.Raw == `"any"` { // Mistral's word, which profiles may refuse
		r.Choice.Mode = wire.ChoiceRequired
	}
	for i, chosen := range r.Choice.Tools {
		refuseNamespace(r, r.Choice.Ref(i), chosen.ID, chosen.Raw, "a tool choice")
	}
	return r, nil
}

func readTool(in *rawjson.Cursor, index int) wire.Tool {
	tool, mark := wire.Tool{At: wire.Place{Item: wire.None, Index: index, Child: wire.None}}, in.Consumed()
	var wrapper wire.Kind
	for key := range in.Members {
		switch {
		case key == "type":
			tool.Kind = wire.Kind(in.Text())
		case wire.Kind(key).Named() && in.Peek() == '{':
			wrapper = wire.Kind(key)
			for key := range in.Members {
				reading.Declaration(&tool, key, in)
			}
		}
	}
	tool.Raw, tool.Offset = in.Since(mark)
	switch {
	case !tool.Kind.Named():
	case wrapper != tool.Kind:
		tool.Malformed = "a tool without a " + strconv.Quote(string(tool.Kind)) + " object"
	case tool.ID.Name == "":
		tool.Malformed = "a tool without a name"
	}
	return tool
}

func readChosen(entry gjson.Result) wire.Chosen {
	kind := entry.Get("type").Str
	return wire.Chosen{ID: wire.ToolID{Name: entry.Get(gjson.Escape(kind) + ".name").Str}, Kind: wire.Kind(kind), Raw: entry.Raw}
}

func readMessage(r *wire.Request, in *rawjson.Cursor, index int) {
	item, mark, firstCall := wire.Item{Type: wire.ItemMessage}, in.Consumed(), len(r.Calls)
	var callID string
	var answersOtherwise bool
	for key := range in.Members {
		switch key {
		case "role":
			item.Role = in.Text()
		case "content":
			item.Content = wire.Content(in.RawUnlessNull())
		case "tool_call_id":
			callID = in.Text()
		case "function_call", "refusal", "audio":
			answersOtherwise = in.RawUnlessNull() != "" || answersOtherwise
		case "tool_calls":
			r.Calls = r.Calls[:firstCall]
			for position := range in.Elements {
				call := readCall(in)
				call.Item, call.Index = index, position
				r.Calls = append(r.Calls, call)
				in.Stop(reading.PastLimit(r))
			}
		}
	}
	item.Raw, item.Offset = in.Since(mark)
	mayBeEmpty := item.Role == "function" || item.Role == "assistant" && (answersOtherwise || len(r.Calls) > firstCall)
	if item.Content == "" && !mayBeEmpty {
		r.Problems = append(r.Problems, wire.Problem{
			At: wire.ItemRef(index).Member("content"), Expected: "content, or in an assistant message tool_calls", Actual: "neither, with the role " + item.Role,
		})
	}
	for i := firstCall; i < len(r.Calls); i++ {
		refuseNamespace(r, r.Calls[i].Ref(), r.Calls[i].Tool, r.Calls[i].Raw, "a Chat Completions call")
	}
	if item.Role == "tool" {
		r.Results = append(r.Results, wire.Result{Kind: wire.KindFunction, CallID: callID, Output: item.Content, Item: index})
		item.Type, item.Content = wire.ItemFunctionOutput, ""
	}
	r.Items = append(r.Items, item)
}

// refuseNamespace notes a namespace member in a call or a chosen tool, where translators leave it behind.
func refuseNamespace(r *wire.Request, at wire.Ref, tool wire.ToolID, raw, what string) {
	if !strings.Contains(raw, `"namespace"`) {
		return
	}
	for _, holder := range []wire.Ref{at, at.Member(string(at.Kind))} {
		if member := holder.Member("namespace"); gjson.Get(raw, string(member.Below)).Type != gjson.Null {
			r.Problems = append(r.Problems, wire.Problem{At: member, Tool: tool, Expected: "no namespace in " + what, Actual: "a namespace member"})
		}
	}
}

// readCall reads an entry of tool_calls, or a streamed piece of one.
func readCall(in *rawjson.Cursor) wire.Call {
	call, mark := wire.Call{Kind: wire.KindFunction}, in.Consumed()
	for key := range in.Members {
		switch {
		case key == "id":
			call.CallID = in.Text()
		case wire.Kind(key).Named() && in.Peek() == '{':
			call.Kind = wire.Kind(key)
			for key := range in.Members {
				switch key {
				case "name":
					call.Tool.Name = in.Text()
				case reading.PayloadKey(call.Kind):
					call.RawPayload = in.Raw()
				}
			}
		}
	}
	call.Payload = gjson.Parse(call.RawPayload).String()
	call.Raw, call.Offset = in.Since(mark)
	return call
}

func (api) ReadContent(content wire.Content) []wire.ContentPart {
	return reading.Content(content, "image_url.detail", "image_url.url", "file.file_data", "file.file_id")
}
