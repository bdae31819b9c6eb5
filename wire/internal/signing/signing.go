// Package signing makes the signatures that the mock puts on its reasoning, and knows them again without keeping any.
//
// They protect nothing. They look like real ones, since proxies drop those that do not.
package signing

import (
	"bytes"
	"crypto/sha512"
	"encoding/base64"
	"slices"
)

// Form is how one provider's signatures are built: a body that differs each time, and its checksum.
type Form struct {
	// Head, Joint and Tail are the fixed bytes around the two.
	Head, Joint, Tail []byte
	// Body and Checksum are sizes of at most 64 bytes.
	Body, Checksum int
}

// Sign returns a signature that is the same for the same seed.
func (f Form) Sign(seed string) string {
	body := sha512.Sum512([]byte(seed))
	return base64.StdEncoding.EncodeToString(f.around(body[:f.Body]))
}

func (f Form) around(body []byte) []byte {
	checksum := sha512.Sum512(body)
	return slices.Concat(f.Head, body, f.Joint, checksum[:f.Checksum], f.Tail)
}

// Made reports whether Sign has returned that signature.
func (f Form) Made(signature string) bool {
	decoded, err := base64.StdEncoding.DecodeString(signature)
	end := len(f.Head) + f.Body
	return err == nil && len(decoded) >= end && bytes.Equal(decoded, f.around(decoded[len(f.Head):end]))
}
