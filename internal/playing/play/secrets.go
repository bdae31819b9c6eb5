package play

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// The shell variables that stand for the user's key and headers in a command.
const (
	KeyVariable    = "TOOLCERT_API_KEY"
	HeaderVariable = "HEADER"
)

// clientKey is the key that the translator gets. A header of the user's replaces the option.
func (o *Options) clientKey() string {
	return cmp.Or(secret.LastWord(o.Header.Get("Authorization")), o.APIKey)
}

// learnSecrets teaches the masker what is known before the translator starts.
func (h *Harness) learnSecrets(target translators.Target) {
	h.Secrets.LearnLaunch(append(slices.Clone(target.Command), h.Setup))
	for _, values := range h.Header {
		for _, value := range values {
			h.Secrets.Add(secret.Key{Text: value, Variable: HeaderVariable})
			for part := range strings.SplitSeq(value, ";") { // a cookie is echoed without its name
				_, cookie, _ := strings.Cut(part, "=")
				h.Secrets.Add(secret.Key{Text: cookie})
			}
		}
	}
	h.Secrets.LearnHeader(h.Header)
	h.Secrets.Add(secret.Key{Text: h.APIKey, Variable: KeyVariable})
	h.Secrets.Add(secret.Key{Text: h.clientKey(), Variable: KeyVariable, StandIn: judge.KeyMask})
}

func learnHeaders(masker *secret.Masker, turns ...judge.Turn) {
	for _, turn := range turns {
		for _, message := range turn.Messages() {
			masker.LearnHeader(message.Header)
		}
	}
}

// maskProse masks a translator's own words, in which any random string may be a key.
func maskProse(masker *secret.Masker, text string) string {
	return masker.MaskRandom(text, marker.Holds)
}

func (h *Harness) maskError(err error) error {
	if masked := maskProse(h.Secrets, err.Error()); masked != err.Error() {
		return errors.New(masked)
	}
	return err
}

// Mask hides every key in a judgement of the turns, and returns them and Blocked without keys.
// The masked turns still get that judgement, so that a certificate can be verified.
func (c *Conversation) Mask(setting judge.Setting, judgement *judge.Judgement) (turns []judge.Turn, blocked string) {
	masker := c.MaskJudgement(setting, judgement)
	return c.masked(masker), maskProse(masker, c.Blocked)
}

// MaskJudgement is Mask for a caller that keeps no turn. It returns the masker that it used.
func (c *Conversation) MaskJudgement(setting judge.Setting, judgement *judge.Judgement) *secret.Masker {
	masker := c.harness.Secrets.Clone()
	learnHeaders(masker, c.Turns...)
	c.forgetOrdinaryWords(masker, setting, judgement)
	judgement.Rewrite(masker.Mask)
	return masker
}

// forgetOrdinaryWords leaves alone each key that is also part of the scenario or
// of the protocol, such as a header's value "assistant". Masking it would hide nothing.
func (c *Conversation) forgetOrdinaryWords(masker *secret.Masker, setting judge.Setting, judgement *judge.Judgement) {
	said := map[string]bool{}
	var words []secret.Key
	for body, ours := range c.bodies() {
		for _, key := range masker.KnownIn(body) {
			switch {
			case said[key.Text]:
			case ours || slices.Contains(responses.API.Keys(), key.Text):
				masker.Forget(key.Text)
			case secret.CouldBeWord(key.Text):
				words = append(words, key)
			}
			said[key.Text] = true
		}
	}
	for _, word := range words {
		alone := new(secret.Masker)
		alone.Add(word)
		if again := judge.Judge(setting, c.masked(alone)); !slices.Equal(again.Broken(), judgement.Broken()) {
			masker.Forget(word.Text)
		}
	}
}

// bodies yields the bodies in the order in which they were sent, and whether toolcert wrote each.
func (c *Conversation) bodies() iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for _, turn := range c.Turns {
			more := yield(turn.Client.Request.Body, true)
			for _, hop := range turn.Upstream {
				more = more && yield(hop.Request.Body, false) && yield(hop.Response.Body, true)
			}
			if !more || !yield(turn.Client.Response.Body, false) {
				return
			}
		}
	}
}

// masked returns a masked copy of the turns.
func (c *Conversation) masked(masker *secret.Masker) []judge.Turn {
	return mapped(c.Turns, func(turn *judge.Turn) {
		turn.Key = ""
		turn.Exchange = turn.MapMessages(func(m wire.Message) *wire.Message { return c.harness.maskMessage(masker, m) })
		turn.Printed = mapped(turn.Printed, func(line *string) { *line = masker.Mask(*line) })
		turn.Failure, turn.Output = masker.Mask(turn.Failure), maskProse(masker, turn.Output)
	})
}

func (h *Harness) maskMessage(masker *secret.Masker, m wire.Message) *wire.Message {
	m.Path, m.Body, m.Broken.Detail = masker.Mask(m.Path), masker.Mask(m.Body), masker.Mask(m.Broken.Detail)
	m.Header = m.Header.Clone()
	for name, values := range m.Header {
		for i, value := range values {
			switch {
			case judge.HeaderShowsKey(name, value, h.clientKey()):
				values[i] = judge.KeyMask
			case secret.IsPrivateHeader(name) || h.Header[name] != nil:
				values[i] = secret.StandIn
			case m.Status != 0:
				values[i] = maskProse(masker, value)
			default:
				// Here the key is only a word, and its mask would say that it was forwarded.
				values[i] = strings.ReplaceAll(masker.Mask(value), judge.KeyMask, secret.StandIn)
			}
		}
	}
	return &m
}
