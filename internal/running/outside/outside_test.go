package outside_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/testing/apitest"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

// sample is one line of a script's input.
type sample struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Request string `json:"request"`
	Reply   string `json:"reply"`
}

// playAll returns the hops on each side of the reference, in the scenarios that are wanted.
func playAll(t *testing.T, profile *provider.Profile, wanted func(play.Script) bool) (client, upstream []sample) {
	t.Helper()
	for _, scenario := range apitest.Play(t, builtin.Reference, profile, wanted) {
		for _, played := range scenario.Plays {
			if api := apis.OfStyle(played.Style); api != chat.API && api != responses.API {
				continue // its package has its own SDK read these
			}
			name := scenario.ID + " " + string(played.Style)
			for _, turn := range played.Turns {
				client = appendServed(client, name+" reference", turn.Client)
				upstream = appendServed(upstream, name+" mock", turn.LastAttempt())
			}
		}
	}
	return client, upstream
}

func appendServed(samples []sample, name string, hop wire.Hop) []sample {
	if hop.Response == nil || hop.Response.Status != 200 {
		return samples
	}
	return append(samples, sample{name, hop.Request.Path, hop.Request.Body, hop.Response.Body})
}

// refusals runs a script, which prints a line for each sample that its library refuses.
func refusals(t *testing.T, script string, samples []sample) string {
	t.Helper()
	var lines strings.Builder
	for _, s := range samples {
		lines.WriteString(wire.Encode(s) + "\n")
	}
	cmd := exec.CommandContext(t.Context(), os.Getenv("TOOLCERT_PYTHON"), script)
	cmd.Env, cmd.Stdin, cmd.Stderr = []string{"HOME=" + t.TempDir()}, strings.NewReader(lines.String()), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d samples", len(samples))
	return string(out)
}

// onlyRefuses runs the script on the samples and on a bad one, which shows that it can refuse.
func onlyRefuses(t *testing.T, script string, samples []sample, bad sample) {
	t.Helper()
	if got := refusals(t, script, append(samples, bad)); len(samples) < 200 || !strings.HasPrefix(got, bad.Name+":") {
		t.Errorf("of %d samples, it refuses:\n%.4000s", len(samples), got)
	}
}

func skipWithoutPython(t *testing.T) {
	t.Helper()
	if os.Getenv("TOOLCERT_PYTHON") == "" || testing.Short() {
		t.Skip("set TOOLCERT_PYTHON=$(recipes/python-sdks.sh)")
	}
	t.Parallel()
}

func TestThePythonSDKReadsTheMockAndTheReference(t *testing.T) {
	skipWithoutPython(t)
	// An awkward shape and a failure break the SDK's types on purpose.
	// A standalone compaction holds the user's messages, as the SDK's docs say, and its types have no place for them.
	tidy := func(script play.Script) bool {
		return !slices.ContainsFunc(script, func(c play.Case) bool {
			return c.Answer.Shapes != nil || c.Answer.Fails != "" || c.Compacts == play.Standalone
		})
	}
	client, upstream := playAll(t, provider.Strict(), tidy)
	onlyRefuses(t, "testdata/openai_reads.py", append(client, upstream...), sample{"a bare response", "/responses", "{}", `{"id":"resp_1","output":[]}`})
}

func TestMistralsValidatorTakesWhatTheReferenceSends(t *testing.T) {
	skipWithoutPython(t)
	mistral, err := provider.Named("mistral")
	if err != nil {
		t.Fatal(err)
	}
	_, upstream := playAll(t, mistral, func(play.Script) bool { return true })
	const stray = `{"model":"m","messages":[{"role":"user","content":"Hi."},{"role":"tool","tool_call_id":"a1b2c3d4e","content":"Done."}]}`
	onlyRefuses(t, "testdata/mistral_takes.py", upstream, sample{Name: "a stray result", Request: stray})
}
