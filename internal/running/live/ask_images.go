package live

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/base/swatch"
	"github.com/toolcert/toolcert/internal/playing/play"
)

// imagePlace adds an image, as a part of a message, to a case.
type imagePlace func(d *draft, c *play.Case, image string)

// showing asks for the colours of an image in each place. No two images share a colour.
func showing(places ...imagePlace) writer {
	return func(d *draft) {
		colours := swatch.Colours()
		rand.Shuffle(len(colours), func(i, j int) { colours[i], colours[j] = colours[j], colours[i] })
		c := play.Case{Prompt: "Say which two colours each image has. If you see no image, say \"I see " + noImage + "\"."}
		for i, add := range places {
			add(d, &c, rawjson.Texts("type", "input_image", "image_url", swatch.Draw(colours[2*i], colours[2*i+1]), "detail", "high"))
		}
		d.add("the model is asked for the colours of each image", c, sees(colours[:2*len(places)]...))
	}
}

func fromTheUser(_ *draft, c *play.Case, image string) {
	c.History = append(c.History, messageInParts("user", textPart("Here is my image."), image))
}

func fromATool(d *draft, c *play.Case, image string) {
	call := func(id string) play.Item {
		return rawItem("type", `"function_call"`, "call_id", id, "name", `"view_image"`, "arguments", rawjson.Quote(withText("a.png")))
	}
	result := func(id, output string) play.Item {
		return rawItem("type", `"function_call_output"`, "call_id", id, "output", output)
	}
	const first, second = `"call12345"`, `"call67890"` // in a form that every provider takes
	c.Tools = d.declare(tool("", "view_image", "shows an image"))
	c.History = append(c.History, call(first), call(second), result(first, rawjson.Array(image)), result(second, `"It is the same file."`))
}

// sees wants the model to name the colours of the images.
func sees(colours ...string) check {
	return func(a *answer) outcome {
		switch {
		case a.says(noImage):
			return missed(miss, "image-lost", strings.Join(colours, " and "), a.Reply.Text, "the model says that it sees no image")
		case !slices.ContainsFunc(colours, func(colour string) bool { return !a.says(colour) }):
			return outcome{}
		}
		return a.lapsed()
	}
}
