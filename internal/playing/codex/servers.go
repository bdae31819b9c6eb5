package codex

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// servers are an MCP server for each namespace, and the record of what ran on them.
type servers struct {
	byNamespace map[string]*mcp.Server
	served      map[wire.ToolID]bool

	mu         sync.Mutex
	ran        []wire.ToolID
	withImages bool
}

func newServers(tools []play.Tool) (s *servers, err error) {
	// The SDK panics at a schema that MCP does not allow.
	defer func() {
		if objection := recover(); objection != nil {
			err = inexpressible(fmt.Sprint("an MCP server cannot declare the scenario's tools: ", objection))
		}
	}()
	s = &servers{byNamespace: map[string]*mcp.Server{}, served: map[wire.ToolID]bool{}}
	for _, tool := range tools {
		id := tool.ID
		if s.byNamespace[id.Namespace] == nil {
			s.byNamespace[id.Namespace] = mcp.NewServer(&mcp.Implementation{Name: "toolcert", Version: version.String()}, nil)
		}
		s.served[id] = true
		s.byNamespace[id.Namespace].AddTool(
			&mcp.Tool{Name: id.Name, Description: tool.MarkedDescription(), InputSchema: json.RawMessage(cmp.Or(tool.Schema, play.DefaultSchema))},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return s.run(id), nil })
	}
	return s, nil
}

// handler serves a route with the wildcard {namespace}.
func (s *servers) handler() http.Handler {
	return mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server { return s.byNamespace[r.PathValue("namespace")] },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}

func (s *servers) run(id wire.ToolID) *mcp.CallToolResult {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ran = append(s.ran, id)
	content := []mcp.Content{&mcp.TextContent{Text: "Done. " + marker.Text.New()}}
	if s.withImages {
		_, encoded, _ := strings.Cut(play.Image, ",")
		image, _ := base64.StdEncoding.DecodeString(encoded) // a constant
		content = append(content, &mcp.ImageContent{MIMEType: "image/png", Data: image})
	}
	return &mcp.CallToolResult{Content: content}
}

// showImages says whether results hold an image from now on.
func (s *servers) showImages(show bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.withImages = show
}

// take returns the tools that have run since the last call.
func (s *servers) take() []wire.ToolID {
	s.mu.Lock()
	defer s.mu.Unlock()
	ran := append([]wire.ToolID{}, s.ran...)
	s.ran = nil
	return ran
}
