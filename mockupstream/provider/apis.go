package provider

import (
	"io/fs"
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire/apis"
)

// apisProfile is a folder with a file for each API that has limits of its own, since one company defines it.
const apisProfile = "base/apis"

// loadAPIs joins the files of that folder into one profile, each for its own API.
func loadAPIs() (*Profile, error) {
	base, err := load(baseProfile)
	if err != nil {
		return nil, err
	}
	joined := &Profile{Name: apisProfile, Styles: slices.Clone(base.Styles)}
	for _, api := range apis.All() {
		name := apisProfile + "/" + api.Name()
		if _, err := fs.Stat(files, "profiles/"+name+".yaml"); err != nil {
			continue
		}
		own, err := load(name)
		if err != nil {
			return nil, err
		}
		joined.Styles = append(joined.Styles, own.Styles...)
		joined.Rules = append(joined.Rules, lists.Only(own.Rules, func(rule Rule) bool { return rule.API == api.Name() })...)
	}
	joined.inherit(base)
	return joined, nil
}
