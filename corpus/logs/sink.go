package logs

import (
	"path/filepath"
	"strings"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// sink takes what one format finds in one file or folder.
type sink struct {
	*reader
	format *format
	path   string
}

func (r *reader) sink(f *format, path string) *sink {
	r.recognised = true
	return &sink{r, f, path}
}

func (s *sink) damaged(line int, cause error) { s.fail(Place{s.path, line}, cause) }

func (s *sink) emit(line int, turn cassette.Turn) { s.emitWith(line, turn, Excerpt{}) }

// emitWith passes a turn on, unless its client did not speak Responses.
func (s *sink) emitWith(line int, turn cassette.Turn, excerpt Excerpt) {
	if turn.Unpaired() && !s.all || !turn.Unpaired() && !responses.IsRequest(turn.Client.Request) {
		s.otherTraffic++
		return
	}
	for i, hop := range turn.Upstream {
		if hop.Request == nil || apis.Matching(hop.Request) != nil {
			continue
		}
		note(&turn, "the upstream speaks an API that toolcert does not know, so only its errors are kept")
		turn.Upstream[i].Request = nil
		if hop.Response != nil && hop.Response.Status < 400 {
			turn.Upstream[i].Response = nil
		}
	}
	if turn.Source.Format == "" { // a cassette says for itself how each message ended
		turn.Source = cassette.Source{Format: s.format.name, Line: line}
		if s.path != Stdin {
			turn.Source.File = strings.ToValidUTF8(filepath.Base(s.path), "")
		}
		markHangUp(&turn)
		dropGarbledReply(&turn)
	}
	s.send(Record{turn, Place{s.path, line}, excerpt}, nil)
}
