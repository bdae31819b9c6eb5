package apis_test

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
)

func TestReadRequest(t *testing.T) {
	const body = `{"model":"m"}`
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(body))
	zipper.Close()
	encoder, _ := zstd.NewWriter(nil)
	defer encoder.Close()
	mebibyte := string(encoder.EncodeAll(make([]byte, 1<<20), nil))
	for _, c := range []struct {
		encoding, body string
		status         int
	}{
		{"", body, 200},
		{"GZIP", zipped.String(), 200},
		{"zstd", string(encoder.EncodeAll([]byte(body), nil)), 200},
		{"gzip", body, 400},
		{"zstd", body, 400},
		{"br", body, 415},
		{"zstd", strings.Repeat(mebibyte, wire.MaxBodySize>>20+1), 413},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(c.body))
		r.Header.Set("Content-Encoding", c.encoding)
		req := wire.ReadRequest(w, r, chat.API)
		if ok := c.status == 200; w.Code != c.status || ok != (req != nil && req.Model == "m") || ok != (wire.ErrorMessage(w.Body.String()) == "") {
			t.Errorf("encoding %q: %d %s, want %d", c.encoding, w.Code, w.Body, c.status)
		}
	}
}

func TestAStatedLengthPastTheLimitIsRefusedUnread(t *testing.T) {
	if _, err := wire.ReadBody(nil, "", wire.MaxBodySize+1); !errors.Is(err, wire.ErrBodyTooLarge) {
		t.Errorf("error %v", err)
	}
}
