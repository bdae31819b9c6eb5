package judge

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/wire"
)

// The roles in which a model reads a piece. A developer's message is a prompt, and so are the instructions.
const (
	rolePrompt    = "system"
	roleUser      = "user"
	roleAssistant = "assistant"
	roleResult    = "tool"
)

// piece is one text or attachment of a conversation.
type piece struct {
	wire.ContentPart
	role string
	item int // wire.None for the instructions
	// key is the text without white space, or for an attachment a digest.
	key []byte
	// start and end are its place in a transcript.
	start, end int
}

// piecesOf lists what a model reads of a request, in order, apart from calls.
func piecesOf(request *wire.Request) []piece {
	var pieces []piece
	add := func(role string, item int, parts ...wire.ContentPart) {
		for _, part := range parts {
			if key := keyOf(part); len(key) > 0 {
				pieces = append(pieces, piece{ContentPart: part, role: role, item: item, key: key})
			}
		}
	}
	add(rolePrompt, wire.None, wire.ContentPart{Text: request.Instructions})
	results := request.Results
	for i, item := range request.Items {
		switch {
		case len(results) > 0 && results[0].Item == i:
			add(roleResult, i, request.API.ReadContent(results[0].Output)...)
			results = results[1:]
		case item.Type == wire.ItemAgentMessage:
			add(roleUser, i, request.API.ReadContent(item.Content)...)
		case item.Type == wire.ItemMessage:
			add(strings.Replace(item.Role, "developer", rolePrompt, 1), i, request.API.ReadContent(item.Content)...)
		}
	}
	return pieces
}

func keyOf(part wire.ContentPart) []byte {
	if part.Attachment != "" {
		return fmt.Appendf(nil, "\x01%x\x01", sha256.Sum256([]byte(part.Attachment)))
	}
	return withoutSpace(part.Text)
}

func withoutSpace(text string) []byte {
	kept := make([]byte, 0, len(text))
	for word := range strings.FieldsSeq(text) {
		kept = append(kept, word...)
	}
	return kept
}

// transcript is the keys of the upstream's pieces in a row. A text is found in it however its
// messages were joined or split. What has been accounted for is blanked, so it counts only once.
type transcript struct {
	text   []byte
	pieces []piece
}

// blank occurs in no UTF-8 text.
const blank = 0xFF

func newTranscript(request *wire.Request) *transcript {
	t := &transcript{pieces: piecesOf(request)}
	for i := range t.pieces {
		p := &t.pieces[i]
		p.start = len(t.text)
		t.text = append(t.text, p.key...)
		p.end = len(t.text)
	}
	return t
}

// span is a stretch of a transcript.
type span struct{ start, end int }

func (t *transcript) all() span { return span{0, len(t.text)} }

// from is the stretch that begins at an offset.
func (t *transcript) from(offset int) span { return span{offset, len(t.text)} }

// ofItem is the stretch of one item. It is empty, and in its place, if the item has no piece.
func (t *transcript) ofItem(item int) span {
	return span{t.startOfItem(item), t.startOfItem(item + 1)}
}

func (t *transcript) startOfItem(item int) int {
	i, _ := slices.BinarySearchFunc(t.pieces, item, func(p piece, item int) int { return cmp.Compare(p.item, item) })
	if i == len(t.pieces) {
		return len(t.text)
	}
	return t.pieces[i].start
}

// pieceAt returns the piece that holds an offset.
func (t *transcript) pieceAt(offset int) *piece {
	return &t.pieces[sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].end > offset })]
}

// find returns the first place within a stretch where key stands in pieces of those roles, or of any if there are none.
func (t *transcript) find(key []byte, within span, roles ...string) (span, bool) {
	for within.start < within.end {
		at := bytes.Index(t.text[within.start:within.end], key)
		if at < 0 {
			break
		}
		found := span{within.start + at, within.start + at + len(key)}
		first, last := t.pieceAt(found.start), t.pieceAt(found.end-1)
		if roles == nil || slices.Contains(roles, first.role) && slices.Contains(roles, last.role) {
			return found, true
		}
		within.start = first.end
	}
	return span{}, false
}

func (t *transcript) take(s span) {
	for i := s.start; i < s.end; i++ {
		t.text[i] = blank
	}
}

// left is what has not been taken of a stretch, with one blank for each run that has.
func (t *transcript) left(within span) []byte {
	var kept []byte
	for _, b := range t.text[within.start:within.end] {
		if b != blank || len(kept) > 0 && kept[len(kept)-1] != blank {
			kept = append(kept, b)
		}
	}
	return kept
}

// aroundDifference quotes two texts from shortly before the place where they part.
func aroundDifference(expected, actual string) (string, string) {
	const lead = 40
	// What a translator put before the text is no difference.
	if at := strings.Index(actual, wire.Prefix(expected, min(lead/2, len(expected)))); at > 0 {
		actual = actual[at:]
	}
	same := display.SharedLength(expected, actual)
	if same <= lead {
		return quote(expected), quote(cmp.Or(actual, nothing))
	}
	skipped := len(wire.Prefix(expected, same-lead))
	return quote("…" + expected[skipped:]), quote("…" + actual[skipped:])
}
