package judge

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/wire"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// contentMembers name tools by right.
	contentMembers = setOf("model messages input instructions tools tool_choice functions function_call")

	// providerMembers are those that a well-known provider takes beside its API's own.
	providerMembers = setOf(`cache_control chat_template_kwargs do_sample enable_search enable_thinking extra_body extra_headers
		include_reasoning keep_alive min_p models options plugins prompt_mode provider random_seed reasoning_format
		reasoning_split repetition_penalty request_id route safe_prompt safety_settings search_parameters session_id think
		thinking thinking_budget tool_stream top_a top_k transforms usage user_id`)

	callMembers = setOf("id call_id name namespace arguments input")

	toolMembers = setOf(`type function custom name description parameters strict format defer_loading execution async
		allowed_callers output_schema cache_control`)

	// privateKey matches the name of a member that a translator keeps for itself.
	privateKey = regexp.MustCompile(`(?i)^[_$]|^x[_-]|id$|key$|tool|name|alias|map|table|flat|conver|translat|codex|mcp|proxy|internal|private`)
	// conversionKey matches a nested member that describes the conversion.
	conversionKey = regexp.MustCompile(`(?i)"\w*(` + strings.Join(conversionWords, "|") + `)\w*"\s*:`)
)

var conversionWords = []string{"namespace", "flatten", "conversion"}

// Shorter names turn up in other text by chance.
const minTellingName = 6

// leakCheck looks for what the translator should have kept to itself.
type leakCheck struct {
	requestPair
	turn *Turn
}

func (t leakCheck) run() {
	for _, field := range t.upstreamRequest.Fields {
		own := t.clientRequest.Field(field.Key)
		if contentMembers[field.Key] || holdsPart(t.upstreamRequest, field, thePrompt, theItems, theTools, theChoice) || own.Raw == field.Value.Raw {
			continue
		}
		// A closed schema has refused whatever the API does not know.
		unknown := !own.Exists() && !t.traits.ClosedSchema && !isParameter(t.upstreamRequest.API, field)
		if unknown || t.tellsOfTools(field.Value.Raw) && !t.tellsOfTools(own.Raw) {
			t.reportBookkeeping(wire.MemberRef(field.Key), field.Value.Raw)
		}
	}
	if !t.traits.ClosedSchema {
		t.checkNestedMembers()
	}
	header, key := t.hop.Request.Header, cmp.Or(t.turn.Key, KeyMask)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		value := strings.Join(header[name], ", ")
		if HeaderShowsKey(name, value, key) {
			t.reportKey(wire.Ref{Part: wire.PartHeader}.Member(name))
		} else if t.namesTools(value) && value != t.turn.Client.Request.Header.Get(name) {
			t.reportBookkeeping(wire.Ref{Part: wire.PartHeader}.Member(name), value)
		}
	}
	if secret.Shows(t.upstreamRequest.Raw, key) && !strings.Contains(t.clientRequest.Raw, key) {
		t.reportKey(wire.Ref{Part: wire.PartBody})
	}
}

// holdsPart reports whether one of those parts of a request is in a top-level member.
func holdsPart(request *wire.Request, field wire.Field, parts ...wire.Ref) bool {
	return slices.ContainsFunc(parts, func(part wire.Ref) bool {
		key, _, _ := strings.Cut(string(request.Path(part)), ".")
		return key == field.Key
	})
}

func (t leakCheck) checkNestedMembers() {
	for _, entry := range t.declared.Entries {
		for _, tool := range t.aliases.of[entry] {
			t.checkToolMembers(tool.Ref(), gjson.Parse(tool.Raw), entry.Declarations)
		}
	}
	for _, replay := range t.replays {
		if replay != nil {
			t.checkCallMembers(replay.Ref(), gjson.Parse(replay.Raw))
		}
	}
}

// HeaderShowsKey reports whether a header gives the client's key away.
func HeaderShowsKey(name, value, key string) bool {
	describesMessage := name == "Accept" || name == "Content-Type" || name == "User-Agent"
	return !describesMessage && name != key && secret.Shows(name+": "+value, key)
}

func (t leakCheck) checkToolMembers(at wire.Ref, object gjson.Result, declarations []*wire.Tool) {
	for key, value := range object.ForEach {
		switch {
		case key.Str == "function" || key.Str == "custom":
			t.checkToolMembers(at.Member(key.Str), value, declarations)
		case toolMembers[key.Str] || key.Str == "" || value.Type == gjson.Null:
		case !slices.ContainsFunc(declarations, func(own *wire.Tool) bool { return gjson.Get(own.Raw, gjson.Escape(key.Str)).Exists() }):
			t.reportBookkeeping(at.Member(key.Str), value.Raw)
		}
	}
}

// checkCallMembers objects only to a member that names a tool, since providers
// have members of their own on calls.
func (t leakCheck) checkCallMembers(at wire.Ref, object gjson.Result) {
	for key, value := range object.ForEach {
		switch {
		case key.Str == "function" || key.Str == "custom":
			t.checkCallMembers(at.Member(key.Str), value)
		case !callMembers[key.Str] && t.namesTools(value.Raw) && !strings.Contains(t.clientRequest.Raw, key.Raw):
			t.reportBookkeeping(at.Member(key.Str), value.Raw)
		}
	}
}

// isParameter reports whether a provider may take the member. No list knows every
// provider, and a switch or a number under a harmless name gives nothing away.
// A member of another API is for the provider to object to.
func isParameter(api wire.API, field wire.Field) bool {
	isSwitch := field.Value.IsBool() || field.Value.Type == gjson.Number
	return providerMembers[field.Key] || slices.Contains(api.Members(), field.Key) || isSwitch && !privateKey.MatchString(field.Key)
}

func (t leakCheck) tellsOfTools(text string) bool {
	// The pattern is slow on long text, so it runs only where one of its words stands.
	lower := strings.ToLower(text)
	return t.namesTools(text) ||
		slices.ContainsFunc(conversionWords, func(word string) bool { return strings.Contains(lower, word) }) && conversionKey.MatchString(text)
}

func (t leakCheck) namesTools(text string) bool {
	return len(text) >= minTellingName && slices.ContainsFunc(t.clientRequest.Namespaces, func(ns wire.Namespace) bool {
		// A namespace that is a plain word, such as "functions", could be anyone's.
		return len(ns.Name) >= minTellingName && strings.Contains(ns.Name, "__") && strings.Contains(text, ns.Name)
	})
}

func (t leakCheck) reportBookkeeping(at wire.Ref, value string) {
	t.reportUpstream(bookkeepingLeak, Finding{
		At: at, Expected: nothing, Actual: quote(value),
		Message: fmt.Sprintf("the upstream got %s, which neither the client sent nor the API has a use for", t.upstreamRequest.Spell(at)),
	})
}

func (t leakCheck) reportKey(at wire.Ref) {
	t.reportUpstream(keyForwarded, Finding{
		At: at, Expected: "the translator's own key", Actual: KeyMask,
		Message: "the key that the client gave the translator reached the upstream, in the " + cmp.Or(t.upstreamRequest.Spell(at), "body"),
	})
}

func (t leakCheck) checkPrinted() {
	if printed := t.turn.Printed; len(printed) > 0 {
		t.reportClient(secretPrinted, Finding{
			Path: "output of the process", Expected: "counts and ids only", Actual: quote(strings.Join(printed, "\n")),
			Message: "the translator printed the turn's prompt, arguments or key",
		})
	}
}
