package reference

import (
	"encoding/base64"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// Gemini signs a call, and Claude its thinking, and each wants that back with the history.
// The proxy keeps no state, so the client carries it, in the encrypted_content
// of a reasoning item. The prefix tells ours from a provider's; the number is the format.
const signaturePrefix = "toolcert.1."

// noCall stands for the call id where the signature is that of reasoning.
const noCall = "no call"

func sealSignature(callID, extraContent string) string {
	return signaturePrefix + base64.RawURLEncoding.EncodeToString([]byte(rawjson.Object("call_id", rawjson.Quote(callID), "extra_content", extraContent)))
}

// openSignature returns nothing for content that sealSignature did not write.
func openSignature(sealed string) (callID, extraContent string) {
	encoded, ours := strings.CutPrefix(sealed, signaturePrefix)
	if !ours {
		return "", ""
	}
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || wire.Validate(string(decoded)) != nil {
		return "", ""
	}
	return gjson.GetBytes(decoded, "call_id").Str, gjson.GetBytes(decoded, "extra_content").Raw
}
