package certificate

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/scenarios/release"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/wire"
)

// ErrUnknownSuite marks a certificate that this toolcert has nothing to check against.
var ErrUnknownSuite = errors.New("it names a suite that no toolcert up to this version has released, so it cannot be checked")

// Verify judges the evidence in dir again, and holds it to the suite that it names.
// An error means that dir has no certificate that can be checked.
func Verify(dir string, released release.Manifests) (*Review, error) {
	c, err := read(dir)
	if err != nil {
		return nil, err
	}
	v := &Review{Claims: c.Claims, manifest: released.Find(c.Suite, c.Toolcert), dir: dir, files: map[string]string{}}
	v.readFiles(c.Files)
	if len(v.Problems) > 0 {
		return v, nil
	}
	if v.manifest == nil {
		return nil, fmt.Errorf("%s: %w: %s of toolcert %s. Either it was changed, or it needs a later toolcert than %s",
			filepath.Join(dir, File), ErrUnknownSuite, c.Suite, c.Toolcert, version.String())
	}
	r, err := reports.Parse(v.files[ResultFile])
	if err != nil {
		v.problem("%s cannot be read: %v", ResultFile, err)
		return v, nil
	}
	today := released.Newest()
	v.earlier = v.manifest != today
	v.review(r)
	if v.earlier && len(v.Problems) == 0 {
		v.noteChanges(r, today)
	}
	return v, nil
}

// readFiles checks each digest, and that there is no evidence without one.
func (v *Review) readFiles(digests map[string]string) {
	present := map[string]bool{}
	// Only regular files are read: a stranger's link could lead anywhere, and a pipe could hang.
	err := fs.WalkDir(os.DirFS(v.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		isEvidence := strings.HasPrefix(name+"/", evidenceDir+"/")
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && !isEvidence:
			return fs.SkipDir
		case isEvidence && strings.HasSuffix(name, ".json") && digests[name] == "":
			v.problem("%s is not listed in the certificate", name)
		}
		present[name] = entry.Type().IsRegular()
		return nil
	})
	if err != nil {
		v.problem("%v", err)
	}
	for _, name := range []string{ResultFile, reportFile, badgeFile} {
		if digests[name] == "" {
			v.problem("the certificate has no digest of %s", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		if !present[name] {
			v.problem("%s is missing", name)
			continue
		}
		switch text, err := storage.ReadFile(filepath.Join(v.dir, name), storage.MaxResultSize); {
		case err != nil:
			v.problem("%v", err)
		case digest(text) != digests[name]:
			v.problem("%s has been changed", name)
		default:
			v.files[name] = text
		}
	}
}

func (v *Review) review(r *result.Result) {
	profile := v.manifest.Profile(r.Profile)
	_, unknownClient := client.Named(string(r.Client))
	if err := errors.Join(checkWhole(r), unknownClient); err != nil {
		v.problem("%v", err)
	}
	if profile == nil {
		v.problem("toolcert %s has no profile %s", v.manifest.Toolcert, r.Profile)
		return
	}
	if len(r.Translator.Styles) == 0 {
		v.problem("%s names no style", ResultFile)
	}
	listed := r.ByID()
	for _, want := range v.manifest.Scenarios { // the suite says what each scenario counts against
		if s := listed[want.ID]; s != nil {
			s.Reach, s.Capability = want.Reach, want.Capability
		}
	}
	r.Unchecked = nil
	for _, s := range r.Scenarios {
		v.judgeAgain(s, judge.Setting{Profile: profile, Client: r.Client, Rules: v.manifest.Rules})
	}
	v.compareWithSuite(r, profile)
	r.Tally()
	v.compareClaims(claimsOf(r))
}

func (v *Review) compareClaims(derived Claims) {
	shown := derived.Award()
	if v.manifest.PlainBadge {
		v.Limits, shown = derived.Limits, string(derived.Level)
	}
	stated, found := gjson.Parse(wire.Encode(v.Claims)).Map(), gjson.Parse(wire.Encode(derived)).Map()
	claims := maps.Clone(stated)
	maps.Copy(claims, found)
	for _, claim := range slices.Sorted(maps.Keys(claims)) {
		if stated[claim].Raw != found[claim].Raw {
			v.problem("%s: the certificate says %s, and the evidence gives %s", claim, cmp.Or(stated[claim].Raw, "nothing"), cmp.Or(found[claim].Raw, "nothing"))
		}
	}
	if !strings.Contains(v.files[badgeFile], ">"+html.EscapeString(shown)+"</text>") {
		v.problem("%s does not show the level %s", badgeFile, shown)
	}
	if working := derived.Working(); working != "" && !strings.Contains(v.files[badgeFile], ">"+working+"</text>") {
		v.problem("%s does not show the capabilities: %s", badgeFile, working)
	}
}

// judgeAgain replaces a scenario's verdict with the one that its evidence gives.
func (v *Review) judgeAgain(s *result.Scenario, setting judge.Setting) {
	name := evidenceFile(s.ID)
	var e evidence
	if text, ok := v.files[name]; ok {
		if err := storage.Decode(text, format, &e); err != nil {
			v.problem("%s cannot be read: %v", name, err)
		} else if e.Scenario != s.ID {
			v.problem("%s is the evidence of %s", name, e.Scenario)
		}
	} else if s.Verdict == result.Blocked {
		return // it was never played, which needs no proof
	}
	s.Plays = e.Plays
	for _, play := range s.Plays {
		v.Turns += len(play.Turns)
	}
	stated := *s
	s.JudgeAgain(setting)
	switch {
	case stated.Verdict == s.Verdict && slices.Equal(stated.Faults(), s.Faults()):
	case len(s.Plays) == 0:
		v.problem("%s is listed as %s, and has no evidence", s.ID, stated.Verdict)
	case v.earlier && stated.Faults() != nil:
		// A failure earns nothing, and the judge may since have lost a false alarm.
		*s = stated
	default:
		v.problem("%s is listed as %s, and its evidence gives %s", s.ID, outcome(&stated), outcome(s))
	}
}

func outcome(s *result.Scenario) string {
	if s.Faults() == nil {
		return string(s.Verdict)
	}
	return fmt.Sprintf("%s (%s)", s.Verdict, strings.Join(s.Faults(), ", "))
}
