package inspect_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/inspect"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"

	"github.com/tidwall/gjson"
)

// incident is the four messages of a turn. It has no upstream ones if the proxy refused it.
type incident struct{ asked, sent, provided, got *wire.Message }

func (i incident) failed() bool { return i.got.Status != 200 }

func (i incident) cassette(change func(cassette.Turn) cassette.Turn) string {
	recorded := turn(i.asked, i.sent, i.provided, i.got)
	recorded.Source.Format = "record"
	if i.sent == nil {
		recorded.Upstream, recorded.NothingSent = nil, true
	}
	var out strings.Builder
	if err := cassette.Write(&out, change(recorded)); err != nil {
		panic(err)
	}
	return out.String()
}

func (i incident) cliProxyAPI() string {
	log := "=== REQUEST INFO ===\nVersion: v7.2.140\nURL: /v1/responses\nMethod: POST\n\n=== HEADERS ===\n\n=== REQUEST BODY ===\n" + i.asked.Body + "\n\n"
	if i.sent != nil {
		log += fmt.Sprintf("=== API REQUEST 1 ===\nUpstream URL: http://up%s\n\nBody:\n%s\n\n", i.sent.Path, i.sent.Body)
		log += fmt.Sprintf("=== API RESPONSE 1 ===\nStatus: %d\n\nBody:\n%s", i.provided.Status, i.provided.Body)
	}
	return log + fmt.Sprintf("\n=== RESPONSE ===\nStatus: %d\n\n%s\n\n", i.got.Status, i.got.Body)
}

// har keeps a stream as mitmproxy does, read as Latin-1.
func (i incident) har(bothSides bool) string {
	entry := func(host string, request, reply *wire.Message) string {
		text, _ := charmap.ISO8859_1.NewDecoder().String(reply.Body)
		return fmt.Sprintf(`{"request":{"method":"POST","url":"http://%s%s","postData":{"text":%s}},"response":{"status":%d,"headers":[{"name":"Content-Type","value":"text/event-stream"}],"content":{"size":%d,"text":%s}}}`,
			host, request.Path, wire.Encode(request.Body), reply.Status, len(reply.Body), wire.Encode(text))
	}
	entries := []string{entry("proxy", i.asked, i.got)}
	if bothSides && i.sent != nil {
		entries = append(entries, entry("up", i.sent, i.provided))
	}
	return `{"log":{"entries":` + rawjson.Array(entries...) + "}}"
}

func (i incident) router() map[string]string {
	files := map[string]string{"1_req_client.json": `{"endpoint":"/v1/responses","body":` + i.asked.Body + "}"}
	if i.sent != nil {
		files["4_req_target.json"] = `{"url":"http://up` + i.sent.Path + `","body":` + i.sent.Body + "}"
	}
	if i.failed() {
		files["6_error.json"] = rawjson.Texts("error", fmt.Sprintf("[%d]: %s", i.got.Status, i.got.Body))
	} else {
		files["5_res_provider.txt"], files["7_res_client.txt"] = i.provided.Body, i.got.Body
	}
	return files
}

func (i incident) liteLLM() string {
	payload := rawjson.Object("call_type", `"aresponses"`, "model", `"m"`, "messages", gjson.Get(i.asked.Body, "input").Raw, "model_parameters", i.asked.Body)
	if !i.failed() {
		return payload
	}
	information := rawjson.Texts("error_code", fmt.Sprint(i.got.Status), "error_message", "litellm.APIError: "+wire.ErrorMessage(i.got.Body))
	if i.sent != nil {
		information = rawjson.With(information, "llm_provider", `"openai"`)
	}
	return rawjson.With(payload, "error_information", information)
}

func (i incident) asCodexSays() string {
	return fmt.Sprintf("unexpected status %d: %s", i.got.Status, i.got.Body)
}

func (i incident) rollout() (lines string) {
	for _, item := range gjson.Get(i.asked.Body, "input").Array() {
		lines += `{"timestamp":"t","type":"response_item","payload":` + rawjson.With(item.Raw, "type", cmp.Or(item.Get("type").Raw, `"message"`)) + "}\n"
	}
	if i.failed() {
		lines += `{"timestamp":"t","type":"event_msg","payload":` + rawjson.Texts("type", "error", "message", i.asCodexSays()) + "}\n"
	}
	return lines
}

func (i incident) issue() string {
	text := "It sends:\n\n```\ncurl http://proxy/v1/responses -d '" + i.asked.Body + "'\n```\n"
	if i.failed() {
		text = "Codex says `" + i.asCodexSays() + "`\n\n" + text
	}
	return text
}

func (i incident) inEveryFormat() map[string]map[string]string {
	formats := map[string]map[string]string{"9router": i.router()}
	for name, text := range map[string]string{
		"cassette":    i.cassette(func(t cassette.Turn) cassette.Turn { return t }),
		"recording":   i.cassette(func(t cassette.Turn) cassette.Turn { return redact.Turn(t, false) }),
		"cliproxyapi": i.cliProxyAPI(), "har": i.har(true), "front": i.har(false), "litellm": i.liteLLM(), "rollout": i.rollout(), "issue": i.issue(),
	} {
		formats[name] = map[string]string{"log": text}
	}
	return formats
}

func diagnose(t *testing.T, files map[string]string) (found []inspect.Finding, notes string) {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, alone := files["log"]; alone {
		folder = filepath.Join(folder, "log")
	}
	for record, err := range logs.ReadAll(nil, folder) {
		if _, unreadable := err.(*logs.Error); unreadable { //nolint:errorlint // never wrapped
			t.Error(err)
		}
		if err == nil {
			d := inspect.Record(setting, record)
			found, notes = append(found, d.Findings...), notes+strings.Join(slices.Concat(d.Notes, d.Demands), "\n")
		}
	}
	return found, notes
}

func TestOneIncidentGetsOneVerdictInEveryFormat(t *testing.T) {
	read := asks("", namespace(function("read")))
	refused := func(asked, sent *wire.Message, status int, message string) incident {
		return incident{asked, sent, refuses(status, message), refuses(status, message)}
	}
	with := func(m *wire.Message, members ...string) *wire.Message {
		return &wire.Message{Method: m.Method, Path: m.Path, Body: rawjson.With(m.Body, members...)}
	}
	stream := func(events ...string) *wire.Message {
		return &wire.Message{Status: 200, Body: "data: " + strings.Join(events, "\n\ndata: ") + "\n\n"}
	}
	const piece, delta = `{"choices":[{"delta":{"content":"Café."}}]}`, `{"type":"response.output_text.delta","delta":"Café."}`
	whole := stream(`{"type":"response.output_item.done","item":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Café."}]}}`,
		`{"type":"response.completed","response":{"id":"r"}}`)
	left := incident{with(read, "stream", "true"), with(offers("t1"), "stream", "true", "stream_options", `{"include_usage":true}`), stream(piece), stream(delta)}
	left.provided.Broken, left.got.Broken = wire.Break{Cause: wire.HungUp}, wire.Break{Cause: wire.HungUp}
	healthy := incident{left.asked, left.sent, stream(piece, `{"choices":[{"delta":{},"finish_reason":"stop"}]}`, wire.Done), whole}
	unanswered := asks(greeting+`,{"type":"function_call","call_id":"c1","name":"look","arguments":"{}"}`, function("look"))
	answered := asks(greeting+`,{"type":"function_call","call_id":"c1","name":"look","arguments":"{}"},{"type":"function_call_output","call_id":"c1","output":""}`, function("look"))
	dotted, flat := asks("", function("a.b")), asks("", function("read"))
	const noOutput = "No tool output found for function call c1."

	for name, c := range map[string]struct {
		incident
		// rule is that of the first finding. The formats in untold need not name its party, and those in ruleless not its rule.
		rule, party, untold, ruleless string
	}{
		"healthy":         {incident: healthy},
		"the client left": {incident: left},
		"a rate limit":    {refused(read, offers("t1"), 429, "Slow down."), "provider-failed", "provider", "front rollout issue", ""},
		"an outage":       {refused(read, offers("t1"), 503, "Busy."), "provider-failed", "provider", "front rollout issue", ""},
		"a wrong key":     {refused(read, nil, 401, "Who?"), "", "unknown", "", ""},
		"a joined name": {
			refused(asks("", namespace(function("read"+long))), offers("mcp__a__read"+long), 400, "Invalid 'tools[0].function.name': string too long."),
			"name-length", "translator", "rollout", "",
		},
		"the client's name":  {refused(dotted, dotted, 400, "Invalid 'tools[0].name': string does not match pattern."), "name-pattern", "client", "rollout", ""},
		"the client's call":  {refused(unanswered, unanswered, 400, noOutput), "call-unanswered", "client", "", ""},
		"a dropped result":   {refused(answered, unanswered, 400, noOutput), "call-unanswered", "translator", "rollout issue", ""},
		"an added member":    {refused(flat, with(flat, "top_p", "1"), 400, "Unsupported parameter: 'top_p'."), "member-refused", "translator", "front litellm rollout issue", ""},
		"the client's value": {refused(with(flat, "top_p", "2"), with(flat, "top_p", "2"), 400, "The value of `top_p` is too large."), "value-refused", "client", "front litellm rollout issue", "front litellm rollout issue"},
	} {
		for format, files := range c.inEveryFormat() {
			found, _ := diagnose(t, files)
			if (len(found) > 0) != (c.party != "") {
				t.Errorf("%s, %s: got %+v", name, format, found)
				continue
			}
			if len(found) == 0 {
				continue
			}
			ruleFits := found[0].Rule == c.rule || found[0].Rule == "" && strings.Contains(c.ruleless, format)
			if !ruleFits || string(found[0].Fault) != c.party && (found[0].Fault != inspect.Untold || !strings.Contains(c.untold, format)) {
				t.Errorf("%s, %s: got %s by %s: %s", name, format, found[0].Rule, found[0].Fault, found[0].Message)
			}
		}
	}

	// The proxy has written all that it will only if the log's own ending follows.
	unfinished := incident{healthy.asked, healthy.sent, healthy.provided, stream(delta)}.cliProxyAPI()
	if found, _ := diagnose(t, map[string]string{"log": unfinished}); len(found) == 0 || found[0].Fault != "translator" {
		t.Errorf("a stream that the proxy did not finish gave %+v", found)
	}
	if found, notes := diagnose(t, map[string]string{"log": strings.TrimSuffix(unfinished, "\n\n")}); len(found) > 0 || !strings.Contains(notes, "may just be cut") {
		t.Errorf("a cut log gave %+v, %s", found, notes)
	}
	// A retry's section has no line break before it.
	retried := strings.Replace(healthy.cliProxyAPI(), "=== API RESPONSE 1 ===\n", "=== API REQUEST 2 ===\nBody:\n"+healthy.sent.Body+
		"\n\n=== API RESPONSE 1 ===\nStatus: 500\n\nBody:\n{}=== API RESPONSE 2 ===\n", 1)
	if found, _ := diagnose(t, map[string]string{"log": strings.Replace(retried, "Café.", "Other.", 1)}); len(found) == 0 || found[0].Fault != "translator" {
		t.Errorf("a changed answer after a retry gave %+v", found)
	}
}

func TestWhatPeoplePaste(t *testing.T) {
	const call = `{"type":"function_call","call_id":"c","name":%q,"arguments":"{}"}`
	done := func(name string) string {
		return `data: {"type":"response.output_item.done","item":` + fmt.Sprintf(call, name) + "}\n\n"
	}
	for text, want := range map[string]string{
		"■ unsupported custom tool call: execexec":                                          "name-not-restored translator",
		"\x1b[31mERROR\x1b[0m exceeded retry limit, last status: 429 Too Many Requests":     "provider-failed provider",
		"Error: Invalid 'tools[4].function.name': string\n  too long. Expected a string":    "name-length translator",
		"{\n \"error\": {\"message\": \"Missing required parameter: 'input[9].name'.\"}\n}": "call-shape translator",
		`{"level":"warn","body":"{\"error\":{\"message\":\"Tool names must be unique\"}}"}`: "duplicate-tool translator",
		"unexpected status 404 Not Found: <!DOCTYPE html>":                                  "setup",
		"Error: something new": "",
		`{"type":"function_call_output","name":"create_thread","output":"Go."}`:  "result-without-id client",
		`{"model":"m","input":[..., ` + fmt.Sprintf(call, "mcp__a__read") + `]}`: "name-not-restored translator",
		done(""):                    "call-unreadable translator",
		done("apply_patch"):         "kind-changed translator",
		done("read") + done("read"): "call-repeated translator",
		`{"type":"response.completed","response":{"id":"r","usage":{"prompt_tokens":1}}}`:                                  "bad-finish translator",
		`{"type":"response.created"}` + "\ndata: [DONE]":                                                                   "unreadable-reply translator",
		`curl -d "{\"messages\":[{\"role\":\"tool\",\"tool_call_id\":\"c\",\"content\":\"it's\"}]}"` + "\n400 Bad Request": "result-orphan translator",
	} {
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), "## Bug\n\nI get:\n\n```\n" + text + "\n```\n"} {
			found, _ := diagnose(t, map[string]string{"log": saved})
			if len(found) == 0 || found[0].Fault != inspect.Untold || strings.TrimSpace(found[0].Rule+" "+found[0].Usually) != want {
				t.Errorf("%q: got %+v", saved, found)
			}
		}
	}
}

// Each file is written after the public report that reports.txt names. The causes are model-labelled; "-" is one that no paste could tell.
func TestIssuesAsTheyAreFiled(t *testing.T) {
	answers, err := os.ReadFile("testdata/reports.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(answers)) {
		fields := strings.Fields(line)
		text, err := os.ReadFile(filepath.Join("testdata", "reports", fields[0]))
		if err != nil {
			t.Fatal(err)
		}
		found, _ := diagnose(t, map[string]string{"log": string(text)})
		causes := lists.Map(found, func(f inspect.Finding) string { return f.Cause })
		if cmp.Or(strings.Join(causes, " "), "-") != fields[1] || slices.ContainsFunc(found, func(f inspect.Finding) bool { return f.Fault != inspect.Untold }) {
			t.Errorf("%s: got %+v", fields[0], found)
		}
	}
}
