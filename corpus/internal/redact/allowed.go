package redact

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// role is what a JSON value is, which decides what stays of it.
type role int

const (
	data      role = iota // the user's: keys, texts and numbers all go
	protocol              // objects with the members in protocolMembers; a string is free text
	count                 // as protocol, and a number stays
	word                  // as protocol, but a string is one of the protocol's own words
	failure               // as protocol, but a string is an error message
	name                  // a tool's or a namespace's; it stays
	id                    // stays in shape only
	payload               // a call's arguments
	model                 // stays if it is a public one
	path                  // an error's place in the request
	address               // of an image or a file
	schema                // objects with the members in schemaMembers
	schemas               // property names, which stay, and their schemas
	patterns              // regular expressions, which go, and their schemas
	reference             // a $ref; it stays if it points into the same schema
)

func roles(keys map[role]string) map[string]role {
	byKey := map[string]role{}
	for role, list := range keys {
		for key := range strings.FieldsSeq(list) {
			byKey[key] = role
		}
	}
	return byKey
}

// protocolMembers are the keys of requests, replies, events and errors in OpenAI's APIs. Any other API names its own.
var protocolMembers = roles(map[role]string{
	protocol: `input messages instructions content text output refusal description definition tools allowed_tools
		function custom function_call tool_calls choices delta part item response reasoning reasoning_content
		reasoning_details encrypted_content signature extra_content google thought_signature format response_format
		json_schema grammar stream_options include_usage incomplete_details annotations logprobs thinking action
		stream store strict defer_loading async background parallel_tool_calls external_web_access`,
	count: `temperature top_p max_tokens max_output_tokens max_completion_tokens max_tool_calls n status_code
		index output_index content_index summary_index sequence_number created created_at completed_at
		usage input_tokens output_tokens total_tokens prompt_tokens completion_tokens cached_tokens reasoning_tokens
		input_tokens_details output_tokens_details prompt_tokens_details completion_tokens_details`,
	word: `type role status object finish_reason execution effort reasoning_effort verbosity mode syntax reason include
		tool_choice summary service_tier truncation phase detail code search_content_types allowed_callers output_format context`,
	failure: `error message raw`,
	name:    `name namespace`,
	id:      `id call_id tool_call_id item_id response_id previous_response_id`,
	payload: `arguments`,
	model:   `model`,
	path:    `param`,
	address: `image_url url file_data`,
	schema:  `parameters input_schema output_schema schema`,
	data: `metadata client_metadata user safety_identifier prompt_cache_key system_fingerprint stop seed
		internal_chat_message_metadata_passthrough server_label server_url headers authorization file_id filename
		author recipient query`,
})

var schemaMembers = roles(map[role]string{
	schema: `items prefixItems additionalItems additionalProperties unevaluatedProperties propertyNames contains
		anyOf oneOf allOf not if then else description title $comment pattern nullable deprecated readOnly writeOnly
		uniqueItems minItems maxItems minLength maxLength minProperties maxProperties
		minimum maximum exclusiveMinimum exclusiveMaximum multipleOf`,
	schemas:   `properties $defs definitions dependentSchemas`,
	patterns:  `patternProperties`,
	word:      `type format`,
	name:      `required`,
	reference: `$ref $schema`,
	data:      `default const enum example examples $id`,
})

var apiRoles = map[wire.Role]role{
	wire.RoleStructure: protocol, wire.RoleCount: count, wire.RoleWord: word, wire.RoleToolName: name,
	wire.RoleID: id, wire.RolePayload: payload, wire.RoleSchema: schema,
}

// roleInAPI asks every API about a member, since a log may lack the request that would tell which one it is.
func roleInAPI(object gjson.Result, key string) (role, bool) {
	for _, api := range apis.All() {
		if found, known := apiRoles[api.RoleOf(object, key)]; known {
			return found, true
		}
	}
	return data, false
}

// isAPIKey holds the keys of every API's schema. They stay, so that a request fits the schema as it did.
var isAPIKey = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for _, api := range apis.All() {
		for _, key := range api.Keys() {
			keys[key] = true
		}
	}
	return keys
})

// usualDescription is what Codex writes for a namespace that says nothing of itself. It tells only the name.
var usualDescription = regexp.MustCompile(`^Tools in the [\w-]{1,128} namespace\.$`)

// dataKeys stay even in data: translators wrap a custom tool's input in one, and the client reads the others.
var dataKeys = map[string]bool{"input": true, "query": true, "limit": true}

var (
	otherWords  = regexp.MustCompile(`^(u?int(8|16|32|64)?|date-time|ipv[46]|invalid-argument|[A-Z]+(_[A-Z]+){0,3}|base64|image/(png|jpeg|gif|webp)|application/(pdf|json)|text/plain|\d{3,4}|web_search[a-z_]*_20[\d_]{6,8})$`)
	publicModel = regexp.MustCompile(`^([a-z-]{1,20}/)?(gpt|o\d|codex|deepseek|kimi|glm|qwen|gemini|claude|grok|mistral|llama|muse|minimax)[a-z\d.-]{0,24}$`)
	contentPart = regexp.MustCompile(`^((input_|output_)?(text|image|file|audio)|image_url|encrypted_content|computer_screenshot)$`)
	draft       = regexp.MustCompile(`^https?://json-schema\.org/draft[-/][\d-]+/schema#?$`)
)

// The protocol's longest word is an event type of about 50 bytes.
const maxWordLength = 64

// isWord reports whether text is spelled like the protocol's words, which grow too often to list.
func isWord(text string) bool {
	isOther := func(r rune) bool { return (r < 'a' || r > 'z') && r != '_' && r != '.' }
	return len(text) <= maxWordLength && (!strings.ContainsFunc(text, isOther) || otherWords.MatchString(text))
}

// isPath reports whether text is made of the protocol's keys and of indexes.
func isPath(text string) bool {
	const maxIndexLength = 5
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		if _, known := protocolMembers[part]; !known && (len(part) > maxIndexLength || strings.Trim(part, "0123456789") != "") {
			return false
		}
	}
	return true
}
