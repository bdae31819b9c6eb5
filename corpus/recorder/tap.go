package recorder

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
)

// ParseTarget reads the base URL that a tap forwards to.
func ParseTarget(address string) (*url.URL, error) {
	target, err := url.Parse(address)
	if err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https" {
		return nil, errors.New("give a base URL, such as http://127.0.0.1:8317/v1")
	}
	return target, nil
}

// tap forwards requests to one target.
type tap struct {
	target    *url.URL
	transport *http.Transport
}

func newTap(target *url.URL) *tap {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true // it would add a header and decode the reply
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return &tap{target, transport}
}

// rewrite points the request at the target, whose path takes the place of /v1.
func (t *tap) rewrite(r *httputil.ProxyRequest) {
	out := *r.In.URL
	out.Scheme, out.Host, r.Out.Host = t.target.Scheme, t.target.Host, ""
	if base := strings.TrimSuffix(t.target.Path, "/"); !strings.HasPrefix(out.Path, base+"/") {
		out.Path = base + "/" + strings.TrimPrefix(strings.TrimPrefix(out.Path, "/v1/"), "/")
	}
	out.RawQuery = strings.Trim(t.target.RawQuery+"&"+out.RawQuery, "&")
	r.Out.URL = &out
	// ReverseProxy takes these out, and a tap changes nothing.
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := r.In.Header[name]; ok {
			r.Out.Header[name] = values
		}
	}
}

// forward passes a request on. If watched is not nil, it gets a copy of both
// messages, and is told before the caller can see the end of the reply.
func (t *tap) forward(w http.ResponseWriter, r *http.Request, watched *hop) {
	proxy := httputil.ReverseProxy{
		Rewrite: t.rewrite, Transport: t.transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: t.unreachable,
	}
	w.Header()["Content-Type"] = nil // or the server would add a guess
	if watched != nil {
		_ = http.NewResponseController(w).EnableFullDuplex() // where it fails, it is so already
		r.Body, proxy.ModifyResponse = &watched.sent, watched.watchReply
		defer watched.end() // also when the proxy aborts a broken stream by a panic
	}
	proxy.ServeHTTP(w, r)
}
