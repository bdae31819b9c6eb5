// Package account is the table of everything that the client sends and gets: for each kind of
// piece and each upstream API, where it must arrive, or why it may go.
//
// Goals: a piece that has no row is noticed by a test; a new option is a row, and needs no code.
//
// Non-goals: comparing, which is the judge's.
package account

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/wire"
)

// Row is one kind of piece.
type Row struct {
	Piece string
	// Of is what holds it: Request, Header, a type of tool or item, or Reply and a type of item.
	Of []string
	// Members are its gjson paths in there.
	Members []string
	// When is a gjson condition on its value, such as ==false, outside which the row does not apply.
	When string
	// Match is how it is compared. The default is as equal JSON.
	Match Match
	// Becomes lists, for a value, others that may stand for it.
	Becomes map[string][]string
	// Every is the cell of each API that has none in APIs.
	Every *Cell
	APIs  map[string]*Cell `yaml:",inline"`
}

// What holds a piece, apart from tools and items.
const (
	Request = "request"
	Header  = "header"
	Reply   = "reply"
)

// Match is a way to compare.
type Match string

// The ways beside equality.
const (
	Present  Match = "present"  // any value will do
	Contains Match = "contains" // a list that has every element
	Schema   Match = "schema"   // a JSON Schema that keeps its meaning
)

// Cell says what must become of a piece under one API. It has one of Level, By and MayGo.
type Cell struct {
	// Level is that from which it must be carried.
	Level string
	// At lists the paths where it may arrive. The default is where it was.
	At []string
	// Default is the raw JSON that the provider assumes if it is missing.
	Default string
	// Instead lists paths where providers have a setting of their own for it, of any value.
	Instead []string
	// Needs lists paths in the upstream request. Unless one of them exists, the piece may go.
	Needs []string
	// By lists the rules that follow it, where that takes more than comparing a member.
	By []string
	// MayGo says why it need not arrive.
	MayGo string `yaml:"may-go"`
}

// Cell returns the row's cell for an API.
func (r *Row) Cell(api wire.API) *Cell {
	if cell := r.APIs[api.Name()]; cell != nil {
		return cell
	}
	return r.Every
}

// Invention is a top-level member that does harm if the client did not ask for it.
type Invention struct {
	Members []string
	// When is a gjson condition on its value. Without one, every value that is not empty does harm.
	When string
	// Unless is the path of the client's own setting.
	Unless string
	Harm   string
}

// Table is the account.
type Table struct {
	Rows       []*Row
	Inventions []Invention
	byHolder   map[string][]*Row
}

// Of returns the rows about one kind of holder.
func (t *Table) Of(holder string) []*Row { return t.byHolder[holder] }

// Names reports whether a row has that member of a holder.
func (t *Table) Names(holder, member string) bool {
	return slices.ContainsFunc(t.Of(holder), func(row *Row) bool { return slices.Contains(row.Members, member) })
}

//go:embed account.yaml
var text string

// Load returns the table. It panics on a bad file, since that is compiled in.
var Load = sync.OnceValue(func() *Table {
	table := &Table{byHolder: map[string][]*Row{}}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(table); err != nil {
		panic(err)
	}
	for _, row := range table.Rows {
		for _, holder := range row.Of {
			table.byHolder[holder] = append(table.byHolder[holder], row)
		}
	}
	return table
})
