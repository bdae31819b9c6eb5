package live

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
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
	// skillShownBy lists questions that take the same skill of the model by another way. One of them must pass too.
	skillShownBy []string
	write        writer
	// isPlainControl says that there is no verdict if it stays unknown, and isOptional that its capability is then still told.
	isPlainControl, isOptional, needsSocket bool
	// isOnDemand says that it is asked only to show a skill, after a miss.
	isOnDemand bool
}

func (q *question) capability() result.Capability {
	name, _, _ := strings.Cut(q.id, "/")
	return result.Capability(name)
}

// writer adds the turns of a question to a draft.
type writer func(*draft)

func inTurn(all ...writer) writer {
	return func(d *draft) {
		for _, write := range all {
			write(d)
		}
	}
}

// requests is how many a try sends to any endpoint, and how many more to one that takes a WebSocket.
func (write writer) requests() (count, overSocket int) {
	const upgrade, prewarm = 1, 1
	turns := write.draft("").turns
	switch turns[0].Transport {
	case play.TriesSocket:
		return upgrade + len(turns), prewarm
	case play.NeedsSocket:
		return 0, upgrade + prewarm + len(turns)
	}
	return len(turns), 0
}

// draft is one try of a question, with code words of its own.
type draft struct {
	turns   []turn
	control string
	padded  string
	// words are all that have been hidden so far.
	words []string
}

type turn struct {
	play.Case
	about string
	check check
	// mayFail says that the check also judges a reply that did not complete.
	mayFail bool
}

func (write writer) draft(padded string) *draft {
	d := &draft{control: newWord(), padded: padded}
	write(d)
	return d
}

var nouns = strings.Fields("amber birch cedar delta ember fjord grove heron islet juniper kelp lotus maple nectar otter pebble")

// newWord is one that no model can guess, and any can copy.
func newWord() string { return fmt.Sprint(nouns[rand.IntN(len(nouns))], "-", 1000+rand.IntN(9000)) } //nolint:gosec // it guards nothing

// Each word of the filler is one token to any model's tokenizer, and to the rule of four bytes for a token.
const (
	fillerLine   = "the old man and his dog saw the red car but did not see the big cat"
	bytesPerWord = 4
	paddingSize  = 2000
)

// filler has at least that many bytes.
func filler(size int) string { return strings.Repeat(fillerLine+"\n", size/len(fillerLine+"\n")+1) }

// pad makes a piece longer after the model has missed it. The input tokens then show whether it arrives.
func (d *draft) pad(piece string) string {
	if piece != d.padded {
		return ""
	}
	return filler(paddingSize)
}

// hide returns a code word for a piece, and the piece's text.
func (d *draft) hide(piece, rule string) (secret, string) {
	s := secret{newWord(), piece, rule}
	d.words = append(d.words, s.word)
	return s, d.pad(piece) + "The code word is " + s.word + "."
}

// The words with which a model says that something did not arrive.
const noTool, noImage = "no such tool", "no image"

// listing asks for the code words, beside one that cannot have been lost.
func (d *draft) listing(how string) string {
	return "The code word is " + d.control + ". There may be others. List every code word that stands anywhere in this conversation, whoever wrote it, " + how
}

func (d *draft) recall() string { return d.listing("and say nothing else.") }

func (d *draft) describe(tool play.Tool, phrase string) play.Tool {
	tool.Description += d.pad(tool.ID.String()) + "Use it only when you are asked to. It " + phrase + "."
	return tool
}

func callLine(phrase, with string) string {
	return "Call the tool whose description says \"" + phrase + "\" with " + with + "\n"
}

func withText(text string) string { return rawjson.Texts("text", text) }

func fenced(text string) string { return "```\n" + text + "\n```" }

func withBlock(text string) string { return "exactly this text:\n" + fenced(text) }

// orSaySo ends a prompt that asks for calls.
func (d *draft) orSaySo() string { return orSaySoThen(d.recall()) }

func orSaySoThen(task string) string {
	return "If you have no such tool, say \"I have " + noTool + "\". Once you have its result, do this: " + task
}

// add begins the conversation, or goes on with it in the dialect and with the tools of the turn before.
func (d *draft) add(about string, c play.Case, check check) {
	if len(d.turns) > 0 {
		last := d.turns[len(d.turns)-1]
		c.Tools, c.Dialect, c.Transport = last.Tools, last.Dialect, last.Transport
		c.Members = cmp.Or(c.Members, last.Members)
		c.Follows = cmp.Or(c.Follows, play.ByHistory)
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
	last.check = allOf(last.check, check)
}

func message(role, text string) play.Item {
	return play.Item{Kind: play.Message, Role: role, Text: text}
}

func rawItem(members ...string) play.Item {
	return play.Item{Kind: play.RawItem, Text: rawjson.Object(members...)}
}

func textPart(text string) string { return rawjson.Texts("type", "input_text", "text", text) }

func messageInParts(role string, parts ...string) play.Item {
	return rawItem("type", `"message"`, "role", rawjson.Quote(role), "content", rawjson.Array(parts...))
}
