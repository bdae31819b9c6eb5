package recorder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/wire"
)

// A conversation remembers its placeholders. Past these counts, which keep
// memory flat and files small enough to open, it goes on in a new cassette.
const (
	maxTurns         = 200
	maxConversations = 256
)

// store keeps a cassette for each conversation.
type store struct {
	Options
	started time.Time

	mu            sync.Mutex
	conversations map[string]*conversation
	files         int
}

type conversation struct {
	file     cassette.File
	redactor redact.Redactor
	turns    int
}

func (s *store) prepare() error {
	if err := os.MkdirAll(s.Folder, 0o750); err != nil {
		return err
	}
	probe, err := os.CreateTemp(s.Folder, ".probe")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// conversationOf returns what Codex sends to tell its conversations apart.
// Requests without it share a cassette.
func conversationOf(request *wire.Message) string {
	if request == nil {
		return ""
	}
	header := request.Header.Get
	return cmp.Or(header("Thread-Id"), header("Thread_id"), header("Session-Id"), header("Session_id"), gjson.Get(request.Body, "prompt_cache_key").Str)
}

func (s *store) put(turn cassette.Turn) {
	key := fmt.Sprintf("%.100s", conversationOf(turn.Client.Request))
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.conversations[key]
	if c == nil || c.turns == maxTurns {
		if s.conversations == nil || len(s.conversations) == maxConversations {
			s.conversations = map[string]*conversation{}
		}
		c = &conversation{redactor: redact.Redactor{KeepText: s.KeepText}, file: s.nextFile()}
		s.conversations[key] = c
	}
	turn.Source.Format = "record"
	redacted := c.redactor.Turn(turn)
	err := c.file.Append(&redacted)
	if errors.Is(err, fs.ErrNotExist) { // the user has moved the cassette away
		c.file = s.nextFile()
		err = c.file.Append(&redacted)
	}
	for errors.Is(err, fs.ErrExist) { // another recorder has the name
		c.file = s.nextFile()
		err = c.file.Append(&redacted)
	}
	c.turns++
	if s.Report != nil {
		s.Report(c.file.Path, &turn, err)
	}
}

func (s *store) nextFile() cassette.File {
	s.files++
	return cassette.File{Path: filepath.Join(s.Folder, fmt.Sprintf("%s-%04d.cassette.json", s.started.Format("20060102-150405"), s.files))}
}
