package steps

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

var (
	historyColumns = []string{"tool", "kind", "payload", "bytes", "id bytes", "result", "output", "output bytes"}
	answerColumns  = []string{"tool", "the name", "payload", "bytes", "id bytes"}
)

func (b *Builder) callCell(call *play.Call, column, cell string) (err error) {
	switch word := strings.ToLower(cell); column {
	case "tool", "the name":
		ids, err := b.tools(cell)
		if len(ids) != 1 {
			return cmp.Or(err, errors.New("name one tool"))
		}
		call.To, call.Verbatim = ids[0], column == "the name"
	case "kind":
		call.Kind = wire.Kind(word)
		if call.Kind != wire.KindFunction && call.Kind != wire.KindCustom {
			err = fmt.Errorf("%q is not function or custom", cell)
		}
	case "payload":
		call.Payload, err = b.payload(cell)
	case "output":
		call.Output, err = unquote(cell)
	case "bytes":
		call.Size, err = count(cell, maxPayload)
	case "output bytes":
		call.OutputSize, err = count(cell, maxPayload)
	case "id bytes":
		call.IDLength, err = count(cell, maxCallID)
	default:
		call.Result = play.ResultForm(word)
		if !slices.Contains(play.ResultForms(), call.Result) {
			err = fmt.Errorf("%q is not one of %q", cell, play.ResultForms())
		}
	}
	return err
}

var errNoCallee = errors.New("the call names no tool")

func holdsTableOfCalls(b *Builder, a arguments) error {
	calls, err := readTable(a.Table, historyColumns, b.callCell, func(call *play.Call) error {
		if call.To == (wire.ToolID{}) {
			return errNoCallee
		}
		if call.Kind == "" && b.kinds[call.To.Canonical()] == wire.KindCustom {
			call.Kind = wire.KindCustom
		}
		return nil
	})
	return errors.Join(err, b.add(play.Item{Kind: play.Calls, Calls: calls}))
}

func makesCalls(b *Builder, a arguments) error {
	calls, err := readTable(a.Table, answerColumns, b.callCell, func(call *play.Call) error {
		switch {
		case call.To == (wire.ToolID{}):
			return errNoCallee
		case !call.Verbatim && b.kinds[call.To.Canonical()] == "":
			return fmt.Errorf("the client does not declare %s", call.To)
		}
		return nil
	})
	b.answer(func(answer *play.Answer) { answer.Calls = calls })
	return err
}
