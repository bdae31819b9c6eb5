package mockupstream

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

const (
	// A long agent session fits, and a busy mock stays under 40 MB on usual requests.
	defaultJournalSize = 100
	// The default number of real Codex requests, some 50 KB each, fits several times over.
	maxJournalBytes = 32 << 20
	// An entry past this is kept without its bodies, so that one request cannot push out all others.
	maxEntryBytes = maxJournalBytes / 4
	// A request can break rules in thousands of places; these show every kind of fault.
	maxJournalViolations = 100
)

// journal keeps the latest requests. It never holds a header or a query string.
type journal struct {
	size int

	mu      sync.Mutex
	entries []*entry
	bytes   int
	dropped int
}

type entry struct {
	Method     string      `json:"method"`
	Path       string      `json:"path"`
	Status     int         `json:"status"`
	Violations []violation `json:"violations"`
	Request    string      `json:"-"`
	Response   string      `json:"response,omitzero"`
	TooLarge   bool        `json:"too_large,omitzero"`
}

// encode appends the request as it came: the encoder would refuse one whose
// nesting is at the limit once it sits inside an entry.
func (e *entry) encode() string {
	encoded := wire.Encode(e)
	if e.Request == "" {
		return encoded
	}
	return strings.TrimSuffix(encoded, "}") + `,"request":` + e.Request + "}"
}

type violation struct {
	Rule     provider.Check `json:"rule"`
	Path     string         `json:"path"`
	Expected string         `json:"expected"`
	Actual   string         `json:"actual"`
}

func (e *entry) bytes() int {
	n := len(e.Method) + len(e.Path) + len(e.Request) + len(e.Response)
	for _, v := range e.Violations {
		n += len(v.Path) + len(v.Expected) + len(v.Actual)
	}
	return n
}

// add takes a nil req for a request that could not be read.
func (j *journal) add(r *http.Request, req *wire.Request, violations []provider.Violation, out *output) {
	if j.size < 0 {
		return
	}
	// The strings are cloned so that they keep no larger buffer alive.
	e := &entry{Method: strings.Clone(r.Method), Path: strings.Clone(r.URL.Path), Status: out.status, Response: out.body}
	for _, v := range violations[:min(len(violations), maxJournalViolations)] {
		e.Violations = append(e.Violations, violation{v.Check, v.Path, v.Expected, v.Actual})
	}
	if req != nil {
		e.Request = withoutCredentials(req)
	}
	if e.bytes() > maxEntryBytes {
		e.Request, e.Response, e.TooLarge = "", "", true
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = append(j.entries, e)
	j.bytes += e.bytes()
	for len(j.entries) > j.size || j.bytes > maxJournalBytes {
		j.bytes -= j.entries[0].bytes()
		j.dropped++
		j.entries[0] = nil
		j.entries = j.entries[1:]
	}
}

// withoutCredentials blanks the members that carry credentials: those of a hosted
// MCP tool, and those that proxies leak at the top level.
func withoutCredentials(req *wire.Request) string {
	var edits []wire.Edit
	blank := func(key string, value gjson.Result, offset int) {
		switch strings.ToLower(key) {
		case "api_key", "apikey", "api-key", "authorization", "headers", "extra_headers":
			edits = append(edits, wire.Edit{Offset: offset + value.Index, Old: value.Raw, New: `"[redacted]"`})
		}
	}
	for _, field := range req.Fields {
		blank(field.Key, field.Value, 0)
	}
	for i := range req.Tools {
		if tool := &req.Tools[i]; tool.Kind == "mcp" {
			for key, value := range gjson.Parse(tool.Raw).ForEach {
				blank(key.Str, value, tool.Offset)
			}
		}
	}
	return wire.Splice(req.Raw, edits)
}

func (j *journal) serve(w http.ResponseWriter, r *http.Request) {
	j.mu.Lock()
	if r.Method == http.MethodDelete {
		j.entries, j.bytes, j.dropped = nil, 0, 0
	}
	entries, dropped := slices.Clone(j.entries), j.dropped
	j.mu.Unlock()
	encoded := lists.Map(entries, (*entry).encode)
	wire.WriteJSON(w, http.StatusOK, fmt.Sprintf(`{"format":1,"dropped":%d,"requests":[%s]}`, dropped, strings.Join(encoded, ",\n")))
}
