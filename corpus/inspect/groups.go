package inspect

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
)

const (
	// This many of a group's other turns and tools are named, and of the files passed over.
	maxNamed, maxPassedOver = 5, 20
	// Past this many groups, turns are grouped by their verdict or rule alone.
	maxGroups = 30
)

// group is one cause, or the turns without a fault of which the same is said.
type group struct {
	first   *shownTurn
	finding Finding // concealed
	turns   int
	others  []logs.Place
	last    int // the number of its latest turn
	tools   []string
}

// shownTurn is the first turn of some groups.
type shownTurn struct {
	Diagnosis
	at              logs.Place
	verdict, format string
}

type groups struct {
	all          []*group
	byKey        map[string]*group
	turns, sound int
	partial      int // turns without a finding that lack a message
}

// particulars differ between two errors of one cause: indexes, ids and counts.
var particulars = regexp.MustCompile(`[\w-]*\d[\w-]*`)

func (f Finding) key() string {
	key := f.Rule + " " + string(f.Fault) + " " + f.Cause
	switch {
	case f.Rule == "" && f.Cause == "":
		return key + display.Clip(particulars.ReplaceAllString(f.Message, ""), maxPerKind*2)
	case f.Tool.Name == "":
		return key + particulars.ReplaceAllString(f.Path, "")
	}
	return key
}

// add files a turn. Concealing is slow, so it is done only for one that will be shown.
func (g *groups) add(turn logs.Record, d Diagnosis, conceal func() Diagnosis) {
	g.turns++
	verdict, keys := "FAIL", lists.Map(d.Findings, Finding.key)
	if len(keys) == 0 {
		verdict = "ok  "
		if !d.whole {
			verdict = "--  "
			g.partial++
		}
		keys = []string{fmt.Sprint(verdict, turn.Source.Format, d.Demands, d.Notes)}
		if g.byKey[keys[0]] == nil && g.sound >= maxGroups {
			keys[0] = verdict
		}
	}
	var shown *shownTurn
	for i, key := range keys {
		if g.byKey[key] == nil && verdict == "FAIL" && len(g.all)-g.sound >= maxGroups {
			key = d.Findings[i].Rule + string(d.Findings[i].Fault)
		}
		if g.byKey[key] == nil {
			if shown == nil {
				shown = &shownTurn{conceal(), turn.At, verdict, turn.Source.Format}
			}
			g.open(key, shown, i)
		}
		own := g.byKey[key]
		own.count(g.turns, turn.At)
		if i < len(d.Findings) && d.Findings[i].Tool.Name != "" && len(own.tools) <= maxNamed && !slices.Contains(own.tools, d.Findings[i].Tool.String()) {
			own.tools = append(own.tools, d.Findings[i].Tool.String())
		}
	}
}

func (g *groups) open(key string, first *shownTurn, finding int) {
	if g.byKey == nil {
		g.byKey = map[string]*group{}
	}
	opened := &group{first: first}
	if finding < len(first.Findings) {
		opened.finding = first.Findings[finding]
	} else {
		g.sound++
	}
	g.byKey[key] = opened
	g.all = append(g.all, opened)
}

func (g *group) count(turn int, at logs.Place) {
	if g.last == turn {
		return
	}
	if g.turns > 0 && len(g.others) < maxNamed {
		g.others = append(g.others, at)
	}
	g.turns++
	g.last = turn
}
