package suite

import (
	"fmt"
	"slices"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// Conditions say when and how a scenario is played.
type Conditions struct {
	// Styles are those that it applies to. None means all.
	Styles []wire.Style `json:"styles,omitempty"`
	// Flattening adds to them every style that does not keep namespaces.
	Flattening bool `json:"flattening,omitzero"`
	// Needs are rules that the profile must have.
	Needs        []provider.Check `json:"needs,omitempty"`
	StreamedOnly bool             `json:"streamed_only,omitzero"`
	// Watches says that it needs the translator's output.
	Watches bool `json:"watches,omitzero"`
}

// Modes lists whether to stream, for each play.
func (c Conditions) Modes() []bool {
	if c.StreamedOnly {
		return []bool{true}
	}
	return []bool{true, false}
}

// Inapplicable says why the scenario does not apply to a style under a profile, or is empty.
func (c Conditions) Inapplicable(style wire.Style, profile *provider.Profile) string {
	anyStyle := c.Styles == nil && !c.Flattening
	if !anyStyle && !slices.Contains(c.Styles, style) && (!c.Flattening || apis.KeepsNamespaces(style)) {
		return fmt.Sprintf("it does not apply to the %s style", style)
	}
	for _, check := range c.Needs {
		if _, ok := profile.Rule(check, apis.OfStyle(style)); !ok {
			return fmt.Sprintf("the %s profile has no %s rule", profile.Name, check)
		}
	}
	return ""
}
