package importer

import (
	"container/list"
	"hash/maphash"

	"github.com/toolcert/toolcert/wire"
)

// The conversations that a log interleaves are followed up to these limits. Past
// them the one that has been silent longest counts as ended.
const (
	maxOpen      = 1024
	maxHeldBytes = 24 << 20
)

// conversations decides which turns are worth a case. A turn goes on from another
// if it has the same top-level tools and begins with all of its items. Of such a
// run, a turn is kept if it shows a new fault or a new sort of answer, and so is
// the last, whose history holds all the others.
type conversations struct {
	keep  func(*candidate)
	open  list.List                // of *conversation, the most recent last
	byTip map[uint64]*list.Element // by the hash of its latest request
	held  int                      // bytes
}

func newConversations(keep func(*candidate)) *conversations {
	return &conversations{keep: keep, byTip: map[uint64]*list.Element{}}
}

type conversation struct {
	tip  uint64
	seen map[string]bool
	last *candidate // unless it was kept, or repeats a fault
}

func (all *conversations) add(t *candidate) {
	before, tip := all.find(t.Request)
	c := &conversation{seen: map[string]bool{}}
	if before != nil {
		c, _ = all.remove(before)
	}
	if twin := all.byTip[tip]; twin != nil {
		all.close(twin)
	}
	c.tip = tip
	switch {
	case c.learns(t):
		all.keep(t)
	case !t.failed:
		c.last = t
		all.held += t.size()
	}
	all.byTip[tip] = all.open.PushBack(c)
	for all.open.Len() > 1 && (all.open.Len() > maxOpen || all.held > maxHeldBytes) {
		all.close(all.open.Front())
	}
}

// find returns the conversation that a request goes on from, or nil, and the request's own hash.
func (all *conversations) find(request *wire.Request) (before *list.Element, tip uint64) {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, tool := range request.Tools {
		if tool.At.Item == wire.None {
			maphash.WriteComparable(&hash, tool.ID)
		}
	}
	if request.Choice.Mode != wire.ChoiceAuto {
		hash.WriteString(request.Choice.Raw)
	}
	for i, item := range request.Items {
		if open := all.byTip[hash.Sum64()]; open != nil && i > 0 {
			before = open
		}
		hash.WriteString(item.Raw)
	}
	return before, hash.Sum64()
}

func (all *conversations) remove(element *list.Element) (c *conversation, last *candidate) {
	c = all.open.Remove(element).(*conversation)
	delete(all.byTip, c.tip)
	last, c.last = c.last, nil
	if last != nil {
		all.held -= last.size()
	}
	return c, last
}

func (all *conversations) close(element *list.Element) {
	if _, last := all.remove(element); last != nil {
		all.keep(last)
	}
}

func (all *conversations) end() {
	for all.open.Len() > 0 {
		all.close(all.open.Front())
	}
}

// learns notes a turn's traits, and reports whether any is new.
func (c *conversation) learns(t *candidate) (anyNew bool) {
	for _, trait := range t.traits {
		anyNew = anyNew || !c.seen[trait]
		c.seen[trait] = true
	}
	return anyNew
}
