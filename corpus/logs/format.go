package logs

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// format is one kind of log. It sets one of the three groups of functions.
type format struct {
	name, about string

	// JSON records. owns may be given a record that is cut short.
	owns func(record gjson.Result) bool
	open func(*sink) consumer
	// opening is for records in a list inside a document. It returns the length
	// of the text before the first, or 0 if head starts no such document.
	opening func(head []byte) (int, error)

	// Text of its own.
	// readText takes one log, and returns any other output that it took with it.
	startsText func(head []byte) bool
	readText   func(*sink, *window) (other *window)

	// A folder for each request.
	ownsFile   func(name string) bool
	readFolder func(out *sink, texts map[string]string)
}

// consumer takes one format's records from one file. end may be nil.
type consumer struct {
	add func(record gjson.Result, line int)
	end func()
}

var formats []*format

func register(f *format) { formats = append(formats, f) }

// Formats lists the known formats, one to a line.
func Formats() string {
	lines := lists.Map(formats, func(f *format) string { return fmt.Sprintf("  %-12s %s", f.name, f.about) })
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func findFormat(is func(*format) bool) *format {
	found, _ := lists.First(formats, is)
	return found
}

func recordFormat(record gjson.Result) *format {
	return findFormat(func(f *format) bool { return f.owns != nil && f.owns(record) })
}

func textFormat(head []byte) *format {
	return findFormat(func(f *format) bool { return f.startsText != nil && f.startsText(head) })
}

func folderFormat(name string) *format {
	return findFormat(func(f *format) bool { return f.ownsFile != nil && f.ownsFile(name) })
}

func note(turn *cassette.Turn, text string) {
	if !slices.Contains(turn.Notes, text) {
		turn.Notes = append(turn.Notes, text)
	}
}

// post is a request of which a log has the body alone.
func post(api wire.API, body string) *wire.Message {
	return &wire.Message{Method: http.MethodPost, Path: "/v1" + api.Endpoint(), Body: body}
}

// isUpgrade reports a request for the Responses API over WebSocket, which alone is a GET there.
func isUpgrade(request *wire.Message) bool {
	return request.Method == http.MethodGet && responses.API.Match(http.MethodPost, request.Path)
}
