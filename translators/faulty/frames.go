package faulty

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// upgrade is a client's request for a WebSocket.
type upgrade struct {
	w        http.ResponseWriter
	r        *http.Request
	post     http.Handler // the translator, for a POST
	upstream string
}

type socketServer func(upgrade)

func refusingUpgrades(status int) socketServer {
	return func(u upgrade) { u.w.WriteHeader(status) }
}

// frameEdit returns the frames that replace one, as an edit does in a list.
type frameEdit func(s *editedSocket, frame gjson.Result) string

func plainly(e edit) frameEdit {
	return func(_ *editedSocket, frame gjson.Result) string { return e(frame) }
}

var unedited = plainly(steps())

// editedSocket edits the frames of the client before the reference reads them, and the reference's on their way back.
type editedSocket struct {
	socket.Peer
	fromClient, toClient frameEdit

	mu     sync.Mutex
	lastID string // of the latest response that completed
}

func onFrames(fromClient, toClient frameEdit) socketServer {
	return func(u upgrade) {
		if peer := socket.Accept(u.w, u.r); peer != nil {
			socket.Answer(&editedSocket{Peer: peer, fromClient: fromClient, toClient: toClient}, u.r, u.post)
		}
	}
}

func (s *editedSocket) Receive(ctx context.Context) (socket.Frame, error) {
	for {
		frame, err := s.Peer.Receive(ctx)
		if err != nil {
			return frame, err
		}
		s.mu.Lock()
		frame.Text = s.fromClient(s, gjson.Parse(frame.Text))
		s.mu.Unlock()
		if frame.Text != "" {
			return frame, nil
		}
	}
}

// Send takes a JSON string among the edit's values for the text of a frame.
func (s *editedSocket) Send(ctx context.Context, frame socket.Frame) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	event := gjson.Parse(frame.Text)
	if event.Get("type").Str == responses.EventCompleted {
		s.lastID = event.Get("response.id").Str
	}
	for _, edited := range gjson.Parse("[" + s.toClient(s, event) + "]").Array() {
		err = s.Peer.Send(ctx, socket.Frame{Text: edited.String()})
	}
	return err
}

// say sends a frame of the edit's own.
func (s *editedSocket) say(text string) {
	_ = s.Peer.Send(context.Background(), socket.Frame{Text: text}) // a client that has gone ends the socket
}

func onPrewarm(e edit) edit { return only("generate==false", e) }

// boundary stands before the items that an incremental frame brings. It is the prompt that says nothing.
const boundary = `{"role":"developer","content":[]}`

// markingNewItems lets a change tell the history that a frame left out from what it brought.
var markingNewItems = onFrames(plainly(only(responses.PreviousID, prepending("input", boundary))), unedited)

// onIncremental edits each item that a frame left out, and each that it brought. It needs markingNewItems.
func onIncremental(omitted, brought edit) change {
	return when(isIncremental, onRequest(at("input", func(input gjson.Result) string {
		left := 0
		for _, item := range rawjson.Elements(input) {
			if item == boundary {
				left++
			}
		}
		return elements(func(item gjson.Result) string {
			switch {
			case item.Raw == boundary:
				left--
				return ""
			case left > 0:
				return omitted(item)
			}
			return brought(item)
		})(input)
	})))
}

func isIncremental(r *wire.Request) bool {
	return slices.ContainsFunc(r.Items, func(item wire.Item) bool { return item.Raw == boundary })
}

// tunnelling passes frames to and from a socket of the upstream's, which so keeps the history. It closes
// as too large on those that it would have to translate. Each of the upstream's frames goes through pass.
func tunnelling(pass func(upstream socket.Peer, request, frame string) bool) socketServer {
	return func(u upgrade) {
		request := responses.Post(u.r.Context(), u.r, "")
		request.URL, _ = request.URL.Parse(u.upstream + responses.API.Endpoint()) // the run made it
		request.Host = ""
		request.Header.Del("Authorization")
		upstream, _, _ := socket.Dial(&http.Client{Transport: transport()}, request)
		if upstream == nil {
			u.w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer upstream.Close(0, "")
		if client := socket.Accept(u.w, u.r); client != nil {
			tunnel(u.r.Context(), client, upstream, pass)
		}
	}
}

func tunnel(ctx context.Context, client, upstream socket.Peer, pass func(upstream socket.Peer, request, frame string) bool) {
	var (
		mu      sync.Mutex
		request string
	)
	go socket.Pipe(ctx, upstream, client, func(frame *socket.Frame) bool {
		mu.Lock()
		defer mu.Unlock()
		return pass(upstream, request, frame.Text)
	}, func(error) {})
	socket.Pipe(ctx, client, upstream, func(frame *socket.Frame) bool {
		mu.Lock()
		defer mu.Unlock()
		request = frame.Text
		if gjson.Get(request, "input.#(tools)").Exists() {
			client.Close(socket.TooLarge, "")
			return false
		}
		return true
	}, func(error) {})
}
