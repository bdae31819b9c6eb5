package reference

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

func textPart(rawText string) string { return rawjson.Object("type", `"input_text"`, "text", rawText) }

// contentParts returns any content as Responses parts.
func contentParts(content wire.Content) []gjson.Result {
	switch value := gjson.Parse(string(content)); {
	case value.IsArray() || value.Type == gjson.Null:
		return value.Array()
	case value.Type == gjson.String:
		return []gjson.Result{gjson.Parse(textPart(value.Raw))}
	default:
		return []gjson.Result{gjson.Parse(textPart(rawjson.Quote(value.Raw)))}
	}
}

// chatContent is content in Chat's terms.
type chatContent struct {
	texts []string // JSON strings
	parts []string // every part, in order, once there is an attachment
	files []string // the parts that are images or files
}

func (x *exchange) chatContent(content wire.Content) chatContent {
	var c chatContent
	if strings.HasPrefix(string(content), `"`) {
		c.addText(string(content))
		return c
	}
	for _, part := range contentParts(content) {
		if text := partText(part); text != "" {
			c.addText(text)
		} else if file := chatAttachment(part); file != "" {
			c.addFile(file)
		} else {
			c.addText(x.leftOut(part))
		}
	}
	return c
}

// leftOut is the raw text that stands for a part which the provider cannot take.
func (x *exchange) leftOut(part gjson.Result) string {
	kind := x.unsupported("part", part.Get("type").Str)
	return rawjson.Quote("[A part of type " + kind + " was left out: the provider cannot take it.]")
}

func partText(part gjson.Result) string {
	if part.Type == gjson.String {
		return part.Raw
	}
	for key, value := range part.ForEach {
		if (key.Str == "text" || key.Str == "refusal") && value.Type == gjson.String {
			return value.Raw
		}
	}
	return ""
}

func chatAttachment(part gjson.Result) string {
	if url := part.Get("image_url"); url.Type == gjson.String {
		detail := rawjson.Present(part.Get("detail"))
		if detail == `"original"` {
			detail = `"high"` // the most that Chat has
		}
		return rawjson.Object("type", `"image_url"`, "image_url", rawjson.Object("url", url.Raw, "detail", detail))
	}
	if data, id := rawjson.Present(part.Get("file_data")), rawjson.Present(part.Get("file_id")); part.Get("type").Str == "input_file" && data+id != "" {
		return rawjson.Object("type", `"file"`, "file", rawjson.Object("file_data", data, "file_id", id, "filename", rawjson.Present(part.Get("filename"))))
	}
	return ""
}

func (c *chatContent) addText(raw string) {
	c.texts = append(c.texts, raw)
	if len(c.files) > 0 {
		c.parts = append(c.parts, chatTextPart(raw))
	}
}

func (c *chatContent) addFile(part string) {
	if len(c.files) == 0 && len(c.texts) > 0 {
		c.parts = append(c.parts, chatTextPart(c.text()))
	}
	c.parts = append(c.parts, part)
	c.files = append(c.files, part)
}

func chatTextPart(rawText string) string { return rawjson.Object("type", `"text"`, "text", rawText) }

// text is the text alone, as one JSON string.
func (c *chatContent) text() string {
	if len(c.texts) == 1 {
		return c.texts[0] // without a copy, since most of a long request is such texts
	}
	insides := lists.Map(c.texts, func(raw string) string { return raw[1 : len(raw)-1] })
	return `"` + strings.Join(insides, `\n`) + `"`
}

// whole is a string where it can be, since some providers take no list of parts.
func (c *chatContent) whole() string {
	if len(c.files) == 0 {
		return c.text()
	}
	return rawjson.Array(c.parts...)
}
