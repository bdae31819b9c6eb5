package logs

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/charmap"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/internal/judging/framelog"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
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
			h := &har{timeline{sink: out}}
			return consumer{add: h.add, end: func() { h.flush(true) }}
		},
	})
}

type har struct{ timeline }

func (h *har) add(record gjson.Result, line int) {
	request := record.Get("request")
	if !request.Exists() { // a whole archive, whose start was not plain to see
		for _, entry := range record.Get("log.entries").ForEach {
			h.add(entry, line+strings.Count(record.Raw[:max(0, entry.Index-record.Index)], "\n"))
		}
		return
	}
	e := timedHop{line: line}
	address := request.Get("url").Str
	head := cassette.Request(request.Get("method").Str, address, harHeader(request), "")
	if parsed, err := url.Parse(address); err == nil {
		e.host = parsed.Host
	}
	e.start, _ = time.Parse(time.RFC3339Nano, record.Get("startedDateTime").Str) // without times, all entries overlap
	e.end = e.start.Add(time.Duration(record.Get("time").Float() * float64(time.Millisecond)))
	var err error
	switch {
	case isUpgrade(head):
		err = h.addSocket(e, head, record)
	case apis.Matching(head) != nil:
		e.isUpstream = !responses.IsRequest(head)
		e.Client, err = harHop(head, request.Get("postData"), record.Get("response"))
		if err == nil {
			e.mayBeCut = record.Get("response.content.size").Int() > int64(len(record.Get("response.content.text").Str))
			h.hold(&e)
		}
	default:
		h.otherTraffic++
	}
	if err != nil {
		h.damaged(line, err)
	}
	// A socket is listed at its start, and its turns may come long after.
	if h.size > batchSize && !isUpgrade(head) {
		h.flush(false)
	}
}

// addSocket reads the frames where Chrome and mitmproxy put them.
func (h *har) addSocket(e timedHop, upgrade *wire.Message, record gjson.Result) (err error) {
	frames := record.Get("_webSocketMessages")
	if status := int(record.Get("response.status").Int()); status != http.StatusSwitchingProtocols && !frames.Get("0").Exists() {
		if hop, notable := framelog.Refusal(upgrade, &wire.Message{Status: status}); notable && status != 0 {
			e.Client = hop
			h.hold(&e)
		}
		return nil
	}
	if !frames.Exists() {
		return errors.New("the archive was saved without the frames of this WebSocket")
	}
	const binaryOpcode = 2
	s := h.follow(upgrade, e)
	s.line = e.line
	for _, frame := range frames.ForEach {
		s.now = time.UnixMicro(int64(frame.Get("time").Float() * 1e6))
		if data := frame.Get("data").Str; frame.Get("type").Str == "send" {
			err = cmp.Or(err, s.FromClient(data))
		} else {
			s.FromServer(socket.Frame{Text: data, Binary: frame.Get("opcode").Int() == binaryOpcode})
		}
	}
	s.Leave(wire.NotKept)
	return err
}

func harHop(request *wire.Message, posted, response gjson.Result) (hop wire.Hop, err error) {
	hop.Request = request
	request.Body, err = harBody(posted, request.Header)
	if err == nil && request.Body == "" {
		return hop, errors.New("the archive was saved without this request's body")
	}
	err = cmp.Or(err, wire.Validate(request.Body))
	if err != nil {
		return hop, fmt.Errorf("the request's body: %w", err)
	}
	reply := &wire.Message{Status: int(response.Get("status").Int()), Header: harHeader(response)}
	reply.Body, err = harBody(response.Get("content"), reply.Header)
	if err != nil {
		return hop, fmt.Errorf("the reply's body: %w", err)
	}
	if reply.Status >= 400 || reply.Status > 0 && reply.Body != "" {
		hop.Response = reply
	}
	return hop, nil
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
		return asSent(text, content.Get("size").Int(), header), nil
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

// asSent undoes a capture tool's reading of UTF-8 as Latin-1, the old default of text without a charset.
// Size is that of the body as it was sent, so a proxy that itself encoded twice is not excused.
func asSent(text string, size int64, header http.Header) string {
	kind := header.Get("Content-Type")
	if size == int64(len(text)) || !strings.HasPrefix(kind, "text/") || strings.Contains(kind, "charset") {
		return text
	}
	if sent, err := charmap.ISO8859_1.NewEncoder().String(text); err == nil && utf8.ValidString(sent) {
		return sent
	}
	return text
}
