package inspect

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

var oddCharacter = regexp.MustCompile(`[^A-Za-z0-9_-]`)

func isLong(id wire.ToolID) bool          { return len(id.Canonical().Joined()) > provider.UsualNameLimit }
func hasOddCharacter(id wire.ToolID) bool { return oddCharacter.MatchString(id.Joined()) }

// listDemands says what in the request translators are known to get wrong.
func (in *inspection) listDemands() {
	counts := map[string]int{}
	demand := func(format string, args ...any) {
		counts[format]++
		if counts[format] <= maxPerKind {
			in.Demands = append(in.Demands, fmt.Sprintf(format, args...))
		} else if counts[format] == maxPerKind+1 {
			in.Demands = append(in.Demands, "and more of that kind")
		}
	}
	for _, entry := range in.declared.Entries {
		joined, at := entry.ID.Canonical().Joined(), in.request.Spell(entry.Declarations[0].Ref())
		if isLong(entry.ID) {
			demand("%s, at %s, is %d bytes as one name; most providers take %d", entry.ID, at, len(joined), provider.UsualNameLimit)
		}
		if hasOddCharacter(entry.ID) {
			demand("%s, at %s, has a character that most providers refuse in a name", entry.ID, at)
		}
		if sharers := in.declared.Joined(joined); len(sharers) > 1 && sharers[0] != entry {
			demand("%s and %s both join to %s", sharers[0].ID, entry.ID, joined)
		}
	}
	places := map[string][]string{}
	for _, ns := range in.request.Namespaces {
		places[ns.Name] = append(places[ns.Name], in.request.Spell(ns.Ref()))
		if ns.Malformed != "" {
			demand("the namespace at %s is malformed: %s", in.request.Spell(ns.Ref()), ns.Malformed)
		}
	}
	for _, ns := range in.request.Namespaces {
		if at := places[ns.Name]; len(at) > 1 {
			demand("the namespace %s is declared %d times, at %s; some providers take it once", ns.Name, len(at), strings.Join(at[:min(len(at), maxPerKind)], ", "))
			delete(places, ns.Name)
		}
	}
	unbacked := map[wire.ToolID]bool{}
	for i := range in.request.Calls {
		if call := &in.request.Calls[i]; in.declared.Exact(call.Tool) == nil && !unbacked[call.Tool] {
			unbacked[call.Tool] = true
			demand("the history calls %s, at %s, which the request does not declare", call.Tool, in.request.Spell(call.Ref()))
		}
	}
}
