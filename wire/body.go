package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/toolcert/toolcert/internal/base/rawjson"
)

// MaxBodySize is the largest body, before and after decompression. Long
// conversations with images reach a few tens of megabytes.
const MaxBodySize = 64 << 20

// A peer's stated length is believed only this far before the bytes arrive.
const maxPreallocation = 4 << 20

// Errors of ReadBody that have an HTTP status of their own: 413 and 415.
var (
	ErrBodyTooLarge    = fmt.Errorf("the body is over the limit of %d MiB", MaxBodySize>>20)
	ErrUnknownEncoding = errors.New("the content encoding is not identity, gzip or zstd")
)

// ReadBody reads and decodes a body, given its Content-Encoding and its
// Content-Length (negative if unknown). With an error it returns what was read.
func ReadBody(r io.Reader, encoding string, length int64) (string, error) {
	if length > MaxBodySize {
		return "", ErrBodyTooLarge
	}
	decoded, err := decoder(r, encoding)
	if err != nil {
		return "", err
	}
	defer func() { _ = decoded.Close() }()
	body := bytes.NewBuffer(make([]byte, 0, min(max(length, 0), maxPreallocation)+bytes.MinRead))
	n, err := body.ReadFrom(io.LimitReader(decoded, MaxBodySize+1))
	if n > MaxBodySize {
		err = ErrBodyTooLarge
	}
	return rawjson.Frozen(body.Bytes()), err
}

func decoder(r io.Reader, encoding string) (io.ReadCloser, error) {
	switch strings.ToLower(encoding) {
	case "", "identity":
		return io.NopCloser(r), nil
	case "gzip":
		return gzip.NewReader(r)
	case "zstd":
		d, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxBodySize))
		if err != nil {
			return nil, err
		}
		return d.IOReadCloser(), nil
	}
	return nil, ErrUnknownEncoding
}
