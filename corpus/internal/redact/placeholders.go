package redact

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/secret"
)

// placeholders remembers what stands for what.
type placeholders struct {
	// given is keyed by digest, so that a long conversation's texts can be freed.
	given    map[digest]string
	serials  [128]int       // by kind, which is a letter
	variants map[string]int // how many spellings of a JSON text have been seen

	// Within a turn.
	names         map[string]bool
	earlier, next []string // the texts of earlier messages, sorted, and of this one
	// split is an earlier text that this message seems to send in pieces, and unsent what is still to come of it.
	split, unsent string
}

// digest has two hashes of a text, so that no two texts share one by chance.
type digest struct{ first, second uint64 }

var firstSeed, secondSeed = maphash.MakeSeed(), maphash.MakeSeed()

// A request needs about one entry for this many bytes. Room for more than maxExpected is made as they come.
const bytesPerEntry, maxExpected = 40, 4096

// startTurn is told the size of the turn's largest message.
func (p *placeholders) startTurn(size int) {
	if p.given == nil {
		p.given = make(map[digest]string, min(size/bytesPerEntry, maxExpected))
		p.variants = map[string]int{}
	}
	p.names, p.earlier, p.next = map[string]bool{}, nil, nil
}

func (p *placeholders) startMessage() {
	p.earlier, p.next = append(p.earlier, p.next...), p.next[:0]
	p.split, p.unsent = "", ""
	slices.Sort(p.earlier)
	p.earlier = slices.Compact(p.earlier)
}

// once returns what stands for a text of some kind, and makes it up the first time.
func (p *placeholders) once(kind byte, text string, makeUp func() string) string {
	key := digest{uint64(kind) + maphash.String(firstSeed, text), maphash.String(secondSeed, text)}
	given, ok := p.given[key]
	if !ok {
		given = makeUp()
		p.given[key] = given
	}
	return given
}

func (p *placeholders) serial(kind byte) string {
	p.serials[kind]++
	return strconv.Itoa(p.serials[kind])
}

func (p *placeholders) opaque(text string) string {
	return p.once('o', text, func() string { return "[text " + p.serial('o') + "]" })
}

func (p *placeholders) key(text string) string {
	return p.once('k', text, func() string { return "key_" + p.serial('k') })
}

func (p *placeholders) number(value gjson.Result) string {
	return p.once('n', value.String(), func() string { return p.serial('n') })
}

var idPrefix = regexp.MustCompile(`^(call|fco?|ctco?|ts[co]?|msg|rs|ws|resp|toolu|chatcmpl)[_-]`)

// MaxIDLength is how much of an id's length is kept. Every provider's limit is below it.
const MaxIDLength = 256

// id keeps what providers check in an id: its prefix, length and punctuation.
func (p *placeholders) id(text string) string {
	if text == "" {
		return ""
	}
	return p.once('i', text, func() string {
		prefix, serial := idPrefix.FindString(text), p.serial('i')
		rest := []byte(text[len(prefix):min(len(text), MaxIDLength)])
		for i, b := range slices.Backward(rest) {
			switch {
			case !secret.IsWordByte(b) && b > ' ' || b == '_':
			case b >= 0x80 || b <= ' ':
				rest[i] = '?'
			case serial == "":
				rest[i] = '0'
			default:
				rest[i], serial = serial[len(serial)-1], serial[:len(serial)-1]
			}
		}
		return prefix + serial + string(rest)
	})
}
