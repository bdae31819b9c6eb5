package reports_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/reports"
)

// sample has a scenario of every verdict, two causes and a stale line.
func sample(t testing.TB) *result.Result {
	t.Helper()
	text, err := storage.ReadFile("testdata/format1.json", storage.MaxResultSize)
	if err != nil {
		t.Fatal(err)
	}
	r, err := reports.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	r.Scope = result.Whole // its suite is made up
	return r
}

const attack = "\x1b[2J\x00\xff\u202e\uffff]]></pre></details><script>document.title='owned'</script>" +
	"\"' onload=x <img src=x> | ``` `x` [a](//b) %0A\r\n::error::forged\n# Heading\n"

// hostile is the sample with attack at the end of every text but the verdicts.
func hostile(t testing.TB) *result.Result {
	var poison func(reflect.Value)
	poison = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.String:
			if v.CanSet() && v.Type() != reflect.TypeFor[result.Verdict]() && v.Type() != reflect.TypeFor[result.Scope]() {
				v.SetString(v.String() + attack)
			}
		case reflect.Pointer:
			poison(v.Elem())
		case reflect.Struct:
			for _, field := range v.Fields() {
				poison(field)
			}
		case reflect.Slice:
			for i := range v.Len() {
				poison(v.Index(i))
			}
		}
	}
	r := sample(t)
	r.Causes, r.Capabilities = nil, nil // a saved result's are worked out again
	poison(reflect.ValueOf(r))
	r.Tally()
	return r
}

// flood has 300 causes, each with a long diff and a large request.
func flood(t testing.TB) *result.Result {
	r := sample(t)
	model := r.Scenarios[2]
	model.Plays[0].Turns[0].Client.Request.Body = `"` + strings.Repeat("x", 50_000) + `"`
	for i := range 300 {
		s, f := *model, model.Findings[0]
		f.Rule, f.Actual = fmt.Sprint("rule-", i), strings.Repeat(strings.Repeat("y", 200)+"\n", 50)
		s.ID, s.Findings = fmt.Sprint("flood/", i), []result.Finding{f}
		r.Scenarios = append(r.Scenarios, &s)
	}
	r.Tally()
	return r
}

func draw(t testing.TB, name string, runs ...*result.Result) string {
	t.Helper()
	format, err := reports.FormatNamed(name)
	if err != nil {
		t.Fatal(err)
	}
	if len(runs) > 1 {
		return format.Compare(runs)
	}
	return format.Render(runs[0], false)
}

// inOrder checks that text holds each part after the one before.
func inOrder(t testing.TB, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func TestEveryFormatNamesEveryProblem(t *testing.T) {
	for _, format := range reports.Formats() {
		report := format.Render(sample(t), false)
		for _, want := range []string{"wrong-dispatch", "name-length", "the first request was refused", "round-trip/plain tool-lost"} {
			if !strings.Contains(report, want) {
				t.Errorf("%s lacks %q", format.Name, want)
			}
		}
	}
}

func TestNoFormatPassesControlCharactersOn(t *testing.T) {
	for _, format := range reports.Formats() {
		report := format.Render(hostile(t), false)
		if format.Compare != nil {
			report += format.Compare([]*result.Result{sample(t), hostile(t)})
		}
		if !utf8.ValidString(report) || strings.ContainsAny(strings.ReplaceAll(report, "\r\n", ""), "\x1b\x00\r") {
			t.Errorf("%s has raw bytes:\n%q", format.Name, report)
		}
	}
}

func TestEveryFormatIsTheSameFromASavedResult(t *testing.T) {
	saved, err := reports.Parse(reports.JSON(sample(t)))
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range reports.Formats() {
		if format.Render(saved, false) != format.Render(sample(t), false) {
			t.Errorf("%s differs", format.Name)
		}
	}
}

func TestEveryFormatSurvivesMissingEvidence(t *testing.T) {
	r := sample(t)
	r.Scenarios[1].Plays, r.Scenarios[1].Tags = nil, nil
	r.Scenarios[2].Findings[0].Play, r.Scenarios[2].Findings[1].Turn = -1, 7
	for _, format := range reports.Formats() {
		inOrder(t, format.Render(r, false), "wrong-dispatch")
	}
}
