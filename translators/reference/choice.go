package reference

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

var (
	errNothingToCall  = refuse("tool_choice", "The choice demands a call, but there is no tool to offer")
	errInvalidChoice  = refuse("tool_choice", "The choice is not auto, none, required, a named tool or a list of allowed tools")
	errNothingAllowed = refuse("tool_choice", "The choice allows no tool that the upstream has")
)

// toolMembers returns the tools, tool_choice and parallel_tool_calls of a
// flattened request. A choice that cannot be kept as it is gets a refusal.
func (s *toolset) toolMembers(request *wire.Request, api wire.API, tools []string) (rawjson.Members, error) {
	choice, err := s.choice(&request.Choice, api)
	parallel := rawjson.Present(request.Field("parallel_tool_calls"))
	if len(tools) == 0 {
		if err == nil && demandsCall(&request.Choice) {
			err = errNothingToCall
		}
		choice, parallel = "", "" // providers refuse these without tools
	}
	return rawjson.Members{"tools", rawjson.OptionalArray(tools), "tool_choice", choice, "parallel_tool_calls", parallel}, err
}

func demandsCall(choice *wire.Choice) bool {
	return choice.Mode != "" && choice.Mode != wire.ChoiceAuto && choice.Mode != wire.ChoiceNone
}

func (s *toolset) choice(choice *wire.Choice, api wire.API) (string, error) {
	switch choice.Mode {
	case "":
		return "", nil
	case wire.ChoiceInvalid:
		return "", errInvalidChoice
	case wire.ChoiceNamed:
		return s.chosen(choice.Tools[0], api)
	case wire.ChoiceAllowed:
		return s.allowed(choice, api)
	case wire.ChoiceHosted:
		if kind := wire.Kind(gjson.Get(choice.Raw, "type").Str); kind == wire.KindSearch || kind == wire.KindNamespace || api == chat.API {
			return s.chosen(wire.Chosen{ID: wire.SearchID, Kind: kind}, api)
		}
	}
	return choice.Raw, nil
}

// offerFor returns the one offer that a choice means.
func (s *toolset) offerFor(tool wire.Chosen) (*offer, error) {
	if !tool.Kind.Callable() {
		return nil, refuse("tool_choice", "The upstream has no way to choose a tool of type %q", tool.Kind)
	}
	alias, _ := s.upstream(tool.ID, tool.Kind)
	o := s.byAlias[alias]
	if o == nil {
		return nil, refuse("tool_choice", "The choice names %s, which is not exactly one declared tool", tool.ID)
	}
	return o, nil
}

// chosenOffers is for an API that has no hosted tool of the client's. It returns the offers to which a choice
// limits the model, and none if it sets no limit. It refuses a choice that cannot be kept.
func (s *toolset) chosenOffers(choice *wire.Choice) (offers []*offer, err error) {
	tools := choice.Tools
	switch {
	case choice.Mode == wire.ChoiceInvalid:
		return nil, errInvalidChoice
	case len(s.offers) == 0 && demandsCall(choice):
		return nil, errNothingToCall
	case choice.Mode == wire.ChoiceHosted:
		tools = []wire.Chosen{{ID: wire.SearchID, Kind: wire.Kind(gjson.Get(choice.Raw, "type").Str)}}
	case choice.Mode == wire.ChoiceAllowed:
		tools = lists.Only(tools, func(tool wire.Chosen) bool { return tool.Kind.Callable() || tool.Kind == wire.KindNamespace })
		if len(tools) == 0 {
			return nil, errNothingAllowed
		}
	}
	for _, tool := range tools {
		o, err := s.offerFor(tool)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(offers, o) {
			offers = append(offers, o)
		}
	}
	return offers, nil
}

func (s *toolset) chosen(tool wire.Chosen, api wire.API) (string, error) {
	o, err := s.offerFor(tool)
	if err != nil {
		return "", err
	}
	alias := o.alias
	if api == chat.API {
		return rawjson.Object("type", `"function"`, "function", rawjson.Object("name", rawjson.Quote(alias))), nil
	}
	return rawjson.Object("type", rawjson.Quote(s.upstreamKind(alias, o.Kind)), "name", rawjson.Quote(alias)), nil
}

func (s *toolset) allowed(choice *wire.Choice, api wire.API) (string, error) {
	var entries []string
	given := gjson.Get(choice.Raw, "tools").Array()
	for i, tool := range choice.Tools {
		switch {
		case tool.Kind.Callable() || tool.Kind == wire.KindNamespace:
			entry, err := s.chosen(tool, api)
			if err != nil {
				return "", err
			}
			entries = append(entries, entry)
		case api == responses.API && i < len(given): // Chat is offered no hosted tool
			entries = append(entries, given[i].Raw)
		}
	}
	if len(entries) == 0 {
		return "", errNothingAllowed
	}
	set := rawjson.Object("mode", rawjson.Quote(cmp.Or(choice.Inner, wire.ChoiceAuto)), "tools", rawjson.Array(entries...))
	if api == chat.API {
		return rawjson.Object("type", `"allowed_tools"`, "allowed_tools", set), nil
	}
	return rawjson.With(set, "type", `"allowed_tools"`), nil
}
