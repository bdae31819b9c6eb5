package steps

import (
	"errors"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/playing/play"
)

// Steps about whole sessions.
var (
	UsesSocket = define(Given, "the client {tries|talks over} WebSocket", usesSocket,
		"With tries, it sends a POST if the upgrade is declined. With talks over, the scenario applies only if it is taken.")
	Compacts = define(Given, "the client asks for a {remote|local|standalone} compaction", compacts,
		"The next request ends in a compaction_trigger, or in a user's request for a summary. The turn after it has the summary in place of the history. A standalone one goes to /responses/compact, and ends the scenario.")
	_ = define(Given, "the user resumes the session", follows(play.ByResuming),
		"The conversation goes on with a new message, from a new process, which has a new socket.")
	_ = define(Given, "the translator restarts", event(func(e *play.Events) { e.Restarts = true }),
		"Stops a translator that toolcert started, and starts it again.")
	_ = define(Given, "the user changes the reasoning effort", event(func(e *play.Events) { e.ChangesEffort = true }),
		"Adds a configuration_update item to the next request.")
	_ = define(Given, "the request ends with an assistant message", event(func(e *play.Events) { e.EndsWithModel = true }),
		"As when Codex asks again after a reply that broke off behind its text.")
	_ = define(Given, "the request ends with the history", event(func(e *play.Events) { e.EndsWithHistory = true }),
		"Puts the user's message before the history, as in the middle of the model's turn. It is for a first request.")
	_ = define(Given, "the user interrupts the reply", event(func(e *play.Events) { e.Interrupts = true }),
		"Sends response.interrupt once the next reply has begun.")
	_ = define(Given, "the client names a response that nobody knows", event(func(e *play.Events) { e.UnknownID = true }),
		"The next incremental frame has an unknown previous_response_id.")
	_ = define(Given, "the upstream forgets each response", forgets,
		"It keeps no history to go on from, and closes its connection or socket behind each reply.")
	_ = define(Given, "the sub-agent takes up its task", follows(play.AsSubAgent),
		"The next turn is that of the sub-agent which the model started, on a socket of its own.")
	_ = define(Given, "the parent gets the sub-agent's answer", follows(play.AsParent),
		"The conversation that started the sub-agent goes on.")
	_ = define(When, "the model runs a script that {calls an MCP tool|notifies twice}", runsScript,
		"Declares code mode's exec if need be, and calls it. After a script that notifies, its call gets three results.")
	_ = define(When, "the model starts a sub-agent and waits for it", startsSubAgent,
		"Declares spawn_agent and wait_agent if need be, and calls both.")
)

func usesSocket(b *Builder, a arguments) error {
	if len(b.script) > 0 {
		return errors.New("this step must come before the first request")
	}
	b.next.Transport = play.NeedsSocket
	if is(a.words[0], "tries") {
		b.next.Transport = play.TriesSocket
	}
	return nil
}

func compacts(b *Builder, a arguments) error {
	b.next.Compacts = play.Compaction(strings.ToLower(a.words[0]))
	return nil
}

func event(set func(*play.Events)) func(*Builder, arguments) error {
	return func(b *Builder, _ arguments) error {
		set(&b.next.Events)
		if b.next.Restarts && len(b.script) == 0 {
			return errors.New("there is no turn before the restart")
		}
		if (b.next.Interrupts || b.next.UnknownID) && b.next.Transport == "" {
			return errors.New(`this step needs "the client talks over WebSocket"`)
		}
		return nil
	}
}

func forgets(b *Builder, _ arguments) error {
	b.next.Answer.Forgets = true
	return nil
}

func follows(how play.Continuation) func(*Builder, arguments) error {
	return func(b *Builder, _ arguments) error { return b.follow(how) }
}

func (b *Builder) follow(how play.Continuation) error {
	if len(b.script) == 0 {
		return errors.New("there is no turn to go on from")
	}
	last := b.script[len(b.script)-1]
	switch {
	case how == play.AsSubAgent && !slices.ContainsFunc(last.Answer.Calls, func(call play.Call) bool { return call.Program == play.Spawns }):
		return errors.New(`this step must follow "the model starts a sub-agent and waits for it"`)
	case how == play.AsParent && last.Follows != play.AsSubAgent:
		return errors.New("this step must follow the sub-agent's one turn")
	}
	b.next.Follows, b.next.History = how, nil
	return nil
}

func runsScript(b *Builder, a arguments) error {
	program := play.Notifies
	if is(a.words[0], string(play.CallsNested)) {
		program = play.CallsNested
	}
	return b.runPrograms(programCall{play.Exec, program})
}

func startsSubAgent(b *Builder, _ arguments) error {
	return b.runPrograms(programCall{play.SpawnAgent, play.Spawns}, programCall{play.WaitAgent, play.Waits})
}

type programCall struct {
	tool    play.Tool
	program play.Program
}

// runPrograms makes a turn in which the model calls some of Codex's own tools.
func (b *Builder) runPrograms(programs ...programCall) error {
	for _, p := range programs {
		if b.kinds[p.tool.ID] == "" {
			b.next.Tools = append(b.next.Tools, p.tool)
			_ = b.declare(p.tool) // without a handle it cannot fail
		}
	}
	b.answer(func(answer *play.Answer) {
		answer.Calls = lists.Map(programs, func(p programCall) play.Call { return play.Call{To: p.tool.ID, Program: p.program} })
	})
	return nil
}
