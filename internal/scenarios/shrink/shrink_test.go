package shrink_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/shrink"
	"github.com/toolcert/toolcert/wire"
)

func tool(n int) wire.ToolID {
	return wire.ToolID{Namespace: "mcp__server", Name: "task_" + strconv.Itoa(n)}
}

// crowded declares n tools, half of them in a search, and calls each.
func crowded(n int) play.Case {
	c := play.Case{
		Tools: []play.Tool{{ID: wire.SearchID, Kind: wire.KindSearch}}, History: []play.Item{{Kind: play.Search}}, Dialect: play.Direct,
		Choice: play.Choice{Mode: wire.ChoiceNamed, Tools: []wire.Chosen{{ID: tool(0)}}}, Members: `{"a":1,"b":2}`,
		Answer: play.Answer{Calls: []play.Call{{To: tool(0), Size: 99}}, Shapes: wire.Shapes(), Speaks: true},
	}
	for i := range n {
		list := []*[]play.Tool{&c.Tools, &c.History[0].Tools}[i%2]
		*list = append(*list, play.Tool{ID: tool(i), Description: "Works."})
		c.History = append(c.History, play.Item{Kind: play.Calls, Calls: []play.Call{{To: tool(i), Result: play.InParts}}})
	}
	return c
}

func same(t *testing.T, got, want play.Case) {
	t.Helper()
	if wire.Encode(got) != wire.Encode(want) {
		t.Errorf("got  %s\nwant %s", wire.Encode(got), wire.Encode(want))
	}
}

func TestOneCulpritTakesLogarithmicallyManyPlays(t *testing.T) {
	plays, offender := 0, tool(317)
	got := shrink.Case(t.Context(), crowded(512), func(c play.Case) bool {
		plays++
		return slices.ContainsFunc(c.History, func(item play.Item) bool { return len(item.Calls) > 0 && item.Calls[0].To == offender })
	}, shrink.Options{})
	same(t, got, play.Case{Tools: []play.Tool{{ID: offender}}, History: []play.Item{{Kind: play.Calls, Calls: []play.Call{{To: offender}}}}})
	if plays > 90 {
		t.Errorf("%d plays for 512 tools and 512 calls", plays)
	}
}

func TestASchemaKeepsOnlyTheGuiltyProperty(t *testing.T) {
	c := play.Case{Tools: []play.Tool{{ID: tool(1), Schema: `{"properties":{"a":{},"b":{"properties":{"c":{},"d":{"const":1}},"required":["c","d"]}},"required":["a"]}`}}}
	got := shrink.Case(t.Context(), c, func(c play.Case) bool { return strings.Contains(wire.Encode(c), "const") }, shrink.Options{})
	same(t, got, play.Case{Tools: []play.Tool{{ID: tool(1), Schema: `{"properties":{"b":{"properties":{"d":{"const":1}},"required":["d"]}},"required":[]}`}}})
}

func TestNamesKeepTheirRelation(t *testing.T) {
	child, flat := wire.ToolID{Namespace: "mcp__weather_station", Name: "get_forecast"}, wire.ToolID{Name: "mcp__weather_station__get_forecast"}
	c := play.Case{Tools: []play.Tool{{ID: tool(1)}, {ID: child}, {ID: flat}}}
	got := shrink.Case(t.Context(), c, func(c play.Case) bool {
		n := len(c.Tools)
		return n > 1 && c.Tools[n-2].ID.Joined() == c.Tools[n-1].ID.Joined()
	}, shrink.Options{Names: true})
	same(t, got, play.Case{Tools: []play.Tool{{ID: wire.ToolID{Namespace: "mcp__a", Name: "b"}}, {ID: wire.ToolID{Name: "mcp__a__b"}}}})
}

func TestAPlaceholderKeepsItsTool(t *testing.T) {
	twin := play.Tool{ID: wire.ToolID{Name: play.AliasOf("long")}}
	c := play.Case{Tools: []play.Tool{{ID: tool(1)}, {Handle: "long", ID: tool(2)}, twin}}
	got := shrink.Case(t.Context(), c, func(c play.Case) bool { return len(c.Script()) == 2 }, shrink.Options{Names: true})
	same(t, got, play.Case{Tools: []play.Tool{{Handle: "long", ID: wire.ToolID{Namespace: "mcp__a", Name: "b"}}, twin}})
}

func TestAnInterruptedPlayDoesNotCount(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	plays := 0
	got := shrink.Case(ctx, crowded(4), func(play.Case) bool { plays++; cancel(); return true }, shrink.Options{})
	same(t, got, crowded(4))
	if plays != 1 {
		t.Errorf("%d plays", plays)
	}
}
