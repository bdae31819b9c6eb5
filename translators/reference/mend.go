package reference

import (
	"io"
	"iter"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// mendedFrames yields the frames of a Responses reply, with what some providers leave out and clients need.
// A frame that lacks nothing stays byte for byte.
func mendedFrames(upstream *http.Response) iter.Seq[string] {
	return func(yield func(string) bool) {
		var m mender
		for frame, err := range wire.ReadFrames(asStream(upstream)) {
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
func asStream(upstream *http.Response) io.Reader {
	if !strings.Contains(upstream.Header.Get("Content-Type"), "json") {
		return upstream.Body
	}
	body, _ := readBody(upstream) // a reply that is cut has no ending
	reply := responses.ReadReply(body)
	if reply.Streamed || reply.Ending == wire.Cut {
		return strings.NewReader(body)
	}
	opening := rawjson.With(body, "status", `"in_progress"`, "output", "[]")
	return strings.NewReader(frameOf("response.created", 0, "response", opening) + frameOf("response."+string(reply.Ending), 1, "response", body))
}

func frameOf(kind string, sequence int, members ...string) string {
	data := rawjson.Object(append(rawjson.Members{"type", rawjson.Quote(kind), "sequence_number", strconv.Itoa(sequence)}, members...)...)
	return wire.Event{Name: kind, Data: data}.String()
}

type mender struct {
	done []string // the items that were marked done
}

// mend returns the frames to send in place of one.
func (m *mender) mend(frame string) []string {
	event, isEvent := wire.ParseFrame(frame)
	if !isEvent || wire.Validate(event.Data) != nil {
		return []string{frame}
	}
	var before []string
	mended := event
	switch gjson.Get(event.Data, "type").Str {
	case responses.EventItemDone:
		m.done = append(m.done, gjson.Get(event.Data, "item").Raw)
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

// complete makes the done events and the final output show the same items, if only one of them has any.
func (m *mender) complete(event string) (before []string, mended string) {
	output, sequence := rawjson.Elements(gjson.Get(event, "response.output")), int(gjson.Get(event, "sequence_number").Int())
	switch {
	case len(output) == 0 && len(m.done) > 0:
		return nil, withValue(event, "response.output", rawjson.Array(m.done...))
	case len(output) == 0 || len(m.done) > 0:
		return nil, event
	}
	for index, item := range output {
		for _, kind := range []string{responses.EventItemAdded, responses.EventItemDone} {
			before = append(before, frameOf(kind, sequence, "output_index", strconv.Itoa(index), "item", item))
			sequence++
		}
	}
	return before, rawjson.With(event, "sequence_number", strconv.Itoa(sequence))
}

// withTotal adds the sum that some providers leave out of a final event's usage. Codex fails the turn without it.
func withTotal(event string) string {
	usage := gjson.Get(event, "response.usage")
	if !usage.IsObject() || usage.Get("total_tokens").Exists() {
		return event
	}
	event, _ = sjson.Set(event, "response.usage.total_tokens", usage.Get("input_tokens").Int()+usage.Get("output_tokens").Int()) // the path is valid
	return event
}
