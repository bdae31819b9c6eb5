package logs

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/internal/judging/framelog"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// CLIProxyAPI writes one log for a whole socket, with a timeline of the frames on each side that has one.
const (
	clientTimeline   = "WEBSOCKET TIMELINE"
	upstreamTimeline = "API WEBSOCKET TIMELINE"
)

var timelineEvent = regexp.MustCompile(`(?m)^Timestamp: (\S+)\nEvent: (?:api\.)?websocket\.(\S+)\n`)

// readTimeline holds a hop for each request in a timeline.
func (l *proxyLog) readTimeline(hops *timeline, s section, upgrade *wire.Message) {
	frames := hops.follow(upgrade, timedHop{isUpstream: s.title == upstreamTimeline})
	frames.line = s.line + 1
	text, at := s.text, timelineEvent.FindStringSubmatchIndex(s.text)
	for at != nil {
		frames.now, _ = time.Parse(time.RFC3339Nano, text[at[2]:at[3]]) // without times, all hops overlap
		kind, payload := text[at[4]:at[5]], text[at[1]:]
		frames.line += strings.Count(text[:at[0]], "\n")
		text = payload
		at = timelineEvent.FindStringSubmatchIndex(text)
		if at != nil {
			payload = text[:at[0]]
		}
		if err := frames.take(kind, payload, s.title == upstreamTimeline); err != nil {
			l.out.damaged(frames.line, fmt.Errorf("a frame is cut or damaged: %w", err))
		}
		frames.line += 2 // those of the time and the event
	}
	frames.Leave(wire.NotKept)
}

func (s *timedSocket) take(kind, payload string, isUpstream bool) error {
	if kind == "request" && isUpstream {
		_, _, payload = attemptParts(payload)
	}
	payload = strings.TrimSpace(payload)
	switch {
	case kind == "request":
		return cmp.Or(wire.Validate(payload), s.FromClient(payload))
	case kind == "response":
		s.FromServer(socket.Frame{Text: payload})
	case kind == "error" && isUpstream:
		s.ServerClosed(errors.New(payload))
	}
	return nil
}

// readSocket reads the log of a client's socket.
func (l *proxyLog) readSocket(sections []section, upgrade *wire.Message) {
	hops := &timeline{sink: l.out}
	starts := map[int]time.Time{} // by attempt
	for _, s := range sections {
		switch s.title {
		case "HEADERS":
			header, _ := fields(s.text)
			upgrade = cassette.Request(upgrade.Method, upgrade.Path, header, "")
		case clientTimeline:
			l.readTimeline(hops, s, upgrade)
		case upstreamTimeline:
			l.readTimeline(hops, s, post(responses.API, ""))
		case "RESPONSE":
			header, _ := fields(s.text)
			status, _ := strconv.Atoi(header.Get("Status"))
			if hop, notable := framelog.Refusal(upgrade, &wire.Message{Status: status}); notable && status >= http.StatusBadRequest {
				l.out.emit(s.line, cassette.Turn{Exchange: wire.Exchange{Client: hop}})
			}
		case "API REQUEST", "API RESPONSE":
			l.readUpstream(s)
			if facts, _, _ := attemptParts(s.text); s.title == "API REQUEST" {
				starts[l.attempts[s.number]], _ = time.Parse(time.RFC3339Nano, facts["Timestamp"])
			}
		}
	}
	for i, attempt := range l.Upstream {
		if attempt.Request != nil {
			hops.hold(&timedHop{Turn: cassette.Turn{Exchange: wire.Exchange{Client: attempt}}, line: sections[0].line, isUpstream: true, start: starts[i]})
		}
	}
	hops.flush(true)
}

// readUpstreamSocket adds the attempts that a POST caused over a socket.
func (l *proxyLog) readUpstreamSocket(s section) {
	hops := &timeline{}
	l.readTimeline(hops, s, post(responses.API, ""))
	for _, hop := range hops.held {
		l.Upstream = append(l.Upstream, hop.Client)
	}
}
