package wire

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
)

// MaxEventSize is the largest server-sent event. A final event repeats the
// whole reply, and with some providers the request's tools and instructions.
const MaxEventSize = 32 << 20

// ErrEventTooLarge ends a stream that holds an event past MaxEventSize.
var ErrEventTooLarge = fmt.Errorf("a stream event is over the limit of %d MiB", MaxEventSize>>20)

// Done is the data of the event with which many providers end a stream.
const Done = "[DONE]"

// Event is a server-sent event.
type Event struct {
	Name string
	Data string
	// Unterminated says that the stream ended before the event's closing blank line.
	Unterminated bool
}

// String is the event as it goes on the wire.
func (e Event) String() string {
	data := strings.ReplaceAll(e.Data, "\n", "\ndata: ")
	if e.Name == "" {
		return "data: " + data + "\n\n"
	}
	return "event: " + e.Name + "\ndata: " + data + "\n\n"
}

// ReadEvents yields each event as it arrives, then the read error if there is one.
func ReadEvents(r io.Reader) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for frame, err := range ReadFrames(r) {
			event, ok := ParseFrame(frame)
			event.Unterminated = errors.Is(err, errUnterminated)
			if err != nil && !event.Unterminated {
				yield(Event{}, err)
				return
			}
			if ok && !yield(event, nil) {
				return
			}
		}
	}
}

// Events returns the events of a finished stream, up to any that is too large.
func Events(stream string) []Event {
	var events []Event
	for event, err := range ReadEvents(strings.NewReader(stream)) {
		if err == nil {
			events = append(events, event)
		}
	}
	return events
}

// IsStream reports whether a reply body is an event stream and not one JSON
// value. Content types are wrong too often to go by.
func IsStream(body string) bool {
	body = strings.TrimLeft(body, " \t\r\n\uFEFF")
	for _, start := range []string{"data:", "event:", ":", "id:", "retry:"} {
		if strings.HasPrefix(body, start) {
			return true
		}
	}
	return false
}

// ReadFrames yields a stream's bytes as they arrive, in pieces that end with a blank
// line. What is left at the end comes with an error.
func ReadFrames(r io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		lines := bufio.NewReader(r)
		var frame []byte
		for lineStart := 0; len(frame) <= MaxEventSize; {
			piece, err := lines.ReadSlice('\n')
			frame = append(frame, piece...)
			line := string(frame[max(lineStart, len(frame)-len("\r\r\n")):])
			switch {
			case errors.Is(err, bufio.ErrBufferFull):
				continue
			case errors.Is(err, io.EOF) && len(frame) == 0:
				return
			case errors.Is(err, io.EOF):
				yield(string(frame), errUnterminated)
				return
			case err != nil:
				yield(string(frame), err)
				return
			case line == "\n" || line == "\r\n":
				if !yield(string(frame), nil) {
					return
				}
				frame = frame[:0]
			}
			lineStart = len(frame)
		}
		yield("", ErrEventTooLarge)
	}
}

var errUnterminated = errors.New("the stream ends inside an event")

// ParseFrame returns the event in a frame. A comment or an event without data is none.
func ParseFrame(frame string) (event Event, ok bool) {
	var data []string
	for line := range strings.Lines(strings.TrimPrefix(frame, "\uFEFF")) {
		field, value, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), ":")
		value = strings.TrimPrefix(value, " ")
		switch field {
		case "event":
			event.Name = value
		case "data":
			data = append(data, value)
		}
	}
	event.Data = strings.Join(data, "\n")
	return event, data != nil
}
