package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/internal/base/process"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
)

// A JVM on a busy machine starts well within this, and any reply comes within it.
const answerTimeout = time.Minute

// server is a program that listens on loopback until its part of the benchmark ends.
type server struct {
	name, address, pid string
	tree               *process.Tree
	// firstAnswer is the time from its start to its first HTTP reply.
	firstAnswer time.Duration
}

func (s *server) url() string { return baseURL(s.address) }

func baseURL(address string) string { return "http://" + address + "/v1" }

func freeAddress() (string, error) {
	listener, err := loopback.Listen("")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// startToolcert starts a command that takes --listen.
func (b *bench) startToolcert(args ...string) (*server, error) {
	return b.start("toolcert "+args[0], func(address string) *exec.Cmd {
		return exec.Command(b.binary, append(args, "--listen", address)...)
	})
}

// startPeer installs and starts a program by its recipe.
func (b *bench) startPeer(name, recipe, upstream string) (*server, error) {
	if _, err := b.execute(recipe, "install"); err != nil {
		return nil, err
	}
	return b.start(name, func(address string) *exec.Cmd {
		cmd := exec.Command(recipe, "start")
		_, port, _ := net.SplitHostPort(address)
		cmd.Env = append(os.Environ(), "PORT="+port, "TOOLCERT_UPSTREAM="+upstream)
		return cmd
	})
}

func (b *bench) start(name string, command func(address string) *exec.Cmd) (*server, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	// Output goes to a file, as reading a pipe would take CPU time from the server.
	log, err := os.CreateTemp(b.dir, "log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := command(address)
	cmd.Stdout, cmd.Stderr = log, log
	started := time.Now()
	tree, err := process.Start(cmd, nil)
	if err != nil {
		return nil, err
	}
	s := &server{name: name, address: address, pid: strconv.Itoa(cmd.Process.Pid), tree: tree}
	b.servers = append(b.servers, s)
	for b.ctx.Err() == nil && time.Since(started) < answerTimeout {
		if _, _, err := b.post(s.url()+chat.API.Endpoint(), greeting); err == nil {
			s.firstAnswer = time.Since(started)
			return s, nil
		}
		select {
		case <-tree.Done():
			printed, _ := os.ReadFile(log.Name())
			return nil, fmt.Errorf("%s ended before it answered:\n%.2000s", name, printed)
		case <-time.After(time.Millisecond):
		}
	}
	return nil, errors.New(name + " did not answer")
}

// greeting names no model, so a proxy that has no upstream yet holds nothing against it later.
const greeting = `{}`

func (b *bench) stopServers() {
	for _, s := range b.servers {
		s.tree.Stop()
	}
	b.servers = nil
}

// The transport is not the default one, which would obey HTTP_PROXY.
var httpClient = &http.Client{Timeout: answerTimeout, Transport: &http.Transport{}}

func (b *bench) post(url, body string) (status int, reply string, err error) {
	request, err := http.NewRequestWithContext(b.ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := httpClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	reply, err = wire.ReadBody(response.Body, "", response.ContentLength)
	return response.StatusCode, reply, err
}
