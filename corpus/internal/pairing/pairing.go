// Package pairing tells which client request an upstream request was made for.
//
// Goals: an answer only where the content of the requests gives one.
//
// Non-goals: headers, ids and metadata, which do not survive translators; order
// of arrival, which proves nothing under concurrency.
package pairing

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// Unpaired is the note on upstream traffic that Match found no client request for.
const Unpaired = "this upstream request could not be tied to one client request, so it stands alone"

// Content is what a request says that a translator carries over.
type Content struct {
	// lines holds the hash of each line of text: translators join and split
	// texts, but at line ends.
	lines map[uint64]bool
	// prompt is the last line that the user wrote, and said all that was written.
	prompt, said string
}

var seed = maphash.MakeSeed()

// Read takes the content from a request. One that cannot be parsed has none.
func Read(m *wire.Message) *Content {
	c := &Content{lines: map[uint64]bool{}}
	request, err := apis.ReadRequest(m)
	if err != nil {
		return c
	}
	var said strings.Builder
	for _, item := range request.Items {
		text := item.Content.Text()
		said.WriteString(text)
		if last := c.add(text); item.Role == "user" && last != "" {
			c.prompt = last
		}
	}
	c.said = said.String()
	c.add(request.Instructions)
	for _, call := range request.Calls {
		c.add(call.CallID + "\n" + call.Payload)
	}
	for _, result := range request.Results {
		c.add(result.Output.Text())
	}
	for i := range request.Tools {
		c.add(request.Tools[i].Description())
	}
	return c
}

func (c *Content) add(text string) (last string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" {
			c.lines[maphash.String(seed, line)], last = true, line
		}
	}
	return last
}

// contradicts reports whether the upstream request has a prompt, and not the client's.
func (c *Content) contradicts(client *Content) bool {
	return c.prompt != "" && !strings.Contains(c.said, client.prompt)
}

// Match returns the index of the client request that upstream was made for, or
// wire.None. clients are the requests that were in flight when it was sent. One
// matches if upstream does not contradict it, and has no line that it lacks and
// another has. It must be the only such request.
func Match(upstream *Content, clients []*Content) int {
	var carried []uint64 // the lines that came from some client
	for line := range upstream.lines {
		if slices.ContainsFunc(clients, func(client *Content) bool { return client.lines[line] }) {
			carried = append(carried, line)
		}
	}
	match := wire.None
	for i, client := range clients {
		if upstream.contradicts(client) || slices.ContainsFunc(carried, func(line uint64) bool { return !client.lines[line] }) {
			continue
		}
		if match != wire.None {
			return wire.None
		}
		match = i
	}
	return match
}
