package main

import (
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/translators/reference"
)

// certify writes a certificate for the reference. The suite has one size, so the
// evidence is scaled by a second round in which each upstream request is padded.
func (b *bench) certify(folder string, scale int) error {
	var upstream padder
	if err := b.certifyThrough(&upstream, folder); err != nil || scale == 1 {
		return err
	}
	size, err := folderSize(filepath.Join(folder, "evidence"))
	if err != nil {
		return err
	}
	padding := strings.Repeat("x", int(size/upstream.requests.Load())*(scale-1))
	return b.certifyThrough(&padder{member: `"user":"` + padding + `",`}, folder)
}

func (b *bench) certifyThrough(upstream *padder, folder string) error {
	address, err := freeAddress()
	if err != nil {
		return err
	}
	url, stop, err := loopback.Serve("", reference.New(reference.Options{Upstream: baseURL(address), Transport: upstream}))
	if err != nil {
		return err
	}
	defer stop()
	_, err = b.toolcert([]string{"certify", "--name", "reference", "--version", "1", "--proxy", url, "--listen", address, "--out", folder}, noFault)
	return err
}

// padder counts the requests that a translator posts, and puts a member at the start of each.
type padder struct {
	member   string
	requests atomic.Int64
}

func (p *padder) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPost {
		p.requests.Add(1)
		r = r.Clone(r.Context())
		_, _ = io.CopyN(io.Discard, r.Body, int64(len("{"))) // an error comes again with the rest
		r.Body, r.GetBody = io.NopCloser(io.MultiReader(strings.NewReader("{"+p.member), r.Body)), nil
		r.ContentLength += int64(len(p.member))
	}
	return httpClient.Transport.RoundTrip(r)
}

func folderSize(folder string) (size int64, err error) {
	err = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	})
	return size, err
}
