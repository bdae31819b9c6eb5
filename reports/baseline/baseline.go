// Package baseline lets a run pass while the translator still has known failures.
//
// A baseline is text, with one failure a line, so that a review shows what was
// excused and a fix deletes a line:
//
//	# A comment
//	format 1
//	hazard-3/flat-tool-named-like-an-alias history-wrong-tool  # so is this
//	isolation/two-namespaces blocked
//
// An entry is a scenario id and a rule id, or the word blocked. A failure that is
// not listed fails the run, and so does an entry for a failure that did not
// happen. There are no patterns: they would excuse failures that nobody has seen.
package baseline

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/judging/result"
)

const (
	format = 1
	header = `# Known toolcert failures: a scenario and a rule that it breaks, one pair a line.
# Use with --baseline. Remove a line when it is fixed, or run with --write-baseline.
format 1`
)

// Baseline is a file of known failures.
type Baseline struct {
	path  string
	lines []fileLine
	crlf  bool
}

type fileLine struct {
	text string // as it was written, with any comment
	entry
}

// entry is a failure, in lower case.
type entry struct{ scenario, rule string }

func entryOf(scenario, rule string) entry {
	return entry{strings.ToLower(scenario), strings.ToLower(rule)}
}

var (
	comment  = regexp.MustCompile(`(^|\s)#.*`)
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// maxSize is room for a hundred thousand lines, where the suite has a few hundred scenarios.
const maxSize = 16 << 20

// Load reads the baseline at path. Its error wraps fs.ErrNotExist if there is none.
func Load(path string) (*Baseline, error) {
	text, err := storage.ReadFile(path, maxSize)
	if err != nil {
		return nil, fmt.Errorf("reading the baseline: %w", err)
	}
	return Parse(path, text)
}

// Parse reads the text of the baseline at path. No text is an empty baseline.
func Parse(path, text string) (*Baseline, error) {
	b := &Baseline{path: path, crlf: strings.Contains(text, "\r\n")}
	if text == "" {
		text = header
	}
	started := false
	for raw := range strings.Lines(lineEnds.Replace(strings.TrimPrefix(text, "\ufeff"))) {
		line := fileLine{text: strings.TrimSuffix(raw, "\n")}
		words := strings.Fields(comment.ReplaceAllString(line.text, ""))
		var problem string
		switch {
		case len(words) == 0:
		case !started:
			started, problem = true, formatProblem(words)
		case len(words) == 2:
			line.entry = entryOf(words[0], words[1])
		default:
			problem = "an entry is one scenario id and one rule id"
		}
		if problem != "" {
			return nil, fmt.Errorf("%s:%d: %s; found %q", path, len(b.lines)+1, problem, display.Clip(line.text, 100))
		}
		b.lines = append(b.lines, line)
	}
	if !started {
		b.lines = append(b.lines, fileLine{text: fmt.Sprint("format ", format)})
	}
	return b, nil
}

func formatProblem(words []string) string {
	number, err := strconv.Atoi(words[len(words)-1])
	switch {
	case len(words) != 2 || !strings.EqualFold(words[0], "format") || err != nil || number < 1:
		return `a baseline is UTF-8 text whose first line, after any # comments, is "format 1"`
	case number > format:
		return fmt.Sprintf("this toolcert reads baselines up to format %d, so upgrade it", format)
	}
	return ""
}

// String is the text of the file.
func (b *Baseline) String() string {
	end := "\n"
	if b.crlf {
		end = "\r\n"
	}
	var out strings.Builder
	for _, line := range b.lines {
		out.WriteString(line.text + end)
	}
	return out.String()
}

// Apply marks the listed failures of r as known, and records the stale lines in r.
func (b *Baseline) Apply(r *result.Result) {
	listed := b.listed()
	for _, s := range r.Scenarios {
		if s.Verdict == result.Blocked && r.Incomplete != "" {
			continue // no line excuses what a run did not get to
		}
		for i, f := range s.Findings {
			s.Findings[i].Known = listed[entryOf(s.ID, f.Rule)]
		}
		if excuses(listed, s) {
			s.Verdict = result.Known
		}
	}
	r.Stale = b.stale(r)
	if why := b.otherProfile(r); why != "" {
		r.Notes = append(r.Notes, fmt.Sprintf("%s may not fit, since %s", b.path, why))
	}
	r.Tally()
}

// Excuses reports whether the scenario fails, and only as the baseline lists.
func (b *Baseline) Excuses(s *result.Scenario) bool { return excuses(b.listed(), s) }

func excuses(listed map[entry]bool, s *result.Scenario) bool {
	faults := s.Faults()
	return len(faults) > 0 && !slices.ContainsFunc(faults, func(rule string) bool { return !listed[entryOf(s.ID, rule)] })
}

// Update removes the failures that r no longer has, adds its new ones if it accepts them, and says
// how many lines that was. Comments stay, and so does every line of a scenario that r did not judge.
// A run without a verdict, or under another profile, changes nothing, and is an error.
func (b *Baseline) Update(r *result.Result, accepts bool) (added, removed int, err error) {
	if why := cmp.Or(r.NoVerdict(), b.otherProfile(r)); why != "" {
		return 0, 0, fmt.Errorf("%s is left as it was, since %s", b.path, why)
	}
	if accepts {
		b.nameProfile(r)
	}
	listed := b.listed()
	for _, s := range r.Scenarios {
		for _, rule := range s.Faults() {
			if e := entryOf(s.ID, rule); accepts && !listed[e] {
				b.lines = append(b.lines, fileLine{s.ID + " " + rule, e})
				added++
			}
		}
	}
	b.Apply(r)
	for _, stale := range slices.Backward(r.Stale) {
		if !stale.Unknown {
			b.lines = slices.Delete(b.lines, stale.Line-1, stale.Line)
			removed++
		}
	}
	r.Stale = nil
	for _, stale := range b.stale(r) {
		r.Notes = append(r.Notes, fmt.Sprintf("line %d of %s is kept, though %s; remove it, or --baseline will fail", stale.Line, b.path, stale.Why))
	}
	return added, removed, nil
}

func (b *Baseline) listed() map[entry]bool {
	listed := map[entry]bool{}
	for _, line := range b.lines {
		listed[line.entry] = true
	}
	return listed
}

func (b *Baseline) stale(r *result.Result) []result.StaleLine {
	// An unselected scenario is present and nil.
	scenarios, families := map[string]*result.Scenario{}, map[string]bool{}
	for _, id := range r.Unselected {
		scenarios[strings.ToLower(id)] = nil
	}
	for _, s := range r.Scenarios {
		scenarios[strings.ToLower(s.ID)] = s
	}
	for id := range scenarios {
		families[familyOf(id)] = true
	}
	var all []result.StaleLine
	for i, line := range b.lines {
		stale := result.StaleLine{File: b.path, Line: i + 1, Entry: line.scenario + " " + line.rule}
		s, loaded := scenarios[line.scenario]
		switch {
		case s != nil:
			stale.Why = whyStale(line.entry, s)
		// Any other line may belong to feature files that this run did not load.
		case !loaded && r.Scope != result.Custom && families[familyOf(line.scenario)]:
			stale.Why, stale.Unknown = "no scenario has that id", true
		}
		if stale.Why != "" {
			all = append(all, stale)
		}
	}
	return all
}

func familyOf(id string) string {
	family, _, _ := strings.Cut(id, "/")
	return family
}

func whyStale(e entry, s *result.Scenario) string {
	switch {
	case s.Verdict == result.Passed:
		return "the scenario passes now"
	case s.LeftOut:
		return ""
	case s.Verdict == result.NotApplicable:
		return "the scenario does not apply to this translator"
	case s.Verdict != result.Known, slices.Contains(s.Faults(), e.rule):
		return "" // a new failure may hide an old one, and fails the run anyway
	case e.rule == string(result.Blocked):
		return "the scenario is no longer blocked"
	}
	return "the scenario no longer breaks that rule"
}
