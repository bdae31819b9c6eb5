package reference

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/wire"
)

// Names is one request's table between tool identities and upstream names.
//
// Hazard 1: tools, history, choice and the reply all ask the same table, and
// nothing else makes up a name.
type Names interface {
	// Upstream returns the alias of a canonical identity. For one that nothing
	// declares, it returns a legal name that is no declared tool's alias.
	Upstream(id wire.ToolID) string
	// Client returns the declared identity whose alias is name.
	Client(name string) (wire.ToolID, bool)
}

// Namer builds the table for a request. The identities are canonical and
// distinct, in the order of their first declaration.
type Namer func(declared []wire.ToolID) Names

const (
	// The Chat Completions limit, and the lowest among providers.
	maxName = 64
	// Enough that suffixes hardly ever clash, and short enough to leave the name readable.
	suffixBytes = 4
)

// KeepTail is the default Namer. An alias is namespace__name, cut to its last 64
// bytes, with a suffix made from the identity where that would be ambiguous. It
// depends on the set of tools and not on their order.
func KeepTail(declared []wire.ToolID) Names { return newTable(declared, true) }

// keepTailLetterFirst is KeepTail for providers that refuse a leading digit.
func keepTailLetterFirst(declared []wire.ToolID) Names { return newTable(declared, false) }

type table struct {
	digitFirst    bool // a flat name may keep a leading digit
	aliases       map[wire.ToolID]string
	tools         map[string]wire.ToolID
	joined, local map[string]owners
}

// owners counts the tools that go by a name. The id matters only if there is one.
type owners struct {
	count int
	id    wire.ToolID
}

func newTable(declared []wire.ToolID, digitFirst bool) *table {
	n := len(declared)
	t := &table{digitFirst, make(map[wire.ToolID]string, n), make(map[string]wire.ToolID, n), make(map[string]owners, n), make(map[string]owners, n)}
	joined := make([]string, n)
	for i, id := range declared {
		joined[i] = id.Joined()
		t.joined[joined[i]] = owners{t.joined[joined[i]].count + 1, id}
		t.local[id.Name] = owners{t.local[id.Name].count + 1, id}
	}
	// Hazard 3: names that need no change claim first, so no cut can displace them.
	var rest []wire.ToolID
	for i, id := range declared {
		if t.keeps(id, joined[i]) && (id.Namespace == "" || t.joined[joined[i]].count == 1) {
			t.assign(id, joined[i])
		} else {
			rest = append(rest, id)
		}
	}
	t.shorten(rest)
	return t
}

func (t *table) shorten(ids []wire.ToolID) {
	// Sorted, so that even a clash of suffixes ends the same way in any order.
	slices.SortFunc(ids, func(a, b wire.ToolID) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	cuts, wanted := make([]string, len(ids)), map[string]int{}
	for i, id := range ids {
		cuts[i] = tail(id.Joined(), maxName)
		wanted[cuts[i]]++
	}
	for i, id := range ids {
		// Hazard 2: a cut that several tools share goes to none of them.
		// Hazard 5: nor may a cut be a local name, unless it is this tool's alone.
		alias, local := cuts[i], t.local[cuts[i]]
		if wanted[alias] > 1 || t.joined[alias].count > 0 || local.count > 0 && local != (owners{1, id}) {
			alias = t.suffixed(id)
		}
		t.assign(id, alias)
	}
}

func (t *table) assign(id wire.ToolID, alias string) { t.aliases[id], t.tools[alias] = alias, id }

// suffixed returns a name for id that no tool has or goes by.
func (t *table) suffixed(id wire.ToolID) string {
	stem := tail(id.Joined(), maxName-1-2*suffixBytes)
	for attempt := 0; ; attempt++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d", id.Namespace, id.Name, attempt))
		name := stem + "_" + hex.EncodeToString(sum[:suffixBytes])
		if _, taken := t.tools[name]; !taken && t.joined[name].count+t.local[name].count == 0 {
			return name
		}
	}
}

func (t *table) Upstream(id wire.ToolID) string {
	if alias, ok := t.aliases[id]; ok {
		return alias
	}
	if id.Namespace == "" {
		// Hazard 6: a joined name says where it came from, and a local name is only a guess.
		if owner := cmp.Or(t.joined[id.Name], t.local[id.Name]); owner.count == 1 {
			return t.aliases[owner.id]
		}
	}
	name := id.Joined()
	if !t.keeps(id, name) {
		name = tail(name, maxName)
	}
	// Hazard 4: a name that nothing declares must not land on an alias, cut or verbatim.
	if _, taken := t.tools[name]; taken {
		return t.suffixed(id)
	}
	return name
}

func (t *table) Client(name string) (wire.ToolID, bool) {
	id, ok := t.tools[name]
	return id, ok
}

// keeps reports whether the joined name can go upstream as it is.
func (t *table) keeps(id wire.ToolID, joined string) bool {
	if joined == "" || len(joined) > maxName || strings.Map(legalize, joined) != joined {
		return false
	}
	first := rune(joined[0])
	return isLetter(first) || isDigit(first) && t.digitFirst && id.Namespace == ""
}

// tail returns the end of name, where the local name is, as at most limit legal
// bytes that start with a letter.
func tail(name string, limit int) string {
	name = strings.Map(legalize, name)
	name = strings.TrimLeft(name[max(0, len(name)-limit):], "_-")
	if name != "" && isLetter(rune(name[0])) {
		return name
	}
	const letters = "tool_"
	return letters + name[max(0, len(name)+len(letters)-limit):]
}

func legalize(r rune) rune {
	if isLetter(r) || isDigit(r) || r == '-' {
		return r
	}
	return '_'
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }
