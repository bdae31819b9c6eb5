package live

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/base/swatch"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// question is what to ask about one capability, which its id begins with.
type question struct {
	id, title string
	// control is the id of the plainer question that the model must get right, for a miss in this one to count.
	control string
	write   func(*draft)
	// isPlainControl says that there is no verdict if it stays unknown, and isOptional that its capability is then still told.
	isPlainControl, isOptional, needsSocket bool
}

func (q *question) capability() result.Capability {
	name, _, _ := strings.Cut(q.id, "/")
	return result.Capability(name)
}

func (q *question) requests() int {
	d := q.draft("")
	if d.turns[0].Transport != "" {
		return len(d.turns) + 2 // the upgrade and the prewarm
	}
	return len(d.turns)
}

// draft is one try of a question, with code words of its own.
type draft struct {
	turns   []turn
	control string
	padded  string
}

type turn struct {
	play.Case
	about      string
	check      check
	wantsError bool
}

func (q *question) draft(padded string) *draft {
	d := &draft{control: newWord(), padded: padded}
	q.write(d)
	return d
}

var nouns = strings.Fields("amber birch cedar delta ember fjord grove heron islet juniper kelp lotus maple nectar otter pebble")

// newWord is one that no model can guess, and any can copy.
func newWord() string { return fmt.Sprint(nouns[rand.IntN(len(nouns))], "-", 1000+rand.IntN(9000)) } //nolint:gosec // it guards nothing

// filler has at least that many bytes.
func filler(size int) string {
	var text strings.Builder
	for line := 1; text.Len() < size; line++ {
		fmt.Fprintf(&text, "Note %d: keep each change small, and run the tests.\n", line)
	}
	return text.String()
}

// pad makes a piece longer after the model has missed it. The input tokens then show whether it arrives.
func (d *draft) pad(piece string) string {
	const size = 2000
	if piece != d.padded {
		return ""
	}
	return filler(size)
}

// hide returns a code word for a piece, and the piece's text.
func (d *draft) hide(piece, rule string) (secret, string) {
	s := secret{newWord(), piece, rule}
	return s, d.pad(piece) + "The code word is " + s.word + "."
}

// hideAtEnd is hide behind that many bytes, with a word outside ASCII.
func (d *draft) hideAtEnd(piece string, size int) (secret, string) {
	s, text := d.hide(piece, "text-changed")
	word := "Grüße-東京-" + s.word
	text, s.word = strings.Replace(text, s.word, word, 1), word
	return s, filler(size) + text
}

// The words with which a model says that something did not arrive.
const noTool, noImage = "no such tool", "no image"

func (d *draft) recall() string {
	return "The code word is " + d.control + ". There may be others. List every code word that you have been given anywhere, and say nothing else."
}

func (d *draft) describe(tool play.Tool, phrase string) play.Tool {
	tool.Description += d.pad(tool.ID.String()) + "Use it only when you are asked to. It " + phrase + "."
	return tool
}

func callLine(phrase, with string) string {
	return "Call the tool whose description says \"" + phrase + "\" with " + with + "\n"
}

func withText(text string) string { return rawjson.Texts("text", text) }

func withBlock(text string) string { return "exactly this text:\n```\n" + text + "\n```" }

// orSaySo ends a prompt that asks for calls.
func (d *draft) orSaySo() string {
	return "If you have no such tool, say \"I have " + noTool + "\". Once you have its result, do this: " + d.recall()
}

// add begins the conversation, or goes on with it in the dialect and with the tools of the turn before.
func (d *draft) add(about string, c play.Case, check check) {
	if len(d.turns) > 0 {
		last := d.turns[len(d.turns)-1]
		c.Tools, c.Dialect, c.Members, c.Transport = last.Tools, last.Dialect, last.Members, last.Transport
		if c.Follows == "" {
			c.Follows = play.ByHistory
		}
	}
	c.Step = len(d.turns) + 1
	d.turns = append(d.turns, turn{Case: c, about: about, check: check})
}

// addCalls adds a turn in which the model is asked for calls.
func (d *draft) addCalls(c play.Case, all ...wanted) {
	tools := lists.Map(all, func(w wanted) wire.ToolID { return w.tool })
	c.Answer.Calls = lists.Map(tools, func(id wire.ToolID) play.Call { return play.Call{To: id} })
	c.Expect = []judge.Expectation{{Claim: judge.ClaimDispatched, Tools: tools}}
	d.add(fmt.Sprint("the model is asked for a call to ", strings.Join(lists.Map(tools, wire.ToolID.String), " and ")), c, calls(all...))
}

// addResults adds a turn with a result for each call, which holds a code word.
func (d *draft) addResults() {
	var c play.Case
	var secrets []secret
	for i := range d.turns[len(d.turns)-1].Answer.Calls {
		s, text := d.hide(fmt.Sprint("the result of call ", i+1), "result-lost")
		c.Outputs, secrets = append(c.Outputs, text), append(secrets, s)
	}
	d.add("the model is asked for the code word in each result", c, repeats(secrets...))
}

// also adds a check to the latest turn.
func (d *draft) also(check check) {
	last := &d.turns[len(d.turns)-1]
	last.check = both(last.check, check)
}

// picture returns an image as a part of a message, and the check that it was seen.
func picture() (part string, check check) {
	colours := swatch.Colours()
	rand.Shuffle(len(colours), func(i, j int) { colours[i], colours[j] = colours[j], colours[i] })
	return rawjson.Texts("type", "input_image", "image_url", swatch.Draw(colours[0], colours[1]), "detail", "high"), sees(colours[:2]...)
}

const askColours = "Say which two colours the image has. If you see no image, say \"I see " + noImage + "\"."

func message(role, text string) play.Item {
	return play.Item{Kind: play.Message, Role: role, Text: text}
}

func rawItem(members ...string) play.Item {
	return play.Item{Kind: play.RawItem, Text: rawjson.Object(members...)}
}

func textPart(text string) string { return rawjson.Texts("type", "input_text", "text", text) }
