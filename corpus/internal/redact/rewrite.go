package redact

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
)

// A level may look ahead through its text, so depth is bounded. Real schemas stay under 30.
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
	w.value(rawjson.NewCursor(text, 0), as)
	return string(w.out)
}

func (w *rewriter) quote(text string) {
	w.out, _ = jsontext.AppendQuote(w.out, text) // invalid UTF-8 becomes U+FFFD
}

func (w *rewriter) value(in *rawjson.Cursor, as role) {
	switch first := in.Peek(); {
	case first == '"':
		w.quote(w.string(in.Text(), as))
	case first != '{' && first != '[':
		w.scalar(in.Value(), as)
	case as == payload:
		w.out = append(w.out, w.text(in.Raw())...) // as if it had come in a string
	case w.depth == maxDepth:
		w.quote(w.opaque(in.Raw()))
	case first == '[':
		w.list(in, as)
	default:
		w.object(in, as)
	}
}

func (w *rewriter) scalar(value gjson.Result, as role) {
	if value.Type == gjson.Number && as != count && as != word && as != schema {
		value.Raw = w.number(value)
	}
	w.out = append(w.out, value.Raw...)
}

func (w *rewriter) list(in *rawjson.Cursor, as role) {
	w.begin('[')
	for range in.Elements {
		w.value(in, as)
		w.out = append(w.out, ',')
	}
	w.end(']')
}

func (w *rewriter) object(in *rawjson.Cursor, as role) {
	ahead := gjson.Parse(in.Ahead()) // a search in it stops at the object's end
	w.begin('{')
	for key := range in.Members {
		kept, valueAs := w.member(ahead, key, as)
		w.quote(kept)
		w.out = append(w.out, ':')
		w.value(in, valueAs)
		w.out = append(w.out, ',')
	}
	w.end('}')
}

func (w *rewriter) begin(bracket byte) {
	w.depth++
	w.out = append(w.out, bracket)
}

func (w *rewriter) end(bracket byte) {
	w.depth--
	w.out = append(bytes.TrimSuffix(w.out, []byte(",")), bracket)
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
	case key == "name" && hasAnyMember(object, "role", "schema"):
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

func hasAnyMember(object gjson.Result, keys ...string) bool {
	for key := range rawjson.NewCursor(object.Raw, 0).Members {
		if slices.Contains(keys, key) {
			return true
		}
	}
	return false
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
