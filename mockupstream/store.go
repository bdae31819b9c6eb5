package mockupstream

import (
	"sync"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// A client goes on from its latest response, so these hold the conversations of any number of jobs.
const (
	maxStored      = 256
	maxStoredBytes = 32 << 20
)

// store keeps the latest responses, so that a request can name one in place of its history.
type store struct {
	mu     sync.Mutex
	oldest []stored
	bytes  int
}

// stored is kept as it was sent, since few responses are ever named.
type stored struct{ id, request, reply string }

// add always keeps the newest, whatever its size.
func (s *store) add(id, request, reply string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.oldest = append(s.oldest, stored{id, request, reply})
	s.bytes += len(request) + len(reply)
	for len(s.oldest) > maxStored || s.bytes > maxStoredBytes && len(s.oldest) > 1 {
		s.bytes -= len(s.oldest[0].request) + len(s.oldest[0].reply)
		s.oldest[0] = stored{}
		s.oldest = s.oldest[1:]
	}
}

// whole returns a request with the history that it names put in. It is nil if that is not kept.
func (s *store) whole(request *wire.Request, id string) (*wire.Request, error) {
	s.mu.Lock()
	earlier, kept := lists.First(s.oldest, func(response stored) bool { return response.id == id })
	s.mu.Unlock()
	if !kept {
		return nil, nil
	}
	asked, err := responses.ReadRequest(earlier.request)
	if err != nil {
		return nil, err
	}
	body := responses.HistoryAfter(asked, responses.ReadReply(earlier.reply)).Whole(request)
	if len(body) > wire.MaxBodySize {
		return nil, wire.ErrBodyTooLarge
	}
	return responses.ReadRequest(body)
}
