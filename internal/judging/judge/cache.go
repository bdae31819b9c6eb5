package judge

import (
	"strings"

	"github.com/toolcert/toolcert/wire"
)

// compareStart sees that a provider finds the start of the first request in its cache.
func (t stepCheck) compareStart(first *turnFacts, step int) {
	before, now := startOf(first.upstreamRequest), startOf(t.upstreamRequest)
	if before == now {
		return
	}
	f := Finding{Step: step, Message: "the same tools and prompts reached the upstream in other words or another order than in turn 1, so the provider's cache misses"}
	f.Expected, f.Actual = aroundDifference(before, now)
	t.reportUpstream(startChanged, f)
}

// startOf is what a model reads first. Providers show it a schema with its keys in the order given.
func startOf(request *wire.Request) string {
	var parts []string
	for _, tool := range request.Tools {
		parts = append(parts, spell(tool.ID), tool.Description(), tool.Schema)
	}
	parts = append(parts, request.Instructions)
	for _, item := range request.Items {
		if item.Role != "system" && item.Role != "developer" {
			break
		}
		parts = append(parts, item.Content.Text())
	}
	return strings.Join(parts, " ")
}
