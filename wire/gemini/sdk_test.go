package gemini_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"google.golang.org/genai"

	"github.com/toolcert/toolcert/internal/testing/apitest"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/gemini"
)

const modelName = "gemini-3-pro-preview"

func newClient(t *testing.T, base string, transport *http.Client) *genai.Client {
	t.Helper()
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{APIKey: "key", Backend: genai.BackendGeminiAPI, HTTPClient: transport, HTTPOptions: genai.HTTPOptions{BaseURL: base}})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

var config = &genai.GenerateContentConfig{
	SystemInstruction: genai.NewContentFromText("Be brief.", genai.RoleUser),
	ThinkingConfig:    &genai.ThinkingConfig{IncludeThoughts: true, ThinkingLevel: genai.ThinkingLevelLow},
	Tools: []*genai.Tool{{FunctionDeclarations: []*genai.FunctionDeclaration{{
		Name: "read", Parameters: &genai.Schema{Type: genai.TypeObject, Properties: map[string]*genai.Schema{"path": {Type: genai.TypeString, MinLength: new(int64(1))}}},
	}}}},
}

// ask returns the last response that the SDK makes of a reply, with the parts of all.
func ask(t *testing.T, client *genai.Client, contents []*genai.Content, streamed bool) (last *genai.GenerateContentResponse, err error) {
	if !streamed {
		return client.Models.GenerateContent(t.Context(), modelName, contents, config)
	}
	var parts []*genai.Part
	for last, err = range client.Models.GenerateContentStream(t.Context(), modelName, contents, config) {
		if err != nil || len(last.Candidates) == 0 {
			return last, err
		}
		parts = append(parts, slices.DeleteFunc(last.Candidates[0].Content.Parts, func(p *genai.Part) bool { return p.Text == "" && p.FunctionCall == nil })...)
		last.Candidates[0].Content.Parts = parts
	}
	return last, nil
}

func TestTheSDKHoldsAConversationWithTheMock(t *testing.T) {
	server := httptest.NewServer(mockupstream.New(mockupstream.Options{Director: func(r *wire.Request) (mockupstream.Reply, bool) {
		read := wire.Call{Tool: wire.ToolID{Name: "read"}, Kind: wire.KindFunction, CallID: "call_1", Payload: `{"path":"a.txt"}`}
		return mockupstream.Reply{Calls: []wire.Call{read}}, len(r.Results) == 0
	}}))
	defer server.Close()
	for _, base := range []string{server.URL, server.URL + "/v1"} {
		client := newClient(t, base, server.Client())
		for _, streamed := range []bool{false, true} {
			contents := genai.Text("Read a.txt.")
			first, err := ask(t, client, contents, streamed)
			if err != nil || len(first.FunctionCalls()) != 1 || first.FunctionCalls()[0].Args["path"] != "a.txt" {
				t.Fatalf("%v: %+v", err, first)
			}
			contents = append(contents, first.Candidates[0].Content, genai.NewContentFromFunctionResponse("read", map[string]any{"output": "Done."}, genai.RoleUser))
			if second, err := ask(t, client, contents, streamed); err != nil || second.Candidates[0].FinishReason != genai.FinishReasonStop || second.Text() == "" {
				t.Fatalf("%v: %+v", err, second)
			}
			contents[1].Parts[0].ThoughtSignature = nil
			_, err = ask(t, client, contents, streamed)
			if refusal, is := errors.AsType[genai.APIError](err); !is || refusal.Code != http.StatusBadRequest || refusal.Status != "INVALID_ARGUMENT" {
				t.Errorf("a call without its signature gets %v", err)
			}
		}
		models, err := client.Models.List(t.Context(), nil)
		if err != nil || len(models.Items) != 1 || models.Items[0].Name != "models/mock" {
			t.Errorf("%v: %+v", err, models)
		}
		count, err := client.Models.CountTokens(t.Context(), modelName, genai.Text("Hello."), nil)
		if err != nil || count.TotalTokens == 0 {
			t.Errorf("%v: %+v", err, count)
		}
	}
}

// sdkRequest is the body that the SDK builds of its types.
type sdkRequest struct {
	Contents          []*genai.Content        `json:"contents"`
	SystemInstruction *genai.Content          `json:"systemInstruction,omitempty"`
	Tools             []*genai.Tool           `json:"tools,omitempty"`
	ToolConfig        *genai.ToolConfig       `json:"toolConfig,omitempty"`
	GenerationConfig  *genai.GenerationConfig `json:"generationConfig,omitempty"`
}

// throughSDK is what is left of a request after the SDK's types have held it.
func throughSDK(body string) (string, error) {
	var held sdkRequest
	decoder := json.NewDecoder(bytes.NewReader([]byte(body)))
	decoder.UseNumber()
	if err := decoder.Decode(&held); err != nil {
		return "", err
	}
	again, err := json.Marshal(held)
	return string(again), err
}

// asSDKWrites has the stand-in in the standard alphabet of base64, and no empty arguments.
var asSDKWrites = strings.NewReplacer(gemini.StandIn, strings.ReplaceAll(gemini.StandIn, "_", "/"), `,"args":{}`, "")

func TestTheSDKReadsAllThatTheReferenceAndTheMockSend(t *testing.T) {
	if again, _ := throughSDK(request("", user(`{"text":"Hm.","cache_control":{}}`))); strings.Contains(again, "cache_control") {
		t.Fatal("the SDK keeps a member that the API lacks, so it shows nothing")
	}
	for _, hop := range apitest.UpstreamHops(t, gemini.Style) {
		sent := asSDKWrites.Replace(hop.Request.Body)
		if again, err := throughSDK(sent); err != nil || !wire.SameJSON(again, sent) {
			t.Errorf("%s: %v\n sent %.1500s\n kept %.1500s", hop.Scenario, err, sent, again)
		}
		response, err := ask(t, newClient(t, "http://mock.invalid", apitest.Replaying(hop.Response)), genai.Text("Hello."), wire.IsStream(hop.Response.Body))
		switch ours := gemini.API.ReadReply(hop.Response); {
		case ours.Ending == wire.Failed && err == nil:
			t.Errorf("%s: the SDK sees no error", hop.Scenario)
		case ours.Ending == wire.Completed && (err != nil || !agree(response, ours)):
			t.Errorf("%s: %v\nthe SDK reads %+v\nand we read %+v", hop.Scenario, err, response, ours)
		}
	}
}

func agree(response *genai.GenerateContentResponse, ours *wire.Reply) bool {
	texts := map[bool]string{}
	for _, part := range response.Candidates[0].Content.Parts {
		texts[part.Thought] += part.Text
	}
	return texts[false] == ours.Text && texts[true] == ours.Reasoning && int64(response.UsageMetadata.TotalTokenCount) == ours.Usage.Total &&
		slices.EqualFunc(response.FunctionCalls(), ours.Calls, func(theirs *genai.FunctionCall, call wire.Call) bool {
			var arguments map[string]any
			return theirs.ID == call.CallID && theirs.Name == call.Tool.Name &&
				json.Unmarshal([]byte(call.Payload), &arguments) == nil && wire.Encode(arguments) == wire.Encode(theirs.Args)
		})
}
