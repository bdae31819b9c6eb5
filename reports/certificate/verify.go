package certificate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/client"
	"github.com/toolcert/toolcert/internal/plain"
	"github.com/toolcert/toolcert/internal/result"
	"github.com/toolcert/toolcert/internal/stored"
	"github.com/toolcert/toolcert/internal/suite"
	"github.com/toolcert/toolcert/internal/version"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/wire"
)

// Review is what Verify found. Its texts quote the certificate, so they are outside text.
type Review struct {
	// Claims are as the certificate states them.
	Claims
	// Problems are the ways in which the evidence does not support the claims.
	Problems []string
	// Notes say what has changed since, and so what could not be checked.
	Notes []string
	// Turns counts the exchanges that were judged again.
	Turns int

	otherSuite bool
	dir        string
	files      map[string]string // the text of each file that has its digest
}

func (v *Review) problem(format string, args ...any) {
	v.Problems = append(v.Problems, fmt.Sprintf(format, args...))
}

// One edit can bring a problem for every scenario. This many show what kind it is.
const maxShown = 20

// String is the review for a terminal. Its last line is the verdict.
func (v *Review) String() string {
	var lines []string
	for _, problem := range v.Problems[:min(len(v.Problems), maxShown)] {
		lines = append(lines, "problem: "+problem)
	}
	if len(v.Problems) > maxShown {
		lines = append(lines, fmt.Sprintf("and %d more problems", len(v.Problems)-maxShown))
	}
	for _, note := range v.Notes {
		lines = append(lines, "note: "+note)
	}
	if len(v.Problems) > 0 {
		lines = append(lines, fmt.Sprintf("FAIL the evidence does not support the certificate of %s", v.Translator))
	} else {
		caveat := ""
		if v.otherSuite {
			caveat = ", on another suite than today's"
		}
		lines = append(lines, fmt.Sprintf("PASS the evidence supports level %s for %s%s (profile %s; client %s; %d exchanges judged again)",
			v.Level, v.Translator, caveat, v.Profile, v.Client, v.Turns))
	}
	for i, line := range lines {
		lines[i] = plain.Line(line) + "\n"
	}
	return strings.Join(lines, "")
}

// Verify judges the evidence in dir again, and holds it to builtIn if that is
// the suite that it was made with. An error means that dir has no certificate to check.
func Verify(dir string, builtIn *suite.Suite) (*Review, error) {
	c, err := read(dir)
	if err != nil {
		return nil, err
	}
	v := &Review{Claims: c.Claims, dir: dir, files: map[string]string{}}
	if c.Toolcert != version.String() {
		v.Notes = append(v.Notes, fmt.Sprintf("it was made by toolcert %s, and is judged here by the rules of %s", c.Toolcert, version.String()))
	}
	if v.otherSuite = c.Suite != builtIn.Digest(); v.otherSuite {
		v.Notes = append(v.Notes, "the suite has changed since, so only the toolcert that made the certificate can check that it covers every scenario")
	}
	v.readFiles(c.Files)
	if len(v.Problems) > 0 {
		return v, nil
	}
	r, err := reports.Parse(v.files[ResultFile])
	if err != nil {
		v.problem("%s cannot be read: %v", ResultFile, err)
		return v, nil
	}
	v.review(r, builtIn)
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
		switch text, err := stored.ReadFile(filepath.Join(v.dir, name)); {
		case err != nil:
			v.problem("%v", err)
		case digest(text) != digests[name]:
			v.problem("%s has been changed", name)
		default:
			v.files[name] = text
		}
	}
}

func (v *Review) review(r *result.Result, builtIn *suite.Suite) {
	profile, profileErr := provider.Named(r.Profile)
	model, modelErr := client.Named(string(r.Client))
	if err := errors.Join(checkWhole(r), profileErr, modelErr); err != nil {
		v.problem("%v", err)
		return
	}
	if len(r.Translator.Styles) == 0 {
		v.problem("%s names no style", ResultFile)
	}
	for _, s := range r.Scenarios {
		v.judgeAgain(s, profile, model)
	}
	if v.otherSuite {
		v.noteUncovered(r, builtIn)
	} else {
		v.holdToSuite(r, builtIn, profile)
	}
	r.Tally()
	derived := claimsOf(r)
	stated, found := gjson.Parse(wire.Encode(v.Claims)).Map(), gjson.Parse(wire.Encode(derived)).Map()
	claims := maps.Clone(stated)
	maps.Copy(claims, found)
	for _, claim := range slices.Sorted(maps.Keys(claims)) {
		if stated[claim].Raw != found[claim].Raw {
			v.problem("%s: the certificate says %s, and the evidence gives %s", claim, orNothing(stated[claim].Raw), orNothing(found[claim].Raw))
		}
	}
	if !strings.Contains(v.files[badgeFile], ">"+string(derived.Level)+"</text>") {
		v.problem("%s does not show the level %s", badgeFile, derived.Level)
	}
}

// judgeAgain replaces a scenario's verdict with the one that its evidence gives.
func (v *Review) judgeAgain(s *result.Scenario, profile *provider.Profile, model client.Model) {
	stated, statedFaults, name := s.Verdict, s.Faults(), evidenceFile(s.ID)
	var e evidence
	if text, ok := v.files[name]; ok {
		if err := stored.Decode(text, format, &e); err != nil {
			v.problem("%s cannot be read: %v", name, err)
		} else if e.Scenario != s.ID {
			v.problem("%s is the evidence of %s", name, e.Scenario)
		}
	} else if stated == result.Blocked {
		return // it was never played, which needs no proof
	}
	s.Plays = e.Plays
	for _, play := range s.Plays {
		v.Turns += len(play.Turns)
	}
	switch s.Decide(profile, model); {
	case len(s.Plays) == 0 && stated != s.Verdict:
		v.problem("%s is listed as %s, and has no evidence", s.ID, stated)
	case stated != s.Verdict || !slices.Equal(statedFaults, s.Faults()):
		v.problem("%s is listed as %s, and its evidence gives %s", s.ID, outcome(stated, statedFaults), outcome(s.Verdict, s.Faults()))
	}
}

func outcome(verdict result.Verdict, faults []string) string {
	if len(faults) == 0 {
		return string(verdict)
	}
	return fmt.Sprintf("%s (%s)", verdict, strings.Join(faults, ", "))
}

func orNothing(text string) string { return cmp.Or(text, "nothing") }
