package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// socketSession times the turns of one WebSocket. As with Codex, each frame after the first has the tools and the new items alone.
func (b *bench) socketSession(proxy *server, scale int) (time.Duration, error) {
	upgrade, err := http.NewRequestWithContext(b.ctx, http.MethodGet, proxy.url()+responses.API.Endpoint(), nil)
	if err != nil {
		return 0, err
	}
	peer, _, err := socket.Dial(httpClient, upgrade)
	if peer == nil {
		return 0, errors.Join(errors.New("the proxy did not take the WebSocket"), err)
	}
	defer peer.Close(socket.Normal, "")
	frame := socket.FrameOf(midSession.Times(scale).Responses(true), nil)
	var took time.Duration
	for turn := range sessionTurns {
		started := time.Now()
		events, err := b.exchangeFrames(peer, frame)
		took += time.Since(started)
		if err != nil || !load.Answers(responses.API, events) {
			return 0, errors.Join(fmt.Errorf("turn %d was not answered with the call: %.500s", turn, events), err)
		}
		reply := responses.ReadReply(events)
		frame = rawjson.With(frame, responses.PreviousID, reply.Response.Get("id").Raw, "input", load.Continuation(reply.Calls[0].CallID))
	}
	return took, nil
}

// exchangeFrames sends a request, and returns the frames of its reply as an event stream.
func (b *bench) exchangeFrames(peer socket.Peer, request string) (string, error) {
	ctx, cancel := context.WithTimeout(b.ctx, answerTimeout)
	defer cancel()
	err := peer.Send(ctx, socket.Frame{Text: request})
	if err != nil {
		return "", err
	}
	var events strings.Builder
	for {
		frame, err := peer.Receive(ctx)
		events.WriteString(wire.Event{Data: frame.Text}.String())
		if err != nil || client.EndsReply(frame.Text) {
			return events.String(), err
		}
	}
}
