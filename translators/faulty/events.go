package faulty

import (
	"cmp"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func events() []Translator { return slices.Concat(eventOrder(), itemIDs()) }

var notASCII = regexp.MustCompile(`[^[:ascii:]]`)

func eventOrder() []Translator {
	const order, disagree = "event-order", "events-disagree"
	return madeFor("event-order", hardened, []Translator{{
		Name: "no-sequence-numbers", Rule: order, Summary: "does not number its events",
		change: onEvents("", drop("sequence_number")),
	}, {
		Name: "one-output-index", Rule: order, Summary: "puts every item at output_index 0",
		change: onEvents("", only("output_index", put("output_index", 0))),
	}, {
		Name: "no-added-event", Rule: order, Summary: "streams items without output_item.added",
		change: onEvents(responses.EventItemAdded, remove),
	}, {
		Name: "completed-event-twice", Rule: order, Summary: "sends response.completed a second time, and takes no WebSocket",
		change: onEvents(responses.EventCompleted, twice), socket: refusingUpgrades(http.StatusUpgradeRequired),
	}, {
		Name: "reasoning-left-open", Rule: order, Summary: "never marks a reasoning item done",
		change: onEvents(responses.EventItemDone, only(`item.type=="reasoning"`, remove)),
	}, {
		Name: "alias-in-added", Rule: disagree, Style: flat, Summary: "restores names everywhere but in output_item.added",
		change: func(t *translation) {
			onEvents(responses.EventItemAdded, at("item", only("name", t.bind(unrestored))))(t)
		},
	}, {
		Name: "alias-in-completed", Rule: disagree, Style: flat, Summary: "restores names everywhere but in response.completed",
		change: func(t *translation) {
			onEvents(responses.EventCompleted, each("response.output", only("name", t.bind(unrestored))))(t)
		},
	}, {
		Name: "no-text-in-completed", Rule: disagree, Summary: "lists only the calls in response.completed",
		change: onEvents(responses.EventCompleted, each("response.output", ofType(wire.ItemMessage, remove))),
	}, {
		Name: "empty-arguments-done", Rule: disagree, Summary: "sends function_call_arguments.done without the arguments",
		change: onEvents("_arguments.done", put("arguments", "")),
	}, {
		Name: "ascii-text-deltas", Rule: disagree, Summary: "mangles what is not ASCII in the pieces of a text, and not in the whole",
		change: onEvents("output_text.delta", text("delta", func(piece string) string { return notASCII.ReplaceAllString(piece, "?") })),
	}, {
		Name: "buffers-streams", Rule: "stream-held-back", Summary: "reads the whole reply before it passes any on",
		change: onResponse(func(_ *translation, response *http.Response) {
			body, err := io.ReadAll(response.Body)
			feed(response, func() (string, error) { return string(body), cmp.Or(err, io.EOF) })
		}),
	}})
}

// renamingIDs replaces the start of item ids, wherever they stand.
func renamingIDs(from, to string) change {
	return onWrites(strings.NewReplacer(`id":"`+from, `id":"`+to).Replace)
}

func itemIDs() []Translator {
	const rule = "item-id-mismatch"
	return madeFor("item-ids", hardened, []Translator{{
		Name: "custom-call-with-fc-id", Rule: rule, Summary: "gives a custom call a function call's id",
		change: renamingIDs("ctc_", "fc_"),
	}, {
		Name: "message-with-item-id", Rule: rule, Summary: "begins a message's id with item_",
		change: renamingIDs("msg_", "item_"),
	}, {
		Name: "long-item-ids", Rule: rule, Summary: "puts a long prefix of its own in a message's id",
		change: renamingIDs("msg_", "msg_"+strings.Repeat("proxy_", 10)),
	}, {
		Name: "reasoning-with-msg-id", Rule: rule, Summary: "gives reasoning a message's id",
		change: renamingIDs("rs_", "msg_"),
	}})
}
