package wire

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
	Raw   string
}

// Forces reports whether the model must make a call.
func (c *Choice) Forces() bool {
	return c.Mode == ChoiceNamed || c.Mode == ChoiceRequired || c.Inner == ChoiceRequired
}

// Ref is the place of the choice's i-th tool.
func (c *Choice) Ref(i int) Ref {
	ref := Ref{Part: PartChosen, Place: Place{None, None, None}, Kind: c.Tools[i].Kind}
	if c.Mode == ChoiceAllowed {
		ref.Place.Index = i
	}
	return ref
}

// Chosen is a tool that a choice names.
type Chosen struct {
	ID   ToolID
	Kind Kind
	Raw  string
}
