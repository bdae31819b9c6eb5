package reports_test

import (
	"encoding/xml"
	"fmt"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/result"
)

func TestJUnitReadsBackWithEveryVerdict(t *testing.T) {
	const cases = "system-out failure failure error skipped skipped failure"
	for r, want := range map[*result.Result]string{sample(t): "7 3 1 2 " + cases, hostile(t): "8 4 1 2 " + cases + " failure"} {
		var run struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
			Skipped  int `xml:"skipped,attr"`
			Cases    []struct {
				Children []struct{ XMLName xml.Name } `xml:",any"`
			} `xml:"testsuite>testcase"`
		}
		if err := xml.Unmarshal([]byte(draw(t, "junit", r)), &run); err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(run.Tests, run.Failures, run.Errors, run.Skipped)
		for _, c := range run.Cases {
			got += " " + c.Children[0].XMLName.Local
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
