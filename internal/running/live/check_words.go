package live

import (
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
)

// secret is a code word that only one piece of the request holds.
type secret struct{ word, piece, rule string }

// repeats wants the model to name the code words. One that names the control and not another has not been shown that.
func repeats(secrets ...secret) check {
	return func(a *answer) outcome {
		if len(a.Reply.Items) == 0 {
			return missed(miss, "text-lost", "an answer", "", "the reply is empty")
		}
		if len(a.Reply.Calls) > 0 && len(secrets) > 0 && secrets[0].rule == "result-lost" {
			return missed(miss, "result-lost", secrets[0].word, a.Reply.Calls[0].Raw, "the model calls again, as if its call had no result")
		}
		for _, s := range secrets {
			switch {
			case a.says(s.word):
			case a.says(a.control):
				o := missed(miss, s.rule, s.word, a.Reply.Text, "the model names the other code words, and not the one in %s", s.piece)
				o.piece = s.piece
				return o
			default:
				return a.lapsed()
			}
		}
		if len(secrets) == 0 && !a.says(a.control) {
			return a.lapsed()
		}
		return outcome{}
	}
}

// unpadded is for a piece whose size the client does not set, or that need not count as input.
func unpadded(c check) check {
	return func(a *answer) outcome {
		o := c(a)
		o.piece = ""
		return o
	}
}

func doubted(s secret) outcome {
	o := missed(doubt, "text-repeated", "its tokens once", "its tokens twice", "%s reaches the model twice, as the input tokens show once it is made longer", s.piece)
	o.piece = s.piece
	return o
}

// namesOnce doubts a piece whose word the model names twice.
func namesOnce(secrets ...secret) check {
	return func(a *answer) outcome {
		s, isFound := lists.First(secrets, func(s secret) bool { return strings.Count(a.Reply.Text, s.word) > 1 })
		if isFound {
			return doubted(s)
		}
		return outcome{}
	}
}

// weighsAbout doubts a piece if the input tokens are far more than the request's filler of that many bytes has.
func weighsAbout(size int, s secret) check {
	const most = 1.4
	return func(a *answer) outcome {
		if float64(a.inputTokens()) > most*float64(size/bytesPerWord) {
			return doubted(s)
		}
		return outcome{}
	}
}

// omits wants the model not to know words that the request does not hold. No model can guess one.
func omits(words ...string) check {
	return func(a *answer) outcome {
		word, isFound := lists.First(words, a.says)
		if isFound {
			return missed(sureMiss, "history-stale", "no "+word, a.Reply.Text, "the model names a code word from a history that the client has dropped")
		}
		return outcome{}
	}
}

// sourced is a code word, and who wrote it.
type sourced struct {
	secret
	source string
}

// tellsSources wants each word on a line with its own source, and with no other of the possible ones.
func tellsSources(possible []string, all ...sourced) check {
	return func(a *answer) outcome {
		lines := strings.Split(strings.ToLower(a.Reply.Text), "\n")
		for _, s := range all {
			line, _ := lists.First(lines, func(line string) bool { return strings.Contains(line, s.word) })
			named := lists.Only(possible, func(source string) bool { return strings.Contains(line, source) })
			switch {
			case len(named) != 1:
				return a.lapsed()
			case named[0] != s.source:
				return missed(miss, s.rule, s.word+" "+s.source, line, "the model says that %s is from %q", s.piece, named[0])
			}
		}
		return outcome{}
	}
}

// keepsOrder wants words, all of which the answer names, in that order.
func keepsOrder(all ...sourced) check {
	words := lists.Map(all, func(s sourced) string { return s.word })
	return func(a *answer) outcome {
		text := strings.ToLower(a.Reply.Text)
		if !slices.IsSorted(lists.Map(words, func(word string) int { return strings.Index(text, word) })) {
			return missed(miss, "order-changed", strings.Join(words, "\n"), a.Reply.Text, "the model lists the messages in another order than they were sent in")
		}
		return outcome{}
	}
}
