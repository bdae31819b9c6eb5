package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// runAction runs the last step of action.yml as GitHub would. It returns the
// log, the job summary and the exit code.
func runAction(t *testing.T, inputs map[string]string) (log, summary string, code int) {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the action needs a Unix bash")
	}
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	text, err := os.ReadFile("../../action.yml")
	if err != nil || yaml.Unmarshal(text, &action) != nil {
		t.Fatal("action.yml cannot be read:", err)
	}
	step, dir := action.Runs.Steps[len(action.Runs.Steps)-1], t.TempDir()
	if strings.Contains(step.Run, "${{") {
		t.Fatal("an expression in the script would let an input run as code")
	}
	binary, _ := exec.LookPath("toolcert")
	if err := os.Symlink(filepath.Dir(binary), filepath.Join(dir, "toolcert")); err != nil {
		t.Fatal(err)
	}
	bash := exec.CommandContext(t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	bash.Dir, bash.Env = dir, append(os.Environ(), "RUNNER_TEMP="+dir, "GITHUB_STEP_SUMMARY=summary.md", "GITHUB_REPOSITORY=me/my-proxy")
	for variable, expression := range step.Env {
		name := strings.TrimPrefix(strings.Trim(expression, "${} "), "inputs.")
		value, given := inputs[name]
		if !given {
			value = action.Inputs[name].Default
		}
		bash.Env = append(bash.Env, variable+"="+value)
	}
	output, _ := bash.CombinedOutput()
	written, _ := os.ReadFile(filepath.Join(dir, "summary.md"))
	return string(output), string(written), bash.ProcessState.ExitCode()
}

func TestAction(t *testing.T) {
	const proxy = `toolcert proxy --listen "127.0.0.1:$PORT" --upstream {upstream}`
	for _, c := range []struct {
		inputs       map[string]string
		code         int
		log, summary string
	}{
		{map[string]string{"command": proxy, "args": "--id\nround-trip\n\n", "reach": "everyday", "reports": "my reports"}, exitConforms, `::notice .*me/my-proxy: no failure in a partial run`, "✅"},
		{
			map[string]string{"command": proxy + " --style responses --upstream-key my-private-one", "args": "--id=round-trip\r\n--profile=no-namespaces", "api-key": "sk-private-0123456789"},
			exitFails, `(?s)^::stop-commands::\w{32}\n.*FAIL.*\n::\w{32}::\n::notice .*\n::error title=`, "❌",
		},
		{map[string]string{"command": proxy, "baseline": "$(echo no) such"}, exitBadInput, `no baseline at \$\(echo no\) such`, ""},
		{nil, exitBadInput, "Set the command input", ""},
	} {
		log, summary, code := runAction(t, c.inputs)
		if code != c.code || !regexp.MustCompile(c.log).MatchString(log) || !strings.Contains(summary, c.summary) || strings.Contains(log+summary, "-private") {
			t.Errorf("%v exited with %d:\n%s\n%s", c.inputs, code, log, summary)
		}
	}
}
