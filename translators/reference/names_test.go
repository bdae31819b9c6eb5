package reference_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/toolcert/toolcert/internal/testing/effort"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
)

var (
	legalName  = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_-]{0,63}$`)
	madeUpName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_-]{0,63}$`)
)

func TestAliasesStayReadable(t *testing.T) {
	want := map[wire.ToolID]string{
		{Name: "exec_command"}:                    "exec_command",
		{Name: "3d"}:                              "3d",
		{Name: "_private"}:                        "private",
		{Namespace: "mcp__alpha", Name: "read"}:   "mcp__alpha__read",
		{Namespace: "mcp__older__", Name: "read"}: "mcp__older__read",
		{Namespace: "my.server", Name: "café"}:    "my_server__caf_",
		{Namespace: "mcp__codex_apps__spreadsheets", Name: "get_cell_values_from_spreadsheet_range"}: "codex_apps__spreadsheets__get_cell_values_from_spreadsheet_range",
	}
	var declared []wire.ToolID
	for id := range want {
		declared = append(declared, id)
	}
	names := reference.KeepTail(declared)
	for id, alias := range want {
		if got := names.Upstream(id); got != alias {
			t.Errorf("%s is %q, want %q", id, got, alias)
		}
	}
}

// drawID makes identities from few pieces, so that heads, tails and joints
// collide, and from the names that the tools so far go by.
func drawID(t *rapid.T, declared []wire.ToolID) wire.ToolID {
	pieces := rapid.SampledFrom([]string{"a", "b", "__", "_", "-", "7", ".", "é", strings.Repeat("x", 31), strings.Repeat("y", 64)})
	word := func() string { return strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(t, "pieces"), "") }
	id := wire.ToolID{Name: word()}
	if len(declared) > 0 {
		other := rapid.SampledFrom(declared).Draw(t, "other")
		id.Name = rapid.SampledFrom([]string{id.Name, other.Name, other.Joined(), reference.KeepTail(declared).Upstream(other)}).Draw(t, "name")
	}
	if rapid.Bool().Draw(t, "namespaced") {
		id.Namespace = word()
	}
	return id
}

func TestNamesHoldForAnyTools(t *testing.T) {
	effort.FixSeed()
	rapid.Check(t, func(t *rapid.T) {
		var declared []wire.ToolID
		for range 24 {
			if id := drawID(t, declared); !slices.Contains(declared, id) {
				declared = append(declared, id)
			}
		}
		names, shuffled := reference.KeepTail(declared), reference.KeepTail(rapid.Permutation(declared).Draw(t, "order"))
		for _, id := range declared {
			alias := names.Upstream(id)
			if back, _ := names.Client(alias); back != id || shuffled.Upstream(id) != alias {
				t.Fatalf("%s is %q, which comes back as %s; reordered, it is %q", id, alias, back, shuffled.Upstream(id))
			}
			if keeps := id.Namespace == "" && legalName.MatchString(id.Name); keeps && alias != id.Name || !keeps && !madeUpName.MatchString(alias) {
				t.Fatalf("%s is %q", id, alias)
			}
		}
		checkUndeclared(t, declared, names)
	})
}

func checkUndeclared(t *rapid.T, declared []wire.ToolID, names reference.Names) {
	for range 24 {
		if id := drawID(t, declared); !slices.Contains(declared, id) {
			name := names.Upstream(id)
			if got, _ := names.Client(name); got != rightfulOwner(declared, id) || !legalName.MatchString(name) {
				t.Fatalf("undeclared %s is %q, which runs %s", id, name, got)
			}
		}
	}
}

// rightfulOwner is the tool that an undeclared identity may go to, or zero.
func rightfulOwner(declared []wire.ToolID, id wire.ToolID) wire.ToolID {
	owners := slices.DeleteFunc(slices.Clone(declared), func(d wire.ToolID) bool { return d.Joined() != id.Name })
	if len(owners) == 0 {
		owners = slices.DeleteFunc(slices.Clone(declared), func(d wire.ToolID) bool { return d.Name != id.Name })
	}
	if id.Namespace != "" || len(owners) != 1 {
		return wire.ToolID{}
	}
	return owners[0]
}
