package logs

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// decompressed sees through gzip, zstd and bzip2, in which logs are rotated and rollouts archived.
func decompressed(stream io.Reader) (plain *bufio.Reader, release func(), err error) {
	buffered := bufio.NewReaderSize(stream, headSize)
	magic, _ := buffered.Peek(len("BZh91AY&SY")) // a read error comes again
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		decoder, err := gzip.NewReader(buffered)
		return bufio.NewReader(decoder), func() {}, err
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(uint64(maxRecordSize)))
		return bufio.NewReader(decoder), decoder.Close, err
	case bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasSuffix(magic, []byte("1AY&SY")):
		buffered = bufio.NewReader(bzip2.NewReader(buffered))
	}
	return buffered, func() {}, nil
}
