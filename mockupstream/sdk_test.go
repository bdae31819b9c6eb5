// The SDK takes most of a minute to compile for the race detector, and these tests do one thing at a time.
//go:build !race

package mockupstream_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolcert/toolcert/mockupstream"
)

// sdk is OpenAI's own client: a reader that shares no code with the mock.
func sdk(t *testing.T, handler http.Handler) *openai.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return new(openai.NewClient(option.WithBaseURL(server.URL+"/v1"), option.WithAPIKey("unused"), option.WithMaxRetries(0), option.WithHTTPClient(server.Client())))
}

func TestSDKReadsChat(t *testing.T) {
	sent := sample()
	client := sdk(t, directed(nil, sent))
	params := openai.ChatCompletionNewParams{Model: "m", Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage("hi")}}
	whole, err := client.Chat.Completions.New(t.Context(), params)
	if err != nil {
		t.Fatal(err)
	}
	if custom := whole.Choices[0].Message.ToolCalls[0].Custom; custom.Name != "apply_patch" || custom.Input != sent.Calls[0].Payload {
		t.Errorf("custom call: %+v", custom)
	}
	params.StreamOptions.IncludeUsage = openai.Bool(true)
	var streamed openai.ChatCompletionAccumulator
	stream := client.Chat.Completions.NewStreaming(t.Context(), params)
	for stream.Next() {
		if !streamed.AddChunk(stream.Current()) {
			t.Errorf("the SDK refuses %s", stream.Current().RawJSON())
		}
	}
	if err := stream.Err(); err != nil {
		t.Fatal(err)
	}
	for _, got := range []*openai.ChatCompletion{whole, &streamed.ChatCompletion} {
		choice := got.Choices[0]
		call := choice.Message.ToolCalls[1]
		if choice.Message.Content != sent.Text || choice.FinishReason != "tool_calls" || got.Usage.TotalTokens == 0 ||
			call.ID != "call_2" || call.Function.Name != "read" || call.Function.Arguments != sent.Calls[1].Payload {
			t.Errorf("read as %+v", got)
		}
	}
}

func TestSDKReadsResponses(t *testing.T) {
	sent := sample()
	sent.Calls[1].Tool.Namespace = "fs"
	client := sdk(t, directed(nil, sent))
	params := responses.ResponseNewParams{Model: "m", Input: responses.ResponseNewParamsInputUnion{OfString: openai.String("hi")}}
	whole, err := client.Responses.New(t.Context(), params)
	if err != nil {
		t.Fatal(err)
	}
	var (
		streamed  responses.Response
		arguments string
	)
	stream := client.Responses.NewStreaming(t.Context(), params)
	for stream.Next() {
		switch event := stream.Current().AsAny().(type) {
		case responses.ResponseFunctionCallArgumentsDeltaEvent:
			arguments += event.Delta
		case responses.ResponseCompletedEvent:
			streamed = event.Response
		case nil:
			t.Errorf("the SDK does not know %s", stream.Current().RawJSON())
		}
	}
	if err := stream.Err(); err != nil || arguments != sent.Calls[1].Payload+sent.Calls[2].Payload {
		t.Fatalf("deltas %s, error %v", arguments, err)
	}
	for _, got := range []*responses.Response{whole, &streamed} {
		custom, call := got.Output[2].AsCustomToolCall(), got.Output[3].AsFunctionCall()
		if got.OutputText() != sent.Text || got.Usage.TotalTokens == 0 || got.Output[0].AsReasoning().Summary[0].Text != sent.Reasoning || custom.Input != sent.Calls[0].Payload ||
			call.CallID != "call_2" || call.Namespace != "fs" || call.Name != "read" || call.Arguments != sent.Calls[1].Payload {
			t.Errorf("read as %s", got.RawJSON())
		}
	}
}

func TestSDKReadsModelsAndRejections(t *testing.T) {
	client := sdk(t, mockupstream.New(mockupstream.Options{}))
	if models, err := client.Models.List(t.Context()); err != nil || models.Data[0].ID != "mock" {
		t.Errorf("models %+v, error %v", models, err)
	}
	_, err := client.Chat.Completions.New(t.Context(), openai.ChatCompletionNewParams{
		Model: "m", Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage("hi")},
		Tools: []openai.ChatCompletionToolUnionParam{openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: strings.Repeat("a", 65)})},
	})
	if refusal, ok := errors.AsType[*openai.Error](err); !ok || refusal.StatusCode != http.StatusBadRequest || refusal.Param != "tools[0].function.name" || refusal.Code != "string_above_max_length" {
		t.Errorf("error %v", err)
	}
}
