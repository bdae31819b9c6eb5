package judge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// unmarkedRequest declares tools written as "namespace/name|description|parameter".
func unmarkedRequest(t *testing.T, tools []string) *wire.Request {
	var entries []string
	for _, tool := range tools {
		parts := append(strings.Split(tool, "|"), "", "")
		namespace, name, nested := strings.Cut(parts[0], "/")
		properties := ""
		if parts[2] != "" {
			properties = fmt.Sprintf("%q:{}", parts[2])
		}
		rest := fmt.Sprintf(`"description":%q,"parameters":{"properties":{%s}}`, parts[1], properties)
		if nested {
			entries = append(entries, fmt.Sprintf(`{"type":"namespace","name":%q,"tools":[{"type":"function","name":%q,%s}]}`, namespace, name, rest))
		} else {
			entries = append(entries, fmt.Sprintf(`{"type":"function","name":%q,%s}`, namespace, rest))
		}
	}
	request, err := responses.ReadRequest(`{"tools":[` + strings.Join(entries, ",") + `]}`)
	if err != nil {
		t.Fatal(err)
	}
	return request
}

func TestUnmarkedToolsAreMatchedOnEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		declared, offered []string
		want              string // each declared tool's alias, or ? if unidentified, or - if lost
	}{
		"by description":        {[]string{"a/x|One.", "a/y|Two."}, []string{"t2|Two.", "t1| One.\n"}, "t1 t2"},
		"description over name": {[]string{"a/x|One.", "a__x|Two."}, []string{"a__x|One.", "a__x_2|Two."}, "a__x a__x_2"},
		"swapped":               {[]string{"x|One.", "y|Two."}, []string{"x|Two.", "y|One."}, "y x"},
		"wrapped":               {[]string{"a/x|Reads a file", "a/y|Reads a file twice"}, []string{"t1|[a] Reads a file.", "t2|[a] Reads a file twice."}, "t1 t2"},
		"not a catalogue":       {[]string{"a/x|Reads a file|p", "a/y|Writes a file|q"}, []string{"all|Reads a file; Writes a file|tool"}, "- -"},
		"by parameters":         {[]string{"a/x|Same.|p", "a/y|Same.|q"}, []string{"t1|Same.|q", "t2|Same.|p"}, "t2 t1"},
		"by joined name":        {[]string{"a/x|Same.", "b/x|Same."}, []string{"b__x|Same.", "a__x|Same."}, "a__x b__x"},
		"by elimination":        {[]string{"a/x|Same.", "b/x|Same."}, []string{"t1|Same.", "a__x|Same."}, "a__x t1"},
		"by part of the name": {
			[]string{"sheets/get_values_from_range|Same.", "sheets/put_values_into_table|Same."},
			[]string{"h1_values_into_table_9f|Same.", "h2_values_from_range_3c|Same."}, "h2_values_from_range_3c h1_values_into_table_9f",
		},
		"a shared head tells nothing": {
			[]string{"mcp__spreadsheets/x|Same.", "mcp__spreadsheets/y|Same."}, []string{"mcp__spreadsheet_1|Same.", "mcp__spreadsheet_2|Same."}, "? ?",
		},
		"rewritten":                {[]string{"a/x|One.|p", "a/y|Two.|q"}, []string{"a__x|Uno.", "t2|Dos.|q"}, "a__x t2"},
		"nothing to go by":         {[]string{"a/x||p", "a/y||p"}, []string{"t1||p", "t2||p"}, "? ?"},
		"shared alias":             {[]string{"a/x|One.", "b/x|Two."}, []string{"x|One.", "x|Two."}, "x x"},
		"lost beside an added one": {[]string{"a/x|One.|p"}, []string{"web|Searches.|query"}, "-"},
		"namespace as a function":  {[]string{"mcp__calendar/x|One."}, []string{"mcp__calendar|Its tools."}, "-"},
		"kept and repeated":        {[]string{"a/x|Same.", "b/x|Same.", "a/x|Same."}, []string{"a/x|Same.", "b/x|Same.", "a/x|Same."}, "x x"},
	} {
		declared := client.NewRegistry(unmarkedRequest(t, c.declared))
		aliases := Identify(declared, unmarkedRequest(t, c.offered).Tools)
		var got []string
		for _, entry := range declared.Entries {
			switch offered := aliases.Of(entry.ID); {
			case offered != nil:
				got = append(got, offered.ID.Name)
			case aliases.mayBeOffered(entry):
				got = append(got, "?")
			default:
				got = append(got, "-")
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
