package translators

import (
	"context"
	"errors"
	"net/url"
	"strconv"
	"strings"
)

// URL is a proxy that already runs at proxyURL and whose upstream is
// http://listen/v1. A trailing slash or /responses is dropped, and so are a user
// and password, whose header the API key takes. No error repeats the URL, which
// may hold a secret.
func URL(proxyURL, listen string) (Target, error) {
	base, err := BaseURL(proxyURL)
	if err != nil {
		return Target{}, err
	}
	if listen == "" {
		return Target{}, errors.New("--proxy needs --listen ADDR, where the proxy's upstream is http://ADDR/v1")
	}
	return Target{Name: base, Listen: listen, Command: []string{proxyURL}, Start: func(context.Context, string) (*Running, error) {
		return &Running{URL: base, Stop: func() {}}, nil
	}}, nil
}

// BaseURL checks a proxy's URL. It returns that without a user, a last slash or /responses.
func BaseURL(proxyURL string) (string, error) {
	parsed, err := url.Parse(strings.TrimSpace(proxyURL))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return "", errors.New("the proxy's URL must be http:// or https://, a host and a path, as in http://127.0.0.1:8317/v1")
	}
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); parsed.Port() != "" && (err != nil || port == 0) {
		return "", errors.New("the port in the proxy's URL must be from 1 to 65535")
	}
	if parsed.RawQuery != "" {
		return "", errors.New("the proxy's URL cannot have a query, as /responses is added to its end; pass a key with --api-key or --header")
	}
	path := strings.TrimSuffix(strings.TrimRight(parsed.EscapedPath(), "/"), "/responses")
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host}).String() + strings.TrimRight(path, "/"), nil
}
