package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/wire"
)

// traffic is one request, to be sent again and again.
type traffic struct {
	load   load.Load
	api    wire.API
	stream bool
}

// standardTraffic is mostly streamed, as all of Codex's is.
func standardTraffic(api wire.API) []traffic {
	return []traffic{{load.Usual, api, true}, {load.Usual, api, false}, {load.Large, api, true}}
}

func (t traffic) String() string {
	if t.stream {
		return t.load.Name + ", streamed"
	}
	return t.load.Name + ", not streamed"
}

// tally is what a server did under load.
type tally struct {
	requests     int
	elapsed, cpu time.Duration
}

func (t tally) rate() float64 { return float64(t.requests) / t.elapsed.Seconds() }

// ask sends the request once, and returns the reply if it holds the call that was asked for.
func (b *bench) ask(s *server, t traffic) (string, error) {
	status, body, err := b.post(s.url()+t.api.Endpoint(), t.load.Body(t.api, t.stream))
	if err != nil {
		return "", fmt.Errorf("%s (%s): %w", s.name, t, err)
	}
	if status != http.StatusOK || wire.IsStream(body) != t.stream || !load.Answers(t.api, body) {
		return "", fmt.Errorf("%s (%s) did not answer with the call: HTTP %d: %.500s", s.name, t, status, body)
	}
	return body, nil
}

// runWrk loads a server with wrk. One failed request makes the measurement
// invalid. As wrk reads only the status, a reply is checked in full before and
// after, and the second also waits for the server to finish what wrk left behind.
func (b *bench) runWrk(s *server, t traffic, d time.Duration) (tally, error) {
	file := filepath.Join(b.dir, "body.json")
	if err := os.WriteFile(file, []byte(t.load.Body(t.api, t.stream)), 0o600); err != nil {
		return tally{}, err
	}
	if _, err := b.ask(s, t); err != nil {
		return tally{}, err
	}
	before := s.cpuTime()
	printed, err := b.execute("wrk", "-t1", "-c8", fmt.Sprintf("-d%ds", max(1, d/time.Second)), fmt.Sprintf("--timeout=%ds", answerTimeout/time.Second),
		"-s", "bench/wrk.lua", s.url()+t.api.Endpoint(), "--", file)
	if err != nil {
		return tally{}, err
	}
	result, err := readCounts(printed)
	if err != nil {
		return tally{}, fmt.Errorf("%s (%s): %w", s.name, t, err)
	}
	result.cpu = s.cpuTime() - before
	_, err = b.ask(s, t)
	return result, err
}

// readCounts reads the line that wrk.lua prints.
func readCounts(printed string) (tally, error) {
	var requests, microseconds, failures int
	_, counts, _ := strings.Cut(printed, "\ncounts ")
	if _, err := fmt.Sscan(counts, &requests, &microseconds, &failures); err != nil || failures > 0 {
		return tally{}, fmt.Errorf("the run is invalid, with %d replies and %d failures:\n%s", requests, failures, printed)
	}
	return tally{requests: requests, elapsed: time.Duration(microseconds) * time.Microsecond}, nil
}

// wrk does not count the 8 requests in flight at its end, so a slow server gets
// longer: enough for 80 replies, but at most this many times as long.
const enoughReplies, maxExtension = 80, 5

func (b *bench) measureEnough(s *server, t traffic, d time.Duration) (tally, error) {
	result, err := b.runWrk(s, t, d)
	if err == nil && result.requests < enoughReplies {
		result, err = b.runWrk(s, t, d*time.Duration(min(maxExtension, 1+enoughReplies/(result.requests+1))))
	}
	if err == nil && result.requests == 0 {
		err = fmt.Errorf("%s (%s) finished no request in %s; raise -each", s.name, t, result.elapsed.Round(time.Second))
	}
	return result, err
}

// measureEach loads one server after another.
func (b *bench) measureEach(t traffic, servers ...*server) (tallies []tally, err error) {
	tallies = make([]tally, len(servers))
	for i, s := range servers {
		tallies[i], err = b.measureEnough(s, t, b.each)
		if err != nil {
			return nil, err
		}
	}
	return tallies, nil
}
