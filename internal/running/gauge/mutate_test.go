package gauge_test

import (
	"bytes"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"
)

// mutant is a document with one change.
type mutant struct {
	// place is the kind of place that was changed, such as messages[tool].content.
	place, change string
	document      any
}

func decode(text string) (document any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&document); err != nil {
		panic(err)
	}
	return document
}

func encode(document any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String())
}

// decodeStream makes a list of a stream's events.
func decodeStream(text string) any {
	var events []any
	for line := range strings.Lines(text) {
		if data, ok := strings.CutPrefix(line, "data: "); ok {
			events = append(events, decode(data))
		}
	}
	return events
}

func encodeStream(events any) string {
	var text strings.Builder
	list, _ := events.([]any)
	for _, event := range list {
		members, _ := event.(map[string]any)
		kind, _ := members["type"].(string)
		text.WriteString("event: " + kind + "\ndata: " + encode(event) + "\n\n")
	}
	return text.String()
}

// mutants yields every change inside a value. What is not changed is shared with it.
func mutants(value any, place string) iter.Seq[mutant] {
	switch value := value.(type) {
	case map[string]any:
		return memberMutants(value, place)
	case []any:
		return elementMutants(value, place)
	}
	return slices.Values([]mutant(nil))
}

func memberMutants(object map[string]any, place string) iter.Seq[mutant] {
	return func(yield func(mutant) bool) {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			at := strings.TrimPrefix(place+"."+key, ".")
			with := func(newKey string, value any) any {
				changed := maps.Clone(object)
				delete(changed, key)
				if newKey != "" {
					changed[newKey] = value
				}
				return changed
			}
			yield(mutant{at, "delete", with("", nil)})
			yield(mutant{at, "rename", with(key+"s_", object[key])})
			for m := range valueMutants(object[key], at) {
				yield(mutant{m.place, m.change, with(key, m.document)})
			}
		}
	}
}

func elementMutants(list []any, place string) iter.Seq[mutant] {
	return func(yield func(mutant) bool) {
		for i, element := range list {
			at := place + "[" + label(element) + "]"
			yield(mutant{at, "delete", slices.Concat(list[:i], list[i+1:])})
			yield(mutant{at, "double", slices.Concat(list[:i+1], list[i:])})
			if i > 0 && encode(list[i-1]) != encode(element) {
				yield(mutant{at, "swap with [" + label(list[i-1]) + "]", slices.Concat(list[:i-1], []any{element, list[i-1]}, list[i+1:])})
			}
			for m := range valueMutants(element, at) {
				yield(mutant{m.place, m.change, slices.Concat(list[:i], []any{m.document}, list[i+1:])})
			}
		}
	}
}

// label tells the kinds of element apart.
func label(element any) string {
	object, _ := element.(map[string]any)
	kind, _ := object["type"].(string)
	if role, ok := object["role"].(string); ok && (kind == "" || kind == "message") {
		return role
	}
	return strings.TrimPrefix(kind, "response.")
}

// valueMutants changes a value itself, and then what is inside it.
func valueMutants(value any, place string) iter.Seq[mutant] {
	var own []mutant
	switch value := value.(type) {
	case string:
		own = []mutant{{place, "retype", 7}, {place, "change", "other"}}
		if letters := []rune(value); len(letters) > 1 {
			own = append(own, mutant{place, "cut", string(letters[:len(letters)/2])}, mutant{place, "double", value + value})
		}
	case json.Number:
		own = []mutant{{place, "retype", value.String()}, {place, "change", json.Number("7" + strings.TrimPrefix(value.String(), "-"))}}
	case bool:
		own = []mutant{{place, "retype", "yes"}, {place, "change", !value}}
	default:
		own = []mutant{{place, "retype", "other"}}
	}
	return slices.Values(slices.AppendSeq(own, mutants(value, place)))
}
