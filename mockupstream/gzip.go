package mockupstream

import (
	"compress/gzip"
	"net/http"
	"strings"
)

// gzipWriter compresses a reply, and lets each flush through.
type gzipWriter struct {
	http.ResponseWriter
	packed *gzip.Writer
}

func acceptsGzip(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept-Encoding"), "gzip")
}

func (w gzipWriter) WriteHeader(status int) {
	w.Header().Del("Content-Length")
	w.Header().Set("Content-Encoding", "gzip")
	w.ResponseWriter.WriteHeader(status)
}

func (w gzipWriter) Write(p []byte) (int, error) { return w.packed.Write(p) }

// FlushError is what http.ResponseController calls.
func (w gzipWriter) FlushError() error {
	err := w.packed.Flush()
	if err != nil {
		return err
	}
	return http.NewResponseController(w.ResponseWriter).Flush()
}
