package reports_test

import (
	"encoding/xml"
	"fmt"
	"testing"

	"github.com/toolcert/toolcert/internal/result"
)

func TestJUnitReadsBackWithEveryVerdict(t *testing.T) {
	for _, r := range []*result.Result{sample(t), hostile(t)} {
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
		if want := "7 3 1 2 system-out failure failure error skipped skipped failure"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
