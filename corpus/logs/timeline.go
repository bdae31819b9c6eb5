package logs

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/pairing"
	"github.com/toolcert/toolcert/internal/judging/framelog"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// Hops are listed by their start or by their end, so the two sides of a turn
// are close together. This many bytes of them are held to find the pairs.
const batchSize = 16 << 20

// Starts are rounded to the millisecond.
const clockSlack = time.Millisecond

// timeline makes turns of hops that a log lists apart, with their times.
type timeline struct {
	*sink
	held []*timedHop
	size int
}

type timedHop struct {
	cassette.Turn // with the hop as its client's
	line, size    int
	host          string
	// isUpstream says that it cannot be a client's.
	isUpstream bool
	// mayBeCut says that the log holds less of the reply than was sent.
	mayBeCut   bool
	start, end time.Time
	content    *pairing.Content
}

func (l *timeline) hold(hop *timedHop) {
	hop.size = sizeOf(hop.Exchange)
	hop.end = hop.end.Add(clockSlack)
	l.held = append(l.held, hop)
	l.size += hop.size
}

// timedSocket holds a hop for each request among the frames of one socket.
type timedSocket struct {
	framelog.Watcher
	// now and line are those of the frame at hand.
	now  time.Time
	line int
}

// follow begins a socket. Its hops are like side, but for their messages, line and times.
func (l *timeline) follow(upgrade *wire.Message, side timedHop) *timedSocket {
	s := &timedSocket{}
	s.Upgrade = upgrade
	s.Begun = func(*wire.Message) func(wire.Hop) {
		timed := side
		timed.start, timed.line = s.now, s.line
		return func(hop wire.Hop) {
			timed.Client, timed.end = hop, s.now
			l.hold(&timed)
		}
	}
	return s
}

func (e *timedHop) read() *pairing.Content {
	if e.content == nil {
		e.content = pairing.Read(e.Client.Request)
	}
	return e.content
}

// flush pairs and emits the hops. Unless it is the last time, it keeps the
// latest, whose other side may be still to come.
func (l *timeline) flush(last bool) {
	slices.SortStableFunc(l.held, func(a, b *timedHop) int { return cmp.Or(a.start.Compare(b.start), b.end.Compare(a.end)) })
	count := len(l.held)
	if !last {
		count = l.quietPoint()
	}
	var turns, open []*timedHop
	for _, e := range l.held[:count] {
		open = slices.DeleteFunc(open, func(client *timedHop) bool { return client.end.Before(e.start) })
		if !e.joins(open) {
			turns = append(turns, e)
			if !e.Unpaired() {
				open = append(open, e)
			}
		}
		l.size -= e.size
	}
	for _, e := range turns {
		if e.mayBeCut {
			dropIfCut(&e.Turn)
		}
		l.emit(e.line, e.Turn)
	}
	l.held = slices.Delete(l.held, 0, count)
}

// quietPoint is the last index in the older half at which nothing is in flight, or else the half.
func (l *timeline) quietPoint() int {
	half := (len(l.held) + 1) / 2
	point, busy := half, l.held[0].end
	for i, e := range l.held[:half] {
		if e.start.After(busy) && i > half/2 {
			point = i
		}
		if e.end.After(busy) {
			busy = e.end
		}
	}
	return point
}

// joins adds e to the client request that it was made for, if it is an upstream request and that one
// is known. One that may be either counts as an upstream one only while a request to another host is in flight.
func (e *timedHop) joins(open []*timedHop) bool {
	var clients []*timedHop
	var contents []*pairing.Content
	for _, client := range open {
		if e.isUpstream || client.host != e.host {
			clients, contents = append(clients, client), append(contents, client.read())
		}
	}
	if len(clients) > 0 {
		if i := pairing.Match(e.read(), contents); i != wire.None {
			if e.mayBeCut && e.Client.Response != nil && e.Client.Response.Status == http.StatusOK && apis.ReadReply(e.Client).Ending == wire.Cut {
				e.Client.Response = nil
			}
			clients[i].Upstream = append(clients[i].Upstream, e.Client)
			return true
		}
	}
	if e.isUpstream {
		e.Exchange = wire.Exchange{Upstream: []wire.Hop{e.Client}}
		note(&e.Turn, pairing.Unpaired)
	}
	return false
}
