package mockupstream

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"image"
	"image/png"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/swatch"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// recall says what the model has been shown, by which a client can tell what arrived. It is empty if nothing asks for that.
func recall(req *wire.Request, prompt string) string {
	if strings.Contains(prompt, "each fenced text") {
		return fencedTexts(req)
	}
	text := listCodeWords(req, prompt)
	if strings.Contains(req.Raw, "which two colours") {
		text += " " + colours(req)
	}
	if !strings.Contains(prompt, "JSON") {
		return strings.TrimSpace(text)
	}
	schema := cmp.Or(answerSchema(req).Raw, schemaInPrompt(req))
	if schema == "" {
		return strings.TrimSpace(text)
	}
	return example(gjson.Parse(schema), text)
}

// listCodeWords names each once, unless the prompt asks for more.
func listCodeWords(req *wire.Request, prompt string) string {
	words := codeWords(req)
	if !strings.Contains(prompt, "as often as") {
		words = lists.Distinct(words)
	}
	if !strings.Contains(prompt, "add who wrote it") {
		return strings.Join(lists.Map(words, sentenceOf), " ")
	}
	all := passages(req)
	return strings.Join(lists.Map(words, func(word string) string { return sentenceOf(word) + " From: " + writerOf(word, all) }), "\n")
}

func sentenceOf(word string) string { return "The code word is " + word + "." }

// codeWord finds one in JSON, however often that has been escaped.
var codeWord = regexp.MustCompile(`code word is ((?:[\pL\pN-]|\\+u[0-9a-fA-F]{4})+)`)

var backslashes = regexp.MustCompile(`\\+`)

const maxCodeWords = 100

// codeWords lists them in the order of the request, with any repeats.
func codeWords(req *wire.Request) (words []string) {
	texts := []string{req.Raw}
	for _, item := range compactions(req) {
		_, summary := responses.OpenCompaction(item)
		texts = append(texts, summary)
	}
	for _, text := range texts {
		for _, match := range codeWord.FindAllStringSubmatch(text, maxCodeWords) {
			words = append(words, wire.Unquote(`"`+backslashes.ReplaceAllString(match[1], `\`)+`"`))
		}
	}
	return words
}

// passage is the text of a message or a result. The writer of a result is the call that it answers.
type passage struct{ text, writer string }

func passages(req *wire.Request) []passage {
	payloads := map[string]string{}
	for _, call := range req.Calls {
		payloads[call.CallID] = call.Payload
	}
	ofResults := lists.Map(req.Results, func(r wire.Result) passage { return passage{r.Output.Text(), "the call with " + payloads[r.CallID]} })
	ofMessages := lists.Map(req.Items, func(item wire.Item) passage { return passage{item.Content.Text(), item.Role} })
	return append(ofResults, ofMessages...)
}

// label begins a line of a quoted conversation, as in "[user] Hello".
var label = regexp.MustCompile(`^\[(.+?)\] `)

func writerOf(word string, all []passage) string {
	holder, isFound := lists.First(all, func(p passage) bool { return strings.Contains(p.text, word) })
	if !isFound {
		return "system"
	}
	before, _, _ := strings.Cut(holder.text, word)
	quoted := label.FindStringSubmatch(before[strings.LastIndex(before, "\n")+1:])
	if quoted != nil {
		return quoted[1]
	}
	return holder.writer
}

// colours names those of each image that stands where a model sees one.
func colours(req *wire.Request) string {
	const maxImages = 4
	contents := append(lists.Map(req.Items, func(item wire.Item) wire.Content { return item.Content }), lists.Map(req.Results, func(r wire.Result) wire.Content { return r.Output })...)
	var said []string
	for _, content := range contents {
		for _, part := range req.API.ReadContent(content) {
			picture := decodeImage(part.Attachment)
			if picture != nil {
				said = append(said, "The image is "+strings.Join(swatch.Names(picture), " and ")+".")
			}
			if len(said) == maxImages {
				return strings.Join(said, " ")
			}
		}
	}
	return cmp.Or(strings.Join(said, " "), "I see no image.")
}

// decodeImage returns nil for all but a small PNG.
func decodeImage(attachment string) image.Image {
	const maxPixels = 1 << 20
	data, _ := base64.StdEncoding.DecodeString(attachment[strings.LastIndex(attachment, ",")+1:])
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil || size.Width*size.Height > maxPixels {
		return nil
	}
	picture, _ := png.Decode(bytes.NewReader(data))
	return picture
}

// answerSchema finds the schema of the answer, wherever among its settings an API has it.
func answerSchema(req *wire.Request) gjson.Result {
	const deepest = 3
	var level []gjson.Result
	for _, field := range req.Fields {
		level = append(level, field.Value)
	}
	for range deepest + 1 {
		var next []gjson.Result
		for _, value := range lists.Only(level, gjson.Result.IsObject) {
			if value.Get("properties").IsObject() {
				return value
			}
			next = append(next, value.Get("@values").Array()...)
		}
		level = next
	}
	return gjson.Result{}
}

// schemaInPrompt finds the schema where a translator puts it for a provider that has only a JSON mode.
func schemaInPrompt(req *wire.Request) string {
	for _, p := range passages(req) {
		start := strings.IndexByte(p.text, '{')
		if start >= 0 && gjson.Get(p.text[start:], "properties").IsObject() {
			return p.text[start:]
		}
	}
	return ""
}

func compactions(req *wire.Request) []wire.Item {
	return lists.Only(req.Items, func(item wire.Item) bool { return item.Type == wire.ItemCompaction })
}
