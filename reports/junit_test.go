package reports_test

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/result"
)

func TestJUnitReadsBackWithEveryVerdict(t *testing.T) {
	const cases = "system-out failure failure error skipped skipped failure"
	for r, want := range map[*result.Result]string{sample(t): "7 3 1 " + cases, hostile(t): "8 4 1 " + cases + " failure"} {
		var run struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
			Cases    []struct {
				Children []struct{ XMLName xml.Name } `xml:",any"`
			} `xml:"testsuite>testcase"`
		}
		if err := xml.Unmarshal([]byte(draw(t, "junit", r)), &run); err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(run.Tests, run.Failures, run.Errors)
		for _, c := range run.Cases {
			got += " " + c.Children[0].XMLName.Local
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// xmlElement is any element, with all that it holds.
type xmlElement struct {
	XMLName    xml.Name
	Attributes []xml.Attr   `xml:",any,attr"`
	Children   []xmlElement `xml:",any"`
}

func TestJUnitHasOnlyAttributesThatJenkinsAllows(t *testing.T) {
	allowed := map[string]string{
		"testsuites": "name tests failures errors time",
		"testsuite":  "name tests failures errors skipped time",
		"testcase":   "name classname time",
		"failure":    "message type",
		"error":      "message type",
		"skipped":    "message",
	}
	var check func(xmlElement)
	check = func(element xmlElement) {
		name := element.XMLName.Local
		for _, attribute := range element.Attributes {
			if !slices.Contains(strings.Fields(allowed[name]), attribute.Name.Local) {
				t.Errorf("%s has the attribute %s", name, attribute.Name.Local)
			}
		}
		for _, child := range element.Children {
			check(child)
		}
	}
	var root xmlElement
	if err := xml.Unmarshal([]byte(draw(t, "junit", sample(t))), &root); err != nil {
		t.Fatal(err)
	}
	check(root)
}

func TestJUnitCountsSkippedCasesInTheirSuites(t *testing.T) {
	if got := strings.Count(draw(t, "junit", sample(t)), `skipped="1"`); got != 2 {
		t.Errorf("%d suites count a skipped case, want 2", got)
	}
}

func TestJUnitStartsAFailuresTextWithItsPlace(t *testing.T) {
	r := sample(t)
	r.Incomplete = "it was interrupted"
	report := draw(t, "junit", r)
	for _, s := range r.Scenarios {
		if len(s.Faults()) > 0 {
			inOrder(t, report, s.ID, fmt.Sprintf(">%s:%d&#xA;", s.File, s.Line))
		}
	}
	inOrder(t, report, ">known.txt:4&#xA;", ">it was interrupted</failure>")
}
