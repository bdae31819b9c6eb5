package result

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Traits tell two bugs under one rule apart. They are worded for a reader.
const (
	inNamespace  = "in a namespace"
	inAdditional = "in additional_tools"
	foundTool    = "found by a search"
	customTool   = "a custom tool"
	searchTool   = "tool_search"
	inLite       = "in a lite request"
	afterSearch  = "after a search"
	longName     = "a long name"
	overSocket   = "over WebSocket"
	unstreamed   = "not streamed"
)

// capabilityOfTool is the most particular one that a tool with these traits needs.
func capabilityOfTool(traits []string) Capability {
	has := func(trait string) bool { return slices.Contains(traits, trait) }
	switch {
	case has(longName):
		return LongNames
	case has(searchTool), has(foundTool):
		return ToolSearch
	case has(inAdditional):
		return CodeMode
	case has(customTool):
		return ApplyPatch
	case has(inNamespace):
		return MCP
	}
	return Shell
}

var (
	// Each finding of these rules ends the turn. The translator's own words tell its bugs apart.
	turnEnders = []string{"refused", "server-error", "no-answer", "not-forwarded", "unreadable-reply", "bad-finish", "upgrade-broken", "frame-ignored", "frame-stray"}
	// These rules are about any member, and each member has code of its own.
	memberRules = []string{"option-lost", "hint-lost", "value-invented", "foreign-member", "request-shape", "member-refused", "value-refused"}

	lastMember = regexp.MustCompile(`([\w-]+)(\[\d+\])*$`)
	// particulars differ between two errors of one bug: whatever is quoted, and words with a digit or a namespace.
	particulars = regexp.MustCompile(`^HTTP \d+:|"[^"]*"|'[^']*'|\S*(\d|__)\S*`)
)

// An error's opening words are enough to tell it from another.
const maxErrorTrait = 60

func errorTrait(message string) string {
	words := strings.Join(strings.Fields(particulars.ReplaceAllString(message, "")), " ")
	return display.Clip(strings.TrimSuffix(strings.ReplaceAll(words, " :", ":"), "."), maxErrorTrait)
}

// describe sets a finding's traits, and whether it hides the scenario's question. Plays are the indexes of those that gave it.
func (s *Scenario) describe(f *Finding, plays []int) {
	request := s.request(f)
	switch {
	case slices.Contains(turnEnders, f.Rule):
		f.Hides = true
		if f.Rule == "refused" || f.Rule == "server-error" {
			f.Traits = []string{errorTrait(f.Message)}
		}
	case slices.Contains(memberRules, f.Rule) && lastMember.MatchString(f.Path):
		f.Traits = []string{lastMember.FindStringSubmatch(f.Path)[1]}
	case f.Tool != (wire.ToolID{}):
		f.Traits = toolTraits(f.Tool, request)
		f.Hides = (f.Harm == judge.Lost || f.Harm == judge.WrongTool) && s.calls(f.Play, f.Tool)
	}
	switch {
	case f.Tool != (wire.ToolID{}) || ofRule[f.Rule] != "" || f.isAboutEffort():
	case request.Holds(wire.ItemAdditionalTools) && !request.Field("tools").Exists():
		f.Traits = append(f.Traits, inLite)
	case request.Holds(wire.ItemSearchOutput):
		f.Traits = append(f.Traits, afterSearch)
	}
	only := func(is func(Play) bool) bool {
		return !slices.ContainsFunc(plays, func(i int) bool { return !is(s.Plays[i]) })
	}
	switch {
	case only(func(p Play) bool { return p.Socket }):
		f.Traits = append(f.Traits, overSocket)
	case only(func(p Play) bool { return !p.Streamed }):
		f.Traits = append(f.Traits, unstreamed)
	}
}

// calls reports whether a Then step of a play is about the tool.
func (s *Scenario) calls(play int, tool wire.ToolID) bool {
	return slices.ContainsFunc(s.Plays[play].Turns, func(turn judge.Turn) bool {
		return slices.ContainsFunc(turn.Expect, func(e judge.Expectation) bool {
			return slices.ContainsFunc(e.Tools, func(id wire.ToolID) bool { return id.Canonical() == tool.Canonical() })
		})
	})
}

// request is the client's in a finding's turn. It is empty if the result lacks that.
func (s *Scenario) request(f *Finding) *wire.Request {
	if turn := s.Turn(f.Play, f.Turn); turn != nil && turn.Client.Request != nil {
		if request, err := responses.ReadRequest(turn.Client.Request.Body); err == nil {
			return request
		}
	}
	return &wire.Request{}
}

func toolTraits(id wire.ToolID, request *wire.Request) (traits []string) {
	add := func(trait string, has bool) {
		if has {
			traits = append(traits, trait)
		}
	}
	entry := client.NewRegistry(request).Exact(id)
	// A lite request has every plain tool in the default namespace, so only elsewhere does that set one apart.
	listed := entry != nil && entry.Latest().At.Item == wire.None
	id = id.Canonical()
	add(inNamespace, id.Namespace != "" || listed && entry.Latest().ID.Namespace != "")
	add(longName, len(id.Joined()) > provider.UsualNameLimit)
	if entry != nil {
		tool, holder := entry.Latest(), ""
		if tool.At.Item != wire.None {
			holder = request.Items[tool.At.Item].Type
		}
		add(customTool, tool.Kind == wire.KindCustom)
		add(searchTool, tool.Kind == wire.KindSearch)
		add(inAdditional, holder == wire.ItemAdditionalTools)
		add(foundTool, holder == wire.ItemSearchOutput)
	}
	return traits
}
