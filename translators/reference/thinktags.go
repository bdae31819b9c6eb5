package reference

import "strings"

const thinkOpens, thinkCloses = "<think>", "</think>"

// thinkTags takes the reasoning out of a text that begins with it in tags, as servers without a reasoning parser send it.
type thinkTags struct {
	state thinkState
	held  string // what may be the start of a tag
}

type thinkState int

const (
	beforeText thinkState = iota
	inThought
	afterThought
	inText
)

// add returns what can be told of the text so far.
func (t *thinkTags) add(piece string) (reasoning, text string) {
	rest := t.held + piece
	t.held = ""
	if t.state == beforeText {
		start := strings.TrimLeft(rest, " \t\r\n")
		switch {
		case strings.HasPrefix(start, thinkOpens):
			t.state, rest = inThought, start[len(thinkOpens):]
		case strings.HasPrefix(thinkOpens, start):
			t.held = rest
			return "", ""
		default:
			t.state = inText
		}
	}
	if t.state == inThought {
		var closed bool
		reasoning, rest, closed = strings.Cut(rest, thinkCloses)
		if !closed {
			return t.holdBack(reasoning), ""
		}
		t.state = afterThought
	}
	if t.state == afterThought {
		rest = strings.TrimLeft(rest, "\r\n")
	}
	if rest != "" {
		t.state = inText
	}
	return reasoning, rest
}

// holdBack keeps the end of a thought that may be the start of its closing tag.
func (t *thinkTags) holdBack(thought string) string {
	at := strings.LastIndex(thought, "<")
	if at < 0 || !strings.HasPrefix(thinkCloses, thought[at:]) {
		return thought
	}
	t.held = thought[at:]
	return thought[:at]
}

// end returns what was held back, once no more text can complete it.
func (t *thinkTags) end() (reasoning, text string) {
	held := t.held
	t.held = ""
	if t.state == inThought {
		return held, ""
	}
	return "", held
}

// withoutThought is a whole text without the reasoning that it begins with.
func withoutThought(whole string) string {
	var tags thinkTags
	_, text := tags.add(whole)
	_, held := tags.end()
	return text + held
}
