package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/storage"
)

const maxConfigSize = 16 << 20

// codexChoice is what Codex's configuration, or one of its profiles, picks.
type codexChoice struct {
	Model    string
	Provider string `toml:"model_provider"`
}

type codexConfig struct {
	codexChoice
	Profile   string
	Profiles  map[string]codexChoice
	BaseURL   string                   `toml:"openai_base_url"`
	Providers map[string]codexProvider `toml:"model_providers"`
}

type codexProvider struct {
	BaseURL         string            `toml:"base_url"`
	KeyVariable     string            `toml:"env_key"`
	Token           string            `toml:"experimental_bearer_token"`
	UsesLogin       bool              `toml:"requires_openai_auth"`
	Headers         map[string]string `toml:"http_headers"`
	HeaderVariables map[string]string `toml:"env_http_headers"`
	Query           map[string]string `toml:"query_params"`
}

// codexEndpoint is where Codex itself would send its requests. The tokens of a ChatGPT login are never used.
func codexEndpoint() (endpoint, error) {
	path := filepath.Join(logs.CodexHome(), "config.toml")
	text, err := storage.ReadFile(path, maxConfigSize)
	if err != nil {
		return endpoint{}, err
	}
	var config codexConfig
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &config); err != nil {
		if invalid, is := errors.AsType[*toml.DecodeError](err); is {
			line, _ := invalid.Position()
			path = fmt.Sprint(path, ":", line)
		}
		return endpoint{}, fmt.Errorf("%s: %w", path, err)
	}
	picked := config.Profiles[config.Profile]
	name := cmp.Or(picked.Provider, config.Provider, "openai")
	provider := config.Providers[name]
	if name == "openai" && provider.BaseURL == "" {
		provider = codexProvider{BaseURL: config.BaseURL, UsesLogin: true}
	}
	if provider.BaseURL == "" {
		return endpoint{}, fmt.Errorf("%s gives the provider %q no base_url; name the URL in place of --from-codex", path, name)
	}
	to, err := provider.endpoint()
	to.model = cmp.Or(picked.Model, config.Model)
	if err != nil {
		return endpoint{}, fmt.Errorf("%s: %w", path, err)
	}
	return to, nil
}

func (p codexProvider) endpoint() (endpoint, error) {
	to, query := endpoint{address: p.BaseURL, key: p.Token, header: http.Header{}}, url.Values{}
	switch {
	case p.KeyVariable != "" && os.Getenv(p.KeyVariable) == "":
		return to, errors.New("the variable that its env_key names is not set")
	case p.KeyVariable != "":
		to.key = os.Getenv(p.KeyVariable)
	case p.UsesLogin && to.key == "":
		login, _ := storage.ReadFile(filepath.Join(logs.CodexHome(), "auth.json"), maxConfigSize) // without it no key is sent
		to.key = gjson.Get(login, "OPENAI_API_KEY").Str
	}
	for name, value := range p.Headers {
		to.header.Set(name, value)
	}
	for name, variable := range p.HeaderVariables {
		if value := os.Getenv(variable); value != "" {
			to.header.Set(name, value)
		}
	}
	for name, value := range p.Query {
		query.Set(name, value)
	}
	to.query = query.Encode()
	return to, nil
}
