package wire

import "github.com/tidwall/gjson"

// ChoiceMode is what a tool_choice asks of the model.
type ChoiceMode string

// The modes. An absent or null choice has the empty mode.
const (
	ChoiceAuto     ChoiceMode = "auto"
	ChoiceNone     ChoiceMode = "none"
	ChoiceRequired ChoiceMode = "required"
	ChoiceNamed    ChoiceMode = "named"   // one function or custom tool
	ChoiceAllowed  ChoiceMode = "allowed" // allowed_tools
	ChoiceHosted   ChoiceMode = "hosted"  // an object with another type, such as web_search
	ChoiceInvalid  ChoiceMode = "invalid"
)

// Choice is a request's tool_choice.
type Choice struct {
	Mode ChoiceMode
	// Tools holds the named tool or the allowed set. A namespace here is an
	// extension: neither API has a field for it.
	Tools []Chosen
	// Inner is auto or required, for an allowed set.
	Inner ChoiceMode
	// Dialect is the API whose shape a named choice or an allowed set has.
	Dialect API
	Raw     string
}

// Forces reports whether the model must make a call.
func (c *Choice) Forces() bool {
	return c.Mode == ChoiceNamed || c.Mode == ChoiceRequired || c.Inner == ChoiceRequired
}

// Chosen is a tool that a choice names.
type Chosen struct {
	ID      ToolID
	Kind    Kind
	Wrapped bool // as Tool.Wrapped
	Raw     string
}

func readChoice(value gjson.Result) Choice {
	choice := Choice{Raw: value.Raw, Mode: ChoiceInvalid, Dialect: Responses}
	switch kind := value.Get("type").Str; {
	case value.Type == gjson.Null:
		choice.Mode = ""
	case value.Type == gjson.String:
		if mode := ChoiceMode(value.Str); mode == ChoiceAuto || mode == ChoiceNone || mode == ChoiceRequired {
			choice.Mode = mode
		}
	case kind == string(KindFunction) || kind == string(KindCustom):
		if chosen := readChosen(value); chosen.ID.Name != "" {
			choice.Mode, choice.Tools = ChoiceNamed, []Chosen{chosen}
			if chosen.Wrapped {
				choice.Dialect = Chat
			}
		}
	case kind == "allowed_tools":
		choice.readAllowed(value)
	case kind != "":
		choice.Mode = ChoiceHosted
	}
	return choice
}

func (c *Choice) readAllowed(value gjson.Result) {
	if inner := value.Get("allowed_tools"); inner.IsObject() {
		value, c.Dialect = inner, Chat
	}
	list := value.Get("tools")
	if !list.IsArray() {
		return
	}
	c.Mode, c.Inner = ChoiceAllowed, ChoiceMode(value.Get("mode").Str)
	for _, object := range list.ForEach {
		if c.Tools = append(c.Tools, readChosen(object)); len(c.Tools) > MaxEntries {
			return
		}
	}
}

func readChosen(object gjson.Result) Chosen {
	e := readEntry(newCursor(object.Raw, 0), Place{}, nil)
	e.ID.Namespace = object.Get("namespace").Str
	return Chosen{ID: e.ID, Kind: e.Kind, Wrapped: e.Wrapped, Raw: object.Raw}
}
