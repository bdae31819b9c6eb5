package fuzz

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
)

// This share of the cases, in percent, has the content of a real session beside its names.
const contentShare = 25

// addContent varies what a request says: messages, results, images, options and hosted tools.
func (d *draft) addContent(t *testCase) {
	if !d.asks(judge.Codex) || !d.chance(contentShare) {
		return
	}
	answered := true // an id is used again only once its call has a result
	for i := range t.History {
		for j := range t.History[i].Calls {
			call := &t.History[i].Calls[j]
			d.varyResult(call)
			call.ReusesID = answered && j == 0 && d.chance(10)
			answered = answered && call.Result != play.Missing
		}
	}
	for range d.IntN(5) {
		t.History = slices.Insert(t.History, d.IntN(len(t.History)+1), d.message())
	}
	if d.chance(15) && t.Dialect == "" {
		t.Tools = append(t.Tools, play.Tool{Raw: oneOf(d.dice, hostedTools...)})
		t.History = append(t.History, play.Item{Kind: play.RawItem, Text: replayedWebSearch})
	}
	if len(t.Tools) > 0 && t.Tools[0].Raw == "" && d.chance(30) {
		t.Tools[0].DescriptionSize = d.size()
	}
	for range d.IntN(4) {
		t.Members = rawjson.Merge(cmp.Or(t.Members, "{}"), oneOf(d.dice, options...))
	}
	if t.Answer.Calls == nil && d.chance(50) {
		t.Answer.Text = d.awkwardText()
	}
}

func (d *draft) message() play.Item {
	message := play.Item{Kind: play.Message, Role: oneOf(d.dice, "user", "user", "developer", "assistant")}
	if d.chance(40) {
		message.Text = d.awkwardText()
	}
	if d.chance(30) {
		message.Parts = d.between(2, 4)
	}
	if d.chance(25) {
		message.Size = d.size()
	}
	if message.Role == "user" && d.chance(25) {
		message.ImageSize = max(len(play.Image), d.size())
	}
	return message
}

func (d *draft) varyResult(call *play.Call) {
	if d.chance(50) {
		call.Result = oneOf(d.dice, play.ResultForms()...)
	}
	if d.chance(30) {
		call.Output = d.awkwardText()
	}
	if d.chance(20) {
		call.OutputSize = d.size()
	}
}

// size is mostly just past a usual limit. One in a few hundred is past that of a request's body.
func (d *draft) size() int {
	if d.IntN(300) == 0 {
		return 2 << 20
	}
	return oneOf(d.dice, 300, 1_100, 4_200, 17_000, 70_000)
}

func (d *draft) awkwardText() string {
	var text strings.Builder
	for range d.between(1, 4) {
		text.WriteString(oneOf(d.dice, "  ", "\t", "\n\n", "\r\n", "\u00a0", "\u2028", " "))
		text.WriteString(oneOf(d.dice,
			d.word(), "naïve", "日本語", "🙂", `"quoted"`, `C:\new\table`, "<b>&amp;</b>", "data: [DONE]", `{"a": 1}`, "$1 %s {{x}}", "\x1b[31m"))
	}
	return text.String() + oneOf(d.dice, "", "\n", " ")
}

var hostedTools = []string{`{"type":"web_search","external_web_access":false}`, `{"type":"image_generation","output_format":"png"}`}

const replayedWebSearch = `{"type":"web_search_call","id":"ws_1","status":"completed","action":{"type":"search","query":"the weather"}}`

var options = []string{
	`{"parallel_tool_calls":false}`, `{"parallel_tool_calls":true}`, `{"include":["reasoning.encrypted_content"]}`,
	`{"reasoning":{"effort":"high","summary":"auto"}}`, `{"reasoning":{"effort":"low"}}`, `{"service_tier":"priority"}`,
	`{"prompt_cache_key":"thread-1"}`, `{"instructions":"Work in the terminal, and be brief."}`, `{"text":{"verbosity":"low"}}`,
	`{"text":{"format":{"type":"json_schema","name":"codex_output_schema","strict":true,"schema":` + play.DefaultSchema + `}}}`,
}
