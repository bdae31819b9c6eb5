package suite

import (
	"fmt"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// Conditions say when and how a scenario is played.
type Conditions struct {
	Reach      result.Reach      `json:"reach,omitempty"`
	Capability result.Capability `json:"capability,omitempty"`
	// Styles are those that it applies to. None means all.
	Styles []wire.Style `json:"styles,omitempty"`
	// Flattening adds to them every style that does not keep namespaces.
	Flattening bool `json:"flattening,omitzero"`
	// Needs are rules that the profile must have.
	Needs          []provider.Check `json:"needs,omitempty"`
	StreamedOnly   bool             `json:"streamed_only,omitzero"`
	UnstreamedOnly bool             `json:"unstreamed_only,omitzero"`
	// Watches says that it needs the translator's output.
	Watches bool `json:"watches,omitzero"`
	// Restarts says that it needs the translator started anew.
	Restarts bool `json:"restarts,omitzero"`
	// Transport is set if it is about WebSocket. GoesOn says that it is worth playing over one too.
	Transport play.Transport `json:"websocket,omitempty"`
	GoesOn    bool           `json:"goes_on,omitzero"`
}

// AsksAboutSockets reports whether the plays depend on what the translator does with a WebSocket.
func (c Conditions) AsksAboutSockets() bool { return c.Transport != "" || c.GoesOn }

// Modes lists how each play's requests travel, given whether the translator takes a WebSocket.
func (c Conditions) Modes(takesSockets bool) []play.Mode {
	if c.UnstreamedOnly {
		return []play.Mode{{}}
	}
	var modes []play.Mode
	if c.Transport == "" {
		modes = append(modes, play.Mode{Streamed: true})
	}
	if c.Transport == "" && !c.StreamedOnly {
		modes = append(modes, play.Mode{})
	}
	if c.Transport == play.TriesSocket || takesSockets && c.AsksAboutSockets() {
		modes = append(modes, play.Mode{Streamed: true, Socket: true})
	}
	return modes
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
