package play

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// Some programs listen a second or two before their routes work.
const warmUpTime = 5 * time.Second

var (
	styleProbe = Case{Tools: []Tool{{ID: wire.ToolID{Namespace: "mcp__probe", Name: "ping"}}}}
	plainProbe = Case{}
	// Some proxies demand instructions, which not every request of Codex's has.
	codexProbe = Case{Tools: styleProbe.Tools, Dialect: Direct}
	// Some servers refuse every member that they do not know, such as the id of a message.
	bareProbe      = Case{Members: `{"input":"Go ahead.","store":null}`}
	bareStyleProbe = Case{Tools: styleProbe.Tools, Members: bareProbe.Members}
)

// probe is a request that asks only whether the translator passes it on.
type probe struct {
	Case
	streamed bool
}

func (h *Harness) probe(ctx context.Context, p probe) (judge.Turn, error) {
	out, err := p.render(h.Model, p.streamed, nil)
	if err != nil {
		return judge.Turn{}, err
	}
	if h.losesText {
		out.token = anyRequest
	}
	return (&Sending{harness: h, c: &p.Case, out: out, group: newGroup(1)}).play(ctx)
}

// findStyle probes until a request reaches the mock.
func (h *Harness) findStyle(ctx context.Context) error {
	modelGiven := h.Model != ""
	h.Model = cmp.Or(h.Model, DefaultModel)
	for warm := time.Now().Add(min(warmUpTime, h.Timeout)); ; sleep(ctx, pollInterval) {
		turn, err := h.probeEachWay(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if h.Style != "" {
			return nil
		}
		if h.strays.Load() > 0 && h.answersWithoutText(ctx) {
			return nil
		}
		var models []string
		if err == nil && !turn.Client.Response.TimedOut() {
			models = h.models(ctx)
		}
		// With several models, a guess could spend the user's money at a real provider.
		if !modelGiven && len(models) == 1 && models[0] != h.Model {
			h.Model, modelGiven = models[0], true
			continue
		}
		starting := h.running().Exited != nil && h.running().Exited() == nil && (err != nil || mayBeStarting(turn.Client.Response))
		switch {
		case starting && time.Now().Before(warm):
		case err != nil && h.running().Exited != nil:
			return h.gone(err)
		case err != nil:
			return fmt.Errorf("%w\nStart the proxy first, with %s as its upstream, and check the URL in --proxy", err, h.upstream)
		default:
			return fmt.Errorf("the first request to %s got nowhere: %s\n%s", h.running().URL, cmp.Or(h.failure(&turn, true), "it was answered, but not with the mock's reply to it"), h.advice(turn.Client.Response, models))
		}
	}
}

// answersWithoutText sets the style of a translator that drops the user's text, which so gets a verdict. The client must
// get the mock's answer, since a proxy may also check the mock's health and send the request itself to a real provider.
func (h *Harness) answersWithoutText(ctx context.Context) bool {
	h.losesText, h.workingProbe = true, probe{styleProbe, true}
	turn, err := h.probe(ctx, h.workingProbe)
	isRelayed := func(hop wire.Hop) bool {
		said := marker.Text.First(apis.ReadReply(hop).Text)
		return said != "" && strings.Contains(client.Read(turn.Client.Response, true).Reply.Text, said)
	}
	h.losesText = err == nil && slices.ContainsFunc(turn.Upstream, isRelayed)
	if h.losesText {
		learnHeaders(h.Secrets, turn)
		h.learnStyle(&turn)
	}
	return h.losesText
}

// probeEachWay sets the style if it can, and returns the first probe. A
// translator that refuses namespaces or streams outright still gets a verdict.
func (h *Harness) probeEachWay(ctx context.Context) (judge.Turn, error) {
	try := func(p probe) (judge.Turn, error) {
		turn, err := h.probe(ctx, p)
		if err == nil && !turn.Client.Response.TimedOut() {
			learnHeaders(h.Secrets, turn)
			h.learnStyle(&turn)
			h.workingProbe = p
		}
		return turn, err
	}
	first, err := try(probe{styleProbe, true})
	if err != nil || first.Client.Response.TimedOut() || first.Client.Response.Status/100 == 2 {
		return first, err
	}
	for _, next := range []probe{{styleProbe, false}, {plainProbe, true}, {codexProbe, true}, {bareStyleProbe, true}, {bareProbe, true}} {
		if err == nil && h.Style == "" {
			_, err = try(next)
		}
	}
	return first, nil
}

func (h *Harness) learnStyle(turn *judge.Turn) {
	asked, _ := responses.ReadRequest(turn.Client.Request.Body) // toolcert wrote it
	for _, hop := range turn.Upstream {
		if request, err := apis.ReadRequest(hop.Request); err == nil && (h.Style == "" || len(request.Tools) > 0) {
			h.Style = judge.StyleOf(asked, request)
			// A translator that refused the probes with a namespace has flattened none.
			if len(asked.Namespaces) == 0 {
				h.Style = wire.Style(request.API.Name())
			}
		}
	}
}

func mayBeStarting(reply *wire.Message) bool {
	return !reply.TimedOut() && (reply.Status == 0 || reply.Status == http.StatusNotFound || reply.Status >= http.StatusInternalServerError)
}

// models returns the ids that the translator lists, if it does.
func (h *Harness) models(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, min(h.Timeout, warmUpTime))
	defer cancel()
	request, err := h.newRequest(ctx, http.MethodGet, "/models", "", nil)
	if err != nil {
		return nil
	}
	response, err := h.client.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	body, _ := wire.ReadBody(response.Body, "", response.ContentLength) // a broken list is no list
	return lists.Map(gjson.Get(body, "data.#.id").Array(), func(id gjson.Result) string { return id.Str })
}

func (h *Harness) advice(reply *wire.Message, models []string) string {
	pickModel := "Pass a model that the proxy routes to " + h.upstream + " with --model"
	if len(models) > 0 {
		pickModel += "; it lists " + display.Clip(strings.Join(models, ", "), maxFailure)
	}
	switch status := reply.Status; {
	case reply.TimedOut():
		return "The proxy hangs. If it is only slow, raise --timeout"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return "Pass the key that the proxy expects with --api-key or TOOLCERT_API_KEY"
	case status/100 == 3:
		return "It redirects to " + reply.Header.Get("Location") + ", and toolcert follows no redirect. Give --proxy the final base URL"
	case h.strays.Load() > 0:
		return "Requests reached the mock without the user's text, by which toolcert tells its scenarios apart. The proxy must pass that text on"
	case status/100 != 2 && strings.Contains(strings.ToLower(reply.Body), "model"):
		return fmt.Sprintf("The model was %q. %s", h.Model, pickModel)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return "toolcert posts to " + h.running().URL + "/responses. Check that the proxy serves the Responses API there"
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity:
		return fmt.Sprintf("The proxy refused even a request of one line of text, and its own log may say why. The model was %q. %s", h.Model, pickModel)
	}
	return fmt.Sprintf("Nothing reached the mock. Set the proxy's upstream to %s. The model was %q. %s", h.upstream, h.Model, pickModel)
}
