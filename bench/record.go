package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/wire/responses"
)

// record times sessions through both taps of toolcert record, one turn after
// another. Each session has tools of its own, and each turn a longer history.
func (b *bench) record(folder string, sessions int) (time.Duration, error) {
	defer b.stopServers()
	front, err := b.startRecorder(folder)
	if err != nil {
		return 0, err
	}
	var took time.Duration
	for turn := range sessions * sessionTurns {
		l := load.Usual
		l.Session = turn / sessionTurns
		l.Items += load.RoundItems * (turn % sessionTurns)
		body := l.Responses(true)
		started := time.Now()
		_, reply, err := b.post(front.url()+responses.API.Endpoint(), body)
		took += time.Since(started)
		if err != nil || !load.Answers(responses.API, reply) {
			return 0, errors.Join(fmt.Errorf("turn %d was not answered with the call: %.500s", turn, reply), err)
		}
	}
	return took, nil
}

// startRecorder starts the mock, the proxy and the taps around that, and returns the tap in front.
func (b *bench) startRecorder(folder string) (*server, error) {
	backTap, err := freeAddress()
	if err != nil {
		return nil, err
	}
	mock, err := b.startToolcert("mock")
	if err != nil {
		return nil, err
	}
	proxy, err := b.startToolcert("proxy", "--upstream", baseURL(backTap))
	if err != nil {
		return nil, err
	}
	return b.startToolcert("record", "--proxy", proxy.url(), "--upstream", mock.url(), "--upstream-listen", backTap, "--out", folder)
}
