// Package provider knows what model providers refuse, how they word the
// refusal, and how they answer.
//
// Goals: every rule is data with a source and a date, so that a new provider or
// limit needs no code; a request's violations are all found, in linear time.
//
// Non-goals: HTTP, which is package mockupstream's, and rules without a source.
//
// A profile is the file profiles/NAME.yaml. Its keys are the fields of Profile,
// Rule and Habits, and "extends" names a profile whose rules it has too, but for those that
// it has itself with the same check and API:
//
//	summary: Groq
//	extends: base/sdk
//	styles: [chat]
//	rules:
//	  - check: tool-count
//	    limit: 128
//	    message: "'tools' : maximum number of items is {limit}"
//	    source: https://github.com/duolahypercho/codex-router/issues/449
//	    date: 2026-08
package provider

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// Profile is one provider. Profiles are shared: do not change one.
type Profile struct {
	Name    string `yaml:"-"`
	Summary string
	// Styles are the translator styles that can work in front of the provider.
	Styles []wire.Style
	Rules  []Rule
	// IgnoresNamespaces says that namespace tools are dropped without an error.
	IgnoresNamespaces bool `yaml:"ignores-namespaces"`
	// CacheHeaders are the client's headers by which the provider finds a prompt in its cache.
	CacheHeaders []string `yaml:"cache-headers,omitempty" json:",omitempty"`
	// HostedTools are the types of tool that the provider runs itself, in an API that has a place for them.
	HostedTools []wire.Kind `yaml:"hosted-tools,omitempty" json:",omitempty"`
	Habits      Habits
	Envelope    Envelope
}

// Habits is how a provider sends every reply.
type Habits struct {
	Shapes []wire.Shape
	// Reasoning says that reasoning comes before any call.
	Reasoning bool
	// ThoughtSignature says that the first Chat call has one in its extra_content.
	ThoughtSignature bool `yaml:"thought-signature"`
	// CallIDLength is the number of letters and digits in a call id, if that is fixed.
	CallIDLength int `yaml:"call-id-length"`
	Source, Date string
}

// Envelope is the form of a provider's error bodies.
type Envelope struct {
	// Body is JSON with the placeholders {message}, {type}, {param}, {code},
	// {status} and {openai}, which is OpenAI's whole body as a string. If it is
	// empty, the body is the API's own.
	Body string
	// ByStatus replaces Body for some statuses.
	ByStatus map[int]string `yaml:"by-status"`
	// Prefix goes before every message.
	Prefix string
}

//go:embed profiles
var files embed.FS

// loaders parses each profile when it is first asked for.
var loaders = sync.OnceValue(func() map[string]func() *Profile {
	byName := map[string]func() *Profile{}
	for _, name := range names() {
		byName[name] = sync.OnceValue(func() *Profile { return mustLoad(name) })
	}
	return byName
})

func names() []string {
	all, _ := fs.Glob(files, "profiles/*.yaml") // the pattern is well formed
	for i, file := range all {
		all[i] = strings.TrimSuffix(path.Base(file), ".yaml")
	}
	return all
}

// Named returns the profile with this name, in any letter case.
func Named(name string) (*Profile, error) {
	if profile, ok := loaders()[strings.ToLower(name)]; ok {
		return profile(), nil
	}
	return nil, unknownProfile(name)
}

func unknownProfile(name string) error {
	return fmt.Errorf("unknown profile %q; the profiles are %s", name, strings.Join(names(), ", "))
}

// Strict returns the default profile.
func Strict() *Profile { return loaders()["strict"]() }

// All returns every profile: the default, then the others by name.
func All() []*Profile {
	all := []*Profile{Strict()}
	for _, name := range names() {
		if profile := loaders()[name](); profile != Strict() {
			all = append(all, profile)
		}
	}
	return all
}

// Rule returns the profile's rule for a check on an endpoint. A profile's own
// rule comes before one that it extends.
func (p *Profile) Rule(check Check, api wire.API) (Rule, bool) {
	for i := range p.Rules {
		if p.Rules[i].covers(check, api) {
			return p.Rules[i], true
		}
	}
	return Rule{}, false
}

// Has reports whether the profile has a rule for the check, in any API.
func (p *Profile) Has(check Check) bool {
	return slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.Check == check })
}

// Refusal is the status and the body of an error reply: in the provider's envelope, or without one in the API's.
func (p *Profile) Refusal(api wire.API, status int, e wire.Error) (int, string) {
	if cmp.Or(p.Envelope.ByStatus[status], p.Envelope.Body) != "" {
		return status, p.Rejection(status, e)
	}
	e.Message = p.Envelope.Prefix + e.Message
	return api.WriteError(status, e)
}

// Rejection is the body of an error reply, in the provider's envelope.
func (p *Profile) Rejection(status int, e wire.Error) string {
	e.Message = p.Envelope.Prefix + e.Message
	template := cmp.Or(p.Envelope.ByStatus[status], p.Envelope.Body)
	if template == "" {
		return e.Body()
	}
	return expand(template, "{message}", wire.Encode(e.Message), "{type}", wire.Encode(e.Type),
		"{param}", rawjson.QuoteOrNull(e.Param), "{code}", rawjson.QuoteOrNull(e.Code),
		"{status}", strconv.Itoa(status), "{openai}", wire.Encode(e.Body()))
}

// CallID is the id that the provider sends for a call that was given this one.
// Equal ids stay equal, and one that already has the provider's form is kept.
func (p *Profile) CallID(id string) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	length := p.Habits.CallIDLength
	if length == 0 || len(id) == length && strings.Trim(id, alphabet) == "" {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	derived := make([]byte, length)
	for i := range derived {
		derived[i] = alphabet[int(sum[i%len(sum)])%len(alphabet)]
	}
	return string(derived)
}
