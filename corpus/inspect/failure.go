package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/corpus/internal/providererror"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

const providerFailed = "provider-failed"

// An error's first lines say what it is about.
const maxMessage = 600

func errorIn(hop wire.Hop) string {
	reply := hop.Response
	switch {
	case reply == nil || reply.Status == 0 && reply.Body == "":
		return ""
	case reply.Status/100 == 2:
		if !strings.Contains(reply.Body, `"message"`) { // spares most healthy replies a second reading
			return ""
		}
		return apis.ReadReply(hop).Failure
	}
	return cmp.Or(wire.ErrorMessage(reply.Body), strings.TrimSpace(reply.Body), fmt.Sprintf("HTTP %d", reply.Status))
}

// failure is the error that ended the turn, or is empty.
func (in *inspection) failure() string {
	attempt := in.exchange.LastAttempt()
	// If the upstream's reply is there and sound, the error is the translator's own, which the judge has weighed.
	if attempt.Response != nil {
		return errorIn(attempt)
	}
	return errorIn(in.exchange.Client)
}

func (in *inspection) has(ruleID string) bool {
	return slices.ContainsFunc(in.Findings, func(f judge.Finding) bool { return f.Rule == ruleID })
}

// explainError accounts for an error that no finding explains yet.
func (in *inspection) explainError() {
	failed := in.failure()
	if failed == "" {
		return
	}
	said, message := providererror.Read(failed), display.Clip(failed, maxMessage)
	attempt := in.exchange.LastAttempt()
	if said.Check != "" { // the error says whose it is
		in.unownedError = ""
	}
	switch {
	case said.Check != "" && in.has(string(said.Check)):
	case said.Check != "" && in.request != nil:
		in.explainFromRequest(said, message)
	case said.Check != "" && attempt.Request != nil && in.judgeByProfileWith(said.Check, in.exchange):
		in.Findings = slices.DeleteFunc(in.Findings, func(f judge.Finding) bool { return f.Rule == providerFailed })
	case in.has(providerFailed) || slices.ContainsFunc(in.Findings, isViolation):
	case attempt.Request != nil && attempt.Response != nil:
		in.report(providerFailed, judge.Finding{Fault: judge.ByProvider, Message: "the upstream answered with an error, to a request that breaks no known rule: " + message})
	case in.unownedError == "":
		in.Notes = append(in.Notes, "the turn ended in an error that names no known rule, and whose fault it is cannot be told: "+message)
	}
}

// judgeByProfileWith judges the exchange by the first profile under which it breaks the
// check, and keeps the findings of that check. It reports whether there were any.
func (in *inspection) judgeByProfileWith(check provider.Check, exchange wire.Exchange) bool {
	for _, profile := range append([]*provider.Profile{in.setting.Profile}, provider.All()...) {
		if !profile.Has(check) {
			continue
		}
		setting := in.setting
		setting.Profile = profile
		judgement := judge.Judge(setting, []judge.Turn{{Exchange: exchange}})
		found := slices.DeleteFunc(append(judgement.Findings, judgement.OfOthers...), func(f judge.Finding) bool { return f.Rule != string(check) })
		if len(found) > 0 {
			in.Findings = append(in.Findings, found...)
			if profile != in.setting.Profile {
				in.Notes = append(in.Notes, fmt.Sprintf("the provider's error names the rule %s, which is applied as the profile %s has it", check, profile.Name))
			}
			return true
		}
	}
	return false
}

// explainFromRequest traces a complaint to the client's request, for lack of the upstream's.
func (in *inspection) explainFromRequest(said providererror.Complaint, message string) {
	f := judge.Finding{Path: said.Path, Message: message}
	candidate := candidates[said.Check]
	if candidate == nil {
		// If the request breaks the rule as it stands, the judge can say where, and who should have mended it.
		before := len(in.Findings)
		asItStands := wire.Hop{Request: in.exchange.Client.Request}
		if in.judgeByProfileWith(said.Check, wire.Exchange{Client: asItStands, Upstream: []wire.Hop{asItStands}}) {
			in.Findings[before].Message = message
			in.Notes = append(in.Notes, "the place is that in the client's request, which breaks the rule as it stands")
			return
		}
	}
	var named, likely []*client.Entry
	for _, entry := range in.declared.Entries {
		if said.Name != "" && (said.Name == entry.ID.Name || slices.Contains(client.JoinedNames(entry.ID), said.Name)) {
			named = append(named, entry)
		} else if candidate != nil && candidate(in.declared, entry) {
			likely = append(likely, entry)
		}
	}
	if len(named) > 0 {
		likely = named
	}
	switch {
	case len(likely) == 1:
		f.Tool = likely[0].ID
	case len(likely) > 1:
		names := make([]string, min(len(likely), maxPerKind))
		for i := range names {
			names[i] = likely[i].ID.String()
		}
		in.Notes = append(in.Notes, fmt.Sprintf("which tool the error is about cannot be told; %d could cause it: %s", len(likely), strings.Join(names, ", ")))
	case candidate != nil:
		in.NoMatchingTool = true
		in.Notes = append(in.Notes, "which tool the error is about cannot be told: no tool that the log shows would cause it")
	}
	in.report(string(said.Check), f)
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
