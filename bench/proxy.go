package main

import "github.com/toolcert/toolcert/wire/responses"

func (b *bench) startOpencodex(upstream string) (*server, error) {
	return b.startPeer("opencodex", "recipes/opencodex.sh", upstream)
}

// proxy sets toolcert proxy beside opencodex, both in front of the same mock.
func (b *bench) proxy() error {
	mock, err := b.startToolcert("mock")
	if err != nil {
		return err
	}
	ours, err := b.startToolcert("proxy", "--upstream", mock.url())
	if err != nil {
		return err
	}
	opencodex, err := b.startOpencodex(mock.url())
	if err != nil {
		return err
	}
	all := standardTraffic(responses.API)
	_, err = b.runWrk(opencodex, all[0], b.warmUp/3)
	if err != nil {
		return err
	}
	for _, t := range all {
		tallies, err := b.measureEach(t, ours, opencodex)
		if err != nil {
			return err
		}
		rateRow("`proxy`: "+t.String(), tallies[0], tallies[1], opencodex.name)
	}
	return nil
}
