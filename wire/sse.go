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

// Done is the data of the event that ends a Chat stream.
const Done = "[DONE]"

// ErrEventTooLarge ends a stream that holds an event past MaxEventSize.
var ErrEventTooLarge = fmt.Errorf("a stream event is over the limit of %d MiB", MaxEventSize>>20)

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

// ReadEvents yields each event as it arrives, then the read error if there is
// one. Comments and events without data are skipped.
func ReadEvents(r io.Reader) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, MaxEventSize)
		var (
			name string
			data []string
			size int
		)
		for size <= MaxEventSize && lines.Scan() {
			line := strings.TrimPrefix(lines.Text(), "\uFEFF")
			switch field, value, _ := strings.Cut(line, ":"); {
			case field == "event":
				name = strings.TrimPrefix(value, " ")
			case field == "data":
				data, size = append(data, strings.TrimPrefix(value, " ")), size+len(line)
			case line == "":
				if len(data) > 0 && !yield(Event{Name: name, Data: strings.Join(data, "\n")}, nil) {
					return
				}
				name, data, size = "", data[:0], 0
			}
		}
		switch err := lines.Err(); {
		case size > MaxEventSize || errors.Is(err, bufio.ErrTooLong):
			yield(Event{}, ErrEventTooLarge)
		case err != nil:
			yield(Event{}, err)
		case len(data) > 0:
			yield(Event{Name: name, Data: strings.Join(data, "\n"), Unterminated: true}, nil)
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
