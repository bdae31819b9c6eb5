package main

import (
	"fmt"
	"time"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/wire/anthropic"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/gemini"
	"github.com/toolcert/toolcert/wire/responses"
)

// midSession is a request some way into a session.
var midSession = load.Load{Name: "42 tools and 100 items", Tools: 42, Items: 100, Instructions: load.Usual.Instructions, Output: load.Usual.Output}

// CPU time per request needs no longer than this to settle.
const growthTime = 2 * time.Second

// growth compares the proxy's time at two sizes, in front of each API and over a WebSocket.
func (b *bench) growth() error {
	mock, err := b.startToolcert("mock")
	if err != nil {
		return err
	}
	inStyle := func(style string, measure func(*server, int) (time.Duration, error)) func(int) (time.Duration, error) {
		return func(scale int) (time.Duration, error) {
			proxy, err := b.startToolcert("proxy", "--style", style, "--upstream", mock.url())
			if err != nil {
				return 0, err
			}
			defer proxy.tree.Stop()
			return measure(proxy, scale)
		}
	}
	perRequest := func(api, style string, l load.Load) work {
		return work{fmt.Sprintf("`proxy` to %s: CPU time for %s", api, l.Name), inStyle(style, func(proxy *server, scale int) (time.Duration, error) {
			return b.cpuPerRequest(proxy, l.Times(scale))
		})}
	}
	return growthRows(
		perRequest("Chat", chat.API.Name(), load.Load{Name: "500 tools", Tools: 500, Items: 1}),
		perRequest("Chat", chat.API.Name(), load.Load{Name: "1,000 items", Tools: 1, Items: 1000, Output: load.Usual.Output}),
		perRequest("Anthropic", anthropic.API.Name(), midSession),
		perRequest("Gemini", gemini.API.Name(), midSession),
		work{fmt.Sprintf("`proxy` over WebSocket: %d turns after %s", sessionTurns, midSession.Name), inStyle(chat.API.Name(), b.socketSession)},
	)
}

func (b *bench) cpuPerRequest(proxy *server, l load.Load) (time.Duration, error) {
	result, err := b.measureEnough(proxy, traffic{l, responses.API, true}, min(b.each, growthTime))
	if err != nil {
		return 0, err
	}
	return result.cpu / time.Duration(result.requests), nil
}
