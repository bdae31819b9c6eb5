package play

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

const imagePrefix = "data:image/png;base64,"

// Image is a 2 by 2 PNG.
const Image = imagePrefix + "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAAAAABX3VL4AAAADElEQVR4nGNg+A+EAAYAAf+T0eSJAAAAAElFTkSuQmCC"

// imageOfSize is Image with a comment in it that brings its URL to about that many bytes.
func imageOfSize(size int) string {
	if size <= len(Image) {
		return Image
	}
	return imageWithComment(strings.Repeat(".", base64.StdEncoding.DecodedLen(size-len(Image))))
}

func imageWithComment(text string) string {
	png, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(Image, imagePrefix)) // a constant
	const chunkTypeSize, endChunkSize = 4, 12
	comment := []byte("tEXtComment\x00" + text)
	length := binary.BigEndian.AppendUint32(nil, uint32(len(comment)-chunkTypeSize)) //nolint:gosec // steps bound the size
	checksum := binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(comment))
	end := len(png) - endChunkSize
	return imagePrefix + base64.StdEncoding.EncodeToString(slices.Concat(png[:end], length, comment, checksum, png[end:]))
}

// padded brings a text to that many bytes with numbered lines, as of a file with indentation and several scripts.
func padded(text string, size int) string {
	if size <= len(text) {
		return text
	}
	var out strings.Builder
	out.WriteString(text)
	for line := 1; out.Len() <= size; line++ {
		fmt.Fprintf(&out, "\n%d:\t  if name == \"café\" { return `日本語 <🙂>` }", line)
	}
	return wire.Prefix(out.String(), size)
}

// withMarker puts a new marker behind a text's last word, so that white space at its end stays there.
func withMarker(text string) string {
	words := strings.TrimRightFunc(text, unicode.IsSpace)
	return words + " " + marker.Text.New() + text[len(words):]
}
