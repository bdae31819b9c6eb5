package faulty

import (
	"context"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// A limit that WebSocket libraries often have by default.
const smallFrame = 1 << 20

func socketFaults() []Translator {
	kept := steps()
	return madeFor("websocket", codex, []Translator{{
		Name: "upgrade-as-bad-request", Rule: "upgrade-broken", Summary: "answers a request for a WebSocket with HTTP 400",
		socket: refusingUpgrades(http.StatusBadRequest),
	}, {
		Name: "ignores-prewarm", Rule: "prewarm-unanswered", Summary: "refuses a prewarm in a frame that Codex does not read",
		socket: onFrames(func(s *editedSocket, frame gjson.Result) string {
			return onPrewarm(func(gjson.Result) string {
				s.say(`{"type":"error","error":{"message":"Unknown parameter: generate."}}`)
				return ""
			})(frame)
		}, unedited),
	}, {
		Name: "drops-prewarm-input", Rule: "message-lost", Summary: "answers a prewarm, and forgets the prompt in it",
		socket: onFrames(plainly(onPrewarm(putRaw("input", "[]"))), unedited),
	}, {
		Name: "prewarm-by-header", Rule: "not-forwarded", Summary: "takes every frame for a prewarm, since the upgrade's header says so",
		socket: func(u upgrade) {
			labelled := strings.Contains(u.r.Header.Get("X-Codex-Turn-Metadata"), "prewarm")
			onFrames(plainly(put("generate", !labelled)), unedited)(u)
		},
	}, {
		Name: "posts-prewarm", Rule: "frame-forwarded", Style: keeping, Summary: "posts a prewarm upstream with its member generate",
		socket: onFrames(plainly(onPrewarm(steps(drop("generate"), put("metadata.prewarm", "yes")))), unedited),
		change: when(has("metadata.prewarm"), upstreamEdit(put("generate", false))),
	}, {
		Name: "forgets-own-calls", Rule: "history-lost", Summary: "rebuilds a socket's history without the calls that the model made",
		socket: markingNewItems, change: onIncremental(only("arguments", remove), kept),
	}, {
		Name: "forgets-declarations", Rule: "tool-lost", Summary: "rebuilds a socket's history without the tools that its items declared",
		socket: markingNewItems, change: onIncremental(only("tools", putRaw("tools", "[]")), kept),
	}, {
		Name: "keeps-first-declarations", Rule: "tool-lost", Summary: "takes no new tools from an incremental frame",
		socket: markingNewItems, change: onIncremental(kept, ofType(wire.ItemAdditionalTools, only(`tools.#(name=="mcp__bugs")`, remove))),
	}, {
		Name: "restores-from-the-frame", Rule: "name-not-restored", Style: flat, Summary: "restores only the names that an incremental frame itself declares",
		socket: markingNewItems, change: together(onIncremental(kept, kept), when(isIncremental, when(has("input.#(tools)"), onCalls(unrestored)))),
	}, {
		Name: "appends-full-frames", Rule: "history-stale", Summary: "adds a full frame to the socket's history",
		socket: onFrames(func(s *editedSocket, frame gjson.Result) string {
			return only(`type=="`+socket.Create+`"`, put(responses.PreviousID, s.lastID))(frame)
		}, unedited),
	}, {
		Name: "ignores-unknown-id", Rule: "message-lost", Summary: "goes on without the history when a frame names an unknown response",
		socket: onFrames(func(s *editedSocket, frame gjson.Result) string {
			return only(responses.PreviousID+`!="`+s.lastID+`"`, drop(responses.PreviousID))(frame)
		}, unedited),
	}, {
		Name: "retries-without-history", Rule: "message-lost", Style: keeping, Summary: "sends a frame again without its id when the upstream has lost that",
		socket: tunnelling(func(upstream socket.Peer, request, frame string) bool {
			lost := gjson.Get(frame, "error.code").Str == responses.CodeUnknownID
			return !lost || upstream.Send(context.Background(), socket.Frame{Text: drop(responses.PreviousID)(gjson.Parse(request))}) != nil
		}),
	}, {
		Name: "errors-without-status", Rule: "frame-ignored", Summary: "sends error frames without a status",
		socket: onFrames(unedited, plainly(ofType(responses.EventError, drop("status")))),
	}, {
		Name: "refuses-large-frames", Rule: "refused", Summary: "answers a frame of over 1 MiB with an error that ends the turn",
		socket: onFrames(func(s *editedSocket, frame gjson.Result) string {
			if len(frame.Raw) <= smallFrame {
				return frame.Raw
			}
			s.say(socket.ErrorFrame(http.StatusBadRequest, "The frame is too large."))
			return ""
		}, unedited),
	}, {
		Name: "error-after-interrupt", Rule: "frame-stray", Summary: "finishes its reply, and then refuses the interrupt as an unknown frame",
		socket: onFrames(plainly(ofType(socket.Interrupt, put("type", "unknown"))), unedited),
	}, {
		Name: "completes-twice", Rule: "frame-stray", Summary: "sends the last frame of each reply twice",
		socket: onFrames(unedited, plainly(ofType(responses.EventCompleted, twice))),
	}, {
		Name: "refuses-settings-item", Rule: "refused", Summary: "refuses the item configuration_update",
		change: when(holds(wire.ItemSettings), refusing("Unknown type of item.")),
	}})
}

// socketControls do each thing that a translator is free to do with a WebSocket.
func socketControls() []Translator {
	return []Translator{{
		Name: "declining", Summary: "declines a WebSocket with HTTP 426",
		socket: refusingUpgrades(http.StatusUpgradeRequired),
	}, {
		Name: "unaware", Summary: "answers a request for a WebSocket with HTTP 404",
		socket: refusingUpgrades(http.StatusNotFound),
	}, {
		Name: "stateless", Summary: "gives every response on a socket an empty id, and ends each with [DONE]",
		socket: onFrames(unedited, plainly(steps(at("response", put("id", "")), ofType(responses.EventCompleted, func(event gjson.Result) string {
			return event.Raw + "," + wire.Encode(wire.Done)
		})))),
	}, {
		Name: "closing", Summary: "closes its socket after each reply, and as too large on a frame of over 1 MiB",
		change: func(t *translation) { t.client.Header().Set("Connection", "close") },
		socket: onFrames(func(s *editedSocket, frame gjson.Result) string {
			if len(frame.Raw) <= smallFrame {
				return frame.Raw
			}
			s.Close(socket.TooLarge, "")
			return ""
		}, unedited),
	}, {
		Name: "tunnelling", Style: keeping, Summary: "passes frames to a WebSocket of the upstream's, with the prewarm and the ids",
		socket: tunnelling(func(socket.Peer, string, string) bool { return true }),
	}}
}
