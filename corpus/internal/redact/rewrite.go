package redact

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Each level reads its text again, so depth is bounded. Real schemas stay under 30.
const maxDepth = 100

// rewriter writes the redacted form of one valid JSON text.
type rewriter struct {
	*Redactor
	out   []byte
	depth int
}

func (r *Redactor) rewrite(text string, as role) string {
	w := rewriter{Redactor: r, out: make([]byte, 0, len(text))}
	return w.whole(text, as)
}

func (w *rewriter) whole(text string, as role) string {
	w.out = w.out[:0]
	w.value(gjson.Parse(text), as)
	return string(w.out)
}

func (w *rewriter) quote(text string) {
	w.out, _ = jsontext.AppendQuote(w.out, text) // invalid UTF-8 becomes U+FFFD
}

func (w *rewriter) value(value gjson.Result, as role) {
	switch {
	case value.Type == gjson.String:
		w.quote(w.string(value.Str, as))
	case value.Type == gjson.Number && as != count && as != word && as != schema:
		w.out = append(w.out, w.number(value)...)
	case value.Type != gjson.JSON:
		w.out = append(w.out, value.Raw...)
	case as == payload:
		w.out = append(w.out, w.text(value.Raw)...) // as if it had come in a string
	case w.depth == maxDepth:
		w.quote(w.opaque(value.Raw))
	default:
		w.depth++
		w.container(value, as)
		w.depth--
	}
}

func (w *rewriter) container(value gjson.Result, as role) {
	list, first := value.IsArray(), true
	w.out = append(w.out, value.Raw[0])
	for key, child := range value.ForEach {
		if !first {
			w.out = append(w.out, ',')
		}
		first = false
		childAs := as
		if !list {
			var kept string
			kept, childAs = w.member(value, key.Str, as)
			w.quote(kept)
			w.out = append(w.out, ':')
		}
		w.value(child, childAs)
	}
	w.out = append(w.out, value.Raw[0]+2) // in ASCII, ] and } stand two after [ and {
}

// member returns what stays of a key, and the role of its value.
func (w *rewriter) member(object gjson.Result, key string, as role) (string, role) {
	members := protocolMembers
	switch as {
	case schemas:
		return w.masker.MaskKnown(key), schema
	case patterns:
		return w.key(key), schema
	case schema:
		members = schemaMembers
	case protocol, count, word, failure, address:
	default:
		if dataKeys[key] {
			return key, data
		}
		return w.key(key), data
	}
	role, known := members[key]
	if known && as == schema { // an API may have its own dialect of schemas, but that only adds keywords
		return key, role
	}
	own, named := roleInAPI(object, key)
	if named {
		return key, own
	}
	switch {
	case !known && as != schema && isAPIKey()[key]:
		return key, data
	case !known:
		return w.key(key), data
	case key == "name" && (hasMember(object, "role") || hasMember(object, "schema")):
		return key, id // of a speaker or of an answer's format
	case key == "output" && object.Get("call_id").Exists() && isToolData(object.Get(key)):
		return key, data
	case key == "metadata" && as == failure && object.Get("metadata.raw").Exists():
		return key, failure
	case key == "detail" && w.depth == 1:
		return key, failure
	}
	return key, role
}

// hasMember searches the text first, which is far quicker than reading a namespace or a tool to its end.
func hasMember(object gjson.Result, key string) bool {
	mayHave := strings.Contains(object.Raw, key+`"`) || strings.Contains(object.Raw, `\u00`)
	return mayHave && object.Get(key).Exists()
}

// isToolData reports whether a call's output is the tool's own JSON, not a text or a list of content parts.
func isToolData(output gjson.Result) bool {
	return output.IsObject() || output.IsArray() && slices.ContainsFunc(output.Array(), func(part gjson.Result) bool {
		return !contentPart.MatchString(part.Get("type").Str)
	})
}

func (w *rewriter) string(text string, as role) string {
	switch {
	case as == name:
		w.names[text] = true
		return w.masker.MaskKnown(text)
	case as == word && isWord(text), as == path && isPath(text), as == model && publicModel.MatchString(text),
		as == reference && (strings.HasPrefix(text, "#") || draft.MatchString(text)):
		return w.masker.MaskKnown(text)
	case as == protocol && usualDescription.MatchString(text):
		return w.masker.MaskKnown(text)
	case as == id:
		return w.id(text)
	case as == model:
		return "model_" + strings.TrimPrefix(w.key(text), "key_")
	case as == failure:
		return w.complaint(text)
	case as == payload:
		return w.arguments(text)
	case as == address && text != "":
		// Translators refuse an image that is no URL.
		return "data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(w.opaque(text)))
	}
	return w.text(text)
}

// arguments redacts like text, and also keeps a bare JSON string or number valid.
func (r *Redactor) arguments(text string) string {
	if gjson.Parse(text).Type != gjson.JSON && isJSON(text) {
		return r.rewrite(text, data)
	}
	return r.text(text)
}
