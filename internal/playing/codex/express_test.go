package codex

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func TestDialects(t *testing.T) {
	own, _ := responses.ReadRequest(`{"tools":[{"type":"function","name":"exec_command"},{"type":"custom","name":"apply_patch"}]}`)
	c := &Client{own: client.NewRegistry(own)}
	read, write := play.Tool{ID: wire.ToolID{Namespace: "mcp__a", Name: "read"}}, play.Tool{ID: wire.ToolID{Namespace: "mcp__b", Name: "write"}}
	shell, patch := play.Tool{ID: wire.ToolID{Name: "exec_command"}}, play.Tool{ID: applyPatch, Kind: wire.KindCustom}
	tools := func(tools ...play.Tool) []play.Tool { return tools }
	in := func(kind play.ItemKind, tools ...play.Tool) []play.Item {
		return []play.Item{{Kind: kind, Tools: tools}}
	}
	calling := func(tool play.Tool) []play.Call { return []play.Call{{To: tool.ID, Payload: new(`{"cmd":"ls"}`)}} }
	for _, row := range []struct {
		want   string
		script play.Script
	}{
		{"[direct search lite]", play.Script{{Tools: tools(read), Answer: play.Answer{Calls: calling(read)}}}},
		{"[direct lite]", play.Script{{Tools: tools(patch), Answer: play.Answer{Calls: calling(patch)}}}},
		{"[direct lite]", play.Script{{Tools: tools(read)}, {Tools: tools(read, write)}}},
		{"[search]", play.Script{{Tools: tools(shell), History: in(play.Search, read)}}},
		{"[lite]", play.Script{{History: in(play.Additional, read)}}},
		{"[lite]", play.Script{{Tools: tools(read), Dialect: play.Lite}}},
		{"in one way", play.Script{{Tools: tools(read), History: in(play.Search, write)}}},
		{"in one way", play.Script{{Tools: tools(shell), History: in(play.Additional, read)}}},
		{"no flat tool", play.Script{{Tools: tools(play.Tool{ID: wire.ToolID{Name: "mine"}})}}},
		{"as a function", play.Script{{Tools: tools(play.Tool{ID: read.ID, Kind: wire.KindCustom})}}},
		{"no MCP server named", play.Script{{Tools: tools(play.Tool{ID: wire.ToolID{Namespace: "a\"\n[b]", Name: "c"}})}}},
		{"at its root", play.Script{{Tools: tools(play.Tool{ID: read.ID, Schema: `{"type":"string"}`})}}},
		{"might act on them", play.Script{{Tools: tools(shell), Answer: play.Answer{Calls: calling(shell)}}}},
		{"might act on them", play.Script{{History: []play.Item{{Kind: play.Calls, Calls: calling(shell)}}}}},
		{"tool choice", play.Script{{Tools: tools(read), Choice: play.Choice{Mode: wire.ChoiceRequired}}}},
		{"once in a list", play.Script{{Tools: tools(read, write, read)}}},
		{"reorders", play.Script{{Tools: tools(read, write)}, {Tools: tools(write, read)}}},
		{"only by a search", play.Script{{Tools: tools(read)}, {Tools: tools(read, write), Follows: play.ByHistory}}},
	} {
		if dialects, why := c.Dialects(row.script); !strings.Contains(fmt.Sprint(dialects, why), row.want) {
			t.Errorf("%+v: %v %s; want %s", row.script, dialects, why, row.want)
		}
	}
}
