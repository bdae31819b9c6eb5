package reports_test

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestCucumberPutsAVerdictWithoutAStepOnTheLast(t *testing.T) {
	report := draw(t, "cucumber", sample(t))
	for path, want := range map[string]string{
		"#.elements.0.steps.#.result.status|@ugly": `[["passed"],["failed"],["passed","passed","failed"],["failed"],["skipped"],["skipped"],["failed"]]`,
		"2.elements.0.tags.#.name":                 `["@core","@hazard-3"]`,
		"2.elements.0.steps.1.keyword":             "Then ",
		"2.elements.0.steps.2.result.duration":     "30000000",
		"2.uri":                                    "features/hazard_3.feature",
	} {
		if got := gjson.Get(report, path).String(); got != want {
			t.Errorf("%s = %s, want %s", path, got, want)
		}
	}
}

func TestCucumberHasOnlyMembersThatTheJVMSchemaAllows(t *testing.T) {
	report := draw(t, "cucumber", sample(t))
	for path, want := range map[string]string{
		"2":                    `["uri","id","keyword","name","description","line","elements"]`,
		"2.elements.0":         `["id","keyword","name","description","line","type","tags","steps"]`,
		"2.elements.0.tags.0":  `["name"]`,
		"2.elements.0.steps.0": `["keyword","name","line","result"]`,
	} {
		if got := gjson.Get(report, path+"|@keys|@ugly").Raw; got != want {
			t.Errorf("%s has the members %s, want %s", path, got, want)
		}
	}
}
