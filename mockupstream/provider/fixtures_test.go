package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// endpoint writes the pieces of a request for one endpoint.
type endpoint string

func (d endpoint) api() wire.API { return apis.OfStyle(wire.Style(d)) }

const (
	chat      endpoint = "chat"
	responses endpoint = "responses"

	user = `{"role":"user","content":"hi"}`
	// An id that every provider takes.
	id = "abc123XYZ"
)

func (d endpoint) wrap(kind, members string) string {
	if d == chat {
		return fmt.Sprintf(`{"type":%q,%[1]q:{%s}}`, kind, members)
	}
	return fmt.Sprintf(`{"type":%q,%s}`, kind, members)
}

// function is a tool, and also a choice of that tool.
func (d endpoint) function(name string) string {
	return d.wrap("function", `"name":`+wire.Encode(name))
}

func (d endpoint) withSchema(schema string) string {
	return d.wrap("function", `"name":"f","parameters":`+schema)
}

func (d endpoint) call(id, name string) string {
	if d == chat {
		return `{"role":"assistant","tool_calls":[` + chatCall(id, name) + `]}`
	}
	return fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":"{}"}`, id, name)
}

func chatCall(id, name string) string {
	return fmt.Sprintf(`{"id":%q,"type":"function","function":{"name":%q,"arguments":"{}"}}`, id, name)
}

func (d endpoint) result(id string) string {
	if d == chat {
		return fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":"ok"}`, id)
	}
	return fmt.Sprintf(`{"type":"function_call_output","call_id":%q,"output":"ok"}`, id)
}

func (d endpoint) items(items ...string) string {
	return `"` + d.api().Path(wire.Ref{Part: wire.PartItems}).String() + `":[` + strings.Join(items, ",") + `]`
}

func tools(entries ...string) string { return `"tools":[` + strings.Join(entries, ",") + `]` }

func choice(raw string) string { return `"tool_choice":` + raw }

func namespace(name string, children ...string) string {
	return fmt.Sprintf(`{"type":"namespace","name":%q,"description":"d",%s}`, name, tools(children...))
}

func additional(entries ...string) string {
	return `{"type":"additional_tools","role":"developer",` + tools(entries...) + `}`
}

func numbered(n int, entry func(name string) string) []string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = entry(fmt.Sprintf("n%08d", i))
	}
	return entries
}

func letters(n int) string { return strings.Repeat("a", n) }

func (d endpoint) parse(t testing.TB, members ...string) *wire.Request {
	t.Helper()
	members = append([]string{`"model":"m"`}, members...)
	if !strings.Contains(strings.Join(members, ","), strings.TrimSuffix(d.items(), "]")) {
		members = append(members, d.items(user))
	}
	req, err := d.api().ReadRequest(&wire.Message{Body: "{" + strings.Join(members, ",") + "}"})
	if err != nil {
		t.Fatal(err)
	}
	return req
}

func profile(t testing.TB, name string) *provider.Profile {
	t.Helper()
	p, err := provider.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}
