package providererror

import (
	"bytes"
	"cmp"
	_ "embed"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// Cause is why an error usually comes about.
type Cause struct {
	ID string
	// Rule is the rule that is then broken, if there is one.
	Rule string
	// Why completes "the likely cause is that".
	Why string
	// Usually is the translator, the client, the provider, the setup or nobody.
	Usually string
	// Vague says that the wording is also found around a better one, or in any program's output.
	Vague bool
}

// Who usually makes a fault, beside the judge's parties.
const (
	Setup  = "setup"
	Nobody = "nobody"
)

// The ids of two causes.
const (
	ClientLeft = "client-left" // what a proxy logs when its client hangs up
	Overflow   = "context-overflow"
)

// entry is one of causes.yaml, which says what the fields mean.
type entry struct {
	Cause    `yaml:",inline"`
	At, Like []string
	Mentions []string
	Says     map[string]string
	Statuses []int
	place    int
}

//go:embed causes.yaml
var causesFile []byte

var entries = sync.OnceValue(func() (all []*entry) {
	decoder := yaml.NewDecoder(bytes.NewReader(causesFile))
	decoder.KnownFields(true)
	if err := decoder.Decode(&all); err != nil {
		panic(err) // the file is compiled in, and the tests read it
	}
	for _, check := range provider.Checks() {
		if !slices.ContainsFunc(all, func(e *entry) bool { return cmp.Or(e.ID, e.Rule) == string(check) }) {
			all = append(all, &entry{Cause: Cause{Rule: string(check)}})
		}
	}
	for i, e := range all {
		e.ID, e.Usually, e.place = cmp.Or(e.ID, e.Rule), cmp.Or(e.Usually, "translator"), i
		e.Why = cmp.Or(e.Why, "the provider got a request that breaks its rule: "+provider.Check(e.Rule).Summary())
	}
	return all
})

var known = sync.OnceValue(func() index {
	x := index{}
	for _, e := range entries() {
		for _, id := range append([]string{e.ID}, e.Like...) {
			for _, template := range lists.Distinct(templates()[id]) {
				_, isWhole := entryWhere(func(e *entry) bool { return e.ID == id }).Says[template]
				x.add(e, template, id != e.ID, isWhole)
			}
		}
	}
	return x
})

// templates are the wordings of each cause, by its id.
var templates = sync.OnceValue(func() map[string][]string {
	byID := map[string][]string{}
	for _, profile := range provider.All() {
		for _, rule := range profile.Rules {
			// A provider may have one wording for several rules. Then causes.yaml says what it mostly means.
			if entryWhere(func(e *entry) bool { return e.Says[rule.Message] != "" }).ID == "" {
				byID[string(rule.Check)] = append(byID[string(rule.Check)], rule.Message)
			}
		}
	}
	for _, e := range entries() {
		byID[e.ID] = slices.AppendSeq(byID[e.ID], maps.Keys(e.Says))
	}
	return byID
})

func entryWhere(is func(*entry) bool) *entry {
	e, _ := lists.First(entries(), is)
	return cmp.Or(e, new(entry))
}

func causeWhere(is func(*entry) bool) Cause { return entryWhere(is).Cause }

// Named returns the cause with that id, or the empty one.
func Named(id string) Cause { return causeWhere(func(e *entry) bool { return e.ID == id }) }

// OfStatus is the cause that an HTTP status stands for, or the empty one.
func OfStatus(status int) Cause {
	if status > http.StatusInternalServerError {
		status = http.StatusServiceUnavailable
	}
	return causeWhere(func(e *entry) bool { return slices.Contains(e.Statuses, status) })
}

// commonWords are in many errors, and in no known wording.
const commonWords = `access account again allowed an are argument arguments authentication available bad be been blocked body busy
	by can cannot check connection contain could denied did disabled does down either enabled endpoint error errors exceeded exceeds
	exist expired fail failed failure false for forbidden format found from gateway got has have header http if illegal in
	incorrect instead internal invalid is it its json key large later least length less limit long malformed many maximum may minimum
	missing model more most must needs no none not null number object of on one only or overloaded parse permission please provided provider
	proxy reached received refused rejected request requests required requires response retry server service set should status
	string such support supported temporarily than that the this timed timeout to too true try type unable unauthorized unavailable
	unexpected unknown unrecognized unsupported upstream use used valid validation value was when with without wrong your`

var errorWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	texts := []string{commonWords}
	for _, e := range entries() {
		texts = append(texts, e.Mentions...)
	}
	for _, own := range templates() {
		texts = append(texts, own...)
	}
	for _, word := range wordsOf(placeholder.ReplaceAllString(strings.Join(texts, " "), " ")) {
		words[word] = strings.Trim(word, "0123456789") != ""
	}
	return words
})

// IsErrorWord reports whether a word is one that errors are made of, and so says nothing of a user.
func IsErrorWord(word string) bool { return errorWords()[strings.ToLower(word)] }
