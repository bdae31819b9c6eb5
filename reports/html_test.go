package reports_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/reports"
)

func TestHTMLGoesFromVerdictToEvidence(t *testing.T) {
	page := reports.HTML(sample(t))
	inOrder(t, page, "<h1>does not conform", "<b>1. wrong-dispatch", "How to fix it.", `href="#hazard-3/twin"`, "<b>2. name-length",
		`id="hazard-3/twin"`, `class="journey"`, "<del>- twin</del>", "<ins>+ sheets / get</ins>",
		"Client request", "Upstream request", "<mark>&#34;too_long&#34;</mark>", "Upstream reply", "Client reply")
	if outside := regexp.MustCompile(`src=|href="[^#]|url\(|@import|Bearer`).FindString(page); outside != "" {
		t.Errorf("the page has %q", outside)
	}
}

func TestHTMLMarksTheBrokenHop(t *testing.T) {
	for _, c := range []struct {
		side    judge.Side
		journey judge.Journey
		want    string
	}{
		{judge.UpstreamSide, judge.Journey{Declared: "a", Offered: "b", Called: "b", Dispatched: "a"}, "Seen upstream"},
		{judge.UpstreamSide, judge.Journey{Declared: "a", Offered: "b", Sent: "c"}, "Sent upstream in its place <b>breaks here</b></span><code>c</code>"},
		{judge.ClientSide, judge.Journey{Declared: "a"}, "Seen upstream"},
		{judge.ClientSide, judge.Journey{Declared: "a", Offered: "a"}, "Called by the model"},
		{judge.ClientSide, judge.Journey{Declared: "a", Offered: "a", Called: "a"}, "Dispatched"},
		{judge.ClientSide, judge.Journey{Called: "made_up", Dispatched: "a"}, "Dispatched"},
	} {
		r := sample(t)
		r.Scenarios[2].Findings[0].Side, r.Scenarios[2].Findings[0].Journey = c.side, &c.journey
		inOrder(t, reports.HTML(r), `<li class="broken"><span>`+c.want)
	}
}

func TestHTMLKeepsTheMarkOfALargeBodyAndStaysSmall(t *testing.T) {
	r := sample(t)
	filler := strings.Repeat("é", 1<<20)
	r.Scenarios[2].Plays[0].Turns[0].Upstream[0].Request.Body = `{"a":"` + filler + `","tools":[{"function":{"name":"far"}}],"z":"` + filler + `"}`
	if page := reports.HTML(r); len(page) > 100<<10 || !strings.Contains(page, "<mark>&#34;far&#34;</mark>") {
		t.Errorf("%d bytes, or no mark", len(page))
	}
}

func TestHTMLKeepsHostileTextAsText(t *testing.T) {
	for page, scripts := range map[string]int{reports.HTML(hostile(t)): 1, draw(t, "html", sample(t), hostile(t)): 1} {
		if strings.Count(page, "<script") != scripts || strings.Contains(page, "<img") || strings.Contains(page, "' onload") {
			t.Errorf("live markup in:\n%s", page)
		}
	}
}
