// Package builtin names the translators that ship with toolcert, and runs them in process.
package builtin

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"

	"github.com/toolcert/toolcert/internal/process"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
)

// Reference is the name of the reference translator in each style that the provider supports.
const Reference = "reference"

// Translator is a built-in translator.
type Translator struct {
	Name, Summary string
	// Verdict is "passes", or "fails" and a tag.
	Verdict string

	// targets also returns the profile to run under, if the user named none.
	targets func(*provider.Profile) ([]translators.Target, *provider.Profile)
}

// All lists the built-in translators.
func All() []Translator {
	all := []Translator{referenceIn(Reference, "the reference translator, in each style", nil)}
	for _, style := range wire.Styles() {
		all = append(all, referenceIn(Reference+"-"+string(style), "the reference translator, in the "+string(style)+" style", []wire.Style{style}))
	}
	return all
}

// Targets returns the translator with that name, and the profile to run it
// under. Profile is nil if the user named none.
func Targets(name string, profile *provider.Profile) ([]translators.Target, *provider.Profile, error) {
	all := All()
	i := slices.IndexFunc(all, func(t Translator) bool { return t.Name == name })
	if i < 0 {
		return nil, nil, fmt.Errorf("unknown translator %q; see 'toolcert list translators'", name)
	}
	targets, profile := all[i].targets(profile)
	return targets, profile, nil
}

func referenceIn(name, summary string, styles []wire.Style) Translator {
	return Translator{Name: name, Summary: summary, Verdict: "passes", targets: func(profile *provider.Profile) ([]translators.Target, *provider.Profile) {
		chosen := styles
		if chosen == nil {
			chosen = cmp.Or(profile, provider.Strict()).Styles
		}
		var targets []translators.Target
		for _, style := range chosen {
			targets = append(targets, logged(name, func(upstream string, log *slog.Logger) http.Handler {
				return reference.New(reference.Options{Upstream: upstream, Style: style, Profile: profile, Log: log})
			}))
		}
		return targets, profile
	}}
}

// logged is a translator in this process whose log counts as its output.
func logged(name string, build func(upstream string, log *slog.Logger) http.Handler) translators.Target {
	return translators.Target{Name: name, Start: func(ctx context.Context, upstream string) (*translators.Running, error) {
		output := new(process.Tail)
		log := slog.New(slog.NewTextHandler(output, nil))
		running, err := translators.Handler(name, func(upstream string) http.Handler { return build(upstream, log) }).Start(ctx, upstream)
		if err == nil {
			running.Output = output.String
		}
		return running, err
	}}
}
