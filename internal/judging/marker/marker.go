// Package marker makes and finds the words by which toolcert knows its own
// tools, texts and turns again after a translator has rewritten everything
// around them. A marker is one alphanumeric word, so no escaping changes it.
package marker

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"regexp"
	"strings"

	"github.com/toolcert/toolcert/wire"
)

// Kind is what a marker stands for, and how it begins.
type Kind string

// The kinds.
const (
	Tool Kind = "TCTOOL" // in a description: one identity
	Text Kind = "TCTEXT" // in arguments, an output or a message: that very text
	Turn Kind = "TCTURN" // in the user's text: the turn that an upstream request belongs to
)

// With 64 bits, a run of a million markers has one chance in 30 million of a repeat.
const randomBytes = 8

// For returns the marker of an identity, the same wherever it is declared.
func For(id wire.ToolID) string {
	id = id.Canonical()
	sum := sha256.Sum256([]byte(id.Namespace + "\x00" + id.Name))
	return string(Tool) + hex.EncodeToString(sum[:randomBytes])
}

// New returns a marker that no other run has used.
func (k Kind) New() string { return string(k) + Random() }

// Random returns sixteen random hex digits.
func Random() string {
	var random [randomBytes]byte
	_, _ = rand.Read(random[:]) // never fails
	return hex.EncodeToString(random[:])
}

// All yields the markers of this kind in text.
func (k Kind) All(text string) iter.Seq[string] {
	size := len(k) + 2*randomBytes
	return func(yield func(string) bool) {
		for rest := text; ; rest = rest[len(k):] {
			start := strings.Index(rest, string(k))
			if start < 0 || len(rest)-start < size {
				return
			}
			rest = rest[start:]
			if !yield(rest[:size]) {
				return
			}
		}
	}
}

// First returns the first marker of this kind in text, or "".
func (k Kind) First(text string) string {
	for found := range k.All(text) {
		return found
	}
	return ""
}

// Holds reports whether text holds a marker of any kind.
func Holds(text string) bool { return Tool.First(text)+Text.First(text)+Turn.First(text) != "" }

// Placeholder matches what redaction puts in place of a text.
var Placeholder = regexp.MustCompile(`\[text \d+\]`)
