package gemini

import (
	"cmp"
	"slices"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// contentsReader reads the conversation. A turn is an item, but each result is an item of its own.
type contentsReader struct {
	*reader
	// prose holds the texts and attachments of the latest item, and inItem says that more can join it.
	prose  []string
	inItem bool
	// made are the calls of this turn, and due those of the turn before that have no result yet.
	made, due []madeCall
	// steps has the first call of each of the model's turns since the user's last text.
	steps []madeCall
}

// madeCall is a call and the part that holds it.
type madeCall struct {
	*wire.Call
	part node
	// ownID is empty if CallID is made up, since the call has none.
	ownID string
}

func (r *reader) readContents(contents node) {
	c := contentsReader{reader: r}
	var last node
	for turn := range r.elements(contents) {
		c.due, c.made = c.made, nil
		c.readTurn(turn)
		c.checkAnswered(c.due)
		if len(c.made) > 0 {
			c.checkCallTurn(turn, last)
			c.steps = append(c.steps, c.made[0])
		}
		last = turn
	}
	c.checkAnswered(c.made)
	c.checkLastTurn(last)
	for _, call := range c.steps {
		c.checkSignature(call)
	}
}

func isModels(turn node) bool { return turn.get("role").Str == "model" }

func (c *contentsReader) readTurn(turn node) {
	empty := true
	for part := range c.elements(turn.get("parts")) {
		empty = false
		c.checkPart(part)
		if result := part.get("functionResponse"); result.Exists() {
			c.endItem()
			c.readResult(result)
			continue
		}
		c.enter(turn)
		c.readPart(part, turn)
	}
	if empty {
		c.enter(turn)
		c.objectToEmptyTurn(turn)
	}
	c.endItem()
}

func (c *contentsReader) enter(turn node) {
	role := "user"
	if isModels(turn) {
		role = "assistant"
	}
	if !c.inItem {
		// It is reasoning until it has anything else.
		c.AddItem(wire.Item{Type: wire.ItemReasoning, Role: role}, turn.Result, turn.at)
		c.inItem = true
	}
}

func (c *contentsReader) endItem() {
	c.EndItem(c.prose)
	c.prose, c.inItem = nil, false
}

func (c *contentsReader) readPart(part, turn node) {
	signature := part.get("thoughtSignature")
	if signature.Str != "" && !isStandIn(signature.Str) {
		c.checkSignatureBytes(signature)
		c.AddSignature(wire.Signature{Token: standardBase64(signature.Str), Late: len(c.made) > 0}, signature.at)
	}
	if part.get("thought").Bool() {
		return
	}
	c.Request.Items[len(c.Request.Items)-1].Type = wire.ItemMessage
	function := part.get("functionCall")
	if !function.Exists() {
		c.prose = append(c.prose, part.Raw)
		if !isModels(turn) && part.get("text").Exists() {
			c.steps = nil
		}
		return
	}
	own := function.get("id").Str
	id := cmp.Or(own, wire.MadeUpID(len(c.Request.Calls)))
	call := c.AddCall(function.get("name").Str, id, function.get("args").Result, function.Result, function.at)
	c.made = append(c.made, madeCall{call, part, own})
}

// readResult gives a result to the first open call of its name whose id, if both have one, is the same.
func (c *contentsReader) readResult(value node) {
	name, id, response := value.get("name").Str, value.get("id").Str, value.get("response")
	parts := textsIn(response)
	for attachment := range c.elements(value.get("parts")) {
		parts = append(parts, attachment.Raw)
	}
	result := wire.Result{Output: wire.Content(rawjson.Array(parts...)), Value: response.Raw}
	i := slices.IndexFunc(c.due, func(call madeCall) bool {
		return call.Tool.Name == name && (call.ownID == id || call.ownID == "" || id == "")
	})
	if i >= 0 {
		result.CallID = c.due[i].CallID
		c.due = slices.Delete(c.due, i, i+1)
	}
	at := c.AddResult(result, value.Result, value.at)
	if i < 0 {
		c.objectToResult(at, name)
	}
}

// textsIn has a part for each string in a result's object, since each translator has its own keys there.
func textsIn(response node) (parts []string) {
	for decoder := wire.NewDecoder(response.Raw); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return parts
		}
		// An object has read an odd number of tokens behind a key.
		holder, length := decoder.StackIndex(decoder.StackDepth())
		if token.Kind() == '"' && (holder != '{' || length%2 == 0) {
			parts = append(parts, textPart(token.String()))
		}
	}
}
