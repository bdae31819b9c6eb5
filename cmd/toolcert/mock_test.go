package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestMockServesItsProfileAtThePrintedURL(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	root := rootCommand()
	root.SetOut(out)
	root.SetArgs([]string{"mock", "--listen", "0", "--profile", "xai"})
	ended := make(chan error, 1)
	go func() {
		ended <- root.ExecuteContext(ctx)
		out.Close()
	}()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	url, ok := strings.CutPrefix(strings.TrimSpace(line), "Mock provider (xai) at ")
	if !ok || !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("printed %q", line)
	}
	response, err := http.Post(url+"/responses", "application/json", strings.NewReader(`{"tools":[{"type":"namespace"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if response.StatusCode != http.StatusUnprocessableEntity {
		t.Errorf("status %d, want xAI's 422", response.StatusCode)
	}

	second := rootCommand()
	second.SetArgs([]string{"mock", "--listen", response.Request.URL.Host})
	if err := second.ExecuteContext(ctx); exitCode(err) != exitCouldNotRun {
		t.Errorf("on a port that is taken: %v", err)
	}
	stop()
	if err := <-ended; err != nil {
		t.Errorf("after an interrupt: %v", err)
	}
}
