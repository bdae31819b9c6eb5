package fuzz

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// traits is the set of things that are hostile about a case. Those that are left
// after shrinking are what the failure needs, and so tell one cause from another.
type traits uint64

const (
	longName traits = 1 << iota
	oddName
	sharedHead
	sharedTail
	flatLikeAlias
	childLikeAlias
	flatLikeJoined
	joinedAlike
	foldedAlike
	namesakes
	openNamespace
	defaultNamespace
	customKind
	inAdditional
	inSearch
	repeated
	reworded
	conflict
	undeclaredName
	bareName
	sharedName
	joinedName
	joinedAndLocal
	parallelCalls
	namedChoice
	allowedTools
	prefaced
	oddArguments
	inDialect
	longText
	withImage
	withOptions
	awkwardReply
	secondTurn
	onlyStreamed
	onlyUnstreamed

	// These matter for a refusal or a second turn, and tell no causes apart.
	learned
	looseChoice
	verbatimCall
	incidental = learned | looseChoice | verbatimCall
)

// traitNames is in the order of the constants.
var traitNames = []string{
	"a long name", "an odd character", "a shared head", "a shared tail", "a flat tool named like an alias",
	"a child named like an alias", "a flat tool named like a joined name", "children that join alike",
	"names spelled nearly alike", "tools of one name", "a namespace that ends in __", "the default namespace", "a custom tool",
	"additional_tools", "a tool search", "a repeated declaration", "a changed description", "a conflict",
	"an undeclared name", "a bare name", "a shared bare name", "a joined name", "a joined name that is also a bare name",
	"parallel calls", "a choice", "allowed_tools", "text or reasoning first", "odd arguments",
	"a Codex dialect", "a long text", "an image", "request options", "an awkward reply", "a second turn", "streamed", "not streamed",
}

func (t traits) names() []string {
	var names []string
	t &^= when(t&sharedName != 0, namesakes) | when(t&allowedTools != 0, namedChoice) // these go without saying
	for i, name := range traitNames {
		if t&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func modeOf(streamed bool) traits {
	return when(streamed, onlyStreamed) | when(!streamed, onlyUnstreamed)
}

func (t traits) within(other traits) bool { return t&^other&^incidental == 0 }

// refusable reports whether the requirements may let a translator refuse such a case.
func (t traits) refusable() bool {
	return t&(joinedAlike|conflict|undeclaredName|sharedName|allowedTools|looseChoice|verbatimCall) != 0
}

func when(holds bool, t traits) traits {
	if holds {
		return t
	}
	return 0
}

func (t *testCase) traits() traits {
	tools := slices.DeleteFunc(t.Declared(), func(tool play.Tool) bool { return tool.Kind == wire.KindSearch || tool.Raw != "" })
	all := when(t.Choice.Mode == wire.ChoiceAllowed, allowedTools) | when(len(t.Choice.Tools) > 0, namedChoice) |
		when(len(t.Answer.Calls) > 1, parallelCalls) |
		when(t.Answer.Speaks || t.Answer.Reasons, prefaced) | when(t.Dialect != "", inDialect) | when(t.secondRequest != "", secondTurn)
	all |= when(t.Members != "", withOptions)
	for i, tool := range tools {
		all |= when(tool.DescriptionSize > 0, longText) | spelling(tool.ID) | when(tool.Kind == wire.KindCustom, customKind)
		for _, earlier := range tools[:i] {
			all |= between(earlier, tool)
		}
		if isLearned(tool.ID) {
			all |= likeAlias(tool.ID)
		}
	}
	for _, item := range t.History {
		all |= when(item.Kind == play.Additional, inAdditional) | when(item.Kind == play.Search, inSearch) | when(len(item.Calls) > 1, parallelCalls)
		all |= when(item.Size > 0, longText) | when(item.ImageSize > 0, withImage)
		for _, call := range item.Calls {
			all |= when(call.OutputSize > 0, longText) | when(call.Result == play.WithImage || call.Result == play.OnlyImage, withImage)
			all |= referenceTo(call.To, tools) | when(call.Kind == wire.KindCustom, customKind)
		}
	}
	for _, chosen := range t.Choice.Tools {
		exact := chosen.ID.Namespace == "" && declarationOf(chosen.ID, tools) != nil && all&flatLikeJoined == 0
		all |= referenceTo(chosen.ID, tools) | when(!exact, looseChoice)
	}
	all |= when(len(t.Answer.Shapes) > 0, awkwardReply)
	for _, call := range t.Answer.Calls {
		all |= when(call.Payload != nil, oddArguments) | when(call.Verbatim, verbatimCall|referenceTo(call.To, tools))
	}
	return all
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][\w-]*$`)

// isOdd reports whether a provider would object to the characters of the joined name.
func isOdd(id wire.ToolID) bool { return !plainName.MatchString(id.Canonical().Joined()) }

func isLearned(id wire.ToolID) bool { return play.HoldsAlias(id.Name) }

func spelling(id wire.ToolID) traits {
	if isLearned(id) {
		return learned
	}
	return when(len(id.Joined()) > commonLimit, longName) | when(isOdd(id), oddName) |
		when(strings.HasSuffix(id.Namespace, separator), openNamespace) | when(id.Namespace == wire.DefaultNamespace, defaultNamespace)
}

func likeAlias(id wire.ToolID) traits {
	if id.Namespace == "" {
		return flatLikeAlias
	}
	return childLikeAlias
}

// between is how two declarations bear on each other.
func between(a, b play.Tool) traits {
	x, y := a.ID.Canonical(), b.ID.Canonical()
	switch {
	case x == y:
		return repeated | when(a.Description != b.Description, reworded) | when(a.Schema != b.Schema ||
			cmp.Or(a.Kind, wire.KindFunction) != cmp.Or(b.Kind, wire.KindFunction) || a.NamespaceMembers != b.NamespaceMembers, conflict)
	case x.Joined() == y.Joined() && x.Namespace != "" && y.Namespace != "":
		return joinedAlike
	case x.Joined() == y.Joined() || a.ID.Joined() == b.ID.Joined():
		return flatLikeJoined
	}
	return when(x.Namespace == y.Namespace && a.NamespaceMembers != b.NamespaceMembers, conflict) | when(x.Name == y.Name, namesakes) |
		when(isCutOf(x, y), likeAlias(x)) | when(isCutOf(y, x), likeAlias(y)) | overlap(x.Joined(), y.Joined())
}

// A namer may spend half of a name on a hash or on the other end, so this much in common can make two alike.
const overlapLength = commonLimit / 2

func isCutOf(short, long wire.ToolID) bool {
	whole := long.Joined()
	return len(whole) > commonLimit && len(short.Name) >= overlapLength && len(short.Name) <= commonLimit &&
		(short.Name != long.Name || short.Namespace == "") && (strings.HasPrefix(whole, short.Name) || strings.HasSuffix(whole, short.Name))
}

var notAlphanumeric = regexp.MustCompile(`[^a-z0-9]+`)

func overlap(a, b string) traits {
	if len(a) > commonLimit && len(b) > commonLimit {
		return when(a[:overlapLength] == b[:overlapLength], sharedHead) | when(a[len(a)-overlapLength:] == b[len(b)-overlapLength:], sharedTail)
	}
	fold := func(name string) string { return notAlphanumeric.ReplaceAllString(strings.ToLower(name), "") }
	return when(fold(a) == fold(b), foldedAlike)
}

// referenceTo classes a name in a history, a choice or a reply by what declares it.
func referenceTo(id wire.ToolID, tools []play.Tool) traits {
	if declarationOf(id, tools) != nil {
		return 0
	}
	joined, local := claimants(id, tools)
	class := undeclaredName
	switch {
	case len(joined) == 1 && len(local) > 0:
		class = joinedAndLocal
	case len(joined) == 1:
		class = joinedName
	case len(joined) > 1 || len(local) > 1:
		class = sharedName
	case len(local) == 1:
		class = bareName
	}
	return class | spelling(id)
}

// claimants returns the tools that have a flat name as their joined name, and as their own.
func claimants(id wire.ToolID, tools []play.Tool) (joined, local []*play.Tool) {
	for i := range tools {
		switch tool := &tools[i]; {
		case id.Namespace != "" || declarationOf(tool.ID, tools) != tool:
		case tool.ID.Joined() == id.Name:
			joined = append(joined, tool)
		case tool.ID.Name == id.Name:
			local = append(local, tool)
		}
	}
	return joined, local
}

// declarationOf returns the first declaration of that very identity, or nil.
func declarationOf(id wire.ToolID, tools []play.Tool) *play.Tool {
	if i := slices.IndexFunc(tools, func(tool play.Tool) bool { return tool.ID.Canonical() == id.Canonical() }); i >= 0 {
		return &tools[i]
	}
	return nil
}

// ownerOf returns the tool that a name is most likely meant for, or nil.
func ownerOf(id wire.ToolID, tools []play.Tool) *play.Tool {
	joined, local := claimants(id, tools)
	return cmp.Or(slices.Concat([]*play.Tool{declarationOf(id, tools)}, joined, local)...)
}
