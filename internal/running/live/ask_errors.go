package live

import (
	"strings"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
)

func askForError(d *draft, members string, transport play.Transport) {
	d.add("the request has "+members, play.Case{Members: members, Transport: transport, Prompt: "Say yes."}, isRefused)
	d.turns[len(d.turns)-1].mayFail = true
}

// tooHot sends a setting that providers refuse, and translators pass on.
func tooHot(transport play.Transport) writer {
	return func(d *draft) {
		askForError(d, `{"temperature":99}`, transport)
		d.also(namesSetting("temperature"))
	}
}

func writeOverflow(d *draft) { askForError(d, `{"max_output_tokens":1000000000}`, "") }

// isRefused wants a refusal that Codex does not send again.
func isRefused(a *answer) outcome {
	isOverflow := providererror.ReadError(a.Failure).ID == providererror.Overflow
	switch {
	case a.Failure == "" && len(a.Reply.Items) == 0:
		return missed(miss, "error-swallowed", "an error, or an answer", "", "a request that providers refuse got an empty reply, as if it had worked")
	case a.Failure == "":
		return outcome{kind: untold, why: "the endpoint took a request that providers refuse, so it showed no error"}
	case !a.HasExplicitError():
		return missed(miss, "error-swallowed", "an HTTP error or response.failed", a.Failure, "a request that providers refuse got no error that Codex can read")
	case isOverflow && a.Kind != client.Overflow:
		return missed(sureMiss, "error-unrecognised", "the code "+client.CodeOverflow, a.Failure, "the error tells of a context overflow, and Codex takes it for %s, so it does not compact", a.Kind)
	case a.Kind == client.Passing:
		return missed(miss, "error-changed", "HTTP 400", a.Failure, "Codex takes a refusal for a passing error, and sends the request at least six times")
	}
	return outcome{}
}

// namesSetting wants a refusal from which the user can learn what was refused.
func namesSetting(name string) check {
	return func(a *answer) outcome {
		if !strings.Contains(strings.ToLower(a.Failure+a.response.Body), name) {
			return missed(sureMiss, "error-changed", "a message that names "+name, a.Failure, "a refusal does not say which setting is refused")
		}
		return outcome{}
	}
}
