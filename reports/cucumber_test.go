package reports_test

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestCucumberPutsAVerdictWithoutAStepOnTheLast(t *testing.T) {
	report := draw(t, "cucumber", sample(t))
	for path, want := range map[string]string{
		"#.elements.0.steps.#.result.status|@ugly": `[["passed"],["failed"],["passed","passed","failed"],["failed"],["skipped"],["skipped"],["failed"]]`,
		"2.elements.0.description":                 "@core @hazard-3",
		"2.elements.0.steps.1.keyword":             "Then ",
		"2.elements.0.steps.2.result.duration":     "30000000",
		"2.uri":                                    "features/hazard_3.feature",
	} {
		if got := gjson.Get(report, path).String(); got != want {
			t.Errorf("%s = %s, want %s", path, got, want)
		}
	}
}

func TestCucumberHasOnlyMembersThatJVMAndRubyShare(t *testing.T) {
	r := sample(t)
	r.Incomplete = "it was interrupted"
	check := func(node gjson.Result, want string) {
		t.Helper()
		if got := node.Get("@keys|@ugly").Raw; got != want {
			t.Errorf("got the members %s, want %s", got, want)
		}
		if tags := node.Get("tags"); tags.Exists() && tags.Raw != "[]" {
			t.Errorf("got the tags %s, want an empty list", tags.Raw)
		}
	}
	report := gjson.Parse(draw(t, "cucumber", r))
	if !report.IsArray() {
		t.Fatal("the report is not a list of features")
	}
	for _, feature := range report.Array() {
		check(feature, `["uri","id","keyword","name","description","line","tags","elements"]`)
		for _, scenario := range feature.Get("elements").Array() {
			check(scenario, `["id","keyword","name","description","line","tags","type","steps"]`)
			for _, step := range scenario.Get("steps").Array() {
				check(step, `["keyword","name","line","result"]`)
			}
		}
	}
}
