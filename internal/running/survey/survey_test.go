package survey_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/running/survey"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators/faulty"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func to(handler http.Handler) survey.Sender {
	return func(ctx context.Context, path, body string, header http.Header) (wire.Hop, error) {
		request, reply := httptest.NewRequestWithContext(ctx, http.MethodPost, "/v1"+path, strings.NewReader(body)), httptest.NewRecorder()
		request.Header = header
		handler.ServeHTTP(reply, request)
		return wire.Hop{Request: &wire.Message{Path: path, Body: body}, Response: &wire.Message{Status: reply.Code, Body: reply.Body.String()}}, nil
	}
}

// surveyed is the profile as it is read back from its file.
func surveyed(t *testing.T, handler http.Handler) (*provider.Profile, *survey.Findings) {
	t.Helper()
	found := survey.Run(t.Context(), survey.Options{APIs: apis.All(), Model: "mock", Send: to(handler)})
	path := filepath.Join(t.TempDir(), "surveyed.yaml")
	if err := os.WriteFile(path, []byte(found.File("The mock", "a test", "2027-01-01")), 0o600); err != nil {
		t.Fatal(err)
	}
	return must(provider.Find(path)), found
}

// traffic is what the reference sends for the whole suite, and each translator whose request a provider refuses for its requirement.
var traffic = sync.OnceValue(func() (requests []*wire.Request) {
	loaded := must(features.Load())
	breaksLimit := func(fault faulty.Translator) bool { return provider.Check(fault.Rule).Known() }
	for _, translator := range append(lists.Only(faulty.All(), breaksLimit), faulty.Translator{Name: builtin.Reference}) {
		var options runner.Options
		options.Targets, options.Profile, _ = builtin.Targets(translator.Name, nil)
		options.Evidence = true
		selection := must(loaded.Select(suite.Filter{Level: judge.Hardened, Tags: translator.Tag}))
		for _, s := range must(runner.Run(context.Background(), selection, options)).Scenarios {
			for _, play := range s.Plays {
				for _, hop := range play.Turns[max(0, len(play.Turns)-1):] {
					if sent := hop.LastAttempt().Request; sent != nil && len(sent.Body) < 100_000 {
						if request, err := apis.ReadRequest(sent); err == nil {
							requests = append(requests, request)
						}
					}
				}
			}
		}
	}
	return requests
})

func TestASurveyOfTheMockRefusesWhatItsProfileDoes(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the suite")
	}
	for _, profile := range provider.All() {
		t.Run(profile.Name, func(t *testing.T) {
			t.Parallel()
			got, found := surveyed(t, mockupstream.New(mockupstream.Options{Profile: profile, JournalSize: -1}))
			differences, refusals := map[string]int{}, 0
			for _, request := range traffic() {
				want, have := profile.CheckAtMock(request), got.CheckAtMock(request)
				refusals += min(len(want), 1)
				if (len(want) > 0) != (len(have) > 0) {
					v := slices.Concat(want, have)[0]
					differences[fmt.Sprintf("%s %s, only in the survey %t: %.60s", request.API.Name(), v.Check, len(have) > 0, v.Expected)]++
				}
			}
			if len(differences) > 0 || refusals == 0 || got.IgnoresNamespaces != profile.IgnoresNamespaces {
				t.Errorf("of %d requests %d are refused; it differs in %v; unknown: %q", len(traffic()), refusals, differences, found.Unknown)
			}
		})
	}
}

func TestTheProvidersOwnStatusAndWordsAreKept(t *testing.T) {
	t.Parallel()
	const tooLong = `{"model":"m","messages":[{"role":"user","content":"Hi."}],"tools":[{"type":"function","function":{"name":"f"}},{"type":"function","function":{"name":"` +
		"a123456789a123456789a123456789a123456789a123456789a123456789a123456789" + `"}}]}`
	for name, c := range map[string]struct{ path, body string }{
		"openai": {"/chat/completions", tooLong}, "mistral": {"/chat/completions", tooLong}, "openrouter-meta": {"/chat/completions", tooLong},
		"groq": {"/chat/completions", `{"model":"m","messages":[{"role":"user","content":"Hi."}],"verbosity":"low"}`},
		"xai":  {"/responses", `{"model":"m","input":"Hi.","tools":[{"type":"namespace","name":"n","tools":[{"type":"function","name":"f"}]}]}`},
	} {
		original := mockupstream.New(mockupstream.Options{Profile: must(provider.Named(name))})
		profile, _ := surveyed(t, original)
		want := must(to(original)(t.Context(), c.path, c.body, nil)).Response
		got := must(to(mockupstream.New(mockupstream.Options{Profile: profile}))(t.Context(), c.path, c.body, nil)).Response
		if got.Status != want.Status || !wire.SameJSON(got.Body, want.Body) {
			t.Errorf("%s answers %d %s, and its survey %d %s", name, want.Status, want.Body, got.Status, got.Body)
		}
	}
}

func TestAPassingErrorMakesNoRule(t *testing.T) {
	t.Parallel()
	mock, count := mockupstream.New(mockupstream.Options{}), 0
	steady, _ := surveyed(t, mock)
	flaky, _ := surveyed(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count++
		if count%23 == 0 {
			wire.WriteJSON(w, http.StatusInternalServerError, wire.Error{Message: "Oops."}.Body())
			return
		}
		mock.ServeHTTP(w, r)
	}))
	if wire.Encode(flaky.Rules) != wire.Encode(steady.Rules) {
		t.Errorf("got %d rules, and without errors %d", len(flaky.Rules), len(steady.Rules))
	}
}

func TestEveryRuleThatAProfileCanHaveIsAsked(t *testing.T) {
	_, rules := survey.Plan(survey.Options{APIs: apis.All()})
	for _, check := range provider.Checks() {
		if !slices.Contains(slices.Concat(rules...), string(check)) {
			t.Errorf("no question is about %s", check)
		}
	}
}

func TestARefusedKindOfItemMakesNoRuleAboutItsID(t *testing.T) {
	t.Parallel()
	mock := mockupstream.New(mockupstream.Options{})
	profile, found := surveyed(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(must(io.ReadAll(r.Body)))
		if strings.Contains(body, "custom_tool_call") {
			wire.WriteJSON(w, http.StatusBadRequest, wire.Error{Message: "Unknown item."}.Body())
			return
		}
		r.Body = io.NopCloser(strings.NewReader(body))
		mock.ServeHTTP(w, r)
	}))
	if profile.Has(provider.ItemIDPrefix) || !strings.Contains(strings.Join(found.Unknown, "\n"), `item-id-prefix "custom_tool_call"`) {
		t.Errorf("it has the rule, or does not say that it is unknown: %q", found.Unknown)
	}
}
