package logs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

func init() {
	register(&format{
		name: "cliproxyapi", about: "CLIProxyAPI error and request logs",
		startsText: func(head []byte) bool { return head[0] == logMark[0] && logStart.Match(head) },
		readText:   readCLIProxyAPI,
	})
}

const logMark = "=== REQUEST INFO ==="

// A log starts with its mark on a line of its own, or straight after the last
// one's body when files are joined. In a JSON string no real line end follows.
var logStart = regexp.MustCompile(`^` + logMark + `[ \t\r\n]*\n(Version|URL): `)

// A log that is copied from a terminal has spaces behind its lines.
var trailingSpace = regexp.MustCompile(` +\n`)

func nextLog(data []byte, from int) int {
	for from < len(data) {
		i := bytes.Index(data[from:], []byte(logMark))
		if i < 0 {
			break
		}
		if logStart.Match(data[from+i:]) {
			return from + i
		}
		from += i + 1
	}
	return -1
}

func readCLIProxyAPI(out *sink, in *window) (other *window) {
	end := nextLog(in.data, 1)
	for end < 0 && in.fill() {
		end = nextLog(in.data, 1)
	}
	if end < 0 && in.isFull() && !bytes.Contains(in.data, []byte("\n=== RESPONSE ===")) {
		out.damaged(in.line, errRecordTooLarge)
		in.skip(len(in.data))
		in.skipTo(logMark)
		return nil
	}
	if end < 0 {
		end = len(in.data)
	}
	line := in.line
	text := strings.TrimSuffix(strings.ReplaceAll(in.take(end), "\r\n", "\n"), byteOrderMark)
	if strings.Contains(text, " \n") { // the search is far quicker than the pattern
		text = trailingSpace.ReplaceAllString(text, "\n")
	}
	log := proxyLog{out: out, attempts: map[string]int{}}
	log.read(splitSections(text, line))
	return log.after
}

// proxyLog is one request's log, as it is put together.
type proxyLog struct {
	cassette.Turn
	out      *sink
	attempts map[string]int // from an attempt's number to its index in Upstream
	// summary is the upstream's last answer as the proxy passed it on. Error logs have no other.
	summary wire.Message
	// mayBeCut says that the log lacks the blank lines that the proxy ends it with.
	mayBeCut bool
	// after is the other output behind the log.
	after *window
}

func (l *proxyLog) read(sections []section) {
	info, _, _ := attemptParts(sections[0].text)
	request := cassette.Request(info["Method"], info["URL"], http.Header{}, "")
	last := sections[len(sections)-1]
	if isUpgrade(request) {
		l.readSocket(sections, request)
		return
	}
	if len(sections) > 1 && !responses.IsRequest(request) {
		l.out.otherTraffic++
		return
	}
	if last.title != "RESPONSE" {
		l.out.damaged(last.line, fmt.Errorf("the log is cut short in its %s section", last.title))
	}
	hasBody := false
	for i, s := range sections {
		switch s.title {
		case "HEADERS":
			header, _ := fields(s.text)
			request = cassette.Request(info["Method"], info["URL"], header, "")
		case "REQUEST BODY":
			request.Body = l.requestBody(s, s.text, s == last)
			hasBody = strings.TrimSpace(s.text) != ""
			if request.Body != "" {
				l.Client.Request = request
			}
		case "RESPONSE":
			l.readResponse(s)
		case upstreamTimeline:
			l.readUpstreamSocket(s)
		default:
			if i < len(sections)-1 {
				l.readUpstream(s)
			}
		}
	}
	if !hasBody && last.title == "RESPONSE" {
		l.out.damaged(sections[0].line, errors.New("the log has no request body"))
	}
	if l.Client.Request != nil {
		l.useSummary()
		if l.mayBeCut {
			dropIfCut(&l.Turn)
		}
		l.NothingSent = l.Client.Response != nil && logsEveryAttempt(info["Version"], l.out.path) && !slices.ContainsFunc(sections, section.isUpstream)
		l.out.emit(sections[0].line, l.Turn)
	}
}

// isUpstream leaves out the unnumbered API RESPONSE, which also repeats the proxy's own errors.
func (s section) isUpstream() bool {
	return strings.HasPrefix(s.title, "API ") && (s.title != "API RESPONSE" || s.number != "")
}

// The earliest version whose error logs were seen to hold the upstream request.
var errorLogsHoldAttempts = []int{7, 2, 140}

// logsEveryAttempt reports whether a log without an upstream request shows that there was none.
// That holds for any request log, which only its name tells from an error log.
func logsEveryAttempt(version, path string) bool {
	v := make([]int, 3)
	_, _ = fmt.Sscanf(strings.TrimPrefix(version, "v"), "%d.%d.%d", &v[0], &v[1], &v[2]) // "dev" counts as old
	return slices.Compare(v, errorLogsHoldAttempts) >= 0 || strings.HasPrefix(filepath.Base(path), "v1-responses-")
}

func (l *proxyLog) attempt(number string) *wire.Hop {
	if _, ok := l.attempts[number]; !ok {
		l.attempts[number] = len(l.Upstream)
		l.Upstream = append(l.Upstream, wire.Hop{})
	}
	return &l.Upstream[l.attempts[number]]
}

func (l *proxyLog) readUpstream(s section) {
	facts, header, body := attemptParts(s.text)
	switch {
	case s.title == "API REQUEST":
		body = l.requestBody(s, body, false)
		if body == "" {
			return
		}
		request := post(apis.Of(&wire.Message{Body: body}), body)
		if address := facts["Upstream URL"]; address != "" && address != "<unknown>" {
			request = cassette.Request(cmp.Or(facts["HTTP Method"], http.MethodPost), address, header, body)
		}
		l.attempt(s.number).Request = request
	case s.title == "API RESPONSE" && s.number != "":
		status, _ := strconv.Atoi(facts["Status"])
		body, failure, _ := strings.Cut(body, "\nError: ") // the proxy's, when the stream breaks
		body, _, _ = loggedBody(body + "\n\n")
		l.attempt(s.number).Response = &wire.Message{Status: status, Header: header, Body: body, Broken: wire.Break{Detail: strings.TrimSpace(cmp.Or(failure, facts["Error"]))}}
	case s.title == "API RESPONSE" || s.title == "API ERROR RESPONSE":
		if status, err := strconv.Atoi(facts["HTTP Status"]); err == nil {
			l.summary.Status = status
		}
		l.summary.Body, _, _ = loggedBody(body)
	}
}

// loggedBody splits the text of a section into a reply and the other output behind it.
func loggedBody(text string) (body, after string, whole bool) {
	text = strings.TrimLeft(text, " \n")
	switch {
	case wire.IsStream(text):
		end := max(strings.LastIndex(text, "\ndata:"), strings.LastIndex(text, "\nevent:")) + 1
		_, after, _ = strings.Cut(text[end:], "\n")
		after = strings.TrimLeft(after, "\n")
		body, whole = loggedStream(text[:len(text)-len(after)])
		return body, after, whole
	case strings.HasPrefix(text, "{") && leadingValue(text) != "":
		body = leadingValue(text)
		return body, text[len(body):], true
	}
	return strings.TrimSpace(text), "", !strings.HasPrefix(text, "{")
}

func (l *proxyLog) readResponse(s section) {
	header, text := fields(s.text)
	status, err := strconv.Atoi(header.Get("Status"))
	header.Del("Status")
	body, after, whole := loggedBody(text)
	l.after = windowOn(after, s.line+1+strings.Count(s.text[:len(s.text)-len(after)], "\n"))
	l.mayBeCut = !strings.HasSuffix(text[:len(text)-len(after)], "\n\n\n")
	if err != nil || !whole || body == "" && !strings.HasSuffix(s.text, "\n\n") {
		l.out.damaged(s.line, errors.New("the log is cut short in its RESPONSE section"))
		return
	}
	l.Client.Response = &wire.Message{Status: status, Header: header, Body: body}
}

func (l *proxyLog) useSummary() {
	if len(l.Upstream) == 0 || l.Upstream[len(l.Upstream)-1].Response != nil || l.summary.Body == "" {
		return
	}
	if l.summary.Status == 0 && l.Client.Response != nil {
		l.summary.Status = l.Client.Response.Status
		note(&l.Turn, "the log lacks the upstream's status, so the one that the client got stands for it")
	}
	l.Upstream[len(l.Upstream)-1].Response = &l.summary
}

// requestBody is empty if the section has none, or a damaged one.
func (l *proxyLog) requestBody(s section, text string, reported bool) string {
	text = strings.TrimSpace(text)
	body := leadingValue(text)
	if body == "" && !reported && !slices.Contains([]string{"", "<missing>", "<empty>"}, text) {
		l.out.damaged(s.line, fmt.Errorf("the %s section is cut or damaged: %w", s.title, wire.Validate(text)))
	}
	return body
}
