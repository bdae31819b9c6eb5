package logs_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/corpus/logs"
)

func TestADocumentBesideLogsIsReadOnlyForAWholeLog(t *testing.T) {
	const readme = "# Logs\n\nWe once saw:\n\n```\nunexpected status 400: Tool names must be unique.\n```\n"
	log := fixture(t, "cliproxyapi.log")
	beside := map[string]string{"README.md": readme, "a.log": log}
	folder := writeFiles(t, beside)
	for name, c := range map[string]struct {
		records logs.Records
		want    string
	}{
		"in a folder":   {logs.ReadAll(nil, folder), "a.log, passed over README.md"},
		"in an archive": {logs.ReadAll(strings.NewReader(zipped(beside)), logs.Stdin), "a.log, passed over README.md"},
		"named":         {logs.ReadAll(nil, filepath.Join(folder, "README.md")), "README.md, passed over README.md"},
		"without a log": {logs.ReadAll(nil, writeFiles(t, map[string]string{"issue.md": readme})), "issue.md, passed over issue.md"},
		"a whole log":   {logs.ReadAll(nil, writeFiles(t, map[string]string{"a.log": log, "b.md": log})), "a.log, b.md"},
		"no document":   {logs.ReadAll(nil, writeFiles(t, map[string]string{"a.log": log, "out.txt": readme})), "a.log, out.txt, passed over out.txt"},
	} {
		var got []string
		for record, err := range c.records {
			passed, isPassedOver := errors.AsType[*logs.PassedOver](err)
			if isPassedOver {
				got = append(got, "passed over "+filepath.Base(passed.Path))
				continue
			}
			check(t, err)
			got = append(got, filepath.Base(record.At.Path))
		}
		if !slices.Equal(got, strings.Split(c.want, ", ")) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
