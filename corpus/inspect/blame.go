package inspect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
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

// isConflict is for the client's faults, where no translator may settle two declarations of a namespace.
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

// memberName is a quoted member or path, or a word that only a member would be spelled like.
var memberName = regexp.MustCompile("['\"`]([a-z_][\\w.\\[\\]]*)['\"`]|\\b([a-z]+(?:[_.][a-z]+)+)\\b")

// namedMember is the gjson path of the first member of either request that an error names, or is empty.
func namedMember(f failure, requests ...string) string {
	names := []string{f.Path, f.param}
	for _, match := range memberName.FindAllStringSubmatch(f.message, maxPerKind) {
		names = append(names, match[1]+match[2])
	}
	for _, name := range names {
		path := strings.NewReplacer(".[", ".", "[", ".", "]", "").Replace(name)
		top, _, isInside := strings.Cut(path, ".")
		holds := func(request string) bool {
			value := gjson.Get(request, gjson.Escape(top))
			return value.Exists() && (isInside || !value.IsArray() || value.Get("0").Type != gjson.JSON)
		}
		// A proxy is meant to change the model, and a whole list names no place.
		if top != "model" && memberPath.MatchString(path) && slices.ContainsFunc(requests, holds) {
			return path
		}
	}
	return ""
}

var memberPath = regexp.MustCompile(`^\w+(\.\w+)*$`)

// compareRequests looks at the member that an error names, on both sides of the translator. It reports whether that tells the party.
func (in *inspection) compareRequests(said failure) bool {
	if in.exchange.Client.Request == nil {
		return false
	}
	asked, sent := in.exchange.Client.Request.Body, in.exchange.LastAttempt().Request
	path := namedMember(said, sent.Body, asked)
	list, inList := listEntry.FindStringSubmatch(path), listEntry.MatchString(path)
	// The entries of another API's lists are the translator's words for the client's content.
	if path == "" || inList && !responses.IsRequest(sent) {
		return false
	}
	before, after := gjson.Get(asked, path), gjson.Get(sent.Body, path)
	if inList {
		before = counterpart(gjson.Get(asked, list[1]), gjson.Get(sent.Body, list[1]+"."+list[2])).Get(cmp.Or(list[3], "@this"))
	}
	f := said.guess()
	f.Path, f.Likely, f.Usually = wire.Path(path).String(), "", ""
	if f.Rule == "" || said.Mentioned {
		f.Rule, f.Harm = string(provider.ValueRefused), judge.Rejected
	}
	if before.Raw == after.Raw || wire.SameJSON(before.Raw, after.Raw) {
		f.Fault, f.Repairable = judge.ByClient, true
	} else {
		f.Fault, f.Expected, f.Actual = judge.ByTranslator, shown(before), shown(after)
		f.showsNoContent = before.Type != gjson.JSON && after.Type != gjson.JSON && !inList && path != "instructions"
	}
	// The judge's finding at that place is this same change.
	in.Findings = slices.DeleteFunc(in.Findings, func(other Finding) bool { return other.Path == f.Path && other.Fault == f.Fault })
	in.Findings = append(in.Findings, f)
	return true
}

var listEntry = regexp.MustCompile(`^(\w+)\.(\d+)(?:\.(.+))?$`)

// counterpart finds an entry in the client's list, where it may have another index. It is the one that shares most of its members.
func counterpart(list, entry gjson.Result) (best gjson.Result) {
	most := 0
	for _, other := range list.ForEach {
		shared := 0
		for key, value := range entry.ForEach {
			if theirs := other.Get(gjson.Escape(key.Str)); theirs.Raw == value.Raw || wire.SameJSON(theirs.Raw, value.Raw) {
				shared++
			}
		}
		if shared > most {
			best, most = other, shared
		}
	}
	return best
}

func shown(value gjson.Result) string { return display.Clip(cmp.Or(value.Raw, "nothing"), maxMessage) }
