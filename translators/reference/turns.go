package reference

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// The native APIs want a conversation as turns of the user and of the model, beside one prompt. It must begin
// and end with the user, and may hold nothing empty. This file makes the turns, and each API's file spells them.

// speaker is who has a turn.
type speaker int

const (
	byUser speaker = iota
	byModel
	byTools // the results of the calls in the turn before
)

// turn has what its speaker needs of these.
type turn struct {
	speaker speaker
	// thoughts are raw blocks, as the provider signed them.
	thoughts []string
	parts    []part
	calls    []*turnCall
}

// part is a text or an attachment.
type part struct {
	text string // raw
	// An attachment has a media type and base64 data, or is an image at a URL.
	mediaType, data, url string
}

// turnCall is a call and its result.
type turnCall struct {
	id, name, arguments string
	// signature is the raw extra_content that came with it, if any did.
	signature string
	result    []part
}

const (
	fillerOpening = `"(The conversation begins.)"`
	fillerClosing = `"(Go on.)"`
)

// turnWriter gathers the turns.
type turnWriter struct {
	*exchange
	prompt     []string // raw texts
	turns      []*turn
	signatures map[string]string // by call id
	usedIDs    map[string]bool
}

// toTurns returns the raw texts of the prompt, and the turns.
func (x *exchange) toTurns(request *wire.Request) (prompt []string, turns []*turn) {
	w := turnWriter{exchange: x, signatures: map[string]string{}, usedIDs: map[string]bool{}}
	if instructions := request.Field("instructions"); instructions.Str != "" {
		w.addPrompt(wire.Content(instructions.Raw))
	}
	for _, step := range arrange(request) {
		switch {
		case step.calls != nil:
			w.addCalls(step.calls)
		case step.orphan != nil:
			w.addParts(byUser, w.parts(orphanContent(x.tools.output(step.orphan))))
		default:
			w.addItem(step.item)
		}
	}
	if len(w.turns) == 0 || w.turns[len(w.turns)-1].speaker == byModel {
		w.addParts(byUser, []part{{text: fillerClosing}})
	}
	return w.prompt, w.turns
}

// turnOf returns the latest turn if it is that speaker's, and else begins one.
func (w *turnWriter) turnOf(who speaker) *turn {
	if len(w.turns) == 0 && who != byUser {
		w.addParts(byUser, []part{{text: fillerOpening}})
	}
	if len(w.turns) == 0 || w.turns[len(w.turns)-1].speaker != who {
		w.turns = append(w.turns, &turn{speaker: who})
	}
	return w.turns[len(w.turns)-1]
}

func (w *turnWriter) addParts(who speaker, parts []part) {
	if len(parts) > 0 {
		current := w.turnOf(who)
		current.parts = append(current.parts, parts...)
	}
}

func isAttachment(p part) bool { return p.text == "" }

// addPrompt makes a later prompt the user's text, so that it keeps its place and prompt caches hold.
func (w *turnWriter) addPrompt(content wire.Content) {
	parts := w.parts(content)
	if len(w.turns) > 0 || slices.ContainsFunc(parts, isAttachment) {
		w.addParts(byUser, parts)
		return
	}
	for _, p := range parts {
		w.prompt = append(w.prompt, p.text)
	}
}

func (w *turnWriter) addItem(item *wire.Item) {
	switch {
	case item.Type == wire.ItemAdditionalTools: // it has a role, but is no message
	case item.Type == wire.ItemReasoning:
		w.addReasoning(item)
	case item.Type != wire.ItemMessage:
		w.unsupported("item", item.Type)
		w.addParts(byUser, w.parts(item.Content))
	case item.Role == "assistant":
		w.addParts(byModel, lists.Without(w.parts(item.Content), isAttachment))
	case item.Role == "developer" || item.Role == "system":
		w.addPrompt(item.Content)
	default:
		w.addParts(byUser, w.parts(item.Content))
	}
}

// addReasoning keeps only what this proxy sealed. A provider refuses reasoning that it has not signed.
func (w *turnWriter) addReasoning(item *wire.Item) {
	callID, sealed := openSignature(gjson.Get(item.Raw, "encrypted_content").Str)
	w.signatures[callID] = sealed
	if thought := gjson.Get(sealed, w.api.Name()+".thought"); thought.IsObject() {
		current := w.turnOf(byModel)
		current.thoughts = append(current.thoughts, thought.Raw)
	}
}

func (w *turnWriter) addCalls(calls []*answered) {
	made := make([]*turnCall, len(calls))
	for i, call := range calls {
		alias, _ := w.tools.upstream(call.Tool, call.Kind)
		output := noResult
		if call.result != nil {
			output = w.tools.output(call.result)
		}
		made[i] = &turnCall{w.legalID(call.id()), alias, objectArguments(call.Call), w.signatures[call.CallID], w.parts(output)}
	}
	w.turnOf(byModel).calls = made
	w.turnOf(byTools).calls = made
}

// objectArguments keeps arguments that are no object inside one, so that the model sees what it wrote.
func objectArguments(call *wire.Call) string {
	quoted := functionArguments(call)
	if arguments := wire.Unquote(quoted); wire.IsObject(arguments) {
		return arguments
	}
	return rawjson.Object("invalid_arguments", quoted)
}

var plainID = regexp.MustCompile(`^[\w-]+$`)

// legalID gives each call an id of its own, of plain characters. It depends only on the history before it, so prompt caches hold.
func (w *turnWriter) legalID(id string) string {
	legal := id
	for attempt := 0; w.usedIDs[legal] || !plainID.MatchString(legal); attempt++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %s", len(w.usedIDs), attempt, id))
		legal = fmt.Sprintf("call_%x", sum[:12])
	}
	w.usedIDs[legal] = true
	return legal
}

// dataURL matches the start of the attachments that both APIs take.
var dataURL = regexp.MustCompile(`^data:(image/(?:png|jpeg|gif|webp)|application/pdf);base64,`)

// parts leaves out texts that say nothing.
func (w *turnWriter) parts(content wire.Content) []part {
	var parts []part
	for _, value := range contentParts(content) {
		text := partText(value)
		address := cmp.Or(value.Get("image_url").Str, value.Get("file_data").Str)
		switch head := dataURL.FindStringSubmatch(address); {
		case text != "" && strings.TrimSpace(wire.Unquote(text)) == "":
		case text != "":
			parts = append(parts, part{text: text})
		case head != nil:
			parts = append(parts, part{mediaType: head[1], data: address[len(head[0]):]})
		case strings.HasPrefix(value.Get("image_url").Str, "http"):
			parts = append(parts, part{url: address})
		default:
			parts = append(parts, part{text: w.leftOut(value)})
		}
	}
	return parts
}
