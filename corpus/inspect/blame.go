package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// violations are the provider's rules that an exchange breaks, each with its party.
func violations(setting judge.Setting, exchange wire.Exchange) []judge.Finding {
	if exchange.Client.Request == nil {
		return unpairedViolations(setting.Profile, exchange)
	}
	judgement := judge.Judge(setting, []judge.Turn{{Exchange: exchange}})
	return lists.Only(append(judgement.Findings, judgement.OfOthers...), func(f judge.Finding) bool { return provider.Check(f.Rule).Known() })
}

func unpairedViolations(profile *provider.Profile, exchange wire.Exchange) (found []judge.Finding) {
	for _, hop := range lists.Only(exchange.Upstream, func(hop wire.Hop) bool { return hop.Request != nil }) {
		seen, err := apis.ReadRequest(hop.Request)
		if err != nil {
			continue
		}
		for _, v := range lists.Head(profile.Check(seen), maxPerKind) {
			found = append(found, judge.Finding{
				Rule: string(v.Check), Harm: judge.Rejected, Fault: Untold, Side: judge.UpstreamSide,
				At: v.At, Path: v.Path, Message: v.Error.Message, Expected: v.Expected, Actual: v.Actual,
			})
		}
	}
	return found
}

// passedOn is the exchange of a proxy that changes nothing. What it breaks, the client's request breaks as it stands.
func (in *inspection) passedOn() wire.Exchange {
	hop := wire.Hop{Request: in.exchange.Client.Request}
	return wire.Exchange{Client: hop, Upstream: []wire.Hop{hop}}
}

// blameWhatWasSent gives a rejection to the client if its own request has the fault. That needs no upstream request,
// so every log of one incident names the same party. A run is stricter: it demands the repair.
func (in *inspection) blameWhatWasSent() {
	isOpen := func(f Finding) bool { return f.isViolation() && f.Fault != Untold && f.Fault != judge.ByProvider }
	if !slices.ContainsFunc(in.Findings, isOpen) {
		return
	}
	setting := in.setting
	setting.Profile, setting.Style = provider.Strict(), wire.StyleResponses
	own := lists.Only(violations(setting, in.passedOn()), func(f judge.Finding) bool { return f.Fault == judge.ByClient })
	for i, f := range in.Findings {
		if isOpen(f) && slices.ContainsFunc(own, func(sent judge.Finding) bool { return sent.Rule == f.Rule && sent.Tool == f.Tool }) {
			in.Findings[i].Fault, in.Findings[i].Repairable = judge.ByClient, !isConflict(f.Rule)
		}
	}
}

// isConflict reports the one fault of a client that no translator may repair: conflicting declarations of a namespace.
func isConflict(rule string) bool { return rule == string(provider.DuplicateNamespace) }

// traceToRequest finds a complaint's cause in the client's request, for lack of the upstream's.
func (in *inspection) traceToRequest(said failure) {
	check := provider.Check(said.Rule)
	if found, _ := in.breaking(said, in.passedOn(), wire.StyleResponses); found != nil && (check != provider.NameLength || found[0].Fault == judge.ByClient) {
		found[0].Message = said.message
		in.add(found...)
		in.Notes = append(in.Notes, "the place is that in the client's request, which breaks the rule as it stands")
		return
	}
	f, likely := said.guess(), in.likelyTools(said)
	switch {
	case len(likely) == 1:
		f.Tool = likely[0].ID
	case len(likely) > 1:
		names := lists.Map(lists.Head(likely, maxPerKind), func(entry *client.Entry) string { return entry.ID.String() })
		in.Notes = append(in.Notes, fmt.Sprintf("which tool the error is about cannot be told; %d could cause it: %s", len(likely), strings.Join(names, ", ")))
	case candidates[check] != nil:
		in.NoMatchingTool = true
		in.Notes = append(in.Notes, "which tool the error is about cannot be told: no tool that the log shows would cause it")
	}
	// The request that went in keeps the rule, so the one that came out was made to break it. That holds only where the whole rule is known.
	if len(likely) > 0 || !in.isPartial && said.ID == said.Rule && slices.Contains(wellKnown, check) {
		f.Fault, f.Likely, f.Usually = judge.ByTranslator, "", ""
	}
	in.Findings = append(in.Findings, f)
}

var wellKnown = []provider.Check{provider.CallUnanswered, provider.ResultOrphan, provider.DuplicateTool, provider.ChoiceWithoutTools, provider.NamePattern}

func (in *inspection) likelyTools(said failure) []*client.Entry {
	candidate := candidates[provider.Check(said.Rule)]
	if candidate == nil {
		return nil
	}
	named := lists.Only(in.declared.Entries, func(entry *client.Entry) bool {
		return said.Name != "" && (said.Name == entry.ID.Name || slices.Contains(client.JoinedNames(entry.ID), said.Name))
	})
	if len(named) > 0 {
		return named
	}
	return lists.Only(in.declared.Entries, func(entry *client.Entry) bool { return candidate(in.declared, entry) })
}

// candidates are the rules that flattening can break, and the tools that it can break them for.
var candidates = map[provider.Check]func(*client.Registry, *client.Entry) bool{
	provider.NameLength: func(_ *client.Registry, entry *client.Entry) bool { return isLong(entry.ID) },
	provider.NameStart: func(_ *client.Registry, entry *client.Entry) bool {
		return isLong(entry.ID) || strings.IndexAny(entry.ID.Canonical().Joined(), "_-0123456789") == 0
	},
	provider.NamePattern: func(_ *client.Registry, entry *client.Entry) bool {
		return isLong(entry.ID) || hasOddCharacter(entry.ID)
	},
	provider.DuplicateTool: func(declared *client.Registry, entry *client.Entry) bool {
		return len(entry.Declarations) > 1 || len(declared.Joined(entry.ID.Canonical().Joined())) > 1
	},
	provider.ToolType: func(_ *client.Registry, entry *client.Entry) bool {
		return entry.ID.Namespace != "" || entry.Latest().Kind != wire.KindFunction
	},
}
