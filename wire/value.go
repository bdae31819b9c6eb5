package wire

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Deeper values are compared by SameJSON alone, since each level reads its text again.
const maxComparedDepth = 100

// SameValue is SameJSON with exact numbers: 1.0 is 1, and no digit of a fraction may be rounded away.
func SameValue(a, b string) bool {
	if a == b || !IsShallow(a, maxComparedDepth) || !IsShallow(b, maxComparedDepth) {
		return SameJSON(a, b)
	}
	return sameValue(gjson.Parse(a), gjson.Parse(b))
}

func sameValue(a, b gjson.Result) bool {
	switch {
	case a.Type == gjson.Number && b.Type == gjson.Number:
		return exactNumber(a.Raw) == exactNumber(b.Raw)
	case a.IsArray() && b.IsArray():
		return slices.EqualFunc(a.Array(), b.Array(), sameValue)
	case a.IsObject() && b.IsObject():
		return maps.EqualFunc(a.Map(), b.Map(), sameValue)
	}
	return a.Type != gjson.JSON && a.Type == b.Type && a.Str == b.Str
}

// exactNumber spells a JSON number as its significant digits and a power of ten.
func exactNumber(raw string) string {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(raw), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	unsigned := strings.TrimPrefix(whole, "-")
	digits := strings.TrimLeft(unsigned+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	power, _ := new(big.Int).SetString(cmp.Or(exponent, "0"), 10) // the number is valid
	power.Add(power, big.NewInt(int64(len(digits)-len(significant)-len(fraction))))
	sign := strings.TrimSuffix(whole, unsigned)
	return sign + significant + "e" + power.String()
}

// IsObject reports whether text is one valid JSON object.
func IsObject(text string) bool { return gjson.Parse(text).IsObject() && Validate(text) == nil }
