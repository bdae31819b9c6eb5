package codex

import (
	"bufio"
	"cmp"
	"io"
	"os/exec"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/process"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// Codex repeats a whole turn's items in one line.
const maxLine = 2 * wire.MaxBodySize

// A killed process is gone by then, unless it was a launcher whose child holds its output open.
const killTime = 50 * time.Millisecond

// appServer is a Codex process, driven as its own editor extensions drive it: by JSON-RPC on its standard streams.
type appServer struct {
	tree  *process.Tree
	kill  func() error
	stdin io.WriteCloser
	calls int
	// answers gets the reply to each call, and turns the parameters of each turn/completed.
	answers, turns chan gjson.Result
	// spawned is called once a sub-agent has started.
	spawned func()
}

func startAppServer(cmd *exec.Cmd, spawned func()) (*appServer, error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	lines, stdout := io.Pipe()
	cmd.Stdout = stdout
	// A script has far fewer calls and turns than fit here, so the reader never waits.
	const room = 1024
	a := &appServer{stdin: stdin, answers: make(chan gjson.Result, room), turns: make(chan gjson.Result, room), spawned: spawned}
	if a.tree, err = process.Start(cmd, nil); err != nil {
		return nil, err
	}
	a.kill = cmd.Process.Kill
	go a.read(lines)
	go func() { stdout.CloseWithError(a.tree.Wait()) }()
	return a, nil
}

func (a *appServer) read(stdout *io.PipeReader) {
	defer stdout.Close()
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		switch message := gjson.Parse(lines.Text()); {
		case message.Get("method").Str == "turn/completed":
			a.turns <- message.Get("params")
		case message.Get("params.item.type").Str == "subAgentActivity":
			a.spawned()
		case message.Get("id").Exists() && !message.Get("method").Exists():
			a.answers <- message
		}
	}
}

// send makes a call, whose answer comes later. A process that has ended shows in the wait for that.
func (a *appServer) send(method string, params ...string) {
	a.calls++
	call := rawjson.Object("id", strconv.Itoa(a.calls), "method", rawjson.Quote(method), "params", rawjson.Object(params...))
	oneLine := gjson.Get(call, "@ugly").Raw
	_, _ = io.WriteString(a.stdin, oneLine+"\n")
}

// stop lets the process write its session down first, if that is to be resumed.
func (a *appServer) stop(patience time.Duration) {
	_ = a.stdin.Close() // at which it ends
	select {
	case <-a.tree.Done():
	case <-time.After(patience):
		// Its home is thrown away, so an orderly end would only cost time.
		_ = a.kill() // it may have just ended
		select {
		case <-a.tree.Done():
		case <-time.After(killTime):
		}
	}
	a.tree.Stop()
}

// exitSummary says how a process that has ended did so.
func exitSummary(tree *process.Tree) string {
	words := "it ended"
	if err := tree.Wait(); err != nil {
		words += " with " + err.Error()
	}
	return words + cmp.Or(process.OutputTail(tree.Output()), " and printed nothing")
}
