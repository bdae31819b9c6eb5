// Package cassette is the stored form of recorded traffic: the turns of one
// conversation, each with up to four messages and where it came from.
//
// Goals: a file that diffs well, keeps every stream event as it was sent, and
// is whole after each turn that is added.
//
// Non-goals: timing, and the spacing between the tokens of a JSON body.
//
// A cassette is one indented JSON document:
//
//	{"cassette": 1, "turns": [
//	  {"source": {"format": "record"}, "notes": ["..."],
//	   "client": {"request": MESSAGE, "response": MESSAGE},
//	   "upstream": [{"request": MESSAGE, "response": MESSAGE}]}
//	]}
//
// A MESSAGE has method, path, status, header, broken and socket as wire.Message does.
// Its body is under "json" if it is a JSON object or list, and else under
// "lines", split at each line feed.
package cassette

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
)

// format is the number of the format that this package writes.
const format = 1

// Turn is one exchange and where it came from.
type Turn struct {
	wire.Exchange
	Source Source
	// Notes say what the source lacks and what was rebuilt. They never quote it.
	Notes []string
	// Redacted says that placeholders stand for the texts.
	Redacted bool
	// NothingSent says that the source would show an upstream request, and there was none.
	NothingSent bool
}

// Unpaired reports whether the turn is upstream traffic that no client request is known for.
func (t *Turn) Unpaired() bool { return t.Client.Request == nil }

// Source is where a turn was first found.
type Source struct {
	Format string `json:"format"`
	File   string `json:"file,omitempty"` // without its folder
	Line   int    `json:"line,omitzero"`
}

// QueryHeader carries a URL's query and user part until redaction, which drops
// it and looks for echoes of what it held.
const QueryHeader = "Url-Query"

// Request returns the message for a request to address, a URL or a path.
func Request(method, address string, header http.Header, body string) *wire.Message {
	m := &wire.Message{Method: method, Header: header, Body: body}
	if parsed, err := url.Parse(address); err == nil {
		m.Path = strings.TrimSuffix(parsed.Path, "/")
		if private := strings.TrimSpace(parsed.User.String() + " " + parsed.RawQuery); private != "" && header != nil {
			header.Set(QueryHeader, private)
		}
	}
	return m
}

type storedTurn struct {
	Source      Source      `json:"source"`
	Notes       []string    `json:"notes,omitempty"`
	Redacted    bool        `json:"redacted,omitzero"`
	Client      storedHop   `json:"client"`
	Upstream    []storedHop `json:"upstream,omitempty"`
	NothingSent bool        `json:"nothing_sent,omitzero"`
}

type storedHop struct {
	Request  *storedMessage `json:"request,omitzero"`
	Response *storedMessage `json:"response,omitzero"`
}

type storedMessage struct {
	Method string            `json:"method,omitempty"`
	Path   string            `json:"path,omitempty"`
	Status int               `json:"status,omitzero"`
	Header map[string]string `json:"header,omitempty"`
	Broken wire.Break        `json:"broken,omitzero"`
	Socket *wire.OverSocket  `json:"socket,omitzero"`
	JSON   wire.Raw          `json:"json,omitzero"`
	Lines  []string          `json:"lines,omitempty"`
}

var options = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
	jsontext.PreserveRawStrings(true), json.Deterministic(true))

// Indenting costs the square of the depth, and real schemas stay far below this.
const maxIndentedDepth = 100

func store(m *wire.Message) *storedMessage {
	if m == nil {
		return nil
	}
	s := &storedMessage{Method: m.Method, Path: m.Path, Status: m.Status, Broken: m.Broken, Socket: m.Socket, Header: map[string]string{}}
	for name, values := range m.Header {
		s.Header[strings.ToValidUTF8(name, "")] = strings.Join(values, ", ")
	}
	if gjson.Parse(m.Body).Type == gjson.JSON && wire.IsShallow(m.Body, maxIndentedDepth) {
		s.JSON = wire.Raw(m.Body)
	} else if m.Body != "" {
		s.Lines = strings.Split(m.Body, "\n")
	}
	return s
}

func (s *storedMessage) message() *wire.Message {
	if s == nil {
		return nil
	}
	m := &wire.Message{Method: s.Method, Path: s.Path, Status: s.Status, Broken: s.Broken, Socket: s.Socket, Body: strings.Join(s.Lines, "\n")}
	if s.JSON != nil && s.JSON.Compact(options) == nil {
		m.Body = string(s.JSON)
	}
	if len(s.Header) > 0 {
		m.Header = http.Header{}
	}
	for name, value := range s.Header {
		m.Header.Set(name, value)
	}
	return m
}

var (
	opening = "{\n  \"cassette\": " + strconv.Itoa(format) + ",\n  \"turns\": ["
	closing = "\n  ]\n}\n"
)

// entry is the turn as it stands in the list of turns.
func entry(t *Turn, first bool) (string, error) {
	s := storedTurn{Source: t.Source, Notes: t.Notes, Redacted: t.Redacted, NothingSent: t.NothingSent, Client: storedHop{store(t.Client.Request), store(t.Client.Response)}}
	s.Upstream = lists.Map(t.Upstream, func(hop wire.Hop) storedHop { return storedHop{store(hop.Request), store(hop.Response)} })
	const indent = "    "
	text, err := json.Marshal(s, options, jsontext.WithIndentPrefix(indent), jsontext.WithIndent("  "))
	if first {
		return "\n" + indent + string(text), err
	}
	return ",\n" + indent + string(text), err
}

// Write writes a whole cassette. It redacts nothing.
func Write(w io.Writer, turns ...Turn) error {
	text := []string{opening}
	for i := range turns {
		next, err := entry(&turns[i], i == 0)
		if err != nil {
			return err
		}
		text = append(text, next)
	}
	_, err := io.WriteString(w, strings.Join(append(text, closing), ""))
	return err
}

var openingPattern = regexp.MustCompile(`^\{\s*"cassette"\s*:\s*([^\s,}]+)(\s*,\s*"turns"\s*:\s*\[)?`)

// Opening returns the length of what stands before the first turn, or 0 if head
// is not the start of a cassette. With DecodeTurn it reads one a turn at a time.
func Opening(head []byte) (int, error) {
	match := openingPattern.FindSubmatch(head)
	switch {
	case match == nil:
		return 0, nil
	case string(match[1]) != strconv.Itoa(format):
		return 0, fmt.Errorf("the cassette has format %s, and this toolcert reads format %d: use a newer toolcert", match[1], format)
	case match[2] == nil:
		return 0, errors.New("the cassette has no list of turns")
	}
	return len(match[0]), nil
}

// DecodeTurn reads one entry of the list of turns.
func DecodeTurn(record string) (Turn, error) {
	var s storedTurn
	if err := json.Unmarshal([]byte(record), &s, options); err != nil {
		return Turn{}, err
	}
	t := Turn{Source: s.Source, Notes: s.Notes, Redacted: s.Redacted, NothingSent: s.NothingSent}
	t.Client = wire.Hop{Request: s.Client.Request.message(), Response: s.Client.Response.message()}
	t.Upstream = lists.Map(s.Upstream, func(hop storedHop) wire.Hop {
		return wire.Hop{Request: hop.Request.message(), Response: hop.Response.message()}
	})
	if t.Unpaired() && len(t.Upstream) == 0 {
		return Turn{}, errors.New("the turn holds no request")
	}
	return t, nil
}
