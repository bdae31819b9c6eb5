// Package budget guards requests that cost the user money.
//
// Goals: a cap that nothing passes; a limit of the endpoint's is waited out; a refused key ends the run.
//
// Non-goals: prices, and counting tokens.
package budget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

const (
	// A limit by the minute has passed after this long. A longer wait is for the user to choose.
	maxWait = 2 * time.Minute
	// Without Retry-After the waits double from the first, and so add up to about a minute.
	firstWait, maxWaits = 2 * time.Second, 5
	maxMessage          = 300
)

// ErrInterrupted is why a budget stops when its context ends.
var ErrInterrupted = errors.New("interrupted")

// Budget counts the requests of one run. It is not safe for concurrent use. A nil one allows everything.
type Budget struct {
	Max int
	// Waiting, if set, is told of each wait.
	Waiting func(time.Duration)

	Sent int
	// Stopped is why no more may be sent, or is nil.
	Stopped error
}

// Take counts one request, unless none may be sent.
func (b *Budget) Take(ctx context.Context) error {
	switch {
	case b == nil:
		return nil
	case b.Stopped != nil:
	case ctx.Err() != nil:
		b.Stopped = ErrInterrupted
	case b.Sent >= b.Max:
		b.Stopped = fmt.Errorf("the cap of %s is reached; --max-requests raises it", display.Count(b.Max, "request"))
	default:
		b.Sent++
	}
	return b.Stopped
}

// Send makes a request, and makes it again after each rate limit.
func (b *Budget) Send(ctx context.Context, send func() (wire.Hop, error)) (wire.Hop, error) {
	for waits := 0; ; waits++ {
		if err := b.Take(ctx); err != nil {
			return wire.Hop{}, err
		}
		hop, err := send()
		if b == nil || err != nil || !b.Review(ctx, hop.Response, waits) {
			return hop, cmp.Or(b.err(), err)
		}
	}
}

func (b *Budget) err() error {
	if b == nil {
		return nil
	}
	return b.Stopped
}

// Review stops at a reply that no later request would get past. If the reply asks for a wait, it waits and reports that.
func (b *Budget) Review(ctx context.Context, reply *wire.Message, earlierWaits int) (waited bool) {
	outcome := client.Read(reply, true)
	said := display.Clip(outcome.Failure, maxMessage)
	wait, isStated := retryAfter(reply.Header)
	switch {
	case ctx.Err() != nil:
		b.Stopped = ErrInterrupted
	case outcome.Status == http.StatusUnauthorized:
		b.Stopped = fmt.Errorf("the endpoint refuses the key (%s); pass it with --api-key or TOOLCERT_API_KEY", said)
	case outcome.Status == http.StatusPaymentRequired || outcome.Kind == client.Quota:
		b.Stopped = fmt.Errorf("the quota or credit is used up (%s)", said)
	case outcome.Kind != client.RateLimit && (!isStated || outcome.Status != http.StatusServiceUnavailable):
	case earlierWaits == maxWaits || wait > maxWait:
		b.Stopped = fmt.Errorf("the endpoint's rate limit does not pass within %s (%s)", maxWait, said)
	default:
		if !isStated {
			wait = firstWait << earlierWaits
		}
		b.pause(ctx, wait)
		return true
	}
	return false
}

func retryAfter(header http.Header) (wait time.Duration, isStated bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 2*maxWait.Seconds()) * float64(time.Second)), true
	}
	when, err := http.ParseTime(value)
	return max(0, time.Until(when)), err == nil
}

func (b *Budget) pause(ctx context.Context, wait time.Duration) {
	if b.Waiting != nil {
		b.Waiting(wait)
	}
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
}
