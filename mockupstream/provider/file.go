package provider

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// The longest built-in profile has 7 KB.
const maxFileSize = 1 << 20

// baseProfile holds the rules that every profile has.
const baseProfile = "base/sdk"

// IsFile tells a profile's file from its name: it ends in .yaml or .yml, or has a folder in it.
func IsFile(nameOrFile string) bool {
	extension := strings.ToLower(filepath.Ext(nameOrFile))
	return extension == ".yaml" || extension == ".yml" || strings.ContainsAny(nameOrFile, `/\`)
}

// Find returns the profile with that name, or the one in that file.
func Find(nameOrFile string) (*Profile, error) {
	if !IsFile(nameOrFile) {
		return Named(nameOrFile)
	}
	file, err := os.Open(nameOrFile)
	if err != nil {
		return nil, fmt.Errorf("reading the profile: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("reading the profile: %w", err)
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s: a profile may have at most %d MiB", nameOrFile, maxFileSize>>20)
	}
	return parse(nameOrFile, text)
}

// mustLoad panics on a bad file: the files are compiled in, and the tests read them all.
func mustLoad(name string) *Profile {
	profile, err := load(name)
	if err != nil {
		panic(err)
	}
	return profile
}

func load(name string) (*Profile, error) {
	if name == apisProfile {
		return loadAPIs()
	}
	text, err := files.ReadFile("profiles/" + strings.ToLower(name) + ".yaml")
	if err != nil {
		return nil, unknownProfile(name)
	}
	return parse(name, text)
}

// File is a profile as it is written down.
type File struct {
	Profile `yaml:",inline"`
	Extends string
	// Unknown is what a survey could not tell. It is for the reader.
	Unknown []string
}

// Base returns the rules that every profile has.
var Base = sync.OnceValue(func() *Profile { return mustLoad(baseProfile) })

// The decoder's words for a key that no field has.
var unknownKey = regexp.MustCompile(`field (\S+) not found in type \S+`)

func parse(name string, text []byte) (*Profile, error) {
	var file File
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	switch err := decoder.Decode(&file); {
	case errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s: the profile is empty", name)
	case err != nil:
		words := strings.NewReplacer("yaml: unmarshal errors:\n  ", "", "yaml: ", "").Replace(err.Error())
		return nil, fmt.Errorf("%s: %s; docs/reference/profiles.md shows the format", name, unknownKey.ReplaceAllString(words, `unknown key "$1"`))
	}
	file.Name = name
	if err := file.validate(text); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if name == baseProfile {
		return &file.Profile, nil
	}
	base, err := load(cmp.Or(file.Extends, baseProfile))
	if err != nil {
		return nil, fmt.Errorf("%s: extends: %w", name, err)
	}
	file.inherit(base)
	return &file.Profile, nil
}

func (p *Profile) inherit(base *Profile) {
	own := p.Rules
	for _, inherited := range base.Rules {
		if !slices.ContainsFunc(own, inherited.isReplacedBy) {
			p.Rules = append(p.Rules, inherited.without(own)...)
		}
	}
	if p.CacheHeaders == nil {
		p.CacheHeaders = base.CacheHeaders
	}
	if p.HostedTools == nil {
		p.HostedTools = base.HostedTools
	}
	if p.Styles == nil {
		p.Styles = base.Styles
	}
	if p.Habits.Source == "" && p.Habits.Shapes == nil && !p.Habits.Reasoning && !p.Habits.ThoughtSignature && p.Habits.CallIDLength == 0 {
		p.Habits = base.Habits
	}
	if p.Envelope.Body+p.Envelope.Prefix == "" && p.Envelope.ByStatus == nil {
		p.Envelope = base.Envelope
	}
	p.IgnoresNamespaces = p.IgnoresNamespaces || base.IgnoresNamespaces
}

// isReplacedBy reports whether own is the same rule, for every API that r is for.
func (r Rule) isReplacedBy(own Rule) bool {
	return own.Check == r.Check && own.In == r.In && own.Field == r.Field && (own.API == "" || own.API == r.API)
}

// without narrows a rule for every API to those for which no own rule replaces it.
func (r Rule) without(own []Rule) []Rule {
	if r.API != "" {
		return []Rule{r}
	}
	var narrowed []Rule
	for _, api := range apis.All() {
		forOne := r
		forOne.API = api.Name()
		if !slices.ContainsFunc(own, forOne.isReplacedBy) {
			narrowed = append(narrowed, forOne)
		}
	}
	if len(narrowed) == len(apis.All()) {
		return []Rule{r}
	}
	return narrowed
}

func (f *File) validate(text []byte) error {
	// The text has been decoded once, so this gives only the lines.
	var lines struct{ Rules []yaml.Node }
	_ = yaml.Unmarshal(text, &lines)
	for i := range f.Rules {
		if err := f.Rules[i].validate(); err != nil {
			return fmt.Errorf("line %d: %w", lines.Rules[i].Line, err)
		}
	}
	const maxCallIDLength = 256
	if length := f.Habits.CallIDLength; length < 0 || length > maxCallIDLength {
		return fmt.Errorf("habits: call-id-length must be between 1 and %d", maxCallIDLength)
	}
	for _, body := range append(slices.Collect(maps.Values(f.Envelope.ByStatus)), f.Envelope.Body) {
		if err := wire.Validate((&Profile{Envelope: Envelope{Body: body}}).Rejection(http.StatusBadRequest, wire.Error{})); err != nil {
			return fmt.Errorf("envelope: %w", err)
		}
	}
	return cmp.Or(allKnown("style", f.Styles, apis.Styles()), allKnown("shape", f.Habits.Shapes, apis.Shapes()))
}

func allKnown[Word ~string](what string, given, known []Word) error {
	for _, word := range given {
		if !slices.Contains(known, word) {
			return fmt.Errorf("unknown %s %q; there are %q", what, word, known)
		}
	}
	return nil
}

// validate refuses a rule that could never be broken, or never be kept.
func (r *Rule) validate() error {
	apiNames := []string{""}
	for _, api := range apis.All() {
		apiNames = append(apiNames, api.Name())
	}
	if err := allKnown("check", []Check{r.Check}, Checks()); err != nil {
		return err
	}
	if !slices.Contains(apiNames, r.API) {
		return fmt.Errorf("unknown api %q; there are %q", r.API, apiNames[1:])
	}
	if r.Status != 0 && (r.Status < http.StatusBadRequest || r.Status > 599) {
		return fmt.Errorf("the status %d is no error", r.Status)
	}
	for _, need := range []struct {
		what   string
		met    bool
		checks []Check
	}{
		{"a limit above 0", r.Limit > 0, []Check{NameLength, ToolCount, CallCount, CallID}},
		{"characters", r.Characters != nil, []Check{NamePattern, NameStart, CallIDPattern}},
		{"a field", r.Field != "", []Check{ToolField, ValueRefused, ValueRequired}},
		{"allow", len(r.Allow) > 0, []Check{ValueRequired}},
		{"allow or deny", r.Allow != nil || r.Deny != nil, []Check{ToolType, ItemType, ToolField, MemberRefused, ValueRefused, PartRefused, ReservedNamespace, CustomUnsupported, ItemIDPrefix}},
		{"not-after or not-last", r.NotAfter != nil || r.NotLast != nil, []Check{MessageOrder}},
	} {
		if !need.met && slices.Contains(need.checks, r.Check) {
			return fmt.Errorf("a rule of the check %s needs %s", r.Check, need.what)
		}
	}
	return nil
}
