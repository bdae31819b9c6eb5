package mockupstream_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

func sample(shapes ...wire.Shape) mockupstream.Reply {
	return mockupstream.Reply{Reasoning: "Let me think.", Text: "Voilà 🙂", Shapes: shapes, Calls: []wire.Call{
		{Tool: wire.ToolID{Name: "apply_patch"}, Kind: wire.KindCustom, CallID: "call_1", Payload: "*** Begin\n世界\n*** End"},
		{Tool: wire.ToolID{Name: "read"}, Kind: wire.KindFunction, CallID: "call_2", Payload: `{"path":"a\\b\n","deep":{"é":[1]}}`},
		{Tool: wire.ToolID{Name: "read"}, Kind: wire.KindFunction, CallID: "call_3", Payload: `{"path":"the second one"}`},
	}}
}

func answer(api wire.API, streamed bool, reply mockupstream.Reply) string {
	return do(directed(nil, reply), "POST", api.Endpoint(), request(api, streamed)).Body.String()
}

func sameCall(a, b wire.Call) bool {
	return a.Tool == b.Tool && a.Kind == b.Kind && a.CallID == b.CallID && a.Payload == b.Payload
}

func roundTrip(t rapid.TB, api wire.API, streamed bool, sent mockupstream.Reply) {
	body := answer(api, streamed, sent)
	want := slices.Clone(sent.Calls)
	if api == chat.API && slices.Contains(sent.Shapes, wire.ShapeNoID) {
		for i := range want {
			want[i].CallID = ""
		}
	}
	for i := range want {
		if api == responses.API && want[i].Tool.Namespace == "" && slices.Contains(sent.Shapes, wire.ShapeOwnNamespace) {
			want[i].Tool.Namespace = want[i].Tool.Name
		}
	}
	got := api.ReadReply(&wire.Message{Body: body})
	if got.Streamed != (streamed && !slices.Contains(sent.Shapes, wire.ShapeNoStream)) || got.Ending != wire.Completed || got.Text != sent.Text || got.Reasoning != sent.Reasoning || !slices.EqualFunc(got.Calls, want, sameCall) {
		t.Errorf("%s with %q reads as %+v:\n%s", api, sent.Shapes, got.Calls, body)
	}
}

func TestEveryShapeAndPairOfShapesRoundTrips(t *testing.T) {
	if testing.Short() {
		t.Skip("thousands of replies, one at a time")
	}
	shapes := wire.Shapes()
	for _, api := range apis {
		for i, a := range shapes {
			roundTrip(t, api, false, sample(a))
			for _, b := range shapes[i:] {
				// Cuts change no byte and take time, so once is enough.
				if b != wire.ShapeSplitBytes || a == b {
					roundTrip(t, api, true, sample(a, b))
				}
			}
		}
	}
}

func TestAnyTextRoundTripsInAnyShapes(t *testing.T) {
	uncut := slices.DeleteFunc(wire.Shapes(), func(s wire.Shape) bool { return s == wire.ShapeSplitBytes })
	replies := rapid.Custom(func(t *rapid.T) mockupstream.Reply {
		reply := sample(rapid.SliceOf(rapid.SampledFrom(uncut)).Draw(t, "shapes")...)
		reply.Text, reply.Calls[1].Payload = rapid.String().Draw(t, "text"), wire.Encode(map[string]string{"a": rapid.String().Draw(t, "argument")})
		return reply
	})
	for seed := range 200 {
		roundTrip(t, apis[seed%2], true, replies.Example(seed))
	}
}

func TestShapesShowOnTheWire(t *testing.T) {
	tidy := answer(chat.API, true, sample())
	for shape, sign := range map[wire.Shape]struct {
		text string
		gone bool
	}{
		wire.ShapeEmptyRepeats:   {text: `"id":"","function":{"name":""`},
		wire.ShapeRepeatedHeader: {text: `"id":"call_3","type":"function","function":{"name":"read","arguments":"{`},
		wire.ShapeNoID:           {text: `"id":"call_`, gone: true},
		wire.ShapeNoIndex:        {text: `"tool_calls":[{"index"`, gone: true},
		wire.ShapeWholeCall:      {text: `"name":"read","arguments":"{\"path\":\"the second one\"}"`},
		wire.ShapeFinishStop:     {text: `"finish_reason":"stop"`},
		wire.ShapeNoFinish:       {text: `"finish_reason":"`, gone: true},
		wire.ShapeEmptyChoices:   {text: `"choices":[]}`},
		wire.ShapeNoUsage:        {text: `"usage"`, gone: true},
		wire.ShapeSplitName:      {text: `"name":"ad"`},
		wire.ShapeEmptyMembers:   {text: `"tool_calls":[]`},
		wire.ShapeNullMembers:    {text: `"tool_calls":null`},
		wire.ShapeFewMembers:     {text: `"object"`, gone: true},
		wire.ShapeEarlyFinish:    {text: `}]},"finish_reason":"tool_calls"}],"usage"`},
		wire.ShapeRunningUsage:   {text: `"finish_reason":null}],"usage"`},
		wire.ShapeNoDone:         {text: wire.Done, gone: true},
		wire.ShapeReasoningKey:   {text: `"reasoning":`},
		wire.ShapeRefusal:        {text: `"refusal":`},
		wire.ShapeBareDetails:    {text: "cached_tokens", gone: true},
		wire.ShapeFinishTwice:    {text: `"finish_reason":"tool_calls"}],"usage"`},
		wire.ShapeOneIndex:       {text: `"index":0,"id":"call_3"`},
		wire.ShapeIndexFromOne:   {text: `"index":3,"id":"call_3"`},
		wire.ShapeLateName:       {text: `"id":"call_3","type":"function","function":{"name":""`},
		wire.ShapeOneChunk:       {text: `"content":"Voilà 🙂","reasoning_content":"Let me think.","tool_calls"`},
		wire.ShapeLateText:       {text: `"content":"🙂"},"finish_reason":null}]}` + "\n\n" + `data: {"id":"chatcmpl-mock1","object":"chat.completion.chunk","created":1767225600,"model":"m","choices":[{"index":0,"delta":{},`},
		wire.ShapeBothReasonings: {text: `"reasoning_content":"Let ","reasoning":"Let "`},
		wire.ShapeContentParts:   {text: `"content":[{"type":"text"`},
		wire.ShapeNoStream:       {text: "data:", gone: true},
		wire.ShapeTinyDeltas:     {text: `"content":" "`},
		wire.ShapeNoSpace:        {text: "data: ", gone: true},
		wire.ShapeCRLF:           {text: "\r\n\r\n"},
		wire.ShapeComments:       {text: "\n: keep-alive\n\n"},
	} {
		if strings.Contains(tidy, sign.text) != sign.gone || strings.Contains(answer(chat.API, true, sample(shape)), sign.text) == sign.gone {
			t.Errorf("%q makes no difference to %s", shape, sign.text)
		}
	}
	for _, api := range apis {
		if body := answer(api, true, sample(wire.ShapeInterleaved)); strings.Index(body, "call_3") > strings.Index(body, "End") {
			t.Errorf("%s: the first call ends before the last begins:\n%s", api, body)
		}
	}
}

// flushRecorder keeps the body as it stood at each flush.
type flushRecorder struct {
	*httptest.ResponseRecorder
	flushed []string
}

func (r *flushRecorder) Flush() { r.flushed = append(r.flushed, r.Body.String()) }

func TestSplitBytesCutsInsideCharactersAndEscapes(t *testing.T) {
	for _, shapes := range [][]wire.Shape{nil, {wire.ShapeSplitBytes}} {
		recorder := &flushRecorder{ResponseRecorder: httptest.NewRecorder()}
		directed(nil, sample(shapes...)).ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/chat/completions", strings.NewReader(request(chat.API, true))))
		inCharacter := slices.ContainsFunc(recorder.flushed, func(s string) bool { return !utf8.ValidString(s) })
		inEscape := slices.ContainsFunc(recorder.flushed, func(s string) bool { return strings.HasSuffix(s, `\`) })
		if cut := shapes != nil; inCharacter != cut || inEscape != cut || (len(recorder.flushed) > 0) != cut {
			t.Errorf("%q: %d flushes, in a character %v, in an escape %v", shapes, len(recorder.flushed), inCharacter, inEscape)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		mode                mockupstream.FailureMode
		status, wholeStatus int
		ending              wire.Ending
	}{
		{mockupstream.FailBefore, 429, 429, ""},
		{mockupstream.FailInside, 200, 500, wire.Failed},
		{mockupstream.FailCut, 200, 200, wire.Cut},
		{mockupstream.FailDrop, 200, 200, wire.Cut},
		{mockupstream.FailLength, 200, 200, wire.Incomplete},
	} {
		for _, api := range apis {
			for streamed, status := range map[bool]int{true: c.status, false: c.wholeStatus} {
				observed := make(chan *wire.Message, 1)
				reply := sample()
				reply.Failure = &mockupstream.Failure{Mode: c.mode, Status: 429, Message: "boom"}
				reply.Observe = func(_ context.Context, hop wire.Hop) { observed <- hop.Response }
				response := post(t, directed(nil, reply), api, request(api, streamed))
				raw, err := io.ReadAll(response.Body)
				response.Body.Close()
				body, seen, dropped := string(raw), <-observed, c.mode == mockupstream.FailDrop
				got := api.ReadReply(&wire.Message{Body: body})
				switch {
				case response.StatusCode != status || (err != nil) != dropped || (!seen.Broken.IsZero()) != dropped || seen.Body != body:
				case status != 200 && wire.ErrorMessage(body) != "boom":
				case status == 200 && (got.Ending != c.ending || (got.Failure == "boom") != (c.ending == wire.Failed)):
				case strings.Contains(body, "second one"), status == 200 && !strings.Contains(body, "call_2"):
				default:
					continue
				}
				t.Errorf("%s on %s, streamed %v: %d, %v, %s:\n%s", c.mode, api, streamed, response.StatusCode, err, got.Ending, body)
			}
		}
	}
}

func TestResponsesCarriesNamespacesAndSearches(t *testing.T) {
	for _, streamed := range []bool{true, false} {
		roundTrip(t, responses.API, streamed, mockupstream.Reply{Calls: []wire.Call{
			{Tool: wire.ToolID{Namespace: "ns", Name: "f"}, Kind: wire.KindFunction, CallID: "a"},
			{Tool: wire.SearchID, Kind: wire.KindSearch, CallID: "b", Payload: `{"query":"x"}`},
			{Tool: wire.SearchID, Kind: wire.KindSearch, CallID: "c", Payload: `not JSON`},
		}})
	}
}

// What a provider sends is what it takes back: a habit and its rule agree.
func TestEveryProviderAcceptsItsOwnReply(t *testing.T) {
	for _, profile := range provider.All() {
		for _, shape := range profile.Habits.Shapes {
			if !slices.Contains(wire.Shapes(), shape) {
				t.Errorf("%s has the unknown shape %q", profile.Name, shape)
			}
		}
		server := mockupstream.New(mockupstream.Options{Profile: profile})
		const start = `{"model":"m","tools":[{"type":"function","function":{"name":"f"}}],"messages":[{"role":"user","content":"call f"}`
		message := gjson.Get(do(server, "POST", "/chat/completions", start+"]}").Body.String(), "choices.0.message")
		result := `{"role":"tool","content":"ok","tool_call_id":` + message.Get("tool_calls.0.id").Raw + `}`
		if got := do(server, "POST", "/chat/completions", start+","+message.Raw+","+result+"]}"); got.Code != 200 {
			t.Errorf("%s refuses %s: %s", profile.Name, message.Raw, got.Body)
		}
	}
}

func TestHabitsShapeStreams(t *testing.T) {
	for name, sign := range map[string]string{
		"gemini":      `"tool_calls":[{"id":"call_3","type":"function","function":{"name":"read","arguments":"{`,
		"opencode-go": `"ond one\"}"}}]},"finish_reason":null}]}` + "\n\n" + `data: {"id":"chatcmpl-mock1","object":"chat.completion.chunk","created":1767225600,"model":"m","choices":[],`,
	} {
		profile, _ := provider.Named(name)
		if body := do(directed(profile, sample()), "POST", "/chat/completions", request(chat.API, true)).Body.String(); !strings.Contains(body, sign) {
			t.Errorf("%s lacks %s:\n%s", name, sign, body)
		}
	}
}

func TestShapesOfEventsShowOnTheWire(t *testing.T) {
	for shape, sign := range map[wire.Shape]string{
		wire.ShapeNoEventNames: "event:", wire.ShapeNoDeltas: ".delta", wire.ShapeClosingDone: wire.Done,
		wire.ShapeOtherEvents: "keepalive", wire.ShapeErrorEvent: "event: error", wire.ShapeNoSpace: "event:response",
		wire.ShapeChangingID: "resp_opening", wire.ShapeSealedContent: "reasoning_text",
	} {
		shows := func(shapes ...wire.Shape) bool {
			reply := sample(shapes...)
			reply.Failure = &mockupstream.Failure{Mode: mockupstream.FailInside}
			return strings.Contains(answer(responses.API, true, reply), sign)
		}
		if shows() == shows(shape) {
			t.Errorf("%s changes nothing about %q", shape, sign)
		}
	}
}
