package wire

import (
	"slices"
	"strings"
)

// Break is why a message stopped early or never came. The zero value is a whole message.
type Break struct {
	Cause Cause
	// Detail adds to the cause, or stands alone if the cause is not one of ours.
	Detail string
}

// Cause is a kind of Break. Its text is what files hold.
type Cause string

// The causes.
const (
	TimedOut    Cause = "timed out"
	HungUp      Cause = "the caller hung up"
	Dropped     Cause = "the connection was dropped"
	Closed      Cause = "the socket was closed"
	Unreachable Cause = "no reply came"
	NotKept     Cause = "the body was too large, in an unknown encoding, or not finished in time"
)

// IsZero reports whether the message is whole.
func (b Break) IsZero() bool { return b == Break{} }

func (b Break) String() string {
	if b.Cause == "" || b.Detail == "" {
		return string(b.Cause) + b.Detail
	}
	return string(b.Cause) + ": " + b.Detail
}

// MarshalText writes what String does.
func (b Break) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads that back.
func (b *Break) UnmarshalText(text []byte) error {
	cause, detail, _ := strings.Cut(string(text), ": ")
	*b = Break{Cause(cause), detail}
	if !slices.Contains([]Cause{TimedOut, HungUp, Dropped, Closed, Unreachable, NotKept}, b.Cause) {
		*b = Break{Detail: string(text)}
	}
	return nil
}

// TimedOut reports whether the client gave up waiting for the message.
func (m *Message) TimedOut() bool { return m.Broken.Cause == TimedOut }
