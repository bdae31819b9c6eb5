package codex

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// canBeMade reports whether Codex can come by a piece of history itself, by running what a model calls.
func canBeMade(item play.Item) bool {
	unusual := func(call play.Call) bool {
		return call.Result != "" && call.Result != play.InParts && call.Result != play.WithImage || call.Output != "" || call.OutputSize > 0
	}
	return item.Kind == play.Search || item.Kind == play.Additional || item.Kind == play.Calls && !item.Between && !slices.ContainsFunc(item.Calls, unusual)
}

// isHanded reports whether a history is handed to Codex as items, since it cannot all be made.
func isHanded(history []play.Item) bool {
	return slices.ContainsFunc(history, func(item play.Item) bool { return !canBeMade(item) })
}

// lead brings Codex to the first request of a case, with its history.
func (p *realPlay) lead(ctx context.Context, s *session, first *play.Case) error {
	history, handed := first.History, []string(nil)
	if isHanded(history) {
		history, handed = nil, play.RenderItems(history)
		if _, err := s.call(ctx, "thread/inject_items", "threadId", s.thread, "items", rawjson.Array(handed...)); err != nil {
			return err
		}
	}
	if listed := lists.Only(first.Tools, p.serves); p.dialect == play.Searching && len(listed) > 0 {
		history = append([]play.Item{{Kind: play.Search, Tools: listed}}, history...)
	}
	err := s.begin(ctx, "outputSchema", outputSchema(first))
	for _, item := range history {
		if err == nil {
			err = p.makeHistory(ctx, s, item)
		}
	}
	if err != nil {
		return err
	}
	if why := cmp.Or(s.mismatch(first), s.changed(handed)); why != "" {
		return inexpressible(why)
	}
	return nil
}

// changed says how the pending request lacks what Codex was handed, or is empty.
func (s *session) changed(handed []string) string {
	request, _ := responses.ReadRequest(`{"input":` + rawjson.Array(handed...) + `}`) // toolcert wrote it
	kept := func(item wire.Item) bool {
		return s.pending.Holds(item.Type) && strings.Contains(s.pending.Raw, marker.Text.First(item.Raw))
	}
	if handed != nil && (len(lists.Only(request.Items, kept)) < len(handed) || len(s.pending.Results) < len(request.Results)) {
		return "the real Codex drops a part of the scenario's history"
	}
	if handed != nil && len(lists.Without(s.pending.Results, isSearch)) > len(request.Results) {
		return "the real Codex gives each call a result"
	}
	return ""
}

func isSearch(result wire.Result) bool { return result.Kind == wire.KindSearch }

// makeHistory gives Codex a piece of history, by answering it as a model that makes those calls.
func (p *realPlay) makeHistory(ctx context.Context, s *session, item play.Item) error {
	calls := item.Calls
	if item.Kind == play.Search {
		calls = []play.Call{{To: wire.SearchID, Kind: wire.KindSearch, Payload: new(query(item.Tools))}}
	}
	if len(calls) == 0 {
		return nil
	}
	var stream strings.Builder
	w := responses.NewWriter(marker.Random(), s.pending.Request, 0, func(event wire.Event) { stream.WriteString(event.String()) })
	put := func(output *responses.OutputItem, text string) {
		w.Append(output, text)
		w.Close(output)
	}
	// A provider that wants its reasoning back would have sent some.
	if _, wanted := p.harness.Profile.Rule(provider.ReasoningReplay, apis.OfStyle(p.harness.Style)); wanted {
		put(w.OpenReasoning(), "Let me think.")
	}
	for _, call := range lists.Map(calls, play.Call.Made) {
		put(w.OpenCall(call.Tool, call.Kind, call.CallID), call.Payload)
	}
	w.Complete(nil)
	s.servers.showImages(slices.ContainsFunc(calls, func(call play.Call) bool { return call.Result == play.WithImage }))
	defer s.servers.showImages(false)
	if _, err := s.answer(ctx, &wire.Message{Status: http.StatusOK, Body: stream.String()}); err != nil || s.pending != nil {
		return err
	}
	return inexpressible("the real Codex does not take the scenario's history: " + cmp.Or(s.failure(), "it ended the turn"))
}
