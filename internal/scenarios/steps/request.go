package steps

import (
	"errors"
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// Steps about the request as a whole.
var (
	SendsFile = define(Given, "the client sends the request in STRING", sendsFile,
		"Starts from a raw Responses request in a file beside the feature. It gets the run's model, markers, and a last user message.")
	AlsoHas = define(Given, "the request also has:", setsMembers,
		"Sets top-level members of the request. A null removes one.").takes(DocString)
	Speaks = define(Given, "the client speaks the {direct|search|lite|code-mode|common} dialect", setsDialect,
		"Adds the members and headers of real Codex requests. In lite and code-mode the tools move to an additional_tools item. Common is what all four share.")
	Compressed = define(Given, "the request is compressed with zstd", compresses,
		"Sends the body with Content-Encoding: zstd.")
	ChoiceIs = define(Given, "the choice is {auto|none|required}", setsChoiceMode,
		"Sets tool_choice.")
	Chooses = define(Given, "the client chooses TOOL", chooses(wire.ChoiceNamed),
		"Forces one tool, which need not be declared.")
	AllowsOnly = define(Given, "the client allows only TOOLS", chooses(wire.ChoiceAllowed),
		"Sets allowed_tools, with the mode required.")
	Revealed = define(Given, "a first request has revealed the {alias|aliases} of TOOLS", reveals,
		"Sends the request so far. Later names may then hold {alias of HANDLE}.")
	GoesOn = define(Given, "the conversation goes on [by previous_response_id]", goesOn,
		"Later turns replay what the translator returned, with a result for each call, or after an answer in text with the user's next message.")
	Watched = define(Given, "the translator's output is watched", watches,
		"Looks for prompts, arguments and the key in what a started translator prints.")
)

func sendsFile(b *Builder, a arguments) error {
	name, err := unquote(a.words[0])
	if err != nil {
		return err
	}
	b.next.Request, err = b.ReadFile(name)
	if err != nil {
		return err
	}
	if err := b.declareRaw(b.next.Request); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func setsMembers(b *Builder, a arguments) error {
	members, err := jsonObject(*a.DocString)
	if err != nil {
		return err
	}
	if b.next.Members != "" {
		return errors.New("put all the members in one step")
	}
	b.next.Members = members
	return b.declareRaw(members)
}

func setsDialect(b *Builder, a arguments) error {
	b.next.Dialect = play.Dialect(strings.ToLower(a.words[0]))
	return nil
}

func compresses(b *Builder, _ arguments) error {
	b.next.Zstd = true
	return nil
}

func watches(b *Builder, _ arguments) error {
	b.next.Watch = true
	return nil
}

func setsChoiceMode(b *Builder, a arguments) error {
	b.next.Choice = play.Choice{Mode: wire.ChoiceMode(strings.ToLower(a.words[0]))}
	return nil
}

func chooses(mode wire.ChoiceMode) func(*Builder, arguments) error {
	return func(b *Builder, a arguments) error {
		ids, err := b.tools(a.words[0])
		b.next.Choice = play.Choice{Mode: mode}
		b.next.Choice.Tools = lists.Map(ids, func(id wire.ToolID) wire.Chosen { return wire.Chosen{ID: id, Kind: b.kinds[id.Canonical()]} })
		return err
	}
}

func reveals(b *Builder, a arguments) error {
	ids, err := b.declaredTools(a.words[1])
	if err != nil {
		return err
	}
	for _, handle := range b.next.Handles {
		if handle.Tool == ids[len(ids)-1] {
			b.revealed = handle.Name
		}
	}
	b.script = append(b.script, b.snapshot())
	return nil
}

func goesOn(b *Builder, a arguments) error {
	if a.words[0] != "" {
		return b.follow(play.ByResponseID)
	}
	return b.follow(play.ByHistory)
}
