package inspect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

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
	list := listEntry.FindStringSubmatch(path)
	inList := list != nil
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
	if wire.SameJSON(before.Raw, after.Raw) {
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
			if wire.SameJSON(other.Get(gjson.Escape(key.Str)).Raw, value.Raw) {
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
