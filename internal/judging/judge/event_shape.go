package judge

import (
	"cmp"
	"mime"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// shapeCheck holds a 2xx reply to what clients other than Codex need to read it, however it ended.
type shapeCheck struct{ *turnFacts }

func (t shapeCheck) run() {
	reply, message := t.clientReply.Reply, t.turn.Client.Response
	isRead := len(reply.Events) > 0 || reply.Ending == wire.Completed
	if !t.applies(eventShape) || !isRead {
		return
	}
	t.checkMembers()
	if message.Socket != nil {
		return
	}
	if reply.Streamed {
		events := wire.Events(message.Body)
		t.checkEventLines(events)
		t.checkEventsWhole(events)
	}
	if t.live {
		t.checkContentType(message.Header.Get("Content-Type"))
	}
}

// checkMembers reports each kind of place once, and none that the provider's own reply has.
func (t shapeCheck) checkMembers() {
	ofProvider := map[string]bool{}
	if t.providerRepliedAlike() {
		for _, misfit := range responses.CheckReply(t.upstreamReply) {
			ofProvider[withoutEvent(misfit.Member)] = true
		}
	}
	seen := map[wire.Path]bool{}
	for _, misfit := range responses.CheckReply(t.clientReply.Reply) {
		if !seen[misfit.Member] && !ofProvider[withoutEvent(misfit.Member)] {
			t.reportClient(eventShape, Finding{
				Path: misfit.At.Below.String(), Expected: misfit.Expected, Actual: quote(misfit.Actual),
				Message: string(misfit.Member) + " is missing or of another type, and typed clients fail on that",
			})
		}
		seen[misfit.Member] = true
	}
}

// providerRepliedAlike reports an upstream reply in the client's own API, whose flaws a translator may pass on.
func (t shapeCheck) providerRepliedAlike() bool {
	return t.upstreamReply != nil && (t.upstreamReply.Events != nil || t.upstreamReply.Response.Exists())
}

var (
	inItem     = regexp.MustCompile(`^.*\.(item|output)\.`)
	inResponse = regexp.MustCompile(`^.*\.response\.`)
)

// withoutEvent names a member of an item or of the response, wherever that is shown. A translator
// may make a stream of a body, a body of a stream, or the final output of the done events.
func withoutEvent(member wire.Path) string {
	return inResponse.ReplaceAllString(inItem.ReplaceAllString(string(member), "item."), "response.")
}

// checkEventLines is for clients that listen for events by name.
func (t shapeCheck) checkEventLines(events []wire.Event) {
	event, found := lists.First(events, isMisnamed)
	if !found || t.providerRepliedAlike() && slices.ContainsFunc(wire.Events(t.hop.Response.Body), isMisnamed) {
		return
	}
	t.reportClient(eventShape, Finding{
		Expected: quote("event: " + gjson.Get(event.Data, "type").Str), Actual: quote(cmp.Or(event.Name, nothing)),
		Message: "an event's line does not name its type, so a client that listens by name misses it",
	})
}

// checkEventsWhole lets a stream end in any place, but not go on behind an event that is no JSON.
func (t shapeCheck) checkEventsWhole(events []wire.Event) {
	for _, event := range events {
		if !event.Unterminated && event.Data != wire.Done && event.Data != "" && !wire.IsObject(event.Data) {
			t.reportClient(eventShape, Finding{
				Expected: "a JSON object", Actual: quote(event.Data), Message: "an event's data is no JSON object, on which OpenAI's SDKs fail",
			})
			return
		}
	}
}

func isMisnamed(event wire.Event) bool {
	kind := gjson.Get(event.Data, "type").Str
	return kind != "" && kind != event.Name
}

func (t shapeCheck) checkContentType(header string) {
	want := "application/json"
	if t.clientReply.Reply.Streamed {
		want = "text/event-stream"
	}
	got, _, _ := mime.ParseMediaType(header) // it is empty for a header that cannot be read
	if got != want {
		t.reportClient(eventShape, Finding{
			At: wire.Ref{Part: wire.PartHeader}.Member("Content-Type"), Expected: want, Actual: quote(cmp.Or(header, nothing)),
			Message: "the reply has another Content-Type than clients and servers on the way go by",
		})
	}
}
