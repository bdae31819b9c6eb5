package play

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/judge"
	"github.com/toolcert/toolcert/wire"
)

const (
	hidden = "[hidden]"
	// MinSecretLength is the shortest secret that is masked outside its header: in a body a shorter one could be any word.
	MinSecretLength = 8
)

// secrets keeps the user's key and headers, and the translator's key, out of the evidence.
type secrets struct {
	key    string
	header http.Header
}

func credential(value string) string { return value[strings.LastIndexByte(value, ' ')+1:] }

func (s secrets) isSecretHeader(name string) bool {
	lower := strings.ToLower(name)
	return s.header[name] != nil || lower != "idempotency-key" && slices.ContainsFunc([]string{"auth", "key", "token", "secret", "cookie"},
		func(word string) bool { return strings.Contains(lower, word) })
}

// replacer masks the secrets in the messages' headers wherever else they stand.
// What the client's own request spells out is an ordinary word.
func (s secrets) replacer(ordinary string, messages []*wire.Message) *strings.Replacer {
	var pairs []string
	add := func(secret, mask string) {
		if len(secret) >= MinSecretLength && !slices.Contains(pairs, secret) && !strings.Contains(ordinary, secret) {
			pairs = append(pairs, secret, mask)
		}
	}
	add(s.key, judge.KeyMask)
	for _, m := range append(messages, &wire.Message{Header: s.header}) {
		for name, values := range m.Header {
			if m.Status == 0 && len(values) > 0 && s.isSecretHeader(name) {
				add(credential(values[0]), hidden)
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

// maskTurn hides every credential in a turn.
func (s *Stage) maskTurn(turn *judge.Turn) {
	messages := turn.Messages()
	replacer := s.secrets.replacer(turn.Client.Request.Body, messages)
	for _, m := range messages {
		m.Body, m.Broken, m.Header = replacer.Replace(m.Body), replacer.Replace(m.Broken), s.secrets.maskHeader(m.Header, replacer)
	}
	for i, line := range turn.Printed {
		turn.Printed[i] = replacer.Replace(line)
	}
}

func (s secrets) maskHeader(header http.Header, replacer *strings.Replacer) http.Header {
	masked := make(http.Header, len(header))
	for name, values := range header {
		for _, value := range values {
			switch {
			case credential(value) == s.key:
				value = strings.TrimSuffix(value, s.key) + judge.KeyMask
			case s.isSecretHeader(name):
				value = hidden
			default:
				value = replacer.Replace(value)
			}
			masked[name] = append(masked[name], value)
		}
	}
	return masked
}

func (s secrets) mask(text string) string { return s.replacer("", nil).Replace(text) }

func (s secrets) maskError(err error) error {
	if masked := s.mask(err.Error()); masked != err.Error() {
		return errors.New(masked)
	}
	return err
}
