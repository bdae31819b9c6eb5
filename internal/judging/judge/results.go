package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

// contentCheck follows messages and results to the upstream.
type contentCheck struct{ requestPair }

func (t contentCheck) run() {
	t.checkResults()
	t.checkMessages()
}

// checkResults follows the text and images of each result to the upstream.
func (t contentCheck) checkResults() {
	t.checkIDsDistinct()
	upstreamID := map[string]string{} // by the client's call id
	for i, replay := range t.replays {
		if replay != nil {
			upstreamID[t.clientRequest.Calls[i].CallID] = replay.CallID
		}
	}
	delivered := map[string]string{} // text by the upstream's call id
	for _, result := range t.upstreamRequest.Results {
		delivered[result.CallID] += result.Output.Text()
	}
	for _, result := range t.clientRequest.Results {
		id, paired := upstreamID[result.CallID]
		if paired {
			t.checkImageKept(&result, delivered[id])
		}
		for _, part := range gjson.Parse(string(result.Output)).Array() {
			t.checkImage(part)
			text := cmp.Or(part.Str, part.Get("text").Str)
			if (!paired || !carries(delivered[id], text)) && !t.full(resultLost) && !t.full(resultMispaired) {
				t.checkStrayResult(&result, text, paired)
			}
		}
	}
}

// checkIDsDistinct sees that calls with ids of their own still have them, since
// nothing else ties a result to its call. Where calls stand in a message, each may start afresh.
func (t contentCheck) checkIDsDistinct() {
	type slot struct {
		message int
		id      string
	}
	owners := map[slot]string{}
	for i, replay := range t.replays {
		if replay == nil {
			continue
		}
		at, id := slot{id: replay.CallID}, t.clientRequest.Calls[i].CallID
		if t.upstreamRequest.API.Traits().CallsInMessage {
			at.message = replay.Item
		}
		if other, taken := owners[at]; taken && other != id {
			t.reportUpstream(resultMispaired, Finding{
				At: replay.Ref(), Expected: "an id of its own", Actual: quote(replay.CallID),
				Message: fmt.Sprintf("two calls are replayed with the one id %s, so their results cannot be told apart", replay.CallID),
			})
		}
		owners[at] = id
	}
}

// checkImageKept looks for a result's image, or for any words in its place.
func (t contentCheck) checkImageKept(result *wire.Result, delivered string) {
	output := gjson.Parse(string(result.Output))
	if !t.live || !output.IsArray() || !output.Get("#(image_url)").Exists() {
		return
	}
	for _, text := range output.Get("#.text").Array() {
		delivered = strings.Replace(delivered, text.Str, "", 1)
	}
	mentioned := slices.ContainsFunc(t.upstreamRequest.Items, func(item wire.Item) bool { return strings.Contains(strings.ToLower(item.Raw), "image") })
	if !mentioned && !strings.ContainsFunc(delivered, unicode.IsLetter) {
		t.reportUpstream(imageLost, Finding{
			At: theItems, Expected: "an image part, or a placeholder", Actual: nothing,
			Message: fmt.Sprintf("the image in the result at %s was left out, and the model is not told", t.clientRequest.Spell(wire.ItemRef(result.Item))),
		})
	}
}

// checkStrayResult looks for a result's text that is not with its own call.
func (t contentCheck) checkStrayResult(result *wire.Result, text string, paired bool) {
	f := Finding{At: theItems, Expected: quote(text), Actual: nothing}
	source := t.clientRequest.Spell(wire.ItemRef(result.Item))
	if paired && marker.Text.First(text) != "" {
		for _, other := range t.upstreamRequest.Results {
			if carries(other.Output.Text(), text) {
				f.At, f.Expected, f.Actual = other.Ref(), "the result of "+result.CallID, "the result of "+other.CallID
				f.Message = fmt.Sprintf("the result at %s reached the upstream as that of another call", source)
				t.reportUpstream(resultMispaired, f)
				return
			}
		}
	}
	if !carries(t.upstreamText(), text) {
		f.Message = fmt.Sprintf("text of the result at %s did not reach the upstream", source)
		t.reportUpstream(resultLost, f)
	}
}

// carries reports whether text is within, also if it was put there as JSON.
func carries(within, text string) bool {
	if containsWords(within, text) {
		return true
	}
	if mark := marker.Text.First(text); mark != "" {
		return strings.Contains(within, mark) && strings.Contains(within, strings.Fields(text)[0])
	}
	return strings.Contains(within, strings.Trim(wire.Encode(text), `"`))
}

// upstreamText is all that the model reads as text.
func (t *attempt) upstreamText() string {
	if t.text == "" {
		texts := []string{t.upstreamRequest.Instructions}
		for _, item := range t.upstreamRequest.Items {
			texts = append(texts, item.Content.Text())
		}
		for _, result := range t.upstreamRequest.Results {
			texts = append(texts, result.Output.Text())
		}
		t.text = strings.Join(texts, "\n")
	}
	return t.text
}

func (t contentCheck) checkImage(part gjson.Result) {
	const telling = 48 // base64 characters; too many to turn up by chance, or in a placeholder
	_, data, inline := strings.Cut(part.Get("image_url").Str, ";base64,")
	if inline && len(data) >= telling && !t.full(imageAsText) && strings.Contains(t.upstreamText(), data[len(data)-telling:]) {
		t.reportUpstream(imageAsText, Finding{
			At: theItems, Expected: "an image part, or a placeholder", Actual: "text holding " + data[:telling] + "…",
			Message: "an image in a tool's result reached the model as base64 text",
		})
	}
}

// checkMessages sees that no marked message is lost, and no empty one made up.
func (t contentCheck) checkMessages() {
	instructions := t.clientRequest.Instructions
	if mark := marker.Text.First(instructions); mark != "" && !strings.Contains(t.upstreamText(), mark) {
		t.reportUpstream(messageLost, Finding{
			At: theItems, Expected: quote(instructions), Actual: nothing, Message: "the instructions did not reach the upstream",
		})
	}
	empties, lite := 0, false
	for i, item := range t.clientRequest.Items {
		lite = lite || item.Type == wire.ItemAdditionalTools
		if isEmptyPrompt(item) {
			empties++
		}
		if item.Type != wire.ItemMessage || t.full(messageLost) {
			continue
		}
		if mark := marker.Text.First(string(item.Content)); mark != "" && !strings.Contains(t.upstreamText(), mark) {
			t.reportUpstream(messageLost, Finding{
				At: theItems, Expected: quote(item.Content.Text()), Actual: nothing,
				Message: fmt.Sprintf("the %s message at %s did not reach the upstream", item.Role, t.clientRequest.Spell(wire.ItemRef(i))),
			})
		}
	}
	for i, item := range t.upstreamRequest.Items {
		if !lite || !isEmptyPrompt(item) {
			continue
		}
		empties--
		if empties < 0 {
			t.reportUpstream(toolsAsMessage, Finding{
				At: wire.ItemRef(i), Expected: nothing, Actual: quote(item.Raw),
				Message: "an additional_tools item became an empty " + item.Role + " message",
			})
		}
	}
}

func isEmptyPrompt(item wire.Item) bool {
	content := gjson.Parse(string(item.Content))
	return item.Type == wire.ItemMessage && item.Role != "assistant" &&
		content.Str == "" && !content.Get("0").Exists()
}
