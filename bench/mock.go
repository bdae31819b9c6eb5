package main

import (
	"fmt"
	"net/http"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
)

// mock sets toolcert mock, with its defaults, beside WireMock and aimock.
func (b *bench) mock() error {
	ours, err := b.startToolcert("mock")
	if err != nil {
		return err
	}
	wiremock, err := b.startPeer("WireMock", "bench/wiremock.sh", ours.url())
	if err != nil {
		return err
	}
	aimock, err := b.startPeer("aimock", "bench/aimock.sh", ours.url())
	if err != nil {
		return err
	}
	row("`mock`: start to first answer", milliseconds(ours.firstAnswer),
		fmt.Sprintf("WireMock %s, aimock %s", milliseconds(wiremock.firstAnswer), milliseconds(aimock.firstAnswer)), "")
	for i, t := range standardTraffic(chat.API) {
		if err := b.stub(wiremock, ours, t); err != nil {
			return err
		}
		if i == 0 {
			if _, err := b.runWrk(wiremock, t, b.warmUp); err != nil {
				return err
			}
			if _, err := b.runWrk(aimock, t, b.warmUp/3); err != nil {
				return err
			}
		}
		tallies, err := b.measureEach(t, ours, wiremock, aimock)
		if err != nil {
			return err
		}
		rateRow("`mock`: "+t.String(), tallies[0], tallies[1], wiremock.name)
		rateRow("`mock`: "+t.String(), tallies[0], tallies[2], aimock.name)
		if t.load == load.Usual && !t.stream { // no other load has run yet
			row("`mock`: peak memory, "+t.load.Name, megabytes(ours.peakMemory()),
				fmt.Sprintf("WireMock %s, aimock %s", megabytes(wiremock.peakMemory()), megabytes(aimock.peakMemory())), "")
		}
	}
	return nil
}

// stub leaves WireMock with one stub, which matches one JSONPath and answers as our mock does.
func (b *bench) stub(wiremock, ours *server, t traffic) error {
	reply, err := b.ask(ours, t)
	if err != nil {
		return err
	}
	status, answer, err := b.post("http://"+wiremock.address+"/__admin/mappings/import", fmt.Sprintf(`{
		"importOptions": {"duplicatePolicy": "OVERWRITE", "deleteAllNotInImport": true},
		"mappings": [{
			"request": {"method": "POST", "url": "/v1%s", "bodyPatterns": [{"matchesJsonPath": "$.tools[?(@.function.name == '%s')]"}]},
			"response": {"status": 200, "body": %s}}]}`, t.api.Endpoint(), load.Called, wire.Encode(reply)))
	if err == nil && status != http.StatusOK {
		return fmt.Errorf("WireMock refused the stub: HTTP %d: %s", status, answer)
	}
	return err
}
