package reports

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/result"
	"github.com/toolcert/toolcert/wire"
)

// JSON is the result itself, less the exchanges of the scenarios that passed.
func JSON(r *result.Result) string {
	return Indented(r.WithPlaysOf(func(s *result.Scenario) bool { return len(s.Faults()) > 0 }))
}

// Indented is v as a JSON file that any reader takes: invalid UTF-8 becomes U+FFFD.
func Indented(v any) string {
	out := wire.Raw(wire.Encode(v))
	if err := out.Indent(jsontext.WithIndent("  "), jsontext.PreserveRawStrings(false)); err != nil {
		panic(err) // Encode writes valid JSON
	}
	return string(out) + "\n"
}

// The whole evidence of a run is a few tens of megabytes, so a larger file is something else.
const maxFileSize = 512 << 20

// ReadFile returns the text of a stored file, if it is within the limit.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	if info, err := file.Stat(); err != nil || info.Size() <= maxFileSize {
		if n, err := io.Copy(&text, io.LimitReader(file, maxFileSize+1)); n <= maxFileSize {
			return text.String(), err
		}
	}
	return "", fmt.Errorf("%s is over the limit of %d MiB", path, maxFileSize>>20)
}

// ErrNewer marks a file from a later toolcert.
var ErrNewer = errors.New("upgrade toolcert to read it")

// Decode reads JSON text whose top-level format number is at most newest into v.
func Decode(text string, newest int, v any) error {
	text = strings.TrimPrefix(text, "\ufeff")
	if err := wire.Validate(text); err != nil {
		return err
	}
	switch format := gjson.Get(text, "format"); {
	case format.Type != gjson.Number || format.Int() < 1:
		return errors.New(`it has no "format" number, so toolcert did not write it`)
	case format.Int() > int64(newest):
		return fmt.Errorf("it has format %d, and this toolcert knows up to %d: %w", format.Int(), newest, ErrNewer)
	}
	return json.Unmarshal([]byte(text), v)
}

// Parse reads a json report.
func Parse(text string) (*result.Result, error) {
	r := new(result.Result)
	if err := Decode(text, result.Format, r); err != nil {
		return nil, err
	}
	if len(r.Scenarios) == 0 {
		return nil, errors.New("it has no scenarios; a result comes from --report json:FILE, or is a certificate's result.json")
	}
	seen := map[string]bool{}
	for i, s := range r.Scenarios {
		switch {
		case s == nil || s.ID == "" || seen[s.ID]:
			return nil, fmt.Errorf("scenarios[%d] has no id of its own", i)
		case !slices.Contains(verdicts, s.Verdict):
			return nil, fmt.Errorf("scenarios[%d] has the unknown verdict %q", i, s.Verdict)
		}
		seen[s.ID] = true
	}
	stated := r.Summary
	if r.Tally(); r.Summary != stated {
		return nil, errors.New("its summary does not count its scenarios")
	}
	return r, nil
}
