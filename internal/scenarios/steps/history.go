package steps

import (
	"errors"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

const (
	// Real call ids stay under 200 bytes.
	maxCallID = 4096
	// With maxPayload bytes in each, a message stays under the limit of a request.
	maxParts = 12
)

// ResultForms gives the words of the step for each form of result.
var ResultForms = map[play.ResultForm]string{
	play.InParts: "is in parts", play.WithImage: "holds an image", play.OnlyImage: "is only an image",
	play.Empty: "is empty", play.Missing: "is missing", play.Twice: "comes twice", play.Late: "comes again later",
}

// Steps that build the history.
var (
	HoldsCalls = define(Given, "the history holds {a call|a custom call|parallel calls} to TOOLS", holdsCalls,
		"Adds the calls, then their results. The tools need not be declared.")
	HoldsTableOfCalls = define(Given, "the history holds these calls:", holdsTableOfCalls,
		"The same, for parallel calls that differ. Columns: "+strings.Join(historyColumns, ", ")+".").takes(Table)
	CallHas = define(Given, "that call has the {arguments|input}:", setsPayload,
		"Sets the payload of the latest calls, or search.").takes(DocString)
	IDLength = define(Given, "{that call has an id|those calls have ids} of N bytes", setsIDLength,
		"Pads their call ids, so that they differ only in the middle.")
	ResultForm = define(Given, "its result {is in parts|holds an image|is only an image|is empty|is missing|comes twice|comes again later}", setsResultForm,
		"Sets the form of their results. The first three are lists of parts. Later is behind the results of the next calls.")
	ResultSize = define(Given, "its result has N bytes", setsOutputSize,
		"Pads the text of their results with numbered lines.")
	ReusesID = define(Given, "that call has the id of the call before it", reusesID,
		"As from a provider that numbers the calls of each turn from the start.")
	ResultSays = define(Given, "its result says:", setsOutput,
		"Sets the text of their results.").takes(DocString)
	MessageBetween = define(Given, "a message stands before {its result|their results}", interrupts,
		"Puts a developer message between the latest calls and their results.")
	HoldsOrphan = define(Given, "the history holds a result without {its call|a call id}", holdsOrphan,
		"Adds a function_call_output that answers nothing.")
	HoldsMessage = define(Given, "the history holds {a user|an assistant|a developer|a system} message", holdsMessage,
		"Adds a message, whose text must reach the upstream.")
	MessageSays = define(Given, "that message says:", setsText,
		"Sets its text.").takes(DocString)
	MessageHas = define(Given, "that message has N {parts|bytes in each part}", setsMessageSize,
		"Gives it several texts, or pads each with numbered lines.")
	MessageHoldsImage = define(Given, "that message holds an image", addsImage,
		"Adds a PNG behind its first text.")
	ImageSize = define(Given, "that message holds an image of N bytes", addsImage,
		"The same, with a data URL of about that size.")
	_ = define(Given, "all that happens N times", repeatsHistory,
		"Repeats the history so far, with new ids and markers.")
	HoldsItem = define(Given, "the history holds this item:", holdsItem,
		"Adds raw JSON to the input.").takes(DocString)
)

func (b *Builder) add(item play.Item) error {
	b.next.History = append(b.next.History, item)
	return nil
}

func holdsCalls(b *Builder, a arguments) error {
	ids, err := b.tools(a.words[1])
	if err != nil {
		return err
	}
	calls := make([]play.Call, len(ids))
	for i, id := range ids {
		calls[i] = play.Call{To: id, Kind: b.kinds[id.Canonical()]}
		if is(a.words[0], "a custom call") {
			calls[i].Kind = wire.KindCustom
		}
		if calls[i].Kind == wire.KindSearch {
			return errors.New("for a search in the history, use \"a tool search finds:\"")
		}
	}
	return b.add(play.Item{Kind: play.Calls, Calls: calls})
}

// latest returns the last item of the history if it is of that kind, or nil.
func (b *Builder) latest(kind play.ItemKind) *play.Item {
	if history := b.next.History; len(history) > 0 && history[len(history)-1].Kind == kind {
		return &history[len(history)-1]
	}
	return nil
}

// changeCalls applies change to the calls that the last history step added.
func (b *Builder) changeCalls(change func(*play.Item, *play.Call)) error {
	item := b.latest(play.Calls)
	if item == nil {
		return errors.New("this step must follow \"the history holds a call to\"")
	}
	for i := range item.Calls {
		change(item, &item.Calls[i])
	}
	return nil
}

func setsPayload(b *Builder, a arguments) error {
	if search := b.latest(play.Search); search != nil {
		var err error
		search.Text, err = jsonObject(*a.DocString)
		return err
	}
	payload, err := b.payload(*a.DocString)
	return errors.Join(err, b.changeCalls(func(_ *play.Item, call *play.Call) { call.Payload = payload }))
}

func setsText(b *Builder, a arguments) error {
	return b.changeMessage(func(message *play.Item) (err error) {
		message.Text, err = unquote(*a.DocString)
		return err
	})
}

func setsMessageSize(b *Builder, a arguments) error {
	return b.changeMessage(func(message *play.Item) (err error) {
		if is(a.words[1], "parts") {
			message.Parts, err = count(a.words[0], maxParts)
		} else {
			message.Size, err = count(a.words[0], maxPayload)
		}
		return err
	})
}

func addsImage(b *Builder, a arguments) error {
	return b.changeMessage(func(message *play.Item) (err error) {
		if message.Role != "user" {
			return errors.New("only a user message can hold an image")
		}
		message.ImageSize = len(play.Image)
		if len(a.words) > 0 {
			message.ImageSize, err = count(a.words[0], maxPayload)
		}
		return err
	})
}

func setsIDLength(b *Builder, a arguments) error {
	length, err := count(a.words[1], maxCallID)
	return errors.Join(err, b.changeCalls(func(_ *play.Item, call *play.Call) { call.IDLength = length }))
}

func setsResultForm(b *Builder, a arguments) error {
	forms := play.ResultForms()
	form := forms[slices.IndexFunc(forms, func(form play.ResultForm) bool { return is(a.words[0], ResultForms[form]) })]
	return b.changeCalls(func(_ *play.Item, call *play.Call) { call.Result = form })
}

func setsOutputSize(b *Builder, a arguments) error {
	size, err := count(a.words[0], maxPayload)
	return errors.Join(err, b.changeCalls(func(_ *play.Item, call *play.Call) { call.OutputSize = size }))
}

func reusesID(b *Builder, _ arguments) error {
	return b.changeCalls(func(item *play.Item, _ *play.Call) { item.Calls[0].ReusesID = true })
}

func setsOutput(b *Builder, a arguments) error {
	output, err := unquote(*a.DocString)
	return errors.Join(err, b.changeCalls(func(_ *play.Item, call *play.Call) { call.Output = output }))
}

func interrupts(b *Builder, _ arguments) error {
	return b.changeCalls(func(item *play.Item, _ *play.Call) { item.Between = true })
}

func holdsOrphan(b *Builder, a arguments) error {
	return b.add(play.Item{Kind: play.Orphan, NoID: is(a.words[0], "a call id")})
}

func holdsMessage(b *Builder, a arguments) error {
	return b.add(play.Item{Kind: play.Message, Role: strings.ToLower(strings.Fields(a.words[0])[1])})
}

func repeatsHistory(b *Builder, a arguments) error {
	const maxItems = 10_000 // ten times a long session
	times, err := count(a.words[0], maxItems/max(len(b.next.History), 1))
	b.next.History = slices.Repeat(b.next.History, times)
	b.next = b.snapshot() // so that later steps change only the last round
	return err
}

func holdsItem(b *Builder, a arguments) error {
	item, err := jsonObject(*a.DocString)
	if err != nil {
		return err
	}
	return errors.Join(b.declareRaw(`{"input":[`+item+`]}`), b.add(play.Item{Kind: play.RawItem, Text: item}))
}

// changeMessage applies change to the message that the last history step added.
func (b *Builder) changeMessage(change func(*play.Item) error) error {
	message := b.latest(play.Message)
	if message == nil {
		return errors.New("this step must follow \"the history holds a user message\"")
	}
	return change(message)
}
