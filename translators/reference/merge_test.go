package reference_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
)

func searched(id, tools string) string {
	return `{"type":"tool_search_call","call_id":"` + id + `","execution":"client","arguments":{}},
		{"type":"tool_search_output", "call_id":"` + id + `", "tools": [` + tools + `]}`
}

func TestMerge(t *testing.T) {
	const (
		reread = `{"type":"function","name":"read","description":"Newer.","parameters":{"type":"object"},"defer_loading":true}`
		write  = `{"type":"function","name":"write","defer_loading":true}`
		newer  = `{"type":"namespace","name":"mcp__files","description":"Newer files.","tools":[` + write + `,` + reread + `]}`
		union  = `{"type":"namespace","name":"mcp__files","description":"Newer files.","tools":[` + reread + `,` + write + `]}`
		inside = `{"type":"namespace","name":"functions","description":"","tools":[` + readTool + `]}`
	)
	conflicting := strings.Replace(newer, `"object"`, `"object","required":["path"]`, 1)
	lookAlike := `{"role":"user","content":"hello","tools":[` + files + `]},`
	r := newFixture(t, reference.Options{Style: wire.StyleResponses}, profile(t, "azure"))
	for name, c := range map[string][2]string{
		"between searches": {request("", lookAlike+searched("a", files)+","+searched("b", newer)), request("", lookAlike+searched("a", union)+","+searched("b", ""))},
		"into tools":       {" " + request(files, searched("a", newer)), " " + request(strings.ReplaceAll(union, `,"defer_loading":true`, ""), searched("a", ""))},
		"flat tools":       {request(readTool, searched("a", inside+","+readTool+","+write)), request(readTool, searched("a", write))},
		"conflict":         {request(files, searched("a", conflicting)+","+searched("b", files)), request(files, searched("a", conflicting)+","+searched("b", files))},
	} {
		for _, body := range c { // the second is a second pass
			r.send(body)
			if r.seen.Load().Raw != c[1] {
				t.Errorf("%s:\n got %s\nwant %s", name, r.seen.Load().Raw, c[1])
			}
		}
	}
}

func TestKeptRepliesAreByteForByte(t *testing.T) {
	stream := ": ping\r\n\r\nid: 1\r\ndata:{ \"type\": \"x\", \"pad\": \"" + strings.Repeat("é", 9000) + "\" }\r\n\r\n" + `data: {"type":"response.completed","response":{"id":"r"}}` + "\n\ndata: [DONE]\n\n"
	for contentType, reply := range map[string]string{"text/event-stream": stream, "application/json": ` { "output": [ ] }`} {
		url := proxyTo(t, reference.Options{Style: wire.StyleResponses}, fixed(contentType, reply))
		if _, got := post(t, url+"/responses", request(files, hello, fmt.Sprint(`"stream":`, reply == stream))); got != reply {
			t.Errorf("got %q", got)
		}
	}
}
