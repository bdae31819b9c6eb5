package survey

import (
	"encoding/base64"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/base/swatch"
	"github.com/toolcert/toolcert/wire"
)

// questionnaire is an API's questions.yaml. Each ask is a template of JSON members, which are set in Request.
type questionnaire struct {
	// Header stands in for the usual one with the key, which is {key} there.
	Header  map[string]string
	Request string
	// Pieces are templates for the others, as in {{use "tool" "probe"}}. {{many .N "tool"}} gives each a name of its own.
	Pieces map[string]string
	// Forks come first. The first of them says whether the API is served at all.
	Forks  []fork
	Trials []trial
	// Call asks for a call of a flat tool in a stream, and NamespacedCall for one in a namespace.
	Call           string
	NamespacedCall string `yaml:"namespaced-call"`

	api wire.API
}

// headerMember in an ask is an object of headers to send. It is no part of the body.
const headerMember = "HEADER"

// fork is a part of later requests that providers want in different ways. {{way NAME}} is the first that is taken.
type fork struct {
	Name, Ask string
	Ways      []struct {
		Text string
		// Rule is what the provider has if it takes only this way.
		Rule yaml.Node
	}
}

// trial finds out about one rule. Its Ask is sent with the control, and then with each word or size.
type trial struct {
	// Rule holds what is not to be found out. If an earlier trial has found that rule, this one adds to it.
	Rule    yaml.Node
	Ask     string
	Control string
	// Words are what .Word is. One that is written WORD=TEXT has a .Text too.
	Words []string
	// Into is the member of the rule that the answers fill: allow, deny, characters, not-after, not-last, limit, child-limit or
	// minimum. Without it, the rule holds if a word is refused.
	Into string
	// Other is a word that no provider knows. If it is taken, the refused words are denied, whatever Into says.
	Other string
	// Paired says that each word has a control of its own too, which is the word with .IsControl set.
	Paired bool
	// Size is the .N of the control, and Most the largest that is tried.
	Size, Most int
	// Adds says that it only adds to a rule, and IfTaken that it does so if the word is taken.
	Adds    bool
	IfTaken bool `yaml:"if-taken"`
}

// values fill a template.
type values struct {
	Word, Text string
	N          int
	IsControl  bool
}

func valuesOf(word string, size int) values {
	name, text, _ := strings.Cut(word, "=")
	return values{Word: name, Text: text, N: size}
}

// load panics on a bad file: the files are compiled in, and the tests read them all.
func load(api wire.API) *questionnaire {
	q, decoder := &questionnaire{api: api}, yaml.NewDecoder(strings.NewReader(api.Traits().Questions))
	decoder.KnownFields(true)
	if err := decoder.Decode(q); err != nil {
		panic(fmt.Errorf("the questions for %s: %w", api.Name(), err))
	}
	return q
}

// writer makes the requests of one survey.
type writer struct {
	*questionnaire
	model string
	ways  map[string]string
}

// A PDF of one empty page.
const emptyPage = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
	"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 72 72]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"

// standIns are long values, and a null that is to be sent, since a plain one takes its member out.
var standIns = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`"<null>"`, "null", `"IMAGE"`, rawjson.Quote(swatch.Draw("green", "black")),
		`"PDF"`, rawjson.Quote("data:application/pdf;base64,"+base64.StdEncoding.EncodeToString([]byte(emptyPage))))
})

func (w *writer) request(ask string, with values) string {
	request := w.fill(w.Request, with)
	for key, value := range gjson.Parse("{" + w.fill(ask, with) + "}").ForEach {
		request = rawjson.With(request, key.Str, rawjson.Present(value))
	}
	return standIns().Replace(request)
}

func (w *writer) fill(text string, with any) string {
	use := func(piece string, with any) string { return w.fill(w.Pieces[piece], with) }
	functions := template.FuncMap{
		"model":   func() string { return rawjson.Quote(w.model) },
		"quote":   rawjson.Quote[string],
		"letters": func(n int) string { return strings.Repeat("a", n) },
		"way":     func(name string) string { return w.ways[name] },
		"fill":    w.fill,
		"split":   strings.Fields,
		"use":     use,
		"many": func(n int, piece string) string {
			entries := make([]string, n)
			for i := range entries {
				entries[i] = use(piece, fmt.Sprintf("n%08d", i)) // nine letters and digits are an id that every provider takes
			}
			return strings.Join(entries, ",")
		},
	}
	var out strings.Builder
	if err := template.Must(template.New("").Funcs(functions).Parse(text)).Execute(&out, with); err != nil {
		panic(err)
	}
	return out.String()
}
