package wire_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/toolcert/toolcert/wire"
)

const untidyStream = "\uFEFF: hello\r\n\r\nevent: a\r\nid: 1\r\ndata:1\r\ndata:  2\r\n\r\nevent: empty\n\ndata: é\n\ndata: cut"

func read(r io.Reader) (events []wire.Event, last error) {
	for event, err := range wire.ReadEvents(r) {
		last = err
		if err == nil {
			events = append(events, event)
		}
	}
	return events, last
}

func TestReadEvents(t *testing.T) {
	want := []wire.Event{{Name: "a", Data: "1\n 2"}, {Data: "é"}, {Data: "cut", Unterminated: true}}
	if got := wire.Events(untidyStream); !slices.Equal(got, want) || !wire.IsStream(untidyStream) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if events, err := read(io.MultiReader(strings.NewReader("data: 1\n\ndata: 2"), iotest.ErrReader(io.ErrUnexpectedEOF))); len(events) != 1 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a broken stream gives %+v and %v", events, err)
	}
}

func TestEventSizeLimit(t *testing.T) {
	mebibyte := strings.Repeat("a", 1<<20)
	for name, piece := range map[string]string{"one line": mebibyte, "many lines": "data: " + mebibyte + "\n"} {
		if _, err := read(strings.NewReader(strings.Repeat(piece, wire.MaxEventSize>>20+1))); !errors.Is(err, wire.ErrEventTooLarge) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzReadEvents(f *testing.F) {
	f.Add(untidyStream)
	f.Fuzz(func(t *testing.T, text string) {
		events, err := read(iotest.OneByteReader(strings.NewReader(text)))
		if err != nil || !slices.Equal(events, wire.Events(text)) {
			t.Fatalf("byte by byte: %+v, %v", events, err)
		}
		for _, event := range events {
			event.Unterminated = false
			if again := wire.Events(event.String()); !strings.Contains(event.Name+event.Data, "\r") && !slices.Equal(again, []wire.Event{event}) {
				t.Fatalf("%+v is written so that it reads as %+v", event, again)
			}
		}
	})
}
