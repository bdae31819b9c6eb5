package anthropic_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/testing/apitest"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/anthropic"
)

func newClient(options ...option.RequestOption) sdk.Client {
	return sdk.NewClient(append(options, option.WithAPIKey("key"), option.WithMaxRetries(0))...)
}

// ask returns the message that the SDK makes of a reply.
func ask(t *testing.T, client sdk.Client, params sdk.MessageNewParams, streamed bool) (*sdk.Message, error) {
	if !streamed {
		return client.Messages.New(t.Context(), params)
	}
	var message sdk.Message
	stream := client.Messages.NewStreaming(t.Context(), params)
	defer stream.Close()
	for stream.Next() {
		if err := message.Accumulate(stream.Current()); err != nil {
			return nil, err
		}
	}
	return &message, stream.Err()
}

func opening() sdk.MessageNewParams {
	return sdk.MessageNewParams{
		Model: "mock", MaxTokens: 2048, Thinking: sdk.ThinkingConfigParamOfEnabled(1024),
		Messages: []sdk.MessageParam{sdk.NewUserMessage(sdk.NewTextBlock("Read a.txt."))},
		Tools:    []sdk.ToolUnionParam{sdk.ToolUnionParamOfTool(sdk.ToolInputSchemaParam{Properties: map[string]any{}}, "read")},
	}
}

func TestTheSDKHoldsAConversationWithTheMock(t *testing.T) {
	server := httptest.NewServer(mockupstream.New(mockupstream.Options{Director: func(r *wire.Request) (mockupstream.Reply, bool) {
		read := wire.Call{Tool: wire.ToolID{Name: "read"}, Kind: wire.KindFunction, CallID: "call_1", Payload: `{"path":"a.txt"}`}
		return mockupstream.Reply{Reasoning: "Hm.", Calls: []wire.Call{read}, Shapes: []wire.Shape{anthropic.ShapeRedactedThinking}}, len(r.Results) == 0
	}}))
	defer server.Close()
	for _, base := range []string{server.URL, server.URL + "/v1"} {
		client := newClient(option.WithBaseURL(base))
		for _, streamed := range []bool{false, true} {
			params := opening()
			first, err := ask(t, client, params, streamed)
			if err != nil || first.StopReason != sdk.StopReasonToolUse || len(first.Content) != 3 || first.Content[1].Thinking != "Hm." {
				t.Fatalf("%v: %+v", err, first)
			}
			params.Messages = append(params.Messages, first.ToParam(), sdk.NewUserMessage(sdk.NewToolResultBlock(first.Content[2].ID, "Done.", false)))
			if second, err := ask(t, client, params, streamed); err != nil || second.StopReason != sdk.StopReasonEndTurn {
				t.Fatalf("%v: %+v", err, second)
			}
			params.Messages[1].Content[1].OfThinking.Signature = "EqQB"
			_, err = ask(t, client, params, streamed)
			if refusal, is := errors.AsType[*sdk.Error](err); !is || refusal.StatusCode != http.StatusBadRequest || refusal.Type() != sdk.ErrorTypeInvalidRequestError {
				t.Errorf("another signature gets %v", err)
			}
		}
		models, err := client.Models.List(t.Context(), sdk.ModelListParams{})
		if err != nil || len(models.Data) != 1 || models.Data[0].CreatedAt.IsZero() {
			t.Errorf("%v: %+v", err, models)
		}
		count, err := client.Messages.CountTokens(t.Context(), sdk.MessageCountTokensParams{Model: "mock", Messages: opening().Messages})
		if err != nil || count.InputTokens == 0 {
			t.Errorf("%v: %+v", err, count)
		}
	}
}

// throughSDK is what is left of a request after the SDK's types have held it.
func throughSDK(body string) (string, error) {
	var params sdk.MessageNewParams
	if err := json.Unmarshal([]byte(body), &params); err != nil {
		return "", err
	}
	again, err := json.Marshal(params)
	return string(again), err
}

// typed leaves out what the SDK's types do not hold: stream is a method, and of a schema they keep only the usual keywords.
func typed(body string) string {
	tools := rawjson.Map(gjson.Get(body, "tools"), func(_ string, tool gjson.Result) string {
		return rawjson.With(tool.Raw, "input_schema", tool.Get("input_schema.{type,properties,required}").Raw)
	})
	return rawjson.With(body, "stream", "", "tools", tools)
}

// The SDK reads the user's numbers as floats.
var inexact = []string{"big-integers/replayed-arguments", "big-integers/schema-constant"}

func TestTheSDKReadsAllThatTheReferenceAndTheMockSend(t *testing.T) {
	if again, _ := throughSDK(request(`"store":false,`, hello)); gjson.Get(again, "store").Exists() {
		t.Fatal("the SDK keeps a member that the API lacks, so it shows nothing")
	}
	for _, hop := range apitest.UpstreamHops(t, anthropic.Style) {
		again, err := throughSDK(hop.Request.Body)
		if err != nil || !wire.SameJSON(typed(again), typed(hop.Request.Body)) && !slices.Contains(inexact, hop.Scenario) {
			t.Errorf("%s: %v\n sent %.1500s\n kept %.1500s", hop.Scenario, err, hop.Request.Body, again)
		}
		message, err := ask(t, newClient(option.WithHTTPClient(apitest.Replaying(hop.Response))), opening(), wire.IsStream(hop.Response.Body))
		switch ours := anthropic.API.ReadReply(hop.Response); {
		case ours.Ending == wire.Failed && err == nil:
			t.Errorf("%s: the SDK sees no error", hop.Scenario)
		case ours.Ending == wire.Completed && (err != nil || !agree(message, ours)):
			t.Errorf("%s: %v\nthe SDK reads %+v\nand we read %+v", hop.Scenario, err, message, ours)
		}
	}
}

func agree(message *sdk.Message, ours *wire.Reply) bool {
	var text, reasoning string
	var calls []sdk.ContentBlockUnion
	for _, block := range message.Content {
		text, reasoning = text+block.Text, reasoning+block.Thinking
		if block.Type == "tool_use" {
			calls = append(calls, block)
		}
	}
	usage := message.Usage
	return text == ours.Text && reasoning == ours.Reasoning && usage.InputTokens+usage.CacheReadInputTokens+usage.OutputTokens == ours.Usage.Total &&
		slices.EqualFunc(calls, ours.Calls, func(block sdk.ContentBlockUnion, call wire.Call) bool {
			return block.ID == call.CallID && block.Name == call.Tool.Name && wire.SameValue(string(block.Input), cmp.Or(call.Payload, "{}"))
		})
}
