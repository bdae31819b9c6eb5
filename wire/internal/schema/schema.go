// Package schema checks a request against an API's description of its requests.
//
// A description is a YAML file of objects and unions. The object named request is the body.
//
//	objects:
//	  request:
//	    model!: text          # ! marks a required member; any other may be null
//	    messages!: "[message]+"
//	unions:
//	  message:
//	    by: role              # the member that tells the cases apart
//	    cases: {user: user-message}
//	    absent: user          # the case to take if that member is missing
//	    open: true            # other cases pass
//
// A type is one or several of these, with " | " between them: string; text, a string that is not
// empty; number; integer; bool; object; any; =word; [TYPE], or [TYPE]+ if it must not be empty;
// the name of an object or a union; none; and foreign, for a member that belongs to another API.
// Members that an object does not name pass, since providers have their own, unless it has the key "*" for them.
// With snake-case: true beside the objects, a member in camel case may also be written in snake case.
package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/internal/base/lists"
)

// Schema is a parsed description.
type Schema struct {
	objects   map[string]*object
	unions    map[string]*union
	snakeCase bool
}

type object struct {
	members  map[string]*valueType
	required []string
}

type union struct {
	By, Absent string
	Open       bool
	Cases      map[string]string
}

// valueType says what a value may be, for each kind of JSON value.
type valueType struct {
	any, foreign          bool
	str, text             bool
	number, integer, flag bool
	words                 []string
	object                string // a name, or "object" for any
	element               *valueType
	nonEmpty              bool
	// description words the type for an error.
	description string
}

// Parse reads a description. It panics on a bad one, since descriptions are compiled in.
func Parse(text string) *Schema {
	var file struct {
		Objects   map[string]map[string]string
		Unions    map[string]*union
		SnakeCase bool `yaml:"snake-case"`
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		panic(err)
	}
	s := &Schema{objects: map[string]*object{"object": {}}, unions: file.Unions, snakeCase: file.SnakeCase}
	for name := range file.Objects {
		s.objects[name] = &object{members: map[string]*valueType{}}
	}
	for name, members := range file.Objects {
		for _, written := range slices.Sorted(maps.Keys(members)) {
			key, required := strings.CutSuffix(written, "!")
			s.objects[name].members[key] = s.parseType(members[written])
			if required {
				s.objects[name].required = append(s.objects[name].required, key)
			}
		}
	}
	for _, u := range s.unions {
		for _, name := range u.Cases {
			s.parseType(name)
		}
	}
	return s
}

func (s *Schema) parseType(written string) *valueType {
	t := &valueType{}
	var descriptions []string
	for word := range strings.SplitSeq(written, " | ") {
		descriptions = append(descriptions, s.addAlternative(t, word))
	}
	t.description = strings.Join(descriptions, " or ")
	return t
}

// addAlternative lets the type be one more thing, and words that.
func (s *Schema) addAlternative(t *valueType, word string) string {
	simple := map[string]struct {
		field       *bool
		description string
	}{
		"any": {&t.any, "any value"}, "foreign": {&t.foreign, "no such member"}, "bool": {&t.flag, "true or false"},
		"none": {new(bool), "no such member"}, "string": {&t.str, "a string"}, "text": {&t.text, "a string that is not empty"},
		"number": {&t.number, "a number"}, "integer": {&t.integer, "an integer"},
	}
	switch {
	case simple[word].field != nil:
		*simple[word].field = true
		return simple[word].description
	case word[0] == '=':
		t.words = append(t.words, word[1:])
		return `"` + word[1:] + `"`
	case word[0] == '[':
		t.element = s.parseType(strings.Trim(word, "[]+"))
		t.nonEmpty = strings.HasSuffix(word, "+")
		if t.nonEmpty {
			return "a list that is not empty"
		}
		return "a list"
	case s.objects[word] == nil && s.unions[word] == nil:
		panic(fmt.Sprintf("schema: unknown type %q", word))
	}
	t.object = word
	return "an object"
}

// Keys lists the key of every member that the description names, at any depth.
func (s *Schema) Keys() []string {
	var keys []string
	for _, o := range s.objects {
		keys = slices.AppendSeq(keys, maps.Keys(o.members))
	}
	return lists.Distinct(keys)
}

// Members lists the keys of the request's own members.
func (s *Schema) Members() []string { return slices.Sorted(maps.Keys(s.objects["request"].members)) }

// CamelCase turns a key in snake case into camel case.
func CamelCase(key string) string {
	if !strings.Contains(key, "_") {
		return key
	}
	words := strings.Split(key, "_")
	for i, word := range words[1:] {
		if word == "" {
			return key
		}
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}
