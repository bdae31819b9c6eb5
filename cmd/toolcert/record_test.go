package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators/reference"
)

func TestRecordedTrafficThroughTheReferenceInspectsClean(t *testing.T) {
	provider, proxy, folder := httptest.NewServer(mockupstream.New(mockupstream.Options{})), httptest.NewUnstartedServer(nil), t.TempDir()
	defer provider.Close()
	defer proxy.Close()
	taps, stop := serving(t, 2, "record", "--proxy", "http://"+proxy.Listener.Addr().String(), "--upstream-listen", "0", "--upstream", provider.URL, "--out", folder)
	proxy.Config.Handler = reference.New(reference.Options{Upstream: taps[0]})
	proxy.Start()
	front := taps[1]

	for _, stream := range []string{"true", "false"} {
		response, err := http.Post(front+"/responses", "application/json", strings.NewReader(`{"model":"m","stream":`+stream+`,"input":"Fix it.",
			"tools":[{"type":"namespace","name":"mcp__`+strings.Repeat("long", 15)+`","tools":[{"type":"custom","name":"patch","description":"Patches."}]}],"tool_choice":"required"}`))
		if err != nil {
			t.Fatal(err)
		}
		reply, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if !strings.Contains(string(reply), "custom_tool_call") {
			t.Fatalf("the client got %s", reply)
		}
	}
	stop()

	var report strings.Builder
	inspect := rootCommand()
	inspect.SetOut(&report)
	inspect.SetArgs([]string{"inspect", "--level", "hardened", folder})
	if err := inspect.Execute(); err != nil || !strings.HasPrefix(report.String(), "ok   ") || !strings.HasSuffix(report.String(), "Turns: 2. With a broken rule: 0.\n") {
		t.Errorf("%v\n%s", err, &report)
	}
}
