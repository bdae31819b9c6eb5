package judge

import (
	"net/http"
	"slices"
	"testing"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

func TestAMemberThatTheProviderLeftOutIsNotTheTranslatorsFault(t *testing.T) {
	const (
		bareItem = `{"type":"reasoning","id":"rs_1"}`
		bare     = `{"id":"r","model":"m","output":[` + bareItem + `]}`
		whole    = `{"id":"r","model":"m","created_at":1,"output":[{"type":"reasoning","id":"rs_1","summary":[]}]}`
	)
	event := func(kind, members string) string {
		return wire.Event{Name: kind, Data: `{"type":"` + kind + `",` + members + `}`}.String()
	}
	stream := event("response.output_item.done", `"output_index":0,"item":`+bareItem) + event("response.completed", `"response":`+bare)
	hop := func(reply string) wire.Hop {
		request := &wire.Message{Method: http.MethodPost, Path: "/responses", Body: `{"input":"Hi","stream":` + wire.Encode(wire.IsStream(reply)) + `}`}
		return wire.Hop{Request: request, Response: &wire.Message{Status: http.StatusOK, Body: reply}}
	}
	for _, c := range []struct {
		name, sent, passed string
		want               []string
	}{
		{"a body became a stream", bare, stream, nil},
		{"a stream became a body", stream, bare, nil},
		{"the translator lost them", whole, stream, []string{eventShape.ID}},
	} {
		var judgement Judgement
		turn := &Turn{Exchange: wire.Exchange{Client: hop(c.passed), Upstream: []wire.Hop{hop(c.sent)}}}
		shapeCheck{readTurn(Setting{Profile: provider.Strict(), Level: Hardened}, turn, 0, &judgement)}.run()
		if got := judgement.Broken(); !slices.Equal(got, c.want) {
			t.Errorf("%s: broke %v, want %v", c.name, got, c.want)
		}
	}
}
