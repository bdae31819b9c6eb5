package inspect

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

const providerFailed = "provider-failed"

// An error's first lines say what it is about.
const maxMessage = 600

// failure is an error, and what it says.
type failure struct {
	providererror.Complaint
	message, param string
	// ofProvider says that the log shows it coming from the upstream, and inStream that this had taken the request.
	ofProvider, inStream bool
}

func readFailure(reply *wire.Message) failure {
	f := failure{Complaint: providererror.ReadReply(reply), param: gjson.Get(reply.Body, "error.param").Str}
	f.message = cmp.Or(wire.ErrorMessage(reply.Body), strings.TrimSpace(reply.Body), http.StatusText(reply.Status))
	// Of an outage, the status says more than a word of its text.
	isOutage := reply.Status > http.StatusInternalServerError && f.Status == reply.Status && f.Usually == string(judge.ByProvider)
	if byStatus := providererror.OfStatus(f.Status); f.ID == "" || isOutage || f.Vague && !f.Mentioned && f.Rule != "" && byStatus.ID != "" {
		f.Cause, f.Mentioned = byStatus, false
	}
	if reply.Status >= http.StatusBadRequest && providererror.Status(f.message) == 0 {
		f.message = fmt.Sprintf("HTTP %d: %s", reply.Status, f.message)
	}
	f.message = display.Clip(f.message, maxMessage)
	return f
}

func failureIn(hop wire.Hop) *failure {
	reply := hop.Response
	switch {
	case reply == nil || reply.Status == 0 && reply.Body == "" || reply.Status == http.StatusSwitchingProtocols:
		return nil
	case reply.Status/100 != 2:
		return new(readFailure(reply))
	case !strings.Contains(reply.Body, `"message"`): // spares most healthy replies a second reading
		return nil
	}
	read := apis.ReadReply(hop)
	if read.Failure == "" {
		return nil
	}
	f := readFailure(&wire.Message{Body: wire.Error{Message: read.Failure, Code: read.Code}.Body()})
	f.inStream = true
	return &f
}

// loggedFailure is the error that ended the turn, or is nil.
func (in *inspection) loggedFailure() *failure {
	attempt := in.exchange.LastAttempt()
	if attempt.Response == nil {
		if request := in.exchange.Client.Request; request != nil && request.Socket != nil && request.Socket.Upgrade {
			return nil // Codex does without a socket
		}
		return failureIn(in.exchange.Client)
	}
	// If the upstream's reply is sound, any error is the translator's own, which the judge has weighed.
	f := failureIn(attempt)
	if f != nil {
		f.ofProvider = true
	}
	return f
}

// pastedFailures leaves out those that say less than another. A paste often has one error in several wordings.
func pastedFailures(replies []*wire.Message) []failure {
	all := lists.Map(replies, readFailure)
	for _, saysMore := range []func(failure) bool{failure.IsTelling, func(f failure) bool { return f.ID != "" }} {
		if better := lists.Only(all, saysMore); len(better) > 0 {
			return better
		}
	}
	return all
}

func (in *inspection) has(ruleID string) bool {
	return slices.ContainsFunc(in.Findings, func(f Finding) bool { return f.Rule == ruleID })
}

// explain accounts for an error, and blames only whom the log shows to be at fault.
func (in *inspection) explain(f failure) {
	check, sent := provider.Check(f.Rule), in.exchange.LastAttempt().Request
	isRefusal := f.Mentioned || !f.Vague && (f.Rule != "" || f.ID == "")
	isNamed := check.Known() && !f.Mentioned
	in.Findings = slices.DeleteFunc(in.Findings, func(found Finding) bool { return found.Rule == providerFailed && found.Cause == "" })
	switch {
	case f.ID != "" && slices.ContainsFunc(in.Findings, func(found Finding) bool { return found.Cause == f.ID }):
	case f.ID == providererror.ClientLeft:
		in.Notes = append(in.Notes, clientLeft)
	case slices.ContainsFunc(in.Findings, func(found Finding) bool { return f.isAbout(found.Finding) && found.Cause == "" }):
	case isNamed && sent != nil && in.judgeByProfileWith(f):
	case isNamed && sent == nil && in.request != nil:
		in.traceToRequest(f)
	case isRefusal && sent != nil && in.compareRequests(f):
	case isRefusal && sent != nil && slices.ContainsFunc(in.Findings, Finding.isViolation):
	default:
		in.Findings = append(in.Findings, f.guess())
	}
}

// guess is what an error says by itself.
func (f failure) guess() Finding {
	found := Finding{Finding: judge.Finding{Rule: f.Rule, Harm: judge.Rejected, Side: judge.UpstreamSide, Message: f.message, Path: f.Path, Fault: Untold}}
	if rule, known := judge.RuleNamed(f.Rule); known {
		found.Harm = rule.Harm
	}
	found.Cause, found.Likely, found.Usually, found.isUnsure = f.ID, f.Why, f.Usually, f.Mentioned
	// Nothing in a request makes a provider run out, go down or break off.
	isProviders := f.Usually == string(judge.ByProvider) || f.Status == http.StatusInternalServerError && f.Vague || f.inStream && f.ID == ""
	if f.ofProvider && isProviders {
		found.Rule, found.Fault, found.Cause, found.Likely, found.Usually = providerFailed, judge.ByProvider, cmp.Or(f.ID, providerFailed), "", ""
	}
	return found
}

// judgeByProfileWith judges the exchange by the first profile under which it breaks the rule
// that an error names, and keeps those findings. It reports whether there were any.
func (in *inspection) judgeByProfileWith(said failure) bool {
	found, profile := in.breaking(said, in.exchange, "")
	isBorrowed := profile != nil && profile != in.setting.Profile
	if isBorrowed && len(found) == 1 { // that profile's wording is another provider's
		found[0].Message = said.message
	}
	in.add(found...)
	if isBorrowed {
		in.Notes = append(in.Notes, fmt.Sprintf("the provider's error names the rule %s, which is applied as the profile %s has it", found[0].Rule, profile.Name))
	}
	return found != nil
}

func (in *inspection) breaking(said failure, exchange wire.Exchange, style wire.Style) ([]judge.Finding, *provider.Profile) {
	for _, profile := range append([]*provider.Profile{in.setting.Profile}, provider.All()...) {
		if !profile.Has(provider.Check(said.Rule)) {
			continue
		}
		setting := in.setting
		setting.Profile, setting.Style = profile, style
		if found := lists.Only(violations(setting, exchange), said.isAbout); len(found) > 0 {
			return found, profile
		}
	}
	return nil, nil
}

// isAbout reports whether an error is the one that a finding would cause.
func (f failure) isAbout(found judge.Finding) bool {
	switch provider.Check(f.Rule) {
	case provider.NamePattern: // some have one wording for all that is wrong with a name
		return found.Rule == f.Rule || found.Rule == string(provider.NameStart)
	case provider.RequestShape, provider.ForeignMember, provider.MemberRefused, provider.ValueRefused: // each member is a fault of its own
		top, _, _ := strings.Cut(found.Path, ".")
		last := found.Path[strings.LastIndex(found.Path, ".")+1:]
		return provider.Check(found.Rule).Known() && (strings.Contains(f.message, last) || !strings.Contains(top, "[") && strings.Contains(f.message, top))
	}
	return f.Rule != "" && found.Rule == f.Rule
}

// ErrorOf is the error that ended a turn, without keys or what it repeats of the conversation. It is empty if there is none.
func ErrorOf(exchange wire.Exchange) string {
	failed := cmp.Or((&inspection{exchange: exchange}).loggedFailure(), failureIn(exchange.Client))
	if failed == nil {
		return ""
	}
	d := Diagnosis{Findings: []Finding{failed.guess()}}
	d.conceal(exchange, false)
	return d.Findings[0].Message
}
