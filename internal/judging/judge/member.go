package judge

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/internal/base/jsonschema"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/account"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// memberCheck applies the rows of the account that compare single members.
type memberCheck struct {
	*turnFacts
	// leftOut lists what went as the account allows, by its reason.
	leftOut map[string][]string
}

// holder is an object that has members to account for, and where they may have arrived.
type holder struct {
	kind, raw string
	// targets are objects of which any may have them.
	targets []string
	side    Side
	at      wire.Ref // of the target
	tool    wire.ToolID
}

func (t memberCheck) run() {
	t.leftOut = map[string][]string{}
	asked, passed := settingsOf(t.clientRequest), settingsOf(t.upstreamRequest)
	if t.clientRequest.Holds(wire.ItemSettings) {
		asked, _ = sjson.Delete(asked, "reasoning.effort") // a translator may apply that item in its place
	}
	t.check(holder{kind: account.Request, raw: asked, targets: []string{passed}, side: UpstreamSide, at: wire.Ref{Part: wire.PartBody}})
	t.checkInventions(asked, passed)
	// A log without the upstream's headers says nothing about them.
	if header := t.hop.Request.Header; len(header) > 0 {
		t.check(holder{kind: account.Header, raw: headerObject(t.turn.Client.Request.Header), targets: []string{headerObject(header)}, side: UpstreamSide, at: wire.Ref{Part: wire.PartHeader}})
		t.checkCacheHeaders(t.turn.Client.Request.Header, header)
	}
	t.checkTools()
	t.checkItems("", rawItems(t.clientRequest), rawItems(t.upstreamRequest), UpstreamSide, theItems)
	if t.answered() {
		t.checkOutput(rawOutput(t.upstreamReply), rawOutput(t.clientReply.Reply))
	}
	for _, reason := range slices.Sorted(maps.Keys(t.leftOut)) {
		t.note("left out, since %s: %s", reason, strings.Join(t.leftOut[reason], ", "))
	}
}

// checkCacheHeaders takes any value, and the name with an underscore as earlier versions of Codex send it.
func (t memberCheck) checkCacheHeaders(sent, arrived http.Header) {
	for _, name := range t.Profile.CacheHeaders {
		if sent.Get(name) != "" && arrived.Get(name)+arrived.Get(strings.ReplaceAll(name, "-", "_")) == "" {
			t.reportUpstream(hintLost, Finding{
				At: wire.Ref{Part: wire.PartHeader}.Member(name), Expected: quote(sent.Get(name)), Actual: nothing,
				Message: "the header " + name + " was lost on the way: the provider finds the prompt in its cache by it",
			})
		}
	}
}

// answered reports whether both replies are there and complete.
func (t *turnFacts) answered() bool {
	return t.upstreamReply != nil && t.upstreamReply.Ending == wire.Completed && t.clientReply != nil && t.clientReply.Failure == ""
}

// settingsOf is a request without its conversation and tools, so that looking into it is cheap.
// If its API is unlike the client's, these are the settings in the client's terms.
func settingsOf(request *wire.Request) string {
	if request.Settings != nil {
		settings := "{}"
		for member, setting := range request.Settings {
			if setting.Value != "" {
				settings, _ = sjson.SetRaw(settings, member, setting.Value) // the path is valid
			}
		}
		return settings
	}
	var members []string
	for _, field := range request.Fields {
		if !holdsPart(request, field, thePrompt, theItems, theTools) {
			members = append(members, rawjson.Quote(field.Key)+":"+field.Value.Raw)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// headerObject has the headers that the account follows.
func headerObject(header http.Header) string {
	var members rawjson.Members
	for _, row := range account.Load().Of(account.Header) {
		if row.Cell(responses.API).Level != "" {
			for _, name := range row.Members {
				members = append(members, name, rawjson.OptionalQuote(header.Get(name)))
			}
		}
	}
	return rawjson.Object(members...)
}

func (t memberCheck) checkTools() {
	for _, entry := range t.declared.Entries {
		// What a bridged tool must keep is for offerCheck, and repeats may differ.
		if declared, offered := entry.Latest(), t.aliases.Of(entry.ID); offered != nil && offered.Kind == declared.Kind && entry.Declarations[0].Strict == declared.Strict {
			t.check(holder{string(declared.Kind), declared.Raw, []string{offered.Raw}, UpstreamSide, offered.Ref(), entry.ID})
		}
	}
	for _, hosted := range t.clientRequest.Tools {
		if hosted.Kind.Callable() || account.Load().Of(string(hosted.Kind)) == nil {
			continue
		}
		offered := toolsOfKind(t.upstreamRequest, hosted.Kind)
		if offered == nil {
			t.checkHostedMayGo(hosted)
			continue
		}
		t.check(holder{kind: string(hosted.Kind), raw: hosted.Raw, targets: []string{offered[0].Raw}, side: UpstreamSide, at: offered[0].Ref()})
		if declared := len(toolsOfKind(t.clientRequest, hosted.Kind)); len(offered) > declared {
			t.reportUpstream(hostedToolRepeated, Finding{
				At: offered[declared].Ref(), Expected: "once", Actual: quote(offered[declared].Raw),
				Message: fmt.Sprintf("the hosted tool %s is offered %d times", hosted.Kind, len(offered)),
			})
		}
	}
}

func (t memberCheck) checkHostedMayGo(hosted wire.Tool) {
	isRun := t.traits.Namespaces && slices.Contains(t.Profile.HostedTools, hosted.Kind)
	conflicts := func(v provider.Violation) bool { return v.Check == provider.HostedConflict }
	if !isRun || !t.applies(hintLost) || slices.ContainsFunc(t.Profile.Check(t.clientRequest), conflicts) {
		t.leave("few providers run it", string(hosted.Kind))
		return
	}
	t.reportUpstream(hintLost, Finding{
		At: theTools, Expected: quote(hosted.Raw), Actual: nothing,
		Message: fmt.Sprintf("the hosted tool %s was lost on the way, though this provider runs it", hosted.Kind),
	})
}

func toolsOfKind(request *wire.Request, kind wire.Kind) (found []*wire.Tool) {
	for i := range request.Tools {
		if request.Tools[i].Kind == kind {
			found = append(found, &request.Tools[i])
		}
	}
	return found
}

// typedItem is an item of a request or a reply.
type typedItem struct{ kind, raw string }

func rawItems(request *wire.Request) []typedItem {
	var items []typedItem
	for _, item := range request.Items {
		// Only an assistant's message has members beside its content, and the others can be long.
		if item.Type != wire.ItemMessage || item.Role == roleAssistant {
			items = append(items, typedItem{item.Type, item.Raw})
		}
	}
	return items
}

func rawOutput(reply *wire.Reply) []typedItem {
	return lists.Map(reply.Items, func(item gjson.Result) typedItem { return typedItem{item.Get("type").Str, item.Raw} })
}

func (t memberCheck) checkOutput(sent, got []typedItem) {
	isMessage := func(item typedItem) bool { return item.kind == wire.ItemMessage }
	// That a whole message is lost is a finding about its text.
	if !slices.ContainsFunc(got, isMessage) {
		sent = lists.Without(sent, isMessage)
	}
	t.checkItems(account.Reply+" ", sent, got, ClientSide, theOutput)
}

// checkItems looks for each item's members in any item of its type, since translators join and add items.
func (t memberCheck) checkItems(prefix string, before, after []typedItem, side Side, at wire.Ref) {
	targets := map[string][]string{}
	for _, item := range after {
		targets[item.kind] = append(targets[item.kind], item.raw)
	}
	seen := map[string]int{}
	for _, item := range before {
		// The item in the same place comes first, so that a faithful copy costs one comparison.
		all := targets[item.kind]
		nth := seen[item.kind]
		seen[item.kind]++
		if nth >= len(all) || all[nth] != item.raw {
			t.check(holder{kind: prefix + item.kind, raw: item.raw, targets: all, side: side, at: at})
		}
	}
}

func (t memberCheck) check(h holder) {
	for _, row := range account.Load().Of(h.kind) {
		cell := row.Cell(t.upstreamRequest.API)
		noted := cell.MayGo != "" && h.kind == account.Request
		if cell.Level == "" && !noted {
			continue
		}
		for _, member := range row.Members {
			value := gjson.Get(h.raw, member)
			switch {
			case isEmpty(value) || !satisfies(value, row.When):
			case cell.Level != "":
				t.checkCarried(h, row, cell, member, value)
			case !gjson.Get(h.targets[0], member).Exists():
				t.leave(cell.MayGo, member)
			}
		}
	}
}

func isEmpty(value gjson.Result) bool {
	return value.Type == gjson.Null || value.Raw == "[]" || value.Raw == `""`
}

func satisfies(value gjson.Result, condition string) bool {
	return condition == "" || gjson.Get("["+value.Raw+"]", "#("+condition+")").Exists()
}

func (t memberCheck) leave(reason, what string) {
	if !slices.Contains(t.leftOut[reason], what) {
		t.leftOut[reason] = append(t.leftOut[reason], what)
	}
}

func (t memberCheck) checkCarried(h holder, row *account.Row, cell *account.Cell, member string, value gjson.Result) {
	r := hintLost
	if Level(cell.Level) != Hardened {
		r = optionLost
	}
	paths := cell.At
	if paths == nil {
		paths = []string{member}
	}
	if !t.applies(r) || t.full(r) {
		return
	}
	arrived, carried := t.arrival(h.targets, row, cell, paths, value)
	if carried || !t.isNeeded(cell) || h.kind == account.Request && t.maySettingGo(member, paths, value) {
		return
	}
	if h.at == theItems && !t.Profile.TakesInItem(t.upstreamRequest.API, h.kind, member) {
		t.leave("the provider has no place for it", member)
		return
	}
	f := Finding{Side: h.side, At: h.at, Tool: h.tool, Expected: quote(value.Raw), Actual: quote(cmp.Or(arrived, nothing))}
	if len(h.targets) == 1 && h.at != theItems && h.at != theOutput {
		f.At.Below = t.pathOfSetting(paths[0])
	}
	if h.kind == account.Request {
		f.Setting = member
	}
	what := "was lost"
	if arrived != "" {
		what = "was changed"
	}
	f.Message = fmt.Sprintf("%s %s on the way: it gives %s", member, what, row.Piece)
	t.report(r, f)
}

// maySettingGo reports whether the API or the provider cannot take a setting as the client has it, and notes that.
func (t memberCheck) maySettingGo(member string, paths []string, value gjson.Result) bool {
	taken := func(path string) bool {
		return t.Profile.Takes(t.upstreamRequest.API, string(t.pathOfSetting(path)), value.String())
	}
	switch setting, placed := t.upstreamRequest.Settings[member]; {
	case t.upstreamRequest.Settings != nil && !placed, slices.Contains(setting.Lacks, value.String()):
		t.leave("the API has no place for it", member)
	case setting.Waived, strings.HasPrefix(member, "text.format.") && t.hasAnswerTool():
	case !slices.ContainsFunc(paths, taken):
		t.leave("the provider has no place for it", member)
	default:
		return false
	}
	return true
}

// pathOfSetting is where the upstream request has what the account calls path.
func (t memberCheck) pathOfSetting(path string) wire.Path {
	return cmp.Or(t.upstreamRequest.Settings[path].At, wire.Path(path))
}

// arrival reports whether a value is in any of the targets, and otherwise returns what stands in its place.
func (t memberCheck) arrival(targets []string, row *account.Row, cell *account.Cell, paths []string, value gjson.Result) (other string, carried bool) {
	for _, target := range targets {
		if slices.ContainsFunc(cell.Instead, func(path string) bool { return gjson.Get(target, path).Exists() }) {
			return "", true
		}
		for _, path := range paths {
			if found := gjson.Get(target, path); found.Type != gjson.Null {
				if t.matches(row, value, found) {
					return "", true
				}
				other = found.Raw
			}
		}
	}
	return other, other == "" && cell.Default != "" && wire.SameJSON(value.Raw, cell.Default)
}

func (t memberCheck) matches(row *account.Row, sent, found gjson.Result) bool {
	switch row.Match {
	case account.Present:
		return !isEmpty(found)
	case account.Schema:
		// A provider refuses a strict schema that lacks these.
		needed := "[type,additionalProperties]"
		if t.traits.ReducedSchemas { // such a dialect has no additionalProperties
			needed = "type"
		}
		broken := jsonschema.Parse(found.Raw).Defect() != nil && jsonschema.Parse(sent.Raw).Defect() == nil
		return compareSchemas(sent.Raw, found.Raw, t.traits.ReducedOutputSchema) == nil && !broken && wire.SameJSON(sent.Get(needed).Raw, found.Get(needed).Raw)
	case account.Contains:
		return !slices.ContainsFunc(sent.Array(), func(element gjson.Result) bool { return !strings.Contains(found.Raw, element.Raw) })
	}
	sameNumber := sent.Type == gjson.Number && found.Type == gjson.Number && sent.Num == found.Num
	return sameNumber || wire.SameJSON(sent.Raw, found.Raw) || slices.Contains(row.Becomes[sent.Str], found.Str)
}

func (t memberCheck) isNeeded(cell *account.Cell) bool {
	return cell.Needs == nil || slices.ContainsFunc(cell.Needs, func(path string) bool { return gjson.Get(t.upstreamRequest.Raw, path).Exists() })
}

func (t memberCheck) checkInventions(asked, passed string) {
	for _, invention := range account.Load().Inventions {
		for _, member := range invention.Members {
			value := gjson.Get(passed, member)
			if isEmpty(value) || !satisfies(value, invention.When) || !isEmpty(gjson.Get(asked, cmp.Or(invention.Unless, member))) {
				continue
			}
			t.reportUpstream(valueInvented, Finding{
				At: wire.Ref{Part: wire.PartBody, Below: t.pathOfSetting(member)}, Expected: nothing, Actual: quote(value.Raw),
				Message: fmt.Sprintf("the client did not ask for this %s, which %s", member, invention.Harm),
			})
		}
	}
}
