package features_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/faulty"
)

func TestEveryScenarioStatesItsReachAndCapability(t *testing.T) {
	loaded, err := builtInSuite()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range loaded.Scenarios {
		if s.Capability == "" || !slices.Contains(s.Tags, "reach:"+string(s.Reach)) {
			t.Errorf("%s has the tags %v", s.ID, s.Tags)
		}
	}
}

// withSecondFault puts another fault in front of a built-in translator, and declines sockets.
func withSecondFault(name string, request, reply func(string) string) *trial {
	inner, _ := lists.First(append(faulty.All(), faulty.Controls()...), func(t faulty.Translator) bool { return t.Name == name })
	return &trial{name: name, options: runner.Options{Targets: []translators.Target{translators.Handler(name, func(upstream string) http.Handler {
		next := inner.Handler(upstream, nil, nil)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodPost {
				w.WriteHeader(http.StatusUpgradeRequired)
				return
			}
			body, _ := io.ReadAll(r.Body)
			r.Body, r.ContentLength = io.NopCloser(strings.NewReader(request(string(body)))), -1
			next.ServeHTTP(editedReply{w, reply}, r)
		})
	})}}}
}

type editedReply struct {
	http.ResponseWriter
	edit func(string) string
}

func (w editedReply) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.ResponseWriter, w.edit(string(p)))
	return len(p), err
}

func without(body, list, kind string) string {
	if !gjson.Get(body, list).IsArray() {
		return body
	}
	return rawjson.With(body, list, gjson.Get(body, list+`.#(type!="`+kind+`")#`).Raw)
}

// outline lists the everyday causes and the capabilities that do not simply work.
func outline(r *result.Result) (causes, states string) {
	for _, c := range lists.Only(r.Causes, func(c *result.Cause) bool { return c.Reach == result.Everyday }) {
		causes += fmt.Sprintln(c.Rule, c.Traits, c.Capability, c.Scenarios[0])
	}
	for _, s := range r.Capabilities {
		if s.State == result.Broken {
			states += string(s.ID) + " "
		}
	}
	return causes, strings.TrimSpace(states)
}

func TestCausesAreBugsAndBreakOnlyTheirCapabilities(t *testing.T) {
	t.Parallel()
	arguments := regexp.MustCompile(`"(arguments|delta)":"\{(\\.|[^"\\])*\}"`)
	builtIn := func(name string) *trial { return builtInTrial(t, faulty.Translator{Name: name}, suite.Filter{}) }
	cases := []struct {
		*trial
		causes []string
		broken string
	}{{
		withSecondFault("declining", func(body string) string {
			return without(without(body, "tools", "namespace"), "input", "additional_tools")
		}, strings.Clone),
		[]string{"tool-lost [in a namespace] mcp ", "tool-lost [in additional_tools] code-mode "}, "mcp code-mode",
	}, {
		withSecondFault("no-restore", strings.Clone, func(reply string) string { return arguments.ReplaceAllString(reply, `"$1":"{}"`) }),
		[]string{"name-not-restored [in a namespace] mcp ", "arguments-changed [] shell "}, "shell mcp",
	}, {
		withSecondFault("declining", func(body string) string {
			if strings.Contains(body, "input_image") {
				return without(body, "tools", "function")
			}
			return body
		}, strings.Clone),
		[]string{"tool-lost [] images "}, "images",
	}, {
		builtIn("no-cap"), []string{"name-length [] long-names name-length/"}, "long-names",
	}, {
		builtIn("restores-from-the-frame"), []string{"name-not-restored "}, "websocket",
	}, {
		builtIn("drops-lite-header"), []string{"option-lost [x-openai-internal-codex-responses-lite in a lite request] code-mode "}, "code-mode",
	}}
	var trials []*trial
	for _, c := range cases {
		trials = append(trials, c.trial)
	}
	runAll(t, trials)
	for _, c := range cases {
		causes, broken := outline(c.Result)
		if broken != c.broken || slices.ContainsFunc(c.causes, func(want string) bool { return !strings.Contains(causes, want) }) {
			t.Errorf("%s breaks %q, want %q, by:\n%s", c.name, broken, c.broken, causes)
		}
		const screen = 50
		if report := reports.Terminal(c.Result, false); strings.Count(report, "\n") > screen {
			t.Errorf("%s has a long report:\n%s", c.name, report)
		}
	}
}

func TestABugThatHitsOnlyOtherClientsIsOneCause(t *testing.T) {
	t.Parallel()
	run := withSecondFault("declining", strings.Clone, func(reply string) string {
		if strings.HasPrefix(reply, "{") {
			return strings.Replace(reply, `"output":`, `"choices":`, 1)
		}
		return reply
	})
	runAll(t, []*trial{run})
	if causes := causesUnder("unreadable-reply", run.Result); len(causes) != 1 || causes[0].Reach != result.OtherClients {
		t.Errorf("got %d causes", len(causes))
	}
}

func causesUnder(rule string, r *result.Result) []*result.Cause {
	return lists.Only(r.Causes, func(c *result.Cause) bool { return c.Rule == rule })
}

func TestARareBugDoesNotHideACommonOneOverASocket(t *testing.T) {
	t.Parallel()
	inner, _ := lists.First(faulty.All(), func(t faulty.Translator) bool { return t.Name == "drops-prewarm-input" })
	dropsEncryptedTasks := func(upstream string) http.Handler {
		next := inner.Handler(upstream, nil, nil)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "gAAAAAB") {
				r.Body, r.ContentLength = io.NopCloser(strings.NewReader(without(string(body), "input", "agent_message"))), -1
			} else {
				r.Body = io.NopCloser(bytes.NewReader(body))
			}
			next.ServeHTTP(w, r)
		})
	}
	run := &trial{name: inner.Name, filter: suite.Filter{Level: judge.Hardened, IDs: []string{"prompts/encrypted-task", "websocket"}}}
	run.options.Targets = []translators.Target{translators.Handler(inner.Name, dropsEncryptedTasks)}
	runAll(t, []*trial{run})
	if causes, broken := outline(run.Result); len(causesUnder("message-lost", run.Result)) != 2 || broken != "websocket" {
		t.Errorf("it breaks %q, by:\n%s", broken, causes)
	}
}
