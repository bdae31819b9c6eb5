package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
)

// repeat is every occurrence of one namespace in the client's request.
type repeat struct {
	occurrences []*wire.Namespace
	// difference is the worst among its occurrences and among its children. From
	// Redeferred on it may be left as it is; if Conflicting, it must be.
	difference wire.Difference
}

func byName(request *wire.Request) map[string][]*wire.Namespace {
	groups := map[string][]*wire.Namespace{}
	for i := range request.Namespaces {
		ns := &request.Namespaces[i]
		groups[ns.Name] = append(groups[ns.Name], ns)
	}
	return groups
}

func (t *declarations) repeatOf(name string) repeat {
	if t.repeats == nil {
		t.repeats = map[string]repeat{}
		for name, occurrences := range byName(t.clientRequest) {
			t.repeats[name] = repeat{occurrences, t.differenceAmong(occurrences)}
		}
	}
	return t.repeats[name]
}

func (t *declarations) differenceAmong(occurrences []*wire.Namespace) wire.Difference {
	worst := wire.Identical
	for _, ns := range occurrences[1:] {
		difference := wire.Compare(occurrences[0].Raw, ns.Raw)
		if difference == wire.Reworded {
			difference = wire.Redeferred // some take a namespace's own description for metadata
		}
		worst = max(worst, difference)
	}
	for _, ns := range occurrences {
		for _, child := range t.clientRequest.Children(ns) {
			if entry := t.declared.Exact(child.ID); entry != nil {
				worst = max(worst, wire.Compare(entry.Declarations[0].Raw, child.Raw))
			}
		}
	}
	return worst
}

// conflicted reports whether repeated declarations differ in more than a tool's description.
func (t *declarations) conflicted() bool {
	for _, ns := range t.clientRequest.Namespaces {
		if t.repeatOf(ns.Name).difference >= wire.Redeferred {
			return true
		}
	}
	for _, entry := range t.declared.Entries {
		if wire.Compare(entry.Declarations[0].Raw, entry.Latest().Raw) == wire.Conflicting {
			return true
		}
	}
	return false
}

// mergeCheck applies the rules for merging to a translator that keeps namespaces.
type mergeCheck struct{ requestPair }

func (t mergeCheck) run() {
	if !t.keepsNamespaces || t.malformed() != nil {
		return
	}
	kept, repeated := byName(t.upstreamRequest), false
	for i := range t.clientRequest.Namespaces {
		first := &t.clientRequest.Namespaces[i]
		group, now := t.repeatOf(first.Name), kept[first.Name]
		if len(group.occurrences) == 1 || group.occurrences[0] != first || now == nil {
			continue
		}
		repeated = true
		before, after := outline(t.clientRequest, group.occurrences), outline(t.upstreamRequest, now)
		f := Finding{At: now[0].Ref(), Expected: before, Actual: after}
		switch {
		case group.difference == wire.Conflicting && (before != after || t.childrenReplaced(group.occurrences, now)):
			f.Message = fmt.Sprintf("the declarations of namespace %s conflict, and were merged or changed in silence", first.Name)
			t.reportUpstream(conflictSettled, f)
		case len(now) == 1 && listOf(t.upstreamRequest, now[0]) != listOf(t.clientRequest, first) && !t.hoisted(first, now[0]):
			f.Expected, f.Actual = listOf(t.clientRequest, first), listOf(t.upstreamRequest, now[0])
			f.Message = fmt.Sprintf("namespace %s was first declared in %s, and its union is in %s", first.Name, f.Expected, f.Actual)
			t.reportUpstream(unionMisplaced, f)
		case len(now) == 1 && t.overtaken(first, now[0]):
			f.Expected, f.Actual = t.clientRequest.Spell(first.Ref()), t.upstreamRequest.Spell(now[0].Ref())
			f.Message = fmt.Sprintf("the union of namespace %s stands behind a namespace that was declared after it", first.Name)
			t.reportUpstream(unionMisplaced, f)
		}
	}
	if repeated {
		t.checkSearchRecords()
	}
}

// hoisted reports that a namespace went to tools along with all else in additional_tools
// items, as a provider without such items needs. That is no doing of the merge.
func (t mergeCheck) hoisted(first, union *wire.Namespace) bool {
	return union.At.Item == wire.None && first.At.Item != wire.None &&
		t.clientRequest.Items[first.At.Item].Type == wire.ItemAdditionalTools && !t.upstreamRequest.Holds(wire.ItemAdditionalTools)
}

// overtaken reports whether the namespace that is just ahead of a union in its
// list is one that the client first declared later in the same list.
func (t mergeCheck) overtaken(first, union *wire.Namespace) bool {
	at, _ := slices.BinarySearchFunc(t.upstreamRequest.Namespaces, union.At, func(ns wire.Namespace, at wire.Place) int {
		return cmp.Or(cmp.Compare(ns.At.Item, at.Item), cmp.Compare(ns.At.Index, at.Index))
	})
	if at == 0 || t.upstreamRequest.Namespaces[at-1].At.Item != union.At.Item {
		return false
	}
	ahead := t.repeatOf(t.upstreamRequest.Namespaces[at-1].Name).occurrences
	return ahead != nil && ahead[0].At.Item == first.At.Item && ahead[0].At.Index > first.At.Index
}

// childrenReplaced compares the schemas of two groups with the same outline.
func (t mergeCheck) childrenReplaced(before, after []*wire.Namespace) bool {
	for i, ns := range before {
		if !slices.EqualFunc(t.clientRequest.Children(ns), t.upstreamRequest.Children(after[i]), func(a, b wire.Tool) bool {
			return compareSchemas(a.Schema, b.Schema, false) == nil
		}) {
			return true
		}
	}
	return false
}

// listOf names the list that holds a namespace, in a way that injected messages do not shift.
func listOf(request *wire.Request, ns *wire.Namespace) string {
	if ns.At.Item == wire.None {
		return "tools"
	}
	kind, nth := request.Items[ns.At.Item].Type, 0
	for _, item := range request.Items[:ns.At.Item+1] {
		if item.Type == kind {
			nth++
		}
	}
	return fmt.Sprintf("%s number %d", kind, nth)
}

// outline has a line for each occurrence: its name and its children.
func outline(request *wire.Request, occurrences []*wire.Namespace) string {
	lines := make([]string, len(occurrences))
	for i, ns := range occurrences {
		children := lists.Map(request.Children(ns), func(child wire.Tool) string { return string(child.Kind) + " " + child.ID.Name })
		lines[i] = display.Line(ns.Name + ": " + strings.Join(children, ", "))
	}
	return strings.Join(lines, "\n")
}

func (t mergeCheck) checkSearchRecords() {
	if before, after := t.searchRecords(t.clientRequest), t.searchRecords(t.upstreamRequest); before != after {
		t.reportUpstream(recordChanged, Finding{
			At: theItems, Expected: before, Actual: after,
			Message: "a search record was dropped, moved or changed",
		})
	}
}

func (t mergeCheck) searchRecords(request *wire.Request) string {
	// Some translators strip every item's id, as stateless providers like. That is no doing of the merge.
	withIDs := slices.ContainsFunc(t.upstreamRequest.Items, func(item wire.Item) bool { return item.ID != "" })
	var lines []string
	for _, item := range request.Items {
		if item.Type != wire.ItemSearchCall && item.Type != wire.ItemSearchOutput {
			continue
		}
		words := []string{item.Type}
		for _, key := range []string{"id", "call_id", "status", "execution", "arguments"} {
			if value := gjson.Get(item.Raw, key); value.Exists() && (withIDs || key != "id") {
				words = append(words, key+"="+wire.Canonical(value.Raw))
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "\n")
}
