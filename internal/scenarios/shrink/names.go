package shrink

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// wholeNames gives a plain name to each name or namespace that the fault does not depend on.
func wholeNames(c *play.Case, selected func() bool) {
	r := newRenamer(c, selected)
	r.apply(
		func(namespace string) string { return r.shorten(namespace, "mcp__") },
		func(name string) string { return r.shorten(name, "tool_") })
}

var word = regexp.MustCompile(play.AliasOf(".*?") + `|[A-Za-z0-9]+`)

var laterWord = regexp.MustCompile(play.AliasOf(".*?") + `|[_-]+[A-Za-z0-9]+`)

// laterWords takes a word and the sign before it out of every name at once. The
// word after a double underscore stays, and so does a case in which two tools would become one.
func laterWords(c *play.Case, selected func() bool) {
	before, removed := *c, map[string]bool{}
	each := func(name string) string {
		return laterWord.ReplaceAllStringFunc(name, func(found string) string {
			if _, asked := removed[found]; !asked {
				removed[found] = len(found)-len(strings.TrimLeft(found, "_-")) == 1 && !strings.HasPrefix(name, found) && selected()
			}
			if removed[found] && found != name {
				return ""
			}
			return found
		})
	}
	newRenamer(c, selected).apply(each, each)
	if len(declared(c)) < len(declared(&before)) {
		*c = before
	}
}

// words shortens a word in every name at once, which keeps one name the head,
// the tail or the join of others.
func words(c *play.Case, selected func() bool) {
	r := newRenamer(c, selected)
	each := func(name string) string {
		return word.ReplaceAllStringFunc(name, func(found string) string { return r.shorten(found, "") })
	}
	r.apply(each, each)
}

// renamer maps equal texts to equal ones, and different texts to different ones.
type renamer struct {
	c        *play.Case
	selected func() bool
	renamed  map[string]string
	used     map[string]bool
}

func newRenamer(c *play.Case, selected func() bool) *renamer {
	r := &renamer{c: c, selected: selected, used: map[string]bool{}, renamed: map[string]string{wire.DefaultNamespace: wire.DefaultNamespace, "mcp": "mcp"}}
	c.MapNames(func(id wire.ToolID) wire.ToolID {
		r.used[id.Namespace], r.used[id.Name] = true, true
		for _, found := range word.FindAllString(id.Namespace+" "+id.Name, -1) {
			r.used[found] = true
		}
		return id
	})
	return r
}

// apply leaves tool_search alone, and the tools of raw JSON, where it cannot rename.
func (r *renamer) apply(namespace, name func(string) string) {
	raw := declared(r.c)
	for _, tool := range r.c.Declared() {
		delete(raw, tool.ID.Canonical())
	}
	*r.c = r.c.MapNames(func(id wire.ToolID) wire.ToolID {
		if id == wire.SearchID || raw[id.Canonical()] {
			return id
		}
		return wire.ToolID{Namespace: namespace(id.Namespace), Name: name(id.Name)}
	})
}

func (r *renamer) shorten(text, prefix string) string {
	if _, asked := r.renamed[text]; !asked {
		r.renamed[text] = text
		if fresh := r.fresh(prefix); len(fresh) < len(text) && !play.HoldsAlias(text) && r.selected() {
			r.renamed[text], r.used[fresh] = fresh, true
		}
	}
	return r.renamed[text]
}

// fresh counts a, b, c and on to the first name that is free.
func (r *renamer) fresh(prefix string) string {
	for n := int64(10); ; n++ {
		if name := prefix + strconv.FormatInt(n, 36); !r.used[name] {
			return name
		}
	}
}
