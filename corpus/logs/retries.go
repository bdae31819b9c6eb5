package logs

import (
	"net/http"
	"slices"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// Codex asks again at once, so no more turns than this wait for their retry, even in a log of many sessions.
const maxAwaitingRetry = 16

const closedBetweenTurns = "the socket was closed between two turns while this request was on its way; the client sent it again, and that worked"

// withRetriesNoted takes the missing reply of a turn for no failure, if its socket was closed in the
// normal way and the same request then works. Such a turn is yielded before its retry, or else late.
func withRetriesNoted(all Records) Records {
	return func(yield func(Record, error) bool) {
		var waiting []Record
		for record, err := range all {
			var due []Record
			if err == nil && metClosingSocket(record.Client) {
				waiting = append(waiting, record)
				overdue := max(len(waiting)-maxAwaitingRetry, 0)
				due, waiting = waiting[:overdue], waiting[overdue:]
			} else if err == nil {
				due, waiting = settle(waiting, record)
				due = append(due, record)
			}
			if !yieldEach(due, yield) || err != nil && !yield(record, err) {
				return
			}
		}
		yieldEach(waiting, yield)
	}
}

func yieldEach(records []Record, yield func(Record, error) bool) bool {
	for _, record := range records {
		if !yield(record, nil) {
			return false
		}
	}
	return true
}

// metClosingSocket reports a request that got no frame, and then a normal close.
func metClosingSocket(hop wire.Hop) bool {
	reply := hop.Response
	return hop.Request != nil && reply != nil && reply.Socket != nil && reply.Socket.Close == socket.Normal && reply.Body == ""
}

// settle splits the waiting turns into those of which next is the retry, and the rest.
func settle(waiting []Record, next Record) (retried, rest []Record) {
	for _, earlier := range waiting {
		switch {
		case next.Unpaired() || !asksTheSame(earlier.Client.Request, next.Client.Request):
			rest = append(rest, earlier)
		case isCompleted(next.Client.Response):
			retried = append(retried, withoutReplies(earlier))
		default:
			retried = append(retried, earlier)
		}
	}
	return retried, rest
}

// asksTheSame compares the length and the last item of two histories. The items before it may
// be spelled differently, since those that a frame left out are put back from the replies.
func asksTheSame(first, second *wire.Message) bool {
	a, badFirst := responses.ReadRequest(first.Body)
	b, badSecond := responses.ReadRequest(second.Body)
	if badFirst != nil || badSecond != nil || len(a.Items) != len(b.Items) {
		return false
	}
	last := len(a.Items) - 1
	return last < 0 || wire.SameJSON(a.Items[last].Raw, b.Items[last].Raw)
}

func isCompleted(reply *wire.Message) bool {
	return reply != nil && reply.Status == http.StatusOK && responses.ReadReply(reply.Body).Ending == wire.Completed
}

// withoutReplies keeps the requests, which can still be judged, and whatever the upstream did say.
func withoutReplies(record Record) Record {
	record.Client.Response = nil
	record.Upstream = slices.Clone(record.Upstream)
	for i, hop := range record.Upstream {
		if hop.Response != nil && hop.Response.Body == "" && !hop.Response.Broken.IsZero() {
			record.Upstream[i].Response = nil
		}
	}
	note(&record.Turn, closedBetweenTurns)
	return record
}
