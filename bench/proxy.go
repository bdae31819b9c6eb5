package main

import (
	"time"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/wire/responses"
)

func (b *bench) startOpencodex(upstream string) (*server, error) {
	return b.startPeer("opencodex", "recipes/opencodex.sh", upstream)
}

// startProxy starts toolcert mock, and toolcert proxy in front of it.
func (b *bench) startProxy() (proxy, upstream *server, err error) {
	if upstream, err = b.startToolcert("mock"); err == nil {
		proxy, err = b.startToolcert("proxy", "--upstream", upstream.url())
	}
	return proxy, upstream, err
}

// proxy sets toolcert proxy beside opencodex, both in front of the same mock.
func (b *bench) proxy() error {
	ours, upstream, err := b.startProxy()
	if err != nil {
		return err
	}
	opencodex, err := b.startOpencodex(upstream.url())
	if err != nil {
		return err
	}
	all := standardTraffic(responses.API)
	if _, err := b.press(opencodex, all[0], b.warmUp/3); err != nil {
		return err
	}
	for _, t := range all {
		tallies, err := b.pressEach(t, ours, opencodex)
		if err != nil {
			return err
		}
		rateRow("proxy: "+t.String(), tallies[0], tallies[1], opencodex.name, 20)
	}
	return nil
}

// growth compares the proxy's CPU time per request at two sizes.
func (b *bench) growth() error {
	ours, _, err := b.startProxy()
	if err != nil {
		return err
	}
	for _, l := range []load.Load{
		{Name: "500 tools", Tools: 500, Items: 1},
		{Name: "1,000 items", Tools: 1, Items: 1000, Output: load.Usual.Output},
	} {
		err := measureGrowth("proxy: CPU per request, "+l.Name, func(scale int) (time.Duration, error) {
			scaled := l
			scaled.Tools, scaled.Items = l.Tools*scale, l.Items*scale
			result, err := b.pressEnough(ours, traffic{scaled, responses.API, true})
			return result.cpu / time.Duration(max(result.requests, 1)), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
