package reference

import (
	"bufio"
	"cmp"
	"io"
	"iter"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// mendedFrames yields the frames of a Responses reply, with what some providers leave out and clients need.
// A frame that lacks nothing stays byte for byte.
func (x *exchange) mendedFrames(upstream *http.Response) iter.Seq[string] {
	return func(yield func(string) bool) {
		m := mender{added: map[int64]bool{}}
		for frame, err := range wire.ReadFrames(x.asStream(upstream)) {
			if err != nil {
				return
			}
			for _, mended := range m.mend(frame) {
				if !yield(mended) {
					return
				}
			}
		}
	}
}

// asStream makes the opening and the final event of a body that came in place of a stream.
// It goes by the first byte, since content types are wrong or missing too often.
func (x *exchange) asStream(upstream *http.Response) io.Reader {
	buffered := bufio.NewReader(upstream.Body)
	if !beginsWithObject(buffered) {
		return buffered
	}
	body, _ := wire.ReadBody(buffered, "", upstream.ContentLength) // a reply that is cut has no ending
	switch reply := responses.ReadReply(body); reply.Ending {
	case wire.Cut:
		return strings.NewReader("")
	case wire.Failed:
		failed := failedEvent(x.id, "", 0, upstreamFailure(body))
		return strings.NewReader(wire.Event{Name: responses.EventFailed, Data: failed}.String())
	default:
		opening := rawjson.With(body, "status", `"in_progress"`, "output", "[]")
		return strings.NewReader(frameOf("response.created", 0, "response", opening) + frameOf("response."+string(reply.Ending), 1, "response", body))
	}
}

// beginsWithObject consumes nothing. It waits only for the first byte that is no white space.
func beginsWithObject(body *bufio.Reader) bool {
	for length := 1; ; length++ {
		start, err := body.Peek(length)
		if err != nil {
			return false
		}
		last := start[length-1]
		if !unicode.IsSpace(rune(last)) {
			return last == '{'
		}
	}
}

func frameOf(kind string, sequence int, members ...string) string {
	data := rawjson.Object(append(rawjson.Members{"type", rawjson.Quote(kind), "sequence_number", strconv.Itoa(sequence)}, members...)...)
	return wire.Event{Name: kind, Data: data}.String()
}

// mender follows the items of one stream.
type mender struct {
	added map[int64]bool // by output index
	done  []gjson.Result // the events that marked an item done
}

// mend returns the frames to send in place of one.
func (m *mender) mend(frame string) []string {
	event, isEvent := wire.ParseFrame(frame)
	if !isEvent || wire.Validate(event.Data) != nil {
		return []string{frame}
	}
	var before []string
	mended := event
	data := gjson.Parse(event.Data)
	switch data.Get("type").Str {
	case responses.EventItemAdded:
		m.added[outputIndex(data)] = true
		mended.Data = withOpeningList(data)
	case responses.EventItemDone:
		if data.Get("item").IsObject() {
			m.done = append(m.done, data)
		}
	case responses.EventCompleted:
		before, mended.Data = m.complete(withTotal(event.Data))
	case responses.EventIncomplete, responses.EventFailed:
		mended.Data = withTotal(event.Data)
	}
	if mended == event {
		return []string{frame}
	}
	return append(before, mended.String())
}

// openingLists are what Codex needs of an added item, to show its deltas as they come.
var openingLists = map[string]string{wire.ItemMessage: "item.content", wire.ItemReasoning: "item.summary"}

func withOpeningList(added gjson.Result) string {
	list := openingLists[added.Get("item.type").Str]
	if list == "" || added.Get(list).Type != gjson.Null {
		return added.Raw
	}
	return withRaw(added.Raw, list, "[]")
}

func outputIndex(event gjson.Result) int64 { return event.Get("output_index").Int() }

// complete makes the done events and the final output show the same items, if only one of them has any.
func (m *mender) complete(event string) (before []string, mended string) {
	output := rawjson.Elements(gjson.Get(event, "response.output"))
	switch {
	case len(output) == 0 && len(m.done) > 0:
		return nil, withRaw(event, "response.output", m.doneItems())
	case len(output) == 0 || len(m.done) > 0:
		return nil, event
	}
	sequence := int(gjson.Get(event, "sequence_number").Int())
	for index, item := range output {
		members := rawjson.Members{"output_index", strconv.Itoa(index), "item", item}
		if !m.added[int64(index)] {
			before = append(before, frameOf(responses.EventItemAdded, sequence+len(before), members...))
		}
		before = append(before, frameOf(responses.EventItemDone, sequence+len(before), members...))
	}
	return before, rawjson.With(event, "sequence_number", strconv.Itoa(sequence+len(before)))
}

// doneItems lists each at its output index, by which SDKs look it up. Parallel calls may finish in another order.
func (m *mender) doneItems() string {
	slices.SortStableFunc(m.done, func(a, b gjson.Result) int { return cmp.Compare(outputIndex(a), outputIndex(b)) })
	return rawjson.Array(lists.Map(m.done, func(event gjson.Result) string { return event.Get("item").Raw })...)
}

// withTotal adds the sum that some providers leave out of a final event's usage. Codex fails the turn without it.
func withTotal(event string) string {
	usage := gjson.Get(event, "response.usage")
	if !usage.IsObject() || usage.Get("total_tokens").Type != gjson.Null {
		return event
	}
	total := usage.Get("input_tokens").Int() + usage.Get("output_tokens").Int()
	return withRaw(event, "response.usage.total_tokens", strconv.FormatInt(total, 10))
}
