// Package builtin names the translators that ship with toolcert, and runs them in process.
package builtin

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/process"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/faulty"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// Reference is the name of the reference translator in each style that the provider supports.
const Reference = "reference"

// Translator is a built-in translator.
type Translator struct {
	Name, Summary string
	// Fails is the tag of the requirement that it fails. It is empty if it passes everything.
	Fails  string
	client string // that it is right for, if that is not Codex

	level   judge.Level // the lowest at which its fault shows
	profile string      // to run under, if the user named none
	targets func(*provider.Profile) []translators.Target
}

// All lists the built-in translators.
func All() []Translator {
	all := []Translator{referenceIn(Reference, "the reference translator, in each style", nil)}
	for _, style := range apis.Styles() {
		all = append(all, referenceIn(Reference+"-"+string(style), "the reference translator, in the "+string(style)+" style", []wire.Style{style}))
	}
	return slices.Concat(all, lists.Map(faulty.Controls(), variant), lists.Map(faulty.All(), variant))
}

// Level is the lowest level at which the translator with that name shows its
// seeded fault. It is empty if there is none.
func Level(name string) judge.Level {
	t, _ := named(name)
	return t.level
}

func named(name string) (Translator, error) {
	all := All()
	i := slices.IndexFunc(all, func(t Translator) bool { return t.Name == name })
	if i < 0 {
		return Translator{}, fmt.Errorf("unknown translator %q; see 'toolcert list translators --all'", name)
	}
	return all[i], nil
}

// Targets returns the translator with that name, and the profile to run it
// under. Profile is nil if the user named none.
func Targets(name string, profile *provider.Profile) ([]translators.Target, *provider.Profile, error) {
	t, err := named(name)
	if err != nil {
		return nil, nil, err
	}
	if profile == nil && t.profile != "" {
		profile, err = provider.Named(t.profile)
		if err != nil {
			return nil, nil, err
		}
	}
	return t.targets(profile), profile, nil
}

func variant(t faulty.Translator) Translator {
	targets := func(profile *provider.Profile) []translators.Target {
		return []translators.Target{Logged(t.Name, func(upstream string, log *slog.Logger) http.Handler { return t.Handler(upstream, profile, log) })}
	}
	return Translator{Name: t.Name, Summary: t.Summary, Fails: t.Tag, client: t.Client, level: judge.Level(t.Level), profile: t.Profile, targets: targets}
}

// Verdict words what a run on it gives, and the options that this takes.
func (t Translator) Verdict() string {
	verdict := "passes"
	if t.Fails != "" {
		verdict = "fails @" + t.Fails
	}
	if t.client != "" {
		verdict += " with --client " + t.client
	}
	if t.level == judge.Hardened {
		verdict += " (hardened)"
	}
	if t.profile != "" {
		verdict += " (profile " + t.profile + ")"
	}
	return verdict
}

func referenceIn(name, summary string, styles []wire.Style) Translator {
	return Translator{Name: name, Summary: summary, targets: func(profile *provider.Profile) []translators.Target {
		chosen := styles
		if chosen == nil {
			chosen = cmp.Or(profile, provider.Strict()).Styles
		}
		var targets []translators.Target
		for _, style := range chosen {
			targets = append(targets, Logged(name, func(upstream string, log *slog.Logger) http.Handler {
				return reference.New(reference.Options{Upstream: upstream, Style: style, Profile: profile, Log: log})
			}))
		}
		return targets
	}}
}

// Logged is a translator in this process whose log counts as its output.
func Logged(name string, build func(upstream string, log *slog.Logger) http.Handler) translators.Target {
	return translators.Target{Name: name, Restartable: true, Start: func(ctx context.Context, upstream string) (*translators.Running, error) {
		output := &process.Tail{Observer: process.Observer(ctx)}
		log := slog.New(slog.NewTextHandler(output, nil))
		running, err := translators.Handler(name, func(upstream string) http.Handler { return build(upstream, log) }).Start(ctx, upstream)
		if err == nil {
			running.Output = output.String
		}
		return running, err
	}}
}
