package redact

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolcert/toolcert/wire"
)

// standIn takes the place of a credential.
const standIn = "[credential]"

const (
	// A shorter key, such as "dummy" or "test", guards nothing and is found in ordinary words.
	minKeyLength = 6
	// Cookies and queries also hold settings, such as theme=system.
	minSettingLength = 10
	// Every text is searched for each known credential, so only the latest are kept.
	maxKnown = 128
)

var (
	keyHeader     = regexp.MustCompile(`(?i)auth|key|token|secret|passw|credential|signature|account|organi[sz]ation|project|user-?id`)
	settingHeader = regexp.MustCompile(`(?i)cookie|session|query`)
	quotedKey     = regexp.MustCompile(`(?i)"(?:api[-_]?key|(?:access|refresh|auth)[-_]?token|(?:client_)?secret|password)"\s*:\s*"([^"\\\s]+)"`)
	keyMember     = regexp.MustCompile(`(?i)^((x-)?api[-_]?key|authorization|(access|refresh|id|auth)[-_]?token|(client_)?secret|password|cookie|(chatgpt[-_])?account[-_]id|session[-_]id|user|safety_identifier)$`)
)

// Keys in these forms are masked even if no header shows them. Each pattern
// starts with fixed text, which makes it quick, and group 1, if there is one, stays.
var keyForms = func() (forms []*regexp.Regexp) {
	for _, form := range []string{
		`sk-[\w*.-]{6,}[\w*]`, `xai-\w{20,}`, `gsk_\w{20,}`, `AIza[\w-]{30,}`, `ya29\.[\w.-]{20,}`, `AKIA[A-Z\d]{16}`, `gh[pousr]_\w{30,}`, `github_pat_\w{30,}`,
		`xox[abprs]-[\w-]{10,}`, `eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, `(Bearer )[\w.~+/=-]{16,}`, `(\?(?:api_?)?key=)[\w.%-]{8,}`, `(&(?:api_?)?key=)[\w.%-]{8,}`,
		`(://)[^\s/:@"]+:[^\s/@"]+@`, `-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=\\]*(?:-----END [A-Z ]*PRIVATE KEY-----)?`,
	} {
		forms = append(forms, regexp.MustCompile(form))
	}
	return forms
}()

// credentials are the secrets that headers have shown.
type credentials struct {
	known []string
	added int // to known, ever
	// shortened finds the keys that a log shows by their ends alone.
	shortened map[string]*regexp.Regexp
}

// Masker returns a function that masks credentials in text quoted from the exchange.
func Masker(exchange wire.Exchange) func(string) string {
	var c credentials
	for _, hop := range append([]wire.Hop{exchange.Client}, exchange.Upstream...) {
		if hop.Request != nil {
			c.learn(hop.Request.Header)
		}
	}
	return c.mask
}

func (c *credentials) learn(header http.Header) {
	for name, values := range header {
		shortest := minKeyLength
		if !keyHeader.MatchString(name) {
			if shortest = minSettingLength; !settingHeader.MatchString(name) {
				continue
			}
		}
		for field := range strings.FieldsFuncSeq(strings.Join(values, " "), func(r rune) bool { return strings.ContainsRune(` ,;&"`, r) }) {
			if key, value, ok := strings.Cut(field, "="); ok && shortest == minSettingLength {
				if field = value; keyHeader.MatchString(key) {
					c.add(field, minKeyLength)
				}
			}
			c.add(field, shortest)
		}
	}
}

func (c *credentials) add(secret string, shortest int) {
	if len(secret) < shortest || strings.EqualFold(secret, "bearer") || secret == standIn {
		return
	}
	if head, tail, ok := strings.Cut(secret, "..."); ok && head != "" && tail != "" && len(c.shortened) < maxKnown && c.shortened[secret] == nil {
		if form, err := regexp.Compile(regexp.QuoteMeta(head) + `[\w.+/=-]{1,200}` + regexp.QuoteMeta(tail)); err == nil {
			if c.shortened == nil {
				c.shortened = map[string]*regexp.Regexp{}
			}
			c.shortened[secret] = form
		}
	}
	unescaped, _ := url.QueryUnescape(secret)
	for _, spelling := range []string{secret, unescaped, url.QueryEscape(secret), strings.ReplaceAll(secret, "/", `\/`)} {
		if len(spelling) >= shortest && !slices.Contains(c.known, spelling) {
			c.known = append(c.known[max(0, len(c.known)+1-maxKnown):], spelling)
			c.added++
		}
	}
}

// maskKnown masks the credentials that headers have shown, the longest first.
func (c *credentials) maskKnown(text string) string {
	var found []string
	for _, secret := range c.known {
		if strings.Contains(text, secret) {
			found = append(found, secret)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, secret := range found {
		text = strings.ReplaceAll(text, secret, standIn)
	}
	return text
}

// mask also masks whatever has the form of a key.
func (c *credentials) mask(text string) string {
	if len(text) < minKeyLength {
		return text
	}
	text = c.maskKnown(text)
	for _, form := range keyForms {
		text = maskForm(text, form)
	}
	for _, form := range c.shortened {
		text = maskForm(text, form)
	}
	return text
}

func maskForm(text string, form *regexp.Regexp) string {
	if prefix, _ := form.LiteralPrefix(); !strings.Contains(text, prefix) {
		return text
	}
	var edits []wire.Edit
	for _, span := range form.FindAllStringSubmatchIndex(text, -1) {
		start := span[0]
		// Not the end of "task-" or "disk-", but the start of a line in escaped text.
		if !isBoundary(text, start) && (start < 2 || text[start-2] != '\\') {
			continue
		}
		if len(span) > 2 {
			start = span[3]
		}
		edits = append(edits, wire.Edit{Offset: start, Old: text[start:span[1]], New: standIn})
	}
	return wire.Splice(text, edits)
}

// maskJSON masks each string of a valid JSON text, however it is escaped, and
// leaves the other bytes as they are.
func (c *credentials) maskJSON(text string) string {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var edits []wire.Edit
	var key string
	headers := 0 // the depth of the "headers" object at hand, as a hosted MCP tool has one
	for {
		before := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return wire.Splice(text, edits)
		} else if err != nil {
			return standIn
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
		masked := c.maskString(value, key, decoder.StackDepth() == headers)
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
func (c *credentials) maskString(text, member string, inHeaders bool) string {
	switch {
	case text != "" && member != "" && (inHeaders && member != "type" && member != "description" || keyMember.MatchString(member)):
		c.add(text[strings.LastIndexByte(text, ' ')+1:], minSettingLength)
		return standIn
	case member == "server_url" && strings.Contains(text, "?"): // hosted MCP servers take their token there
		address, _, _ := strings.Cut(text, "?")
		return c.mask(address) + "?" + standIn
	case protocolMembers[member] == name:
		return c.maskKnown(text)
	case strings.HasPrefix(text, "{"): // arguments or an output; once known, a key is masked in the deltas too
		for _, match := range quotedKey.FindAllStringSubmatch(text, maxKnown) {
			c.add(match[1], minSettingLength)
		}
	}
	return c.mask(text)
}
