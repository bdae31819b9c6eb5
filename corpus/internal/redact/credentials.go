package redact

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/wire"
)

// privateMember matches the members whose value is a key or says who the user is.
var privateMember = regexp.MustCompile(`(?i)^((x-)?api[-_]?key|authorization|(access|refresh|id|auth)[-_]?token|(client_)?secret|password|cookie|(chatgpt[-_])?account[-_]id|session[-_]id|user|safety_identifier)$`)

// maskJSON masks each string of a valid JSON text, however it is escaped, and
// leaves the other bytes as they are.
func (r *Redactor) maskJSON(text string) string {
	decoder := wire.NewDecoder(text)
	var edits []wire.Edit
	var key string
	headers := 0 // the depth of the "headers" object at hand, as a hosted MCP tool has one
	for {
		before := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return wire.Splice(text, edits)
		} else if err != nil {
			return secret.StandIn
		}
		if token.Kind() == '{' && key == "headers" && headers == 0 {
			headers = decoder.StackDepth()
		} else if decoder.StackDepth() < headers {
			headers = 0
		}
		if token.Kind() != '"' {
			key = ""
			continue
		}
		value := token.String()
		masked := r.maskString(value, key, decoder.StackDepth() == headers)
		if kind, count := decoder.StackIndex(decoder.StackDepth()); kind == '{' && count%2 == 1 {
			key = value
		} else {
			key = ""
		}
		if masked != value {
			start := before + strings.IndexByte(text[before:], '"')
			edits = append(edits, wire.Edit{Offset: start, Old: text[start:decoder.InputOffset()], New: wire.Encode(masked)})
		}
	}
}

// maskString masks a key, for which member is empty, or a member's value.
func (r *Redactor) maskString(text, member string, inHeaders bool) string {
	isHeader := inHeaders && member != "type" && member != "description"
	switch {
	case text != "" && member != "" && (isHeader || privateMember.MatchString(member) || secret.IsKeyName(member)):
		r.masker.LearnValue(text)
		return secret.StandIn
	case member == "server_url" && strings.Contains(text, "?"): // hosted MCP servers take their token there
		address, _, _ := strings.Cut(text, "?")
		return r.masker.Mask(address) + "?" + secret.StandIn
	case protocolMembers[member] == name:
		return r.masker.MaskKnown(text)
	}
	masked := r.masker.Mask(text)
	if masked != text {
		r.masker.LearnText(text)
	}
	return masked
}
