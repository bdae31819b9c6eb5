package logs

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/pairing"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

var (
	harStart   = regexp.MustCompile(`^\{\s*"log"\s*:\s*\{`)
	harEntries = regexp.MustCompile(`"entries"\s*:\s*\[`)
)

func init() {
	register(&format{
		name: "har", about: "HTTP archives (HAR), of one side of a proxy or both",
		opening: func(head []byte) (int, error) {
			if harStart.Match(head) {
				if span := harEntries.FindIndex(head); span != nil {
					return span[1], nil
				}
			}
			return 0, nil
		},
		owns: func(record gjson.Result) bool {
			return record.Get("request.url").Exists() || record.Get("log.entries").IsArray()
		},
		open: func(out *sink) consumer {
			h := &har{sink: out}
			return consumer{add: h.add, end: func() { h.flush(true) }}
		},
	})
}

// Entries are listed by their start or by their end, so the two sides of a turn
// are close together. This many bytes of them are held to find the pairs.
const harBatchSize = 16 << 20

// Starts are rounded to the millisecond.
const harClockSlack = time.Millisecond

type har struct {
	*sink
	held []*harEntry
	size int
}

type harEntry struct {
	cassette.Turn // with the entry as its client hop
	line, size    int
	host          string
	start, end    time.Time
	content       *pairing.Content
}

func (h *har) add(record gjson.Result, line int) {
	request := record.Get("request")
	if !request.Exists() { // a whole archive, whose start was not plain to see
		for _, entry := range record.Get("log.entries").ForEach {
			h.add(entry, line+strings.Count(record.Raw[:max(0, entry.Index-record.Index)], "\n"))
		}
		return
	}
	e := &harEntry{line: line, size: len(record.Raw)}
	address := request.Get("url").Str
	e.Client.Request = cassette.Request(request.Get("method").Str, address, harHeader(request), "")
	if apis.Matching(e.Client.Request) == nil {
		return
	}
	if err := e.readBodies(request.Get("postData"), record.Get("response")); err != nil {
		h.damaged(line, err)
		return
	}
	if parsed, err := url.Parse(address); err == nil {
		e.host = parsed.Host
	}
	e.start, _ = time.Parse(time.RFC3339Nano, record.Get("startedDateTime").Str) // without times, all entries overlap
	e.end = e.start.Add(time.Duration(record.Get("time").Float()*float64(time.Millisecond)) + harClockSlack)
	h.held, h.size = append(h.held, e), h.size+e.size
	if h.size > harBatchSize {
		h.flush(false)
	}
}

func (e *harEntry) readBodies(posted, response gjson.Result) (err error) {
	request := e.Client.Request
	if request.Body, err = harBody(posted, request.Header); err == nil && request.Body == "" {
		return errors.New("the archive was saved without this request's body")
	}
	if err = cmp.Or(err, wire.Validate(request.Body)); err != nil {
		return fmt.Errorf("the request's body: %w", err)
	}
	reply := &wire.Message{Status: int(response.Get("status").Int()), Header: harHeader(response)}
	if reply.Body, err = harBody(response.Get("content"), reply.Header); err != nil {
		return fmt.Errorf("the reply's body: %w", err)
	}
	if reply.Status >= 400 || reply.Status > 0 && reply.Body != "" {
		e.Client.Response = reply
	}
	return nil
}

func harHeader(message gjson.Result) http.Header {
	header := http.Header{}
	for _, field := range message.Get("headers").ForEach {
		header.Add(field.Get("name").Str, field.Get("value").Str)
	}
	for _, cookie := range message.Get("cookies").ForEach {
		header.Add("Cookie", cookie.Get("name").Str+"="+cookie.Get("value").Str)
	}
	return header
}

// harBody decodes a body. The format asks for it decompressed, but not every writer obeys.
func harBody(content gjson.Result, header http.Header) (string, error) {
	text := content.Get("text").Str
	if content.Get("encoding").Str != "base64" {
		return text, nil
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return "", err
	}
	if decoded, err := wire.ReadBody(strings.NewReader(string(data)), header.Get("Content-Encoding"), -1); err == nil {
		return decoded, nil
	}
	return string(data), nil
}

func (e *harEntry) read() *pairing.Content {
	if e.content == nil {
		e.content = pairing.Read(e.Client.Request)
	}
	return e.content
}

// flush pairs and emits the entries. Unless it is the last time, it keeps the
// latest, whose other side may be still to come.
func (h *har) flush(last bool) {
	slices.SortStableFunc(h.held, func(a, b *harEntry) int { return cmp.Or(a.start.Compare(b.start), b.end.Compare(a.end)) })
	count := len(h.held)
	if !last {
		count = h.quietPoint()
	}
	var turns, open []*harEntry
	for _, e := range h.held[:count] {
		open = slices.DeleteFunc(open, func(client *harEntry) bool { return client.end.Before(e.start) })
		if !e.joins(open) {
			turns = append(turns, e)
			if !e.Unpaired() {
				open = append(open, e)
			}
		}
		h.size -= e.size
	}
	for _, e := range turns {
		h.emit(e.line, e.Turn)
	}
	h.held = slices.Delete(h.held, 0, count)
}

// quietPoint is the last index in the older half at which nothing is in flight, or else the half.
func (h *har) quietPoint() int {
	half := (len(h.held) + 1) / 2
	point, busy := half, h.held[0].end
	for i, e := range h.held[:half] {
		if e.start.After(busy) && i > half/2 {
			point = i
		}
		if e.end.After(busy) {
			busy = e.end
		}
	}
	return point
}

// joins adds e to the client request that it was made for, if it is an upstream
// request and that one is known. A Responses request counts as an upstream one
// only while a request to another host is in flight.
func (e *harEntry) joins(open []*harEntry) bool {
	upstreamOnly := !responses.IsRequest(e.Client.Request)
	var clients []*harEntry
	var contents []*pairing.Content
	for _, client := range open {
		if upstreamOnly || client.host != e.host {
			clients, contents = append(clients, client), append(contents, client.read())
		}
	}
	if len(clients) > 0 {
		if i := pairing.Match(e.read(), contents); i != wire.None {
			clients[i].Upstream = append(clients[i].Upstream, e.Client)
			return true
		}
	}
	if upstreamOnly {
		e.Exchange = wire.Exchange{Upstream: []wire.Hop{e.Client}}
		note(&e.Turn, pairing.Unpaired)
	}
	return false
}
