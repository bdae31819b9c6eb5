package main

import (
	"bufio"
	"context"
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
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	record := rootCommand()
	record.SetOut(out)
	record.SetArgs([]string{"record", "--listen", "0", "--proxy", "http://" + proxy.Listener.Addr().String(), "--upstream-listen", "0", "--upstream", provider.URL, "--out", folder})
	ended := make(chan error, 1)
	go func() {
		ended <- record.ExecuteContext(ctx)
		out.Close()
	}()
	lines := bufio.NewScanner(printed)
	tap := func(caller string) string {
		lines.Scan()
		return strings.TrimPrefix(lines.Text(), "Point "+caller+" at ")
	}
	proxy.Config.Handler = reference.New(reference.Options{Upstream: tap("the proxy")})
	proxy.Start()
	front := tap("the client")
	go func() { _, _ = io.Copy(io.Discard, printed) }()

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
	if err := <-ended; err != nil {
		t.Fatal(err)
	}

	var report strings.Builder
	inspect := rootCommand()
	inspect.SetOut(&report)
	inspect.SetArgs([]string{"inspect", "--level", "hardened", folder})
	if err := inspect.Execute(); err != nil || strings.Count(report.String(), "ok   ") != 2 {
		t.Errorf("%v\n%s", err, &report)
	}
}
