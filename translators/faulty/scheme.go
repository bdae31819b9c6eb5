package faulty

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
)

const maxName = 64

// scheme is a way to name tools. With spell alone it is right; each other field
// replaces one of its decisions.
type scheme struct {
	// spell returns the name that a tool gets unless it clashes.
	spell spelling
	// yields decides, in the clash on, whether a tool gives its name up.
	on     clash
	yields func(t *table, id wire.ToolID) bool
	// suffix makes the nth try at another name, from 1.
	suffix func(name string, id wire.ToolID, n int) string
	// hasty takes the first try, without looking whether it is free.
	hasty bool
	// guess is asked first about a name in the history or the choice. It returns an alias or nothing.
	guess func(t *table, id wire.ToolID) string
	// restore returns the tools that a returned name is taken for, the likeliest first.
	restore func(t *table, name string) []wire.ToolID
}

type spelling func(wire.ToolID) string

var illegal = regexp.MustCompile(`[^A-Za-z0-9_-]`)

func legal(name string) string        { return illegal.ReplaceAllString(name, "_") }
func trim(name string) string         { return strings.TrimLeft(name, "_-") }
func first(name string, n int) string { return name[:min(len(name), n)] }
func last(name string, n int) string  { return name[max(0, len(name)-n):] }

func tail(id wire.ToolID) string { return trim(last(legal(id.Joined()), maxName)) }
func head(id wire.ToolID) string { return first(trim(legal(id.Joined())), maxName) }

func digest(values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", values)))
}

func withSuffix(name, suffix string) string { return first(name, maxName-len(suffix)) + suffix }

func hashSuffix(name string, id wire.ToolID, n int) string {
	return withSuffix(name, "_"+first(digest(id, n), 8))
}

func countSuffix(name string, _ wire.ToolID, n int) string {
	return withSuffix(name, fmt.Sprint("_", n))
}

// clash is why a tool may not get the name that it is spelled as.
type clash int

const (
	noClash     clash = iota
	joinedAlike       // tools join to one name
	cutAlike          // tools are cut to one name
	original          // a tool is cut to another's whole name
	localName         // a tool is cut to another's local name
)

// These settle a clash wrongly.

func never(*table, wire.ToolID) bool            { return false }
func firstServed(t *table, id wire.ToolID) bool { return t.taken(t.spell(id)) }

func lastServed(t *table, id wire.ToolID) bool {
	rivals := t.spelled[t.spell(id)]
	return rivals[len(rivals)-1] != id
}

// table is one request's names. The lists are in the order of declaration.
type table struct {
	scheme
	declared                       []wire.ToolID
	aliases                        map[wire.ToolID]string
	owners, spelled, joined, local map[string][]wire.ToolID
	asked                          int
}

// named replaces the reference's namer.
func named(s scheme) change {
	return func(t *translation) {
		t.Namer = func(declared []wire.ToolID) reference.Names { return s.table(declared) }
	}
}

func (s scheme) table(declared []wire.ToolID) *table {
	if s.suffix == nil {
		s.suffix = hashSuffix
	}
	t := &table{
		scheme: s, declared: declared, aliases: map[wire.ToolID]string{}, owners: map[string][]wire.ToolID{},
		spelled: groupBy(declared, s.spell), joined: groupBy(declared, wire.ToolID.Joined), local: groupBy(declared, bare),
	}
	for _, id := range declared {
		name := s.spell(id)
		clash, yields := t.clash(id, name)
		if clash != noClash && clash == s.on {
			yields = s.yields(t, id)
		}
		if yields {
			name = t.free(id)
		}
		t.aliases[id], t.owners[name] = name, append(t.owners[name], id)
	}
	return t
}

func bare(id wire.ToolID) string { return id.Name }

func groupBy(ids []wire.ToolID, key spelling) map[string][]wire.ToolID {
	groups := map[string][]wire.ToolID{}
	for _, id := range ids {
		groups[key(id)] = append(groups[key(id)], id)
	}
	return groups
}

// clash also says whether the tool is the one that should yield.
func (t *table) clash(id wire.ToolID, name string) (clash, bool) {
	cut, rivals, whole := name != id.Joined(), len(t.spelled[name]), len(t.joined[name])
	switch {
	case len(t.joined[id.Joined()]) > 1:
		return joinedAlike, cut || id.Namespace != ""
	case whole > 0 && (cut || rivals > whole):
		return original, cut
	case cut && len(t.local[name]) == 1 && id.Name != name:
		return localName, true
	case rivals > 1 || cut && len(t.local[name]) > 1:
		return cutAlike, true
	}
	return noClash, false
}

func (t *table) taken(name string) bool { return t.owners[name] != nil }

// free returns a name that no tool has or goes by.
func (t *table) free(id wire.ToolID) string {
	for n := 1; ; n++ {
		name := t.suffix(t.spell(id), id, n)
		if t.hasty || t.owners[name] == nil && t.spelled[name] == nil && t.local[name] == nil {
			return name
		}
	}
}

// Upstream is asked about each declaration, and only then about history and choice.
func (t *table) Upstream(id wire.ToolID) string {
	t.asked++
	if t.asked > len(t.declared) && t.guess != nil {
		if alias := t.guess(t, id); alias != "" {
			return alias
		}
	}
	if owners := t.claimants(id); len(owners) == 1 {
		return t.aliases[owners[0]]
	}
	if name := t.spell(id); !t.taken(name) {
		return name
	}
	return t.free(id)
}

// claimants are the tools that a name in the history or the choice may rightly mean.
func (t *table) claimants(id wire.ToolID) []wire.ToolID {
	switch {
	case t.aliases[id] != "":
		return []wire.ToolID{id}
	case id.Namespace != "":
		return nil
	case t.joined[id.Name] != nil:
		return t.joined[id.Name]
	}
	return t.local[id.Name]
}

// aliasOf returns the alias of the first of some tools, or nothing.
func (t *table) aliasOf(ids []wire.ToolID) string {
	if len(ids) == 0 {
		return ""
	}
	return t.aliases[ids[0]]
}

// matching returns the declared tools that pass a test.
func (t *table) matching(test func(wire.ToolID) bool) []wire.ToolID {
	return lists.Only(t.declared, test)
}

func (t *table) Client(name string) (wire.ToolID, bool) {
	owners := t.owners[name]
	if t.restore != nil {
		owners = t.restore(t, name)
	}
	if len(owners) == 0 {
		return wire.ToolID{}, false
	}
	return owners[0], true
}

// headAndTail returns each fault twice: under names that keep their head, and
// names that keep their tail.
func headAndTail(t Translator, s scheme) []Translator {
	under := func(end string, spell spelling) Translator {
		t, s := t, s
		s.spell = spell
		t.Name, t.Summary, t.change = end+"-"+t.Name, "keeps a name's "+end+", and "+t.Summary, named(s)
		return t
	}
	return []Translator{under("tail", tail), under("head", head)}
}
