package features_test

import (
	"flag"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/reference"
)

var (
	proxy   = flag.String("proxy", "", "judge the running proxy at this base `URL`, and not the reference translator")
	listen  = flag.String("listen", "127.0.0.1:8787", "the `address` of the mock, which the proxy has as its upstream")
	model   = flag.String("model", "", "the model to ask for")
	apiKey  = flag.String("api-key", "", "the key that the proxy expects (or set TOOLCERT_API_KEY)")
	level   = flag.String("level", "", "core, codex or hardened")
	tags    = flag.String("tags", "", "a tag expression; write it as -args -tags=..., since go test has a -tags of its own")
	known   = flag.String("baseline", "", "a `file` of known failures")
	rewrite = flag.String("write-baseline", "", "a `file` in which to list this run's failures as known")
	report  = flag.String("report", "", "reports to write, as `FORMAT:FILE`, with commas between them")
	profile = flag.String("profile", "", "the provider that the mock plays")
)

// With -proxy, the other tests of this package would only bury the report.
func TestMain(m *testing.M) {
	flag.Parse()
	if run := flag.Lookup("test.run"); proxyGiven() && run.Value.String() == "" {
		_ = run.Value.Set("^TestFeatures$") // a string flag takes anything
	}
	os.Exit(m.Run())
}

// proxyGiven is true of an empty -proxy too, which must not fall back to the reference.
func proxyGiven() (given bool) {
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == "proxy" })
	return given
}

func TestFeatures(t *testing.T) {
	options := features.Options{Level: *level, Tags: *tags, Profile: *profile, Model: *model, APIKey: *apiKey, Baseline: *known, WriteBaseline: *rewrite}
	options.Reports = strings.FieldsFunc(*report, func(r rune) bool { return r == ',' })
	target := translators.Handler("reference", func(upstream string) http.Handler {
		return reference.New(reference.Options{Upstream: upstream})
	})
	switch {
	case proxyGiven():
		var err error
		if target, err = translators.URL(*proxy, *listen); err != nil {
			t.Fatal(err)
		}
		if options.APIKey == "" {
			options.APIKey = os.Getenv("TOOLCERT_API_KEY")
		}
	case !testing.Verbose():
		options.Output = io.Discard
	}
	options.Run(t, target)
}
