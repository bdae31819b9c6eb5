package inspect

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

var oddCharacter = regexp.MustCompile(`[^A-Za-z0-9_-]`)

func isLong(id wire.ToolID) bool          { return len(id.Canonical().Joined()) > provider.UsualNameLimit }
func hasOddCharacter(id wire.ToolID) bool { return oddCharacter.MatchString(id.Joined()) }

type demander func(format string, args ...any)

// listDemands says what in the request translators are known to get wrong.
func (in *inspection) listDemands(request *wire.Request) {
	counts, declared := map[string]int{}, client.NewRegistry(request)
	demand := func(format string, args ...any) {
		counts[format]++
		if counts[format] <= maxPerKind {
			in.Demands = append(in.Demands, fmt.Sprintf(format, args...))
		} else if counts[format] == maxPerKind+1 {
			in.Demands = append(in.Demands, "and more of that kind")
		}
	}
	demandsOfTools(request, declared, demand)
	demandsOfNamespaces(request, demand)
	if in.request != nil { // among pieces, any declaration or result may be left out
		demandsOfHistory(request, declared, demand)
	}
}

func demandsOfTools(request *wire.Request, declared *client.Registry, demand demander) {
	if request.Holds(wire.ItemAdditionalTools) {
		demand("tools are declared in an additional_tools item; a translator that reads only the top-level list drops them, or sends the item as a message")
	}
	for _, entry := range declared.Entries {
		if tool := entry.Latest(); tool.Kind == wire.KindFunction && entry.ID.Namespace == "" && slices.Contains(customTools, entry.ID.Name) {
			demand("%s has been turned into a function, and Codex aborts its call unless that comes back as the kind that Codex declared", entry.ID.Name)
		} else if tool.Kind == wire.KindCustom && tool.ID.Namespace != "" {
			demand("%s is a custom tool in a namespace; translators drop it, or return its call as a function's", entry.ID)
		}
		joined, at := entry.ID.Canonical().Joined(), request.Spell(entry.Declarations[0].Ref())
		if isLong(entry.ID) {
			demand("%s, at %s, is %d bytes as one name; most providers take %d", entry.ID, at, len(joined), provider.UsualNameLimit)
		}
		if hasOddCharacter(entry.ID) {
			demand("%s, at %s, has a character that most providers refuse in a name", entry.ID, at)
		}
		if sharers := declared.Joined(joined); len(sharers) > 1 && sharers[0] != entry {
			demand("%s and %s both join to %s", sharers[0].ID, entry.ID, joined)
		}
	}
}

func demandsOfNamespaces(request *wire.Request, demand demander) {
	places := map[string][]string{}
	for _, ns := range request.Namespaces {
		places[ns.Name] = append(places[ns.Name], request.Spell(ns.Ref()))
		if ns.Malformed != "" {
			demand("the namespace at %s is malformed: %s", request.Spell(ns.Ref()), ns.Malformed)
		}
	}
	for _, ns := range request.Namespaces {
		if at := places[ns.Name]; len(at) > 1 {
			demand("the namespace %s is declared %d times, at %s; some providers take it once", ns.Name, len(at), strings.Join(at[:min(len(at), maxPerKind)], ", "))
			delete(places, ns.Name)
		}
	}
}

func demandsOfHistory(request *wire.Request, declared *client.Registry, demand demander) {
	unbacked := map[wire.ToolID]bool{}
	for i := range request.Calls {
		if call := &request.Calls[i]; declared.Exact(call.Tool) == nil && !unbacked[call.Tool] {
			unbacked[call.Tool] = true
			demand("the history calls %s, at %s, which the request does not declare", call.Tool, request.Spell(call.Ref()))
		}
	}
	for _, v := range provider.Strict().Check(request) {
		if v.Check == provider.CallUnanswered || v.Check == provider.ResultOrphan {
			demand("at %s, the history breaks the rule that %s", v.Path, v.Check.Summary())
		}
	}
}

// listHabits says what in a provider's stream translators are known to get wrong.
func (in *inspection) listHabits(chunks []string) {
	events := lists.Map(chunks, func(chunk string) string { return wire.Event{Data: wire.Canonical(chunk)}.String() })
	hop := wire.Hop{Request: new(wire.Message), Response: &wire.Message{Status: http.StatusOK, Body: strings.Join(events, "")}}
	for _, api := range apis.All() {
		for _, shape := range api.Shapes(hop) {
			if !strings.HasPrefix(string(shape), "no ") { // what is missing may just not be pasted
				in.Demands = append(in.Demands, "the provider streams with "+string(shape))
			}
		}
	}
}
