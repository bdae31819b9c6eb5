package steps

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

const (
	// A payload passes through events several times over, and they must stay under wire's limits.
	maxPayload = 4 << 20
	// Well under the usual limit of open files.
	maxTogether = 200
)

// Failures maps the words of the When step to the way in which the upstream fails inside a call.
var Failures = map[string]mockupstream.FailureMode{
	"sends an error": mockupstream.FailInside, "stops": mockupstream.FailCut,
	"drops the connection": mockupstream.FailDrop, "reaches its token limit": mockupstream.FailLength,
}

// Steps about how the upstream answers.
var (
	StreamsWith = define(Given, "the upstream streams with SHAPE", addsShape,
		"Makes the replies awkward. Shapes: "+shapeList()+".")
	Prefaces = define(Given, "the model {speaks|reasons} before it calls", prefaces,
		"Puts text or reasoning before the calls.")
	Pauses = define(Given, "the upstream pauses halfway", pauses,
		"Holds the stream until the client has its first piece.")
	Recovers = define(Given, "the upstream fails only once", recovers,
		"A translator that asks again in the same turn gets the whole reply.")
	Calls = define(When, "the model calls TOOLS", calls,
		"Sends the request. The model calls each tool by the alias that the upstream was offered.")
	CallsWith = define(When, "the model calls TOOL with:", callsWith,
		"The same, with these arguments or this input. They may hold {alias of HANDLE}.").takes(DocString)
	CallsWithSize = define(When, "the model calls TOOL with N bytes", callsWithSize,
		"The same, with a long payload.")
	CallsName = define(When, "the model calls the name TOOL", callsName,
		"The model calls this very name, whatever it was offered.")
	MakesCalls = define(When, "the model makes these calls:", makesCalls,
		"For parallel calls that differ. Columns: "+strings.Join(answerColumns, ", ")+".").takes(Table)
	AnswersFreely = define(When, "the model {answers in text|obeys the choice}", answersFreely,
		"The model makes the call that the upstream's tool_choice forces, or else none.")
	Says = define(When, "the model says:", says,
		"The model answers with this very text, which may be empty.").takes(DocString)
	_ = define(When, "the model calls whatever function stands for the hosted tool STRING", callsStandIn,
		"The model calls a function of the translator's whose name holds that type, or else answers in text.")
	_ = define(When, "the upstream reports {a context overflow|a rate limit|a used-up quota|a passing error} [inside its stream]", reports,
		"The upstream answers HTTP 400, 429, 429 or 503 with OpenAI's code, or sends that error after an HTTP 200.")
	Rejects = define(When, "the upstream rejects the request", rejects,
		"The upstream answers HTTP 400.")
	FailsInCall = define(When, "the upstream {sends an error|stops|drops the connection|reaches its token limit} inside a call to TOOLS", failsInside,
		"The reply breaks off halfway through the last call.")
	FailsInText = define(When, "the upstream {sends an error|stops|drops the connection|reaches its token limit} inside its text", failsInside,
		"The same, in an answer without calls.")
	_ = define(When, "N requests are in flight, each declaring one of TOOLS, and the model calls {its own|another's} tool", sendsTogether,
		"The mock answers when all have arrived. Another's tool is called by its revealed alias.")
)

func shapeList() string {
	names := lists.Map(apis.Shapes(), func(shape wire.Shape) string { return string(shape) })
	return strings.Join(names, "; ")
}

func addsShape(b *Builder, a arguments) error {
	shapes := apis.Shapes()
	i := slices.IndexFunc(shapes, func(shape wire.Shape) bool { return is(a.words[0], string(shape)) })
	if i < 0 {
		return fmt.Errorf("unknown shape %q; the shapes are: %s", a.words[0], shapeList())
	}
	b.next.Answer.Shapes = append(slices.Clip(b.next.Answer.Shapes), shapes[i])
	return nil
}

func prefaces(b *Builder, a arguments) error {
	if is(a.words[0], "speaks") {
		b.next.Answer.Speaks = true
	} else {
		b.next.Answer.Reasons = true
	}
	return nil
}

func pauses(b *Builder, _ arguments) error {
	b.next.Answer.Pauses = true
	return nil
}

func recovers(b *Builder, _ arguments) error {
	b.next.Answer.Recovers = true
	return nil
}

// call makes a turn in which the model calls the tools, each like template.
func (b *Builder) call(tools string, template play.Call, fails mockupstream.FailureMode) error {
	read := b.declaredTools
	if template.Verbatim {
		read = b.tools
	}
	ids, err := read(tools)
	b.answer(func(answer *play.Answer) {
		for _, id := range ids {
			call := template
			call.To = id
			answer.Calls = append(answer.Calls, call)
		}
		answer.Fails = fails
	})
	return err
}

func calls(b *Builder, a arguments) error { return b.call(a.words[0], play.Call{}, "") }

func callsWith(b *Builder, a arguments) error {
	payload, err := b.payload(*a.DocString)
	return errors.Join(err, b.call(a.words[0], play.Call{Payload: payload}, ""))
}

func callsWithSize(b *Builder, a arguments) error {
	size, err := count(a.words[1], maxPayload)
	return errors.Join(err, b.call(a.words[0], play.Call{Size: size}, ""))
}

func callsName(b *Builder, a arguments) error {
	return b.call(a.words[0], play.Call{Verbatim: true}, "")
}

func answersFreely(b *Builder, _ arguments) error { return b.call("", play.Call{}, "") }

func says(b *Builder, a arguments) error {
	text, err := unquote(*a.DocString)
	b.answer(func(answer *play.Answer) { answer.Text, answer.Silent = text, text == "" })
	return err
}

func callsStandIn(b *Builder, a arguments) error {
	kind, err := unquote(a.words[0])
	b.answer(func(answer *play.Answer) {
		answer.Calls = []play.Call{{To: wire.ToolID{Name: kind}, Hosted: true, Verbatim: true}}
	})
	return err
}

func reports(b *Builder, a arguments) error {
	b.answer(func(answer *play.Answer) {
		answer.Fails = mockupstream.FailBefore
		answer.Error = client.ErrorKind(folded(a.words[0]))
		if a.words[1] != "" {
			answer.Fails = mockupstream.FailInside
		}
	})
	return nil
}

func rejects(b *Builder, _ arguments) error { return b.call("", play.Call{}, mockupstream.FailBefore) }

func failsInside(b *Builder, a arguments) error {
	return b.call(strings.Join(a.words[1:], ""), play.Call{}, Failures[folded(a.words[0])])
}

func sendsTogether(b *Builder, a arguments) error {
	size, err := count(a.words[0], maxTogether)
	if err != nil {
		return err
	}
	tools, err := b.handledTools(a.words[1])
	if err != nil {
		return err
	}
	own := is(a.words[2], "its own")
	if !own && (len(tools) < 2 || len(b.script) == 0) {
		return errors.New("calling another's tool takes two tools whose aliases a first request has revealed")
	}
	for i := range size {
		turn, tool := b.snapshot(), tools[i%len(tools)]
		turn.Tools, turn.Together, turn.Answer.Calls = []play.Tool{tool}, i > 0, []play.Call{{To: tool.ID}}
		if !own {
			turn.Answer.Calls[0] = play.Call{To: wire.ToolID{Name: play.AliasOf(tools[(i+1)%len(tools)].Handle)}, Verbatim: true}
		}
		b.script = append(b.script, turn)
	}
	b.answered = size
	return nil
}

// handledTools returns the top-level declarations of TOOLS, which must have handles.
func (b *Builder) handledTools(text string) ([]play.Tool, error) {
	ids, err := b.declaredTools(text)
	tools := make([]play.Tool, len(ids))
	for i, id := range ids {
		at := slices.IndexFunc(b.next.Tools, func(tool play.Tool) bool { return tool.ID == id && tool.Handle != "" })
		if at < 0 {
			return nil, fmt.Errorf("%s must be a top-level tool with a handle", id)
		}
		tools[i] = b.next.Tools[at]
	}
	return tools, err
}
