package reports_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/reports"
)

func TestJSONKeepsTheContractAndOnlyFailingExchanges(t *testing.T) {
	r := sample(t)
	r.Scenarios[0].Findings = nil
	report := reports.JSON(r)
	for path, want := range map[string]string{
		"format": "1", "summary.not-applicable": "1", "scenarios.0.findings": "[]", "scenarios.0.plays": "",
		"scenarios.2.tags.0": "hazard-3", "scenarios.2.findings.0.harm": "wrong-tool", "scenarios.2.plays.#": "1",
	} {
		if got := gjson.Get(report, path).String(); got != want {
			t.Errorf("%s = %q, want %q", path, got, want)
		}
	}
	if r.Scenarios[0].Plays == nil {
		t.Error("the result lost its evidence")
	}
	if !json.Valid([]byte(reports.JSON(hostile(t)))) {
		t.Error("hostile text broke the JSON")
	}
}

func TestParse(t *testing.T) {
	good := reports.JSON(sample(t))
	if _, err := reports.Parse("\ufeff" + strings.ReplaceAll(good, "\n", "\r\n")); err != nil {
		t.Error(err)
	}
	for want, text := range map[string]string{
		"invalid JSON at line":   good[:500],
		"upgrade toolcert":       `{"format": 2, "scenarios": 7}`,
		`no "format" number`:     `[]`,
		"no scenarios":           `{"format": 1, "level": "core"}`,
		"scenarios[0] has no":    `{"format": 1, "scenarios": [null]}`,
		"/scenarios/0/id":        `{"format": 1, "scenarios": [{"id": 7}]}`,
		`unknown verdict "ok"`:   strings.Replace(good, `"verdict": "passed"`, `"verdict": "ok"`, 1),
		"summary does not count": strings.Replace(good, `"failed": 2`, `"failed": 0`, 1),
	} {
		if _, err := reports.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
