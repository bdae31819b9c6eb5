package reports

import (
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/reports/advice"
)

var (
	//go:embed page/page.html
	pageText string
	//go:embed page/matrix.html
	matrixText string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// So many links fit on one line below a capability.
const maxLinkedCauses = 8

var pages = sync.OnceValue(func() *template.Template {
	// A browser hashes a script after it has turned CRLF, as in a Windows checkout, into LF.
	script := strings.ReplaceAll(pageScript, "\r\n", "\n")
	digest := sha256.Sum256([]byte(script))
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(pageStyle) },
		"script": func() template.JS { return template.JS(script) },
		// Should escaping ever fail, the page can still load nothing and run no other script.
		"policy": func() string {
			return "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; script-src 'sha256-" +
				base64.StdEncoding.EncodeToString(digest[:]) + "'"
		},
		"line":    func(v any) string { return line(fmt.Sprint(v)) },
		"whole":   display.Line,
		"anchor":  func(id string) string { return (&url.URL{Fragment: line(id)}).String() },
		"subject": subject, "styles": styles, "headline": headline, "counts": counts, "plural": display.Count,
		"location": location, "requirement": requirement, "advice": staleAdvice, "remarks": remarks,
		"place": place, "diff": briefDiff, "journey": journeyOf, "fix": advice.Fix, "stale": staleSummary, "facts": scenarioFacts, "attachment": attachment,
		"causeName": causeName, "causeSummary": causeSummary, "hits": hits, "printed": printedDuring,
		"standings": standingsOf, "count": CountStates, "states": result.States, "reaches": result.Reaches, "capabilities": result.Capabilities,
		"head": func(causes []int) []int { return lists.Head(causes, maxLinkedCauses) },
	}).Parse(pageText + matrixText))
})

func page(name string, data any) string {
	var out strings.Builder
	if err := pages().ExecuteTemplate(&out, name, data); err != nil {
		panic(err) // the template and the shapes are fixed
	}
	return out.String()
}

type reportPage struct {
	*result.Result
	Tallies      []tally
	Levels       []levelScore
	Obstacles    []*obstacle
	Entries      []entry
	Requirements []string
	Harms        []judge.Harm
}

type tally struct {
	Verdict result.Verdict
	Count   int
}

type levelScore struct {
	Level judge.Level
	Score score
}

// entry is a scenario as the page shows it.
type entry struct {
	*result.Scenario
	Exchanges []exchange
	Harms     []judge.Harm
}

// HTML is one page that needs no network and no other file.
func HTML(r *result.Result) string {
	p := reportPage{Result: r, Obstacles: obstaclesOf(r)}
	room := maxQuoted
	for _, verdict := range verdicts {
		before := len(p.Entries)
		for _, s := range r.Scenarios {
			if s.Verdict == verdict {
				e := entry{Scenario: s, Exchanges: exchangesOf(s, &room), Harms: harmsOf(s)}
				p.Entries, p.Requirements = append(p.Entries, e), append(p.Requirements, requirement(s))
			}
		}
		if count := len(p.Entries) - before; count > 0 {
			p.Tallies = append(p.Tallies, tally{verdict, count})
		}
	}
	slices.Sort(p.Requirements)
	p.Requirements, p.Harms = slices.Compact(p.Requirements), harmsOf(r.Scenarios...)
	p.Levels = lists.Map(judge.Levels(), func(level judge.Level) levelScore { return levelScore{level, scoreOf(r, row{Level: level}.holds)} })
	return page("report", p)
}

// harmsOf lists the harms found, worst first.
func harmsOf(scenarios ...*result.Scenario) []judge.Harm {
	found := map[judge.Harm]bool{}
	for _, s := range scenarios {
		for _, f := range s.Findings {
			found[f.Harm] = true
		}
	}
	return slices.DeleteFunc(judge.Harms(), func(h judge.Harm) bool { return !found[h] })
}

func htmlMatrix(runs []*result.Result) string {
	return page("matrix", struct {
		matrix
		Legend string
	}{matrixOf(runs), matrixLegend})
}
