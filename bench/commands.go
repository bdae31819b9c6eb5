package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/wire/responses"
)

// The usual sizes: one agent session, and a short search for faults.
const sessionTurns, fuzzCases = 20, 200

// A translator that fails every recorded turn, so that the report has the most to show.
const failingTranslator = "first-child-only"

// commands times each of the other commands at a usual size and at ten times that.
func (b *bench) commands() error {
	session := fmt.Sprintf("a session of %d turns", sessionTurns)
	at := func(name string, scale int) string { return filepath.Join(b.dir, name+strconv.Itoa(scale)) }
	for _, c := range []struct {
		name    string
		measure func(scale int) (time.Duration, error)
	}{
		{"record: " + session, func(scale int) (time.Duration, error) { return b.record(at("cassettes", scale), scale) }},
		{"inspect: " + session, func(scale int) (time.Duration, error) { return b.timed("inspect", at("cassettes", scale)) }},
		{"import: " + session, func(scale int) (time.Duration, error) {
			return b.timed("import", at("cassettes", scale), "--out", scratchFolder)
		}},
		{"replay: " + session, func(scale int) (time.Duration, error) {
			return b.timed("replay", "--translator", "reference", at("cassettes", scale))
		}},
		{fmt.Sprintf("HTML report: %d failures", sessionTurns), func(scale int) (time.Duration, error) {
			if _, err := b.toolcert([]string{"replay", at("cassettes", scale), "--translator", failingTranslator, "--report", "json:result.json"}, 1); err != nil {
				return 0, err
			}
			return b.timed("report", "result.json", "--report", "html:report.html")
		}},
		{fmt.Sprintf("fuzz: %d cases", fuzzCases), func(scale int) (time.Duration, error) {
			return b.timed("fuzz", "--seed", "1", "--cases", strconv.Itoa(fuzzCases*scale))
		}},
		{"verify: a certificate", func(scale int) (time.Duration, error) {
			if err := b.certify(at("certificate", scale), scale); err != nil {
				return 0, err
			}
			return b.timed("verify", at("certificate", scale))
		}},
	} {
		if err := measureGrowth(c.name, c.measure); err != nil {
			return err
		}
	}
	return nil
}

// record times sessions through both taps of toolcert record, one turn after
// another. Each session has tools of its own, and each turn a longer history.
func (b *bench) record(folder string, sessions int) (time.Duration, error) {
	defer b.stopServers()
	backTap, err := freeAddress()
	if err != nil {
		return 0, err
	}
	mock, err := b.startToolcert("mock")
	if err != nil {
		return 0, err
	}
	proxy, err := b.startToolcert("proxy", "--upstream", baseURL(backTap))
	if err != nil {
		return 0, err
	}
	front, err := b.startToolcert("record", "--proxy", proxy.url(), "--upstream", mock.url(), "--upstream-listen", backTap, "--out", folder)
	if err != nil {
		return 0, err
	}
	var took time.Duration
	for turn := range sessions * sessionTurns {
		l, session := load.Usual, strconv.Itoa(turn/sessionTurns)
		l.Items += load.RoundItems * (turn % sessionTurns)
		body := strings.NewReplacer("__workspace", "__team"+session, `"prompt_cache_key":"`, `"prompt_cache_key":"`+session).Replace(l.Responses(true))
		started := time.Now()
		_, reply, err := b.post(front.url()+responses.API.Endpoint(), body)
		took += time.Since(started)
		if err != nil || !load.Answers(responses.API, reply) {
			return 0, errors.Join(fmt.Errorf("turn %d was not answered with the call: %.500s", turn, reply), err)
		}
	}
	return took, nil
}
