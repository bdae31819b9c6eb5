package provider_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// examples returns the members of a request that breaks the rule, and of a near one that keeps it.
func examples(rule provider.Rule, d endpoint) (breaks, keeps string) {
	f, one := d.function("f"), tools(d.function("f"))
	turn := func(id string) string { return d.items(user, d.call(id, "f"), d.result(id)) }
	calls := func(n int) string {
		return d.items(`{"role":"assistant","tool_calls":[` + strings.Join(numbered(n, func(id string) string { return chatCall(id, "f") }), ",") + `]}`)
	}
	deferred := `{"type":"function","name":"f","defer_loading":true}`
	reasoned := d.items(user, `{"type":"reasoning","content":[{"type":"reasoning_text","text":"hm"}]}`, d.call(id, "f"))
	if d == chat {
		reasoned = d.items(user, `{"role":"assistant","reasoning_content":"hm","tool_calls":[{"extra_content":{"google":{"thought_signature":"x"}}}]}`)
	}
	lite := d.items(`{"type":"additional_tools",`+tools(namespace("ns", f))+`}`) + `,"reasoning":{"context":"all_turns"}`
	unknownType, reserved := `{"type":"nonsense"}`, "ns"
	if rule.Deny != nil {
		reserved = rule.Deny[0]
	}
	refusedMember := wire.Encode(cmp.Or(strings.Join(rule.Deny[:min(len(rule.Deny), 1)], ""), "extra")) + ":1"
	refusedWord := cmp.Or(strings.Join(lists.Head(rule.Deny, 1), ""), "extra")
	if rule.In != "" {
		refusedMember = d.items(fmt.Sprintf(`{"role":%q,%s}`, rule.In, refusedMember))
	}
	outOfOrder := d.items(user, `{"role":"assistant","content":"hi"}`, `{"role":"system","content":"hi"}`, `{"role":"assistant","content":"hi"}`)
	unsupportedChoice := choice(f)
	if rule.Permits("named") && rule.Deny != nil {
		unsupportedChoice = choice(`{"type":"allowed_tools","allowed_tools":{"tools":[` + f + `]}}`)
	}
	pair := map[provider.Check][2]string{
		provider.ToolType:              {tools(unknownType), one},
		provider.ToolShape:             {tools(d.function("")), one},
		provider.ToolField:             {tools(`{"type":"web_search","search_content_types":[]}`), tools(`{"type":"web_search_preview","search_content_types":[]}`)},
		provider.ChoiceShape:           {one + "," + choice(`"some"`), one + "," + choice(f)},
		provider.ChoiceNull:            {choice("null"), one},
		provider.ItemShape:             {d.items(fmt.Sprintf(`{"type":"message","role":%q,"content":"hi"}`, refusedWord)), turn(id)},
		provider.ItemType:              {d.items(`{"type":"agent_message"}`), turn(id)},
		provider.InputList:             {map[endpoint]string{chat: one, responses: `"input":[],"input":"hi"`}[d], turn(id)},
		provider.ResultText:            {strings.Replace(turn(id), `"ok"`, `[]`, 1), turn(id)},
		provider.ValueRequired:         {d.items(user), `"stream":true,"store":false`},
		provider.CallArguments:         {strings.Replace(turn(id), `"{}"`, `"{"`, 1), turn(id)},
		provider.EncryptedContent:      {d.items(`{"type":"reasoning","encrypted_content":"x"}`), d.items(`{"type":"reasoning","encrypted_content":"gAAAAAx"}`)},
		provider.CallShape:             {strings.Replace(turn(id), `"{}"`, `{}`, 1), turn(id)},
		provider.NameLength:            {tools(d.function(letters(rule.Limit + 1))), tools(d.function(letters(rule.Limit)))},
		provider.NamePattern:           {tools(d.function("a b")), tools(d.function("aZ09_-"))},
		provider.NameStart:             {tools(d.function("-a")), one},
		provider.DuplicateNamespace:    {tools(namespace("a", f), namespace("a", f)), tools(namespace("a", f), namespace("b", f))},
		provider.DuplicateTool:         {tools(f, f), tools(f, d.function("g"))},
		provider.ReservedNamespace:     {tools(namespace(reserved, f)), tools(namespace("ns", f))},
		provider.HostedConflict:        {tools(namespace("image_gen", f), `{"type":"image_generation"}`), tools(namespace("ns", f), `{"type":"image_generation"}`)},
		provider.NamespaceDescription:  {strings.Replace(tools(namespace("ns", f)), `"d"`, `""`, 1), tools(namespace("ns", f))},
		provider.CustomUnsupported:     {tools(d.wrap("custom", `"name":"exec"`)), tools(d.wrap("custom", `"name":"apply_patch"`))},
		provider.ToolCount:             {tools(numbered(rule.Limit+1, d.function)...), tools(numbered(rule.Limit, d.function)...)},
		provider.EmptyTools:            {tools(), d.items(user)},
		provider.ParallelWithoutTools:  {`"parallel_tool_calls":false`, one + `,"parallel_tool_calls":false`},
		provider.DeferredWithoutSearch: {tools(deferred), tools(deferred, `{"type":"tool_search"}`)},
		provider.SchemaRoot:            {tools(d.withSchema(`{"oneOf":[{"type":"object"},{"type":"null"}]}`)), tools(d.withSchema(`{"type":"object"}`))},
		provider.SchemaRecursive:       {tools(d.withSchema(`{"items":{"$ref":"#"}}`)), tools(d.withSchema(`{"items":{"$ref":"#/$defs/a"},"$defs":{"a":{}}}`))},
		provider.SchemaRefType:         {tools(d.withSchema(`{"items":{"$ref":"#/a","type":"object"}}`)), tools(d.withSchema(`{"items":{"$ref":"#/a"}}`))},
		provider.ChoiceWithoutTools:    {choice(`"required"`), one + "," + choice(`"required"`)},
		provider.ChoiceUndeclared:      {one + "," + choice(d.function("g")), one + "," + choice(f)},
		provider.RequestShape:          {`"stream":"yes"`, `"stream":true`},
		provider.ForeignMember:         {`"max_output_tokens":1,"max_tokens":1`, `"top_k":1`},
		provider.MemberRefused:         {refusedMember, one},
		provider.ValueRefused:          {withValue(rule.Field, refusedWord), withValue(rule.Field, "other")},
		provider.PartRefused:           {d.items(`{"role":"user","content":[{"type":"` + refusedWord + `"}]}`), d.items(user)},
		provider.OptionsWithoutStream:  {`"stream_options":{}`, `"stream_options":{},"stream":true`},
		provider.LiteRequest:           {lite, lite + `,"parallel_tool_calls":false`},
		provider.MessageOrder:          {outOfOrder, turn(id)},
		provider.SchemaItems:           {tools(d.withSchema(`{"properties":{"a":{"type":"array"}}}`)), tools(d.withSchema(`{"properties":{"a":{"type":"array","items":{}}}}`))},
		provider.ChoiceUnsupported:     {one + "," + unsupportedChoice, one + "," + choice(`"auto"`)},
		provider.ItemIDPrefix:          {d.items(`{"type":"custom_tool_call","id":"fc_1"}`), d.items(`{"type":"custom_tool_call","id":"ctc_1"}`)},
		provider.CallID:                {turn(letters(rule.Limit + 1)), turn(letters(rule.Limit))},
		provider.CallCount:             {calls(rule.Limit + 1), calls(rule.Limit)},
		provider.CallNamespace:         {tools(namespace("ns", f)) + "," + turn(id), tools(namespace("ns", f), f) + "," + turn(id)},
		provider.DuplicateCallID:       {d.items(d.call(id, "f"), d.call(id, "f")), turn(id)},
		provider.DuplicateResult:       {d.items(d.call(id, "f"), d.result(id), d.result(id)), turn(id)},
		provider.ResultWithoutID:       {d.items(d.result("")), turn(id)},
		provider.CallUnanswered:        {d.items(d.call(id, "f"), d.result("other")), turn(id)},
		provider.ResultOrphan:          {d.items(user, d.result(id)), turn(id)},
		provider.ReasoningReplay:       {turn(id), reasoned},
	}[rule.Check]
	return pair[0], pair[1]
}

// withValue is the top-level member that has a text at that path.
func withValue(path, text string) string {
	object, _ := sjson.Set("{}", cmp.Or(path, "none"), text)
	return object[1 : len(object)-1]
}

func TestEveryRuleCanBeBrokenAndKept(t *testing.T) {
	for _, p := range provider.All() {
		for _, rule := range p.Rules {
			if !slices.Contains(p.Styles, wire.StyleResponses) && (rule.Check == provider.DuplicateNamespace || rule.Check == provider.HostedConflict) {
				continue // inherited, and never reached: see TestToolEntries
			}
			if rule.API != "" && rule.API != string(chat) && rule.API != string(responses) {
				continue // the package of its API has the requests for it
			}
			if strings.HasPrefix(rule.Source, "a survey") {
				continue // its lists are as a provider answered, and may refuse nothing
			}
			breakAndKeep(t, p, rule, chat)
			breakAndKeep(t, p, rule, responses)
		}
	}
}

func breakAndKeep(t *testing.T, p *provider.Profile, rule provider.Rule, d endpoint) {
	alone := &provider.Profile{Rules: []provider.Rule{rule}}
	breaks, keeps := examples(rule, d)
	found := alone.Check(d.parse(t, breaks))
	if applies := rule.API == "" || rule.API == d.api().Name(); applies != (len(found) > 0) {
		t.Errorf("%s, %s on %s: %d violations in %.300s", p.Name, rule.Check, d, len(found), breaks)
	}
	for _, v := range found {
		if v.Path == "" || v.Expected == "" || v.Actual == "" || placeholder(v.Error) || !slices.Contains(p.Check(d.parse(t, breaks)), v) {
			t.Errorf("%s on %s: incomplete, or missed by the whole profile: %+v", p.Name, d, v)
		}
	}
	if found := alone.Check(d.parse(t, keeps)); len(found) > 0 {
		t.Errorf("%s on %s: false alarm %+v", p.Name, d, found[0])
	}
}

func placeholder(e wire.Error) bool {
	return slices.ContainsFunc(strings.Fields("path name namespace value count limit item expected actual"), func(word string) bool {
		return strings.Contains(e.Message+e.Param, "{"+word+"}")
	})
}

// verdict is a request and the violations in it, as "check path, check path".
type verdict struct {
	name     string
	endpoint endpoint
	members  []string
	want     string
}

func with(members ...string) []string { return members }

func expect(t *testing.T, profileName string, verdicts []verdict) {
	t.Helper()
	for _, v := range verdicts {
		var got []string
		for _, found := range profile(t, profileName).Check(v.endpoint.parse(t, v.members...)) {
			got = append(got, fmt.Sprint(found.Check, " ", found.Path))
		}
		if strings.Join(got, ", ") != v.want {
			t.Errorf("%s, %s on %s:\n got %s\nwant %s", profileName, v.name, v.endpoint, strings.Join(got, ", "), v.want)
		}
	}
}

func TestStrictRaisesNoFalseAlarm(t *testing.T) {
	for _, d := range []endpoint{chat, responses} {
		expect(t, "strict", []verdict{
			{"an empty tool list", d, with(tools(), `"parallel_tool_calls":true`, choice("null")), ""},
			{"unknown members", d, with(`"extra":{"tools":[{"type":"x"}]}`, `"tools":null`), ""},
			{"any schema", d, with(tools(d.withSchema(`{"oneOf":[{"$ref":"#","type":"null"}]}`))), ""},
			{"many tools", d, with(tools(numbered(400, d.function)...)), ""},
			{"a long id and an undeclared tool", d, with(d.items(user, d.call(letters(300), "gone"), d.result(letters(300)))), ""},
			{"an id used in two turns", d, with(d.items(d.call(id, "f"), d.result(id), d.call(id, "f"), d.result(id))), ""},
			{"a custom tool", d, with(tools(d.wrap("custom", `"name":"9c"`)), choice(d.wrap("custom", `"name":"9c"`))), ""},
		})
	}
}

func TestCheckAllocatesLittle(t *testing.T) {
	for _, d := range []endpoint{chat, responses} {
		history := numbered(50, func(id string) string { return d.call(id, "f") + "," + d.result(id) })
		req := d.parse(t, tools(numbered(100, d.function)...), d.items(history...))
		if allocations := testing.AllocsPerRun(10, func() { provider.Strict().Check(req) }); allocations > 150 {
			t.Errorf("%v allocations for a clean request on %s", allocations, d)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, rule := range profile(f, "openai").Rules {
		breaks, _ := examples(rule, responses)
		f.Add("{" + breaks + "}")
	}
	f.Add("{" + tools(chat.withSchema(`{"anyOf":[{"$ref":"#/anyOf/0"},3],"properties":[]}`)) + "}")
	f.Fuzz(func(t *testing.T, body string) {
		for _, api := range []wire.API{chat.api(), responses.api()} {
			req, err := api.ReadRequest(&wire.Message{Body: body})
			if err != nil {
				return
			}
			for _, p := range provider.All() {
				for _, v := range p.Check(req) {
					if rejection := p.Rejection(v.Status, v.Error); wire.Validate(rejection) != nil || strings.Contains(v.Actual, "\n") {
						t.Fatalf("%s: %s for %+v", p.Name, rejection, v)
					}
				}
			}
		}
	})
}
