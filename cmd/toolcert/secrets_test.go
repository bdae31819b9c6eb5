package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/reports"
)

// toolcert runs the command in dir. It returns what it printed, and its exit code.
func toolcert(t *testing.T, dir string, environment []string, args ...string) (string, int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "toolcert", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), append(environment, "GORACE=atexit_sleep_ms=0")...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func allFiles(t *testing.T, dir string) string {
	t.Helper()
	var all strings.Builder
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		all.Write(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

// plantedSecret makes a secret of some shape. Every five letters in a row of one hold "zq".
func plantedSecret(random *rand.Rand) string {
	alphabet := []string{"abcdefgh", "ABCDEFGH0123456789", "a-_.1", "a/+=1", "a&<>é!"}[random.IntN(5)]
	letters, secret := []rune(alphabet), "zq"
	for range 3 + random.IntN(10) {
		secret += string(letters[random.IntN(len(letters))]) + "zq"
	}
	return secret
}

var planted, randomID = regexp.MustCompile(`zq.{1,6}zq`), regexp.MustCompile(`[a-z]_[a-z2-7]{26}`)

// findPlanted returns the text around the first piece of a planted secret. A random id may hold its letters by chance.
func findPlanted(text string) string {
	for _, span := range planted.FindAllStringIndex(text, -1) {
		if around := text[max(0, span[0]-80):min(len(text), span[1]+40)]; planted.MatchString(randomID.ReplaceAllString(around, "")) {
			return around
		}
	}
	return ""
}

func TestAPlantedSecretIsInNothingThatIsWritten(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, dir := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
			plant := func() string { return plantedSecret(random) }
			word := func() string {
				return strings.NewReplacer("/", "", "&", "", "<", "", ">", "", "é", "").Replace(plant())
			}
			leak := []string{"error", "output", "dying"}[seed%3]
			args := []string{"run", "--id", "round-trip", "--id", "secrets"}
			switch seed {
			case 0:
				leak = "some" // a proxy that fails every probe is waited for
				args = []string{"certify", "--name", "a", "--version", "1", "--out", "certificate", "--require", "hardened"}
			case 3:
				args = []string{"fuzz", "--cases", "3", "--seed", "1"}
			}
			for _, format := range reports.Formats() {
				if args[0] != "fuzz" {
					args = append(args, "--report", format.Name+":"+format.Name)
				}
			}
			args = append(args, "--api-key", plant(), "--header", "X-Team: "+plant(), "--header", "Cookie: sid="+word(), "--")
			command := []string{"env", "X_API_KEY=" + word(), "testproxy", "--leak", leak, "--upstream-key", word(), "--database", "postgres://me:" + word() + "@localhost/db"}
			if seed%2 == 1 { // as the Action has it
				command = []string{"sh", "-c", strings.Join(command, " ")}
			}
			printed, code := toolcert(t, dir, []string{"INHERITED_TOKEN=" + plant(), "SESSION=" + word()}, append(args, command...)...)
			written := printed + allFiles(t, dir)
			if found := findPlanted(written); found != "" {
				t.Errorf("a secret is in: %s", found)
			}
			if code != exitFails || !strings.Contains(written, "[credential]") {
				t.Errorf("exit code %d, so the proxy's leak was not reported:\n%.2000s", code, printed)
			}
		})
	}
}

// wordsOfTraffic lists what a key or a header could be mistaken for.
func wordsOfTraffic(t *testing.T, dir string) []string {
	words := regexp.MustCompile(`[\w./-]{3,40}`).FindAllString(allFiles(t, dir), -1)
	random := regexp.MustCompile(`[0-9a-f]{12}|\d{3}|mock\d`)
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), random.MatchString)
}

func TestNoHeaderOrKeyChangesAVerdict(t *testing.T) {
	verdicts := func(t *testing.T, dir string, args ...string) string {
		args = append([]string{"run", "--id", "secrets", "--id", "conversations/text-and-calls", "--id", "errors", "--report", "json:result.json"}, args...)
		if printed, code := toolcert(t, dir, nil, args...); code > exitFails {
			t.Fatal(printed)
		}
		var lines []string
		for _, scenario := range gjson.Get(allFiles(t, dir), "scenarios").Array() {
			lines = append(lines, scenario.Get("[id,verdict]").Raw)
			for _, rule := range scenario.Get("findings.#.rule").Array() {
				lines = append(lines, scenario.Get("id").Str+" breaks "+rule.Str)
			}
		}
		slices.Sort(lines)
		return strings.Join(lines, "\n")
	}
	for seed, translator := range []string{"reference", "forwards-client-key", "no-restore"} {
		t.Run(translator, func(t *testing.T) {
			t.Parallel()
			dir, random := t.TempDir(), rand.New(rand.NewPCG(uint64(seed), 0))
			verdicts(t, dir, "--translator", "no-sequence-numbers")
			words := wordsOfTraffic(t, dir)
			random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
			words = append([]string{"assistant", "tool_calls", "application/json", "mcp__files", "response.completed", "output"}, words...)
			want := verdicts(t, dir, "--translator", translator)
			for i, key := range words[:12] {
				args := []string{"--translator", translator, "--api-key=" + key, "--header", "X-Title: Coding " + key}
				for j, word := range words[12+i*10:][:10] {
					args = append(args, "--header", fmt.Sprintf("X-Token-%d: %s", j, word))
				}
				if got := verdicts(t, dir, args...); got != want {
					t.Errorf("with %q:\n%s\nwithout:\n%s", args, got, want)
				}
			}
		})
	}
}
