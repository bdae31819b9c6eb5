package logs_test

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/corpus/logs"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func closed(out *strings.Builder, w io.Closer) string { return must(out, w.Close()).String() }

func gzipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, text))
	return closed(&out, w)
}

func zipped(files map[string]string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for name, text := range files {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: name})), text))
	}
	return closed(&out, w)
}

func tarred(files map[string]string) string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(w, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))}))
		must(io.WriteString(w, files[name]))
	}
	return closed(&out, w)
}

func TestAnArchivePastALimitIsRefused(t *testing.T) {
	t.Parallel()
	var many, huge strings.Builder
	crowded := zip.NewWriter(&many)
	for range 100_001 {
		must(crowded.CreateRaw(&zip.FileHeader{Name: "a"}))
	}
	check(t, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "a.log", Size: 5 << 30}))
	nested := fixture(t, "requests.jsonl")
	for range 4 {
		nested = zipped(map[string]string{"a.zip": nested})
	}
	for archive, want := range map[string]string{
		closed(&many, crowded):   "standard input: the archive is over the limit of 100000 files",
		huge.String():            "or 4 GiB unpacked",
		nested:                   "a.zip/a.zip/a.zip: archives are nested past the limit of 3",
		nested[:100]:             "not a valid zip file",
		"7z\xbc\xaf\x27\x1c\x00": "unpack it first",
		zipped(map[string]string{"a.log": "{\x00\"\x00"}): "a.log: it is not text",
	} {
		if turns, failures := readText(archive); turns != nil || len(failures) != 1 || !strings.Contains(failures[0], want) {
			t.Errorf("want %q, got %q, %q", want, turns, failures)
		}
	}
}

func TestARecordPastTheLimitDoesNotEndItsFile(t *testing.T) {
	const limit = 4 << 20
	logs.LimitRecords(t, limit)
	filling := strings.Repeat("x", limit+limit/4)
	for name, start := range map[string]string{"requests.jsonl": `{"model":"m","input":"`, "cliproxyapi.log": "=== REQUEST INFO ===\nURL: "} {
		turns, failures := readPath("-", io.MultiReader(strings.NewReader(start), strings.NewReader(filling), strings.NewReader("\"}\n"+fixture(t, name))))
		if !slices.Equal(turns, outlines[name]) || len(failures) != 1 || !strings.Contains(failures[0], "input:1: the record is over the limit") {
			t.Errorf("%s: got %q, %q", name, turns, failures)
		}
	}
}
