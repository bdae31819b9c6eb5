package mockupstream

import (
	"bytes"
	"encoding/base64"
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
	text := codeWords(req)
	if strings.Contains(req.Raw, "which two colours") {
		text += " " + colours(req)
	}
	if schema := answerSchema(req); schema.Exists() && strings.Contains(prompt, "JSON") {
		return example(schema, text)
	}
	return strings.TrimSpace(text)
}

// codeWord finds one in JSON, however often that has been escaped.
var codeWord = regexp.MustCompile(`code word is ((?:[\pL\pN-]|\\+u[0-9a-fA-F]{4})+)`)

var backslashes = regexp.MustCompile(`\\+`)

func codeWords(req *wire.Request) (said string) {
	texts := []string{req.Raw}
	for _, item := range lists.Only(req.Items, func(item wire.Item) bool { return item.Type == wire.ItemCompaction }) {
		texts = append(texts, responses.Unseal(gjson.Get(item.Raw, "encrypted_content").Str))
	}
	for _, text := range lists.Only(texts, func(text string) bool { return strings.Contains(text, "code word is ") }) {
		for _, match := range codeWord.FindAllStringSubmatch(text, maxCodeWords) {
			if sentence := " The code word is " + wire.Unquote(`"`+backslashes.ReplaceAllString(match[1], `\`)+`"`) + "."; !strings.Contains(said, sentence) {
				said += sentence
			}
		}
	}
	return said
}

const maxCodeWords = 100

// colours names those of the first image that stands where a model sees one.
func colours(req *wire.Request) string {
	contents := append(lists.Map(req.Items, func(item wire.Item) wire.Content { return item.Content }), lists.Map(req.Results, func(r wire.Result) wire.Content { return r.Output })...)
	for _, content := range contents {
		for _, part := range req.API.ReadContent(content) {
			data, _ := base64.StdEncoding.DecodeString(part.Attachment[strings.LastIndex(part.Attachment, ",")+1:]) // what is no PNG is not seen
			const maxPixels = 1 << 20
			if size, err := png.DecodeConfig(bytes.NewReader(data)); err != nil || size.Width*size.Height > maxPixels {
				continue
			}
			if picture, err := png.Decode(bytes.NewReader(data)); err == nil {
				return "The image is " + strings.Join(swatch.Names(picture), " and ") + "."
			}
		}
	}
	return "I see no image."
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
