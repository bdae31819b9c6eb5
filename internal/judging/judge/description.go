package judge

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/jsonschema"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

// descriptionCheck follows what tells the model how to use its tools: descriptions and grammars.
type descriptionCheck struct{ requestPair }

func (t descriptionCheck) run() {
	if t.malformed() != nil {
		return
	}
	for _, entry := range t.declared.Entries {
		if offered := t.aliases.of[entry]; offered != nil {
			t.checkDescription(entry, offered)
			t.checkGrammar(entry, offered[0])
			t.checkNamedInPrompt(entry, offered[0])
		}
	}
	t.checkNamespaces()
}

func (t descriptionCheck) checkDescription(entry *client.Entry, offered []*wire.Tool) {
	latest := entry.Latest()
	bridged := offered[0].Kind != latest.Kind
	kept := func(declaration *wire.Tool) bool {
		return slices.ContainsFunc(offered, func(tool *wire.Tool) bool {
			return containsWords(tool.Description(), declaration.Description()) || bridged && isAdapted(declaration.Description(), tool)
		})
	}
	if kept(latest) {
		return
	}
	// A function that stands for the search may have a description of the translator's.
	if bridged && latest.Kind == wire.KindSearch && offered[0].Description() != "" {
		t.checkSources(latest, offered[0])
		return
	}
	r, what := descriptionChanged, "lost its description, or part of it"
	switch {
	case slices.ContainsFunc(entry.Declarations, kept):
		r, what = descriptionStale, "has an older description"
	case latest.Kind == wire.KindSearch || marker.Tool.First(latest.Description()) == "":
		r = anyDescriptionChanged
	}
	f := Finding{At: offered[0].Ref().With(wire.DetailDescription), Tool: entry.ID, Message: t.name(entry.ID) + " " + what}
	f.Expected, f.Actual = aroundDifference(latest.Description(), offered[0].Description())
	t.reportUpstream(r, f)
}

// checkNamedInPrompt finds a prompt that was written before the tools got their aliases. One that has both names may explain them.
func (t descriptionCheck) checkNamedInPrompt(entry *client.Entry, offered *wire.Tool) {
	joined := entry.ID.Canonical().Joined()
	// A shorter name can be in a prompt as a plain word.
	if len(joined) < minDistinct || t.keepsNamespaces || !t.applies(promptMisnames) || t.aliases.isOffered(wire.ToolID{Name: joined}) {
		return
	}
	if prompt := promptOf(t.upstreamRequest); hasName(prompt, joined) && !hasName(prompt, offered.ID.Name) && !hasName(promptOf(t.clientRequest), joined) {
		t.reportUpstream(promptMisnames, Finding{
			At: theItems, Tool: entry.ID, Expected: spell(offered.ID), Actual: quote(joined),
			Message: fmt.Sprintf("the translator's prompt tells the model of %s, and the tool is offered as %s", joined, spell(offered.ID)),
		})
	}
}

// hasName reports whether a name stands in a text by itself, and not as a part of a longer one.
func hasName(text, name string) bool {
	endsName := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	return strings.Contains(text, name) && (strings.ContainsFunc(name, endsName) || slices.Contains(strings.FieldsFunc(text, endsName), name))
}

// promptOf joins the instructions, and the messages of the system and the developer.
func promptOf(request *wire.Request) string {
	texts := []string{request.Instructions}
	for _, item := range request.Items {
		if item.Role == rolePrompt || item.Role == "developer" {
			texts = append(texts, item.Content.Text())
		}
	}
	return strings.Join(texts, "\n")
}

// searchSource matches a line in which Codex names what its search can find.
var searchSource = regexp.MustCompile(`(?m)^- ([^:\n]+)`)

func (t descriptionCheck) checkSources(search, offered *wire.Tool) {
	for _, source := range searchSource.FindAllStringSubmatch(search.Description(), -1) {
		if t.applies(searchSourceLost) && !t.tells(source[1]) {
			t.reportUpstream(searchSourceLost, Finding{
				At: offered.Ref().With(wire.DetailDescription), Tool: wire.SearchID, Expected: quote(source[0]), Actual: quote(offered.Description()),
				Message: "the model is not told that the search can find the tools of " + source[1],
			})
			return
		}
	}
}

// containsWords is strings.Contains that lets white space change.
func containsWords(text, part string) bool {
	return strings.Contains(text, part) ||
		strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(part), " "))
}

var (
	// aboutForm matches what a custom tool says of the form of its input, which is no longer true of a function.
	aboutForm   = regexp.MustCompile(`(?i)\bjson\b|free-?form|\braw\b`)
	sentenceEnd = regexp.MustCompile(`\.\s|\n`)
)

// isAdapted reports whether a function carries a custom tool's description, but for its sentences on the form of the input.
func isAdapted(description string, function *wire.Tool) bool {
	// Such a short one says little else, so it may be written anew.
	const short = 400
	offered := function.Description()
	if len(description) <= short && aboutForm.MatchString(description) || marker.Placeholder.MatchString(description) {
		return offered != ""
	}
	offered += "\n" + gjson.Get(function.Schema, "properties.@values.0.description").Str
	return !slices.ContainsFunc(sentenceEnd.Split(description, -1), func(sentence string) bool {
		return !aboutForm.MatchString(sentence) && sentence != marker.Tool.First(sentence) && !containsWords(offered, sentence)
	})
}

// literal matches a text that a Lark grammar demands as it stands.
var literal = regexp.MustCompile(`"([^"\\\n]*)"`)

func (t descriptionCheck) checkGrammar(entry *client.Entry, offered *wire.Tool) {
	format := gjson.Parse(entry.Latest().Format)
	definition := format.Get("definition").Str
	if definition == "" || entry.Declarations[0].Format != entry.Latest().Format {
		return
	}
	f := Finding{At: offered.Ref(), Tool: entry.ID, Expected: quote(definition), Actual: nothing}
	if offered.Kind == wire.KindCustom {
		passed := gjson.Get(offered.Format, "[definition,grammar.definition,syntax,grammar.syntax]").Array()
		if len(passed) != 2 || passed[0].Str != definition || passed[1].Str != format.Get("syntax").Str {
			f.Actual, f.Message = quote(cmp.Or(offered.Format, nothing)), t.name(entry.ID)+" is offered without its grammar, or with another"
			t.reportUpstream(grammarLost, f)
		}
		return
	}
	// A function has no grammar, so the model must be told of its words in some other way.
	const minLiteral = 4 // shorter ones are signs, which any text may have
	for _, match := range literal.FindAllStringSubmatch(definition, -1) {
		if word := strings.TrimSpace(match[1]); len(word) >= minLiteral && !t.tells(word) {
			f.Message = fmt.Sprintf("%s is offered as a function, and nothing tells the model of %q in its grammar", t.name(entry.ID), word)
			t.reportUpstream(grammarUntold, f)
			return
		}
	}
}

// tells reports whether a text stands anywhere that the model reads of its tools: in them, or in a prompt.
func (t *attempt) tells(text string) bool {
	if t.toolText == "" {
		texts := []string{promptOf(t.upstreamRequest)}
		for _, ns := range t.upstreamRequest.Namespaces {
			texts = append(texts, ns.Description.Str)
		}
		for _, tool := range t.upstreamRequest.Tools {
			texts = append(texts, tool.Description(), gjson.Get(tool.Schema, "properties.@values.0.description").Str)
		}
		t.toolText = " " + string(withoutSpace(strings.Join(texts, "")))
	}
	return strings.Contains(t.toolText, string(withoutSpace(text)))
}

// UsualNamespaceDescription is what Codex writes for a server that says nothing of itself.
func UsualNamespaceDescription(namespace string) string {
	return "Tools in the " + namespace + " namespace."
}

func (t descriptionCheck) checkNamespaces() {
	if !t.applies(namespaceUndescribed) {
		return
	}
	undescribed := func(ns wire.Namespace) bool { return !ns.Description.Exists() }
	if i := slices.IndexFunc(t.upstreamRequest.Namespaces, undescribed); i >= 0 && !slices.ContainsFunc(t.clientRequest.Namespaces, undescribed) {
		t.reportUpstream(namespaceUndescribed, Finding{
			At: t.upstreamRequest.Namespaces[i].Ref().Member("description"), Expected: "a description", Actual: nothing,
			Message: "a namespace lost the member description, which the API requires",
		})
		return
	}
	for i := range t.clientRequest.Namespaces {
		first := &t.clientRequest.Namespaces[i]
		occurrences := t.repeatOf(first.Name).occurrences
		told := func(ns *wire.Namespace) bool {
			return ns.Description.Str == "" || ns.Description.Str == UsualNamespaceDescription(ns.Name) || t.tells(ns.Description.Str)
		}
		offered := func(child wire.Tool) bool { return t.aliases.Of(child.ID) != nil }
		if occurrences[0] == first && !t.full(namespaceUndescribed) && !slices.ContainsFunc(occurrences, told) && slices.ContainsFunc(t.clientRequest.Children(first), offered) {
			t.reportUpstream(namespaceUndescribed, Finding{
				At: theTools, Expected: quote(first.Description.Str), Actual: nothing,
				Message: fmt.Sprintf("the description of the namespace at %s is in none of the upstream's tools or prompts", t.clientRequest.Spell(first.Ref())),
			})
		}
	}
}

// checkRequired sees that the model need not fill in what the tool leaves optional.
func (t offerCheck) checkRequired(entry *client.Entry, offered *wire.Tool) {
	if len(entry.Declarations) > 1 || entry.Latest().Schema == offered.Schema || offered.Strict == "true" {
		return
	}
	declared := jsonschema.Parse(entry.Latest().Schema)
	for _, name := range (schemas{declared.Get("required")}).lacking(jsonschema.Parse(offered.Schema).Get("required")) {
		if declared.Get("properties").Get(name.Text()) != nil && !requires(declared, name) {
			t.reportUpstream(valueInvented, Finding{
				At: offered.Ref().With(wire.DetailSchema).Member("required"), Tool: entry.ID, Expected: "optional", Actual: "required",
				Message: fmt.Sprintf("the optional parameter %s of %s was made required", name.Raw(), t.name(entry.ID)),
			})
		}
	}
}

// requires reports whether no value fits a schema without a member. A provider that takes no union at the root is told so in required.
func requires(schema, name *jsonschema.Node) bool {
	holds := func(branch *jsonschema.Node) bool { return requires(branch, name) }
	holdsInEach := func(union string) bool {
		branches := schema.Get(union).Children()
		return len(branches) > 0 && !slices.ContainsFunc(branches, func(branch *jsonschema.Node) bool { return !holds(branch) })
	}
	isListed := (schemas{schema.Get("required")}).lacking(name) == nil
	return isListed || slices.ContainsFunc(schema.Get("allOf").Children(), holds) || holdsInEach("anyOf") || holdsInEach("oneOf")
}
