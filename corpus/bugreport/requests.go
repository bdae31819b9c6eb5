package bugreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// requests shows each request that the log has.
func requests(exchange wire.Exchange, f judge.Finding) []string {
	asked, err := apis.ReadRequest(exchange.Client.Request)
	if err != nil {
		return nil
	}
	keep := newRelevance(asked, f)
	var sent *wire.Request
	if f.Attempt < len(exchange.Upstream) && exchange.Upstream[f.Attempt].Request != nil {
		sent, _ = apis.ReadRequest(exchange.Upstream[f.Attempt].Request) // one that cannot be read is not shown
	}
	if sent == nil {
		keep.addPlace(asked, f)
		return []string{"Codex sent:\n", keep.show(asked), "The log lacks the upstream request.\n"}
	}
	keep.addPlace(sent, f)
	return []string{"Codex sent:\n", keep.show(asked), "The proxy sent upstream:\n", keep.show(sent)}
}

// relevance is the raw JSON that a fault is about: a tool, an item, and what shares a text or an id with them.
type relevance struct{ marks []string }

func newRelevance(asked *wire.Request, f judge.Finding) *relevance {
	r := new(relevance)
	if entry := client.NewRegistry(asked).Exact(f.Tool); entry != nil {
		r.add(rawjson.Quote(f.Tool.Name))
	}
	if f.Journey != nil && f.Journey.Offered != "" {
		r.add(rawjson.Quote(f.Journey.Offered))
	}
	return r
}

func (r *relevance) add(mark string) {
	if len(mark) > len(`""`) {
		r.marks = append(r.marks, mark)
	}
}

func (r *relevance) addPlace(request *wire.Request, f judge.Finding) {
	if f.Side != judge.UpstreamSide {
		return
	}
	switch f.At.Part {
	case wire.PartTool, wire.PartItem, wire.PartCall, wire.PartResult:
		owner := request.At(f.At.Owner())
		r.add(owner.Raw)
		for _, key := range []string{"call_id", "tool_call_id", "id", "name", "function.name"} {
			r.add(owner.Get(key).Raw)
		}
	}
}

func (r *relevance) holds(value gjson.Result) bool {
	return slices.ContainsFunc(r.marks, func(mark string) bool { return strings.Contains(value.Raw, mark) })
}

// Of a list, this many entries show a fault.
const maxEntries = 4

// cut keeps of each list of objects the entries that matter, and its last if none does. It says how many it left out.
func (r *relevance) cut(value gjson.Result, depth int) string {
	const listsEndAt = 6 // below the children of a namespace in an item
	switch {
	case depth > listsEndAt:
		return value.Raw
	case value.IsObject():
		return rawjson.Map(value, func(_ string, member gjson.Result) string { return r.cut(member, depth+1) })
	case !value.IsArray() || !value.Get("0").IsObject():
		return value.Raw
	}
	entries := value.Array()
	kept := lists.Head(lists.Only(entries, r.holds), maxEntries)
	if len(kept) == 0 {
		kept = entries[len(entries)-1:]
	}
	shown := lists.Map(kept, func(entry gjson.Result) string { return r.cut(entry, depth+1) })
	if left := len(entries) - len(kept); left > 0 {
		shown = append(shown, rawjson.Quote(fmt.Sprintf("... %d more", left)))
	}
	return rawjson.Array(shown...)
}

func (r *relevance) show(request *wire.Request) string {
	return reports.Fenced("json", gjson.Get(r.cut(gjson.Parse(request.Raw), 0), `@pretty:{"width":110}`).Raw)
}
