package logs_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	if name == "cassette" {
		var out bytes.Buffer
		for turn, err := range logs.Read(strings.NewReader(fixture(t, "cliproxyapi.log")), logs.Stdin) {
			check(t, err)
			check(t, cassette.Write(&out, turn.Turn, turn.Turn, turn.Turn))
		}
		return out.String()
	}
	text, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// outline is a turn in one line: for each hop, the last prompt and what the reply holds.
func outline(turn logs.Record) string {
	var hops []string
	for _, hop := range append([]wire.Hop{turn.Client}, turn.Upstream...) {
		sent, got, api := "-", "-", responses.API
		if hop.Request != nil {
			api = apis.Of(hop.Request)
			request, err := api.ReadRequest(&wire.Message{Body: hop.Request.Body})
			if err != nil {
				return err.Error()
			}
			for _, item := range request.Items {
				if item.Role == "user" {
					sent = fmt.Sprintf("%s %s tools=%d", api.Name(), item.Content.Text(), len(request.Tools))
				}
			}
		}
		if reply := hop.Response; reply != nil {
			got = strings.TrimSpace(fmt.Sprint(reply.Status, " ", wire.ErrorMessage(reply.Body)))
			if read := api.ReadReply(&wire.Message{Body: reply.Body}); len(read.Calls) > 0 {
				got += fmt.Sprint(" ", read.Calls[0].Tool.Name, " ", read.Ending)
			}
		}
		hops = append(hops, sent+" > "+got)
	}
	return strings.Join(hops, " | ")
}

func readPath(path string, stdin io.Reader) (turns, failures []string) {
	for turn, err := range logs.ReadAll(stdin, path) {
		if _, isPassedOver := errors.AsType[*logs.PassedOver](err); isPassedOver {
			continue
		}
		if err != nil {
			failures = append(failures, err.Error())
		} else {
			turns = append(turns, outline(turn))
		}
	}
	return turns, failures
}

func readText(text string) (turns, failures []string) {
	return readPath(logs.Stdin, strings.NewReader(text))
}

const (
	rain       = "responses Rain? tools=1 > 200 forecast completed"
	rainUp     = "chat Rain? tools=1 > 200 mcp__sky__forecast completed"
	retried    = rain + " | chat Rain? tools=1 > 502 | " + rainUp
	bareRain   = "responses Rain? tools=1 > -"
	pairedRain = bareRain + " | chat Rain? tools=1 > -"
	bareWind   = "responses Wind? tools=1 > -"
)

// The tool is declared only in the prewarm. The second upstream request goes over a socket, too.
var overSocket = []string{"- > 200", rain + " | " + rainUp, "responses Wind? tools=1 > 200 | responses Wind? tools=0 > 200"}

var outlines = map[string][]string{
	"cliproxyapi.log":        {retried},
	"cassette":               {retried, retried, retried},
	"requests.jsonl":         {pairedRain, bareWind},
	"litellm.jsonl":          {bareRain + " | - > 200", bareRain + " | - > 400 Tool names must be unique."},
	"rollout.jsonl":          {bareRain, "responses And later? tools=0 > 400 No."},
	"socket.har":             overSocket,
	"cliproxyapi-socket.log": overSocket,
	"both-sides.har": {
		rain + " | " + rainUp, strings.ReplaceAll(rain+" | "+rainUp, "Rain", "Wind"),
		"- > - | " + strings.ReplaceAll(rainUp, "Rain", "Snow"),
	},
}

func asWindowsSavesIt(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestEveryFormatAsItIsSaved(t *testing.T) {
	prefixed := func(prefix string) func(string) string {
		return func(text string) string {
			return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
		}
	}
	chatter := strings.Repeat("INFO 127.0.0.1 \"GET /health HTTP/1.1\" 200 OK\nWARN retry: connection refused {ms=3}\n{\"level\":\"info\"}\n", 700) // past the 64 KiB in which a format shows itself
	const stamp = "2026-06-01T10:00:00.123456789Z "
	for way, save := range map[string]func(string) string{
		"as it is":    strings.Clone,
		"windows":     asWindowsSavesIt,
		"padded":      func(text string) string { return strings.ReplaceAll(text, "\n", "  \n") },
		"trimmed":     strings.TrimSpace,
		"blank lines": func(text string) string { return "\n\n" + text + "\n\n" },
		"gzip":        gzipped,
		"zstd":        func(text string) string { return string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil)) },
		"UTF-16": func(text string) string {
			return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
		},
		"zip":        func(text string) string { return zipped(map[string]string{"logs/a.gz": gzipped(text)}) },
		"tar.gz":     func(text string) string { return gzipped(tarred(map[string]string{"./a": text})) },
		"compose":    prefixed("\x1b[36mproxy-1  | \x1b[0m"),
		"compose -t": prefixed("proxy-1  | " + stamp),
		"docker -t":  prefixed(stamp),
		"kubelet":    prefixed(stamp + "stdout F "),
		"quoted":     prefixed("> "),
		"journald": func(text string) string {
			return prefixed("Jun 01 10:00:00 host proxy[41]: ")(regexp.MustCompile("\n+").ReplaceAllString(text, "\n"))
		},
		"docker's file": func(text string) (file string) {
			for line := range strings.Lines(text) {
				file += `{"log":` + wire.Encode(line[:len(line)/2]) + "}\n" + `{"log":` + wire.Encode(line[len(line)/2:]) + "}\n"
			}
			return file
		},
		"among other output": func(text string) string { return chatter + text + "\n" + chatter },
		"in an issue":        func(text string) string { return "# It fails\n\nThe log:\n\n```\n" + text + "\n```\n\nThanks.\n" },
	} {
		for name, want := range outlines {
			if got, failures := readText(save(fixture(t, name))); !slices.Equal(got, want) || failures != nil {
				t.Errorf("%s, %s: got %q, %q", name, way, got, failures)
			}
		}
	}
}

func TestJoinedFilesAcrossManyReads(t *testing.T) {
	for _, name := range []string{"cliproxyapi.log", "cassette", "requests.jsonl", "rollout.jsonl"} {
		text := asWindowsSavesIt(strings.TrimSpace(fixture(t, name)))
		copies := 2<<20/len(text) + 1
		if got, failures := readText(strings.Repeat(text, copies)); !slices.Equal(got, slices.Repeat(outlines[name], copies)) || failures != nil {
			t.Errorf("%s: %d turns from %d copies, %.1q", name, len(got), copies, failures)
		}
	}
}

func TestRecordsInAnyLayout(t *testing.T) {
	lines := slices.Delete(strings.Split(strings.TrimSpace(fixture(t, "requests.jsonl")), "\n"), 1, 2)
	indented := func(text string) string {
		value := wire.Raw(text)
		check(t, value.Indent())
		return string(value)
	}
	list := "[" + strings.Join(lines, ",") + "]"
	large := strings.Replace(lines[0], `{`, `{"instructions":"`+strings.Repeat("x", 3<<20)+`",`, 1)
	for _, text := range []string{list, "[" + lines[0] + "]\n[" + lines[1] + "]", indented(list), strings.Join(lines, ""), indented(lines[0]) + "\n" + indented(lines[1]), large + lines[1]} {
		if got, failures := readText(text); !slices.Equal(got, []string{bareRain, bareWind}) || failures != nil {
			t.Errorf("%.60q: got %q, %q", text, got, failures)
		}
	}
}

func TestDamageCostsOnlyItsRecord(t *testing.T) {
	requests, log, tape := fixture(t, "requests.jsonl"), fixture(t, "cliproxyapi.log"), fixture(t, "cassette")
	cutAt := func(text, mark string) string { return text[:strings.LastIndex(text, mark)] }
	for name, c := range map[string]struct {
		text, failure string
		turns         int
	}{
		"first line cut":       {`{"model":"m","input":[` + "\n" + requests, "input:1: the record is cut or damaged", 2},
		"last line cut":        {requests + `{"model":"m","inp`, "input:4: the record is cut short", 2},
		"the only record cut":  {`{"model":"m","input":[{"ro`, "input:1: the record is cut short", 0},
		"cut among other text": {"Started.\nDEBUG body: " + `{"model":"m","input":[{"ro` + "\n" + requests, "input:2: the record is cut or damaged", 2},
		"only parts of one":    {"My request:\n" + `{"tools": [1, ...]}`, "input:2: the record is cut or damaged", 0},
		"too deep":             {requests + `{"input":` + strings.Repeat("[", 20_000) + "\n" + requests, "input:4: the record is cut or damaged", 4},
		"nested line by line":  {requests + strings.Repeat(`{"input":[`+"\n", 3000), "input:4: the record is cut short", 2},
		"cassette turn":        {strings.Replace(tape, `"status": 200,`, `"status": 200`, 1), "input:4: the record is cut or damaged", 2},
		"cassette cut":         {cutAt(tape, `"client"`), "the record is cut short", 2},
		"cassette without end": {cutAt(tape, "]"), "its list of records does not end", 3},
		"newer cassette":       {strings.Replace(tape, ": 1,", ": 2,", 1), "input:1: the cassette has format 2", 0},
		"archive entry":        {strings.Replace(fixture(t, "both-sides.har"), `"text":"H4`, `"text":"!`, 1), "input:2: the reply's body: illegal base64", 3},
		"a frame cut":          {strings.Replace(fixture(t, "cliproxyapi-socket.log"), `"generate":false`, `"generate":`, 1), "input:13: a frame is cut or damaged", 4},
		"archive of no frames": {strings.Replace(fixture(t, "socket.har"), "_webSocketMessages", "other", 1), "without the frames", 2},
		"log cut in request":   {cutAt(log, ` "instructions"`) + log, "input:12: the log is cut short in its REQUEST BODY section", 1},
		"log cut in reply":     {log + cutAt(log, `"id":"resp_1"`), "cut short in its RESPONSE section", 2},
		"log with bad request": {strings.Replace(log, `"stream":true,`, `"stream":`, 1) + log, "input:12: the REQUEST BODY section is cut or damaged", 1},
	} {
		turns, failures := readText(c.text)
		if len(turns) != c.turns || len(failures) != 1 || !strings.Contains(failures[0], c.failure) {
			t.Errorf("%s: got %d turns, %q", name, len(turns), failures)
		}
	}
}

func TestInputWithoutATurn(t *testing.T) {
	for text, want := range map[string]error{
		"": logs.ErrUnknownFormat, "hello\n": logs.ErrUnknownFormat, `{"name":"x"}`: logs.ErrUnknownFormat,
		"[INFO] started\n": logs.ErrUnknownFormat, "\xff\xfe{\x00": logs.ErrUnknownFormat,
		`{"log":{"entries":[]}}`: logs.ErrNoTurns,
		strings.Replace(fixture(t, "cliproxyapi.log"), "/v1/responses", "/v1/messages", 1): logs.ErrNoTurns,
	} {
		if turns, failures := readText(text); turns != nil || len(failures) != 1 || !strings.Contains(failures[0], want.Error()) {
			t.Errorf("%.30q: got %q, %q", text, turns, failures)
		}
	}
}

func writeFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	}
	return folder
}

func TestAFolder(t *testing.T) {
	files := map[string]string{"a/notes.md": "# Notes", "a/settings.json": `{/* mine */}`, "c.txt": fixture(t, "requests.jsonl")}
	for _, name := range []string{"1_req_client.json", "4_req_target.json", "5_res_provider.txt", "7_res_client.txt"} {
		files["b/"+name] = asWindowsSavesIt(fixture(t, "9router/"+name))
	}
	folder := writeFiles(t, files)
	want := []string{rain + " | " + rainUp, pairedRain, bareWind}
	for _, archive := range []string{zipped(files), tarred(files)} {
		if got, failures := readText(archive); !slices.Equal(got, want) || failures != nil {
			t.Errorf("from an archive, got %q, %q", got, failures)
		}
	}
	if got, failures := readPath(folder, nil); !slices.Equal(got, want) || failures != nil {
		t.Errorf("got %q, %q", got, failures)
	}
	if got, _ := readPath(filepath.Join(folder, "b", "4_req_target.json"), nil); !slices.Equal(got, want[:1]) {
		t.Errorf("one file of a request's folder gave %q", got)
	}
	files["b/4_req_target.json"] = `{"body":`
	if got, failures := readPath(writeFiles(t, files), nil); len(got) != 3 || len(failures) != 1 || !strings.Contains(failures[0], "4_req_target.json: invalid JSON") {
		t.Errorf("with a cut file, got %q, %q", got, failures)
	}
	for _, err := range logs.Read(nil, folder) {
		if err == nil {
			t.Error("the notes, which come first, are not named")
		}
		break // which panics if the reader goes on
	}
}

func TestWhatATurnCarries(t *testing.T) {
	var turns []logs.Record
	for _, name := range []string{"rollout.jsonl", "both-sides.har"} {
		for turn, err := range logs.Read(nil, filepath.Join("testdata", name)) {
			if err == nil {
				turns = append(turns, turn)
			}
		}
	}
	if len(turns) != 4 {
		t.Fatalf("Read gave %d turns, and must leave out the unpaired one", len(turns))
	}
	first := turns[0]
	if want := (cassette.Source{Format: "rollout", File: "rollout.jsonl", Line: 7}); first.Source != want {
		t.Errorf("source %+v", first.Source)
	}
	request, err := responses.ReadRequest(first.Client.Request.Body)
	check(t, err)
	if request.Tools[0].ID != (wire.ToolID{Namespace: "mcp__sky", Name: "forecast"}) || len(request.Items) != 5 || strings.Contains(request.Raw, "passthrough") {
		t.Errorf("rebuilt %s", request.Raw)
	}
	if !strings.Contains(strings.Join(first.Notes, ""), "rebuilt from the calls") {
		t.Errorf("notes %q", first.Notes)
	}
}

func TestCLIProxyAPIShowsThatNothingWasSent(t *testing.T) {
	for _, c := range []struct {
		file, version, middle string
		want                  bool
	}{
		{"error.log", "v7.2.140", "", true},
		{"error.log", "v7.10.0", "=== API RESPONSE ===\n{}\n\n", true},
		{"error.log", "v6.9.1", "", false},
		{"v1-responses-1.log", "v6.9.1", "", true},
		{"error.log", "v7.2.140", "=== API REQUEST 1 ===\nBody:\n<missing>\n\n", false},
	} {
		path := filepath.Join(t.TempDir(), c.file)
		check(t, os.WriteFile(path, []byte("=== REQUEST INFO ===\nVersion: "+c.version+"\nURL: /v1/responses\nMethod: POST\n\n=== HEADERS ===\n\n"+
			"=== REQUEST BODY ===\n{\"input\":[]}\n\n"+c.middle+"=== RESPONSE ===\nStatus: 500\n\n{}\n"), 0o600))
		var got []bool
		for turn, err := range logs.ReadAll(nil, path) {
			check(t, err)
			got = append(got, turn.NothingSent)
		}
		if !slices.Equal(got, []bool{c.want}) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
