package fuzz

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

const (
	// What Chat Completions allows a name, and Responses a flat name or a namespace.
	commonLimit = 64
	// The longest child that Codex sends.
	maxChild  = 120
	separator = "__"
)

var words = strings.Fields(`account agenda archive batch branch budget calendar chart check column comment create
	customer db delete draft entry export fetch file folder get history id invoice issue js label list merge message
	note order page project query range read record report review row run search send sheet status table task team
	update v2 view write`)

func (d *draft) word() string { return oneOf(d.dice, words...) }

// phrase is words of exactly that many bytes in all, with a letter or digit at each end.
func (d *draft) phrase(length int) string {
	text := d.word()
	for len(text) < length {
		text += oneOf(d.dice, "_", "_", "_", "_", "-") + d.word()
	}
	return text[:length-1] + strings.NewReplacer("_", "s", "-", "s").Replace(text[length-1:length])
}

func (d *draft) namespace() string {
	namespace := oneOf(d.dice, "mcp__", "mcp__", "mcp__"+d.word()+separator, "") + d.word()
	switch {
	case d.chance(20):
		return namespace + "_" + d.phrase(d.between(10, commonLimit-len(namespace)-1))
	case d.chance(10):
		return namespace + separator
	}
	return namespace
}

// fresh returns an identity that has nothing to do with the others, mostly of a length near the limit or over it.
func (d *draft) fresh(mustBeLong bool) wire.ToolID {
	var id wire.ToolID
	if d.chance(80) {
		id.Namespace = d.namespace()
	}
	if !mustBeLong && d.chance(40) {
		id.Name = d.word() + "_" + d.word()
		return id
	}
	prefix := len(id.Joined())
	length := d.limit + oneOf(d.dice, -1, 0, 1, 2, d.between(3, 20), d.between(3, d.limit+10)) - prefix
	if d.chance(35) {
		length = d.limit + oneOf(d.dice, -2, -1, 0, 0, 0, 1) // a cut lands on the joint
	}
	if mustBeLong {
		length = max(length, d.limit+1-prefix)
	}
	id.Name = d.phrase(max(length, 3))
	// Or it lands on another character that no name may begin with.
	if at := len(id.Name) - d.limit; at > 0 && d.chance(30) {
		id.Name = id.Name[:at] + oneOf(d.dice, "-", "-", "_", "7") + id.Name[at+1:]
	}
	return id
}

// fits reports whether the level and the style let a client use the name at all.
func (d *draft) fits(id wire.ToolID) bool {
	switch {
	case id.Name == "" || isLearned(id):
		return id.Name != ""
	case id.Namespace != "" && len(id.Name) > maxChild:
		return false
	case !d.flattens() && len(cmp.Or(id.Namespace, id.Name)) > commonLimit:
		return false
	}
	return !isOdd(id) || d.flattens() && d.asks(judge.Hardened)
}

func (d *draft) kind() wire.Kind {
	if d.chance(20) {
		return wire.KindCustom
	}
	return wire.KindFunction
}

// add declares the identity if it fits and is new.
func (d *draft) add(id wire.ToolID) bool {
	if !d.fits(id) || declarationOf(id, d.tools) != nil {
		return false
	}
	d.tools = append(d.tools, play.Tool{Handle: string(rune('a' + len(d.tools))), ID: id, Kind: d.kind()})
	return true
}

// subject returns a tool to derive names from: a new one, or sometimes one that another relation has used.
func (d *draft) subject(mustBeLong, mustBeChild bool) play.Tool {
	for reuse := len(d.tools) > 0 && d.chance(50); ; reuse = false {
		id := d.fresh(mustBeLong)
		if reuse {
			id = d.contested().ID
		}
		if !isLearned(id) && (id.Namespace != "" || !mustBeChild) && (len(id.Joined()) > d.limit || !mustBeLong) && (reuse || d.add(id)) {
			return *declarationOf(id, d.tools)
		}
	}
}

// inventTools applies one relation, or a few. Most cases stay small, so that one fault does not hide another.
func (d *draft) inventTools() {
	relations := []func(){d.sibling, d.lookAlike, d.lookAlike, d.namesake, d.namesake, d.cutDown, d.cutDown, d.spelledOut, d.respelled}
	if d.refusable {
		relations = append(relations, d.splitElsewhere, d.splitElsewhere)
	}
	if !d.flattens() {
		relations = append(relations, d.sibling, d.sibling, d.sibling)
	}
	if d.asks(judge.Codex) {
		relations = append(relations, d.underscored)
	}
	for range oneOf(d.dice, 1, 1, 2, 2, 3) {
		oneOf(d.dice, relations...)()
	}
	if d.refusable && d.flattens() {
		d.addUndeclaredName()
	}
	if d.flattens() && (d.chance(20) || d.asks(judge.Hardened) && d.chance(15)) {
		d.learn()
	}
}

// addUndeclaredName adds tools, and an undeclared name that could be mistaken for one of them. A choice or a reply
// has room for one name, so each kind of ambiguity gets an equal share of them.
func (d *draft) addUndeclaredName() {
	child := func(name string) { d.addToolNamed(name, 0) }
	ambiguous := func(id wire.ToolID) {
		d.ambiguousNames = append(d.ambiguousNames, oneOf(d.dice, id, wire.ToolID{Name: id.Joined()}))
	}
	oneOf(d.dice,
		func() {
			id := d.newChild(d.word() + "_" + d.word())
			if d.chance(50) {
				d.add(wire.ToolID{Name: id.Joined()}) // a translator may merge the two
			}
			child(id.Name)
		},
		func() { child(d.newChild(d.phrase(d.limit)).Name) },
		func() { child(d.newChild(d.phrase(oneOf(d.dice, 8, 20, d.limit))).Joined()) },
		func() { child(d.cut(d.subject(true, false).ID.Joined())) },
		func() { ambiguous(d.vary(d.subject(true, false).ID, atHead)) },
		func() { ambiguous(d.vary(d.subject(true, false).ID, atTail)) },
		func() { ambiguous(wire.ToolID{Namespace: d.namespace(), Name: d.subject(false, false).ID.Name}) },
	)()
}

func (d *draft) newChild(name string) wire.ToolID {
	id := wire.ToolID{Namespace: d.namespace(), Name: name}
	d.add(id)
	return id
}

// sibling adds a child to a namespace, sometimes one whose name goes on from the other's.
func (d *draft) sibling() {
	id := d.subject(false, true).ID
	id.Name = oneOf(d.dice, id.Name, d.word()) + "_" + d.word()
	d.add(id)
	d.ambiguousNames = append(d.ambiguousNames, wire.ToolID{Name: id.Name})
}

// lookAlike adds tools that differ from a long one at one end, or in the middle alone.
func (d *draft) lookAlike() {
	id, part := d.subject(true, false).ID, oneOf(d.dice, atHead, inMiddle, atTail)
	for range oneOf(d.dice, 1, 1, 2) {
		d.add(d.vary(id, part))
	}
}

// spot is a part of a joined name.
type spot int

const (
	atHead spot = iota
	inMiddle
	atTail
)

// vary changes one part of a name, and leaves the rest.
func (d *draft) vary(id wire.ToolID, part spot) wire.ToolID {
	first, letter := &id.Namespace, string(rune('a'+d.IntN(26)))
	if id.Namespace == "" || len(id.Name) > d.limit && d.chance(50) {
		first = &id.Name
	}
	switch {
	case part == atHead && d.chance(50):
		*first = letter + (*first)[1:]
	case part == atHead:
		*first = d.word() + "_" + *first
	case part == inMiddle:
		at := max(len(id.Name)-len(id.Joined())/2-1, 0)
		id.Name = id.Name[:at] + letter + id.Name[at+1:]
	case d.chance(50):
		id.Name = id.Name[:len(id.Name)-1] + letter
	default:
		id.Name += "_" + d.word()
	}
	return id
}

// namesake gives a child's own name to a tool elsewhere.
func (d *draft) namesake() {
	before := len(d.tools)
	d.addToolNamed(d.subject(false, true).ID.Name, 50)
	for i := before; i < len(d.tools); i++ {
		d.tools[i].Kind = oneOf(d.dice, wire.KindFunction, wire.KindCustom)
	}
}

// addToolNamed adds a tool of that name, a flat one with the given chance, and records the name in ambiguousNames.
func (d *draft) addToolNamed(name string, flat int) {
	id := wire.ToolID{Name: name}
	d.ambiguousNames = append(d.ambiguousNames, id)
	if !d.chance(flat) {
		id.Namespace = d.namespace()
	}
	d.add(id)
}

// cutDown names a tool as a long one would be if an end were cut off.
func (d *draft) cutDown() { d.addToolNamed(d.cut(d.subject(true, false).ID.Joined()), 65) }

func (d *draft) cut(name string) string {
	if over := len(name) - d.limit; over > 0 {
		name = oneOf(d.dice, name[:d.limit], strings.TrimLeft(name[over:], "_-"))
	}
	return strings.ToValidUTF8(name, "")
}

// spelledOut names a tool as another's namespace and name join.
func (d *draft) spelledOut() { d.addToolNamed(d.subject(false, true).ID.Joined(), 35) }

// splitElsewhere adds two children that join to one name.
func (d *draft) splitElsewhere() { d.rejoin(separator) }

// rejoin adds two children that differ in which side of the joint a word is on.
func (d *draft) rejoin(joint string) {
	id, middle := d.subject(false, true).ID, d.word()
	namespace := strings.TrimSuffix(id.Namespace, separator)
	d.add(wire.ToolID{Namespace: namespace, Name: middle + joint + id.Name})
	d.add(wire.ToolID{Namespace: namespace + joint + middle, Name: id.Name})
}

// respelled adds tools that a careless namer folds into one.
func (d *draft) respelled() {
	if d.chance(25) {
		d.rejoin("_")
		return
	}
	id := d.subject(false, false).ID
	spellings := []string{strings.Replace(id.Name, "_", "-", 1), strings.ToUpper(id.Name[:1]) + id.Name[1:]}
	if d.asks(judge.Hardened) {
		spellings = append(spellings, "_"+id.Name)
		for _, odd := range []string{".", " ", "é", oneOf(d.dice, "/", ":", "$", "日")} {
			spellings = append(spellings, strings.Replace(id.Name, "_", odd, 1))
		}
	}
	id.Name = oneOf(d.dice, spellings...)
	d.add(id)
}

// underscored puts the separator where it separates nothing, or uses the default namespace.
func (d *draft) underscored() {
	id := d.subject(false, false).ID
	d.add(oneOf(d.dice,
		wire.ToolID{Namespace: id.Namespace, Name: d.word() + separator + id.Name},
		wire.ToolID{Namespace: d.namespace(), Name: "_" + id.Name},
		wire.ToolID{Name: cmp.Or(strings.TrimSuffix(id.Namespace, separator), d.word()) + separator + d.word()},
		wire.ToolID{Namespace: wire.DefaultNamespace, Name: d.word()},
	))
}

// learn feeds a long tool's alias back as a name. Below hardened, only a flat tool may have it (hazard 3).
func (d *draft) learn() {
	source := d.contested()
	if len(source.ID.Joined()) <= d.limit {
		source = d.subject(true, false)
	}
	alias := wire.ToolID{Name: play.AliasOf(source.Handle)}
	if d.asks(judge.Hardened) && d.chance(60) {
		if d.chance(40) {
			d.addToolNamed(alias.Name, 0)
		} else {
			d.ambiguousNames = append(d.ambiguousNames, oneOf(d.dice,
				alias, alias, wire.ToolID{Name: alias.Name + "_" + d.word()}, wire.ToolID{Namespace: d.namespace(), Name: alias.Name}))
		}
		return
	}
	d.add(alias)
	// The alias may turn out to be another flat tool's name, and that must be no conflict.
	for i, tool := range d.tools {
		if tool.ID.Canonical().Namespace == "" {
			d.tools[i].Kind = d.tools[len(d.tools)-1].Kind
		}
	}
}

// stray returns a name for a history, a choice or a reply that need not be a declared tool's.
func (d *draft) stray() wire.ToolID {
	for {
		if id := d.nearMiss(); d.fits(id) {
			return id
		}
	}
}

// ambiguousName picks one of ambiguousNames, usually the newest.
func (d *draft) ambiguousName() wire.ToolID {
	if last := len(d.ambiguousNames) - 1; last >= 0 && d.fits(d.ambiguousNames[last]) && d.chance(85) {
		return d.ambiguousNames[last]
	}
	return d.stray()
}

// misspelled is a tool's name as a model might get it wrong.
func (d *draft) misspelled() wire.ToolID {
	// The shortest name is the likeliest to have been offered as it is.
	id := slices.MinFunc(d.tools, func(a, b play.Tool) int { return len(a.ID.Joined()) - len(b.ID.Joined()) }).ID.Canonical()
	if isLearned(id) {
		return d.fresh(false)
	}
	id.Name = oneOf(d.dice, strings.ToUpper(id.Name), strings.ToValidUTF8(id.Name[:len(id.Name)-1], ""), d.word())
	return id
}

func (d *draft) nearMiss() wire.ToolID {
	ambiguousNames := lists.Without(d.ambiguousNames, func(id wire.ToolID) bool { return declarationOf(id, d.tools) != nil })
	if len(ambiguousNames) > 0 && d.chance(60) {
		return oneOf(d.dice, ambiguousNames...)
	}
	id := d.contested().ID.Canonical()
	if isLearned(id) {
		return d.fresh(false)
	}
	varied := d.vary(id, oneOf(d.dice, atHead, atTail))
	return oneOf(d.dice,
		wire.ToolID{Name: id.Name},
		wire.ToolID{Name: id.Joined()},
		wire.ToolID{Name: d.cut(id.Joined())},
		d.misspelled(),
		wire.ToolID{Namespace: d.namespace(), Name: id.Name},
		varied, varied, wire.ToolID{Name: varied.Joined()}, wire.ToolID{Name: varied.Joined()},
		d.fresh(false),
	)
}
