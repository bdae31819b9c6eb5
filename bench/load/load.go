// Package load makes the requests that the benchmark and the soak tests send.
//
// Goals: the shape of real Codex traffic, with flat and namespaced tools, names
// that need cutting, nested schemas, escapes, text beyond ASCII, reasoning,
// calls and their output; the same bytes on every run.
//
// Non-goals: requests that break a rule.
package load

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/toolcert/toolcert/wire"
)

// Model is a name that every server in the benchmark takes.
const Model = "chat/mock-chat"

// Load is the size of a request.
type Load struct {
	Name         string
	Tools, Items int
	// Lengths in bytes: of the instructions, and of a tool's output.
	Instructions, Output int
	// Session tells requests of one size apart: two sessions share no text, schema or namespace.
	Session int
}

// The standard loads.
var (
	Usual = Load{Name: "30 KB", Tools: 42, Items: 5, Instructions: 2000, Output: 400}
	Large = Load{Name: "3 MB", Tools: 500, Items: 1000, Instructions: 17_000, Output: 9300}
)

// Times is the load with that many times its tools and items.
func (l Load) Times(scale int) Load {
	l.Tools *= scale
	l.Items *= scale
	return l
}

type tool struct {
	Type        wire.Kind `json:"type"`
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Strict      *bool     `json:"strict,omitzero"`
	Parameters  *schema   `json:"parameters,omitzero"`
	Tools       []tool    `json:"tools,omitzero"`
}

type schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitzero"`
	Enum        []string           `json:"enum,omitzero"`
	Items       *schema            `json:"items,omitzero"`
	Properties  map[string]*schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitzero"`
	Additional  *bool              `json:"additionalProperties,omitzero"`
}

type item struct {
	Type      string `json:"type"`
	ID        string `json:"id,omitzero"`
	Role      string `json:"role,omitzero"`
	Content   []part `json:"content,omitzero"`
	Summary   []part `json:"summary,omitzero"`
	Encrypted string `json:"encrypted_content,omitzero"`
	Name      string `json:"name,omitzero"`
	Namespace string `json:"namespace,omitzero"`
	Arguments string `json:"arguments,omitzero"`
	CallID    string `json:"call_id,omitzero"`
	Output    string `json:"output,omitzero"`
}

type part struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// Responses is the request as Codex sends it. Its last message asks the mock for a call.
func (l Load) Responses(stream bool) string {
	w := writer{rand.New(rand.NewPCG(1+uint64(l.Session), 2)), l.Session}
	return fmt.Sprintf(`{"model":%q,"stream":%t,"instructions":%s,"input":%s,"tools":%s,"tool_choice":"auto","parallel_tool_calls":true,`+
		`"reasoning":{"effort":"medium","summary":"auto"},"store":false,"include":["reasoning.encrypted_content"],"prompt_cache_key":%q}`,
		Model, stream, wire.Encode(w.prose(l.Instructions)), wire.Encode(w.history(l)), wire.Encode(w.tools(l.Tools)), uuid(l.Session))
}

// Called is the tool that every request asks for.
const Called = "exec_command"

const (
	arguments = `{"cmd":"git status --short"}`
	prompt    = "Please call " + Called + " " + arguments
)

// Continuation is the input of a request that goes on from a reply: the call's output, and a prompt for the same call.
func Continuation(callID string) string {
	return wire.Encode([]item{
		{Type: wire.ItemFunctionOutput, CallID: callID, Output: " M README.md\n"},
		{Type: wire.ItemMessage, Role: "user", Content: []part{{"input_text", prompt}}},
	})
}

// Answers reports whether a reply's body is complete and holds the call that was asked for.
func Answers(api wire.API, body string) bool {
	reply := api.ReadReply(&wire.Message{Body: body})
	return reply.Ending == wire.Completed && len(reply.Calls) == 1 && reply.Calls[0].Tool.Name == Called && reply.Calls[0].Payload == arguments
}

// toolID names the nth tool. As with Codex, a few flat ones come first and the rest in namespaces.
func (w writer) toolID(n int) wire.ToolID {
	const flat, perNamespace, tooLongEvery, namespacesPerSession = 6, 12, 14, 1000
	name := fmt.Sprintf("%s_%s_%d", words[n%len(words)], words[n*7%len(words)], n)
	switch {
	case n == 0:
		return wire.ToolID{Name: Called}
	case n < flat:
		return wire.ToolID{Name: name}
	case n%tooLongEvery == tooLongEvery-1:
		name = "get_cell_values_from_range_of_" + name
	}
	server := w.session*namespacesPerSession + (n-flat)/perNamespace
	return wire.ToolID{Namespace: fmt.Sprintf("mcp__codex_apps__workspace_%d", server), Name: name}
}

func uuid(n int) string { return fmt.Sprintf("019b7c3e-52a1-7d40-8f6b-%012x", n) }

type writer struct {
	*rand.Rand
	session int
}

func (w writer) tools(count int) []tool {
	var tools []tool
	for n := range count {
		id := w.toolID(n)
		t := tool{Type: wire.KindFunction, Name: id.Name, Description: w.prose(60 + w.IntN(160)), Strict: new(false), Parameters: w.object(1+w.IntN(4), true)}
		if id.Namespace == "" {
			tools = append(tools, t)
			continue
		}
		if tools[len(tools)-1].Name != id.Namespace {
			tools = append(tools, tool{Type: wire.KindNamespace, Name: id.Namespace, Description: "Tools in the " + id.Namespace + " namespace."})
		}
		namespace := &tools[len(tools)-1]
		namespace.Tools = append(namespace.Tools, t)
	}
	return tools
}

func (w writer) object(size int, nest bool) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}, Additional: new(false)}
	for i := range size {
		name, property := w.word()+"_"+w.word(), &schema{Type: "string", Description: w.prose(20 + w.IntN(50))}
		switch kind := w.IntN(10); {
		case kind == 0 && nest:
			property.Type, property.Items = "array", w.object(2, false)
		case kind == 1:
			property.Enum = []string{"read_only", "workspace", "full_access"}
		case kind < 4:
			property.Type = "number"
		}
		object.Properties[name] = property
		if i == 0 {
			object.Required = []string{name}
		}
	}
	return object
}

// RoundItems is what one turn adds to a history: a message, reasoning, a call and its output.
const RoundItems = 4

// history is such rounds, and then the prompt.
func (w writer) history(l Load) []item {
	message := func(n int, role, kind, text string) item {
		return item{Type: wire.ItemMessage, ID: "msg_" + uuid(n), Role: role, Content: []part{{kind, text}}}
	}
	const roundsPerPrompt = 5
	var items []item
	for round := range (l.Items - 1) / RoundItems {
		n, id := len(items), w.toolID(w.IntN(l.Tools))
		opening, callID := message(n, "assistant", "output_text", w.prose(150)), fmt.Sprintf("call_%024x", w.Uint64())
		if round%roundsPerPrompt == 0 {
			opening = message(n, "user", "input_text", w.prose(150))
		}
		items = append(items, opening,
			item{Type: wire.ItemReasoning, ID: "rs_" + uuid(n), Summary: []part{{"summary_text", w.prose(100)}}, Encrypted: strings.Repeat("gAAAAABpVq3x", 40)},
			item{Type: wire.ItemFunctionCall, ID: "fc_" + uuid(n), Name: id.Name, Namespace: id.Namespace, CallID: callID, Arguments: wire.Encode(map[string]string{"query": w.prose(60)})},
			item{Type: wire.ItemFunctionOutput, ID: "fco_" + uuid(n), CallID: callID, Output: w.code(l.Output)})
	}
	for len(items) < l.Items-1 {
		items = append(items, message(len(items), "developer", "input_text", w.prose(150)))
	}
	return append(items, message(len(items), "user", "input_text", prompt))
}
