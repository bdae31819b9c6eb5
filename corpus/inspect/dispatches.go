package inspect

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/wire"
)

// checkDispatches reads, from a rollout's history, the calls that Codex could not run.
func (in *inspection) checkDispatches() {
	outputs, told := map[string]wire.Content{}, map[wire.ToolID]bool{}
	for _, result := range in.request.Results {
		outputs[result.CallID] = result.Output
	}
	for i := range in.request.Calls {
		call := &in.request.Calls[i]
		if told[call.Tool] || len(told) == maxPerKind {
			continue
		}
		f := judge.Finding{Side: judge.ClientSide, Path: in.request.Spell(call.Ref())}
		if output := outputs[call.CallID]; logs.Unsupported(output) {
			told[call.Tool] = true
			in.explainUnsupported(call, f)
		} else if dispatch := in.setting.Client.Dispatch(in.declared, call); dispatch.Handling == client.Aborted && output.Text() == "aborted" {
			told[call.Tool] = true
			f.Tool, f.Expected, f.Actual = dispatch.Tool.ID, dispatch.Tool.Kind.CallType(), call.Kind.CallType()
			f.Message = fmt.Sprintf("%s is a %s tool, and the client aborted a %s to it", f.Tool, dispatch.Tool.Kind, f.Actual)
			in.report("kind-changed", f)
		}
	}
}

func (in *inspection) explainUnsupported(call *wire.Call, f judge.Finding) {
	id := call.Tool.Canonical()
	owners := in.declared.Joined(id.Joined())
	if len(owners) == 0 && id.Namespace == "" {
		owners = in.declared.Local(id.Name)
	}
	f.Actual = "unsupported: " + call.Tool.String()
	switch {
	case len(owners) == 1 && owners[0].ID.Canonical() != id:
		f.Tool, f.Expected = owners[0].ID, owners[0].ID.String()
		f.Message = fmt.Sprintf("a call to %s came back as %s, which the client does not know", f.Tool, call.Tool)
	case id.Namespace == "" && strings.HasPrefix(id.Name, "mcp__"): // Codex declares every MCP tool in a namespace
		f.Expected = "a namespace and a name"
		f.Message = fmt.Sprintf("a call came back as %s, which the client does not know; the rollout does not show which declared tool that is", call.Tool)
	default:
		in.Notes = append(in.Notes, fmt.Sprintf("the client did not know %s, called at %s; whether the model or the translator made up that name cannot be told", call.Tool, f.Path))
		return
	}
	in.report("name-not-restored", f)
}
