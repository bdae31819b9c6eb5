package apis_test

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	sdk "github.com/openai/openai-go/v3/responses"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

var sdkRequests = map[wire.API]reflect.Type{
	chat.API:      reflect.TypeFor[openai.ChatCompletionNewParams](),
	responses.API: reflect.TypeFor[sdk.ResponseNewParams](),
}

// The SDK's types do not list the words that a string may be. These are taken from its comments, by key or by type.
var sdkWords = map[string]string{
	"role": "user", "status": "completed", "detail": "low", "syntax": "lark", "phase": "commentary", "execution": "client", "truncation": "auto",
	"EasyInputMessageParam.type": "message", "ResponseInputItemMessageParam.type": "message", "ResponseInputItemItemReferenceParam.type": "item_reference",
	"ResponseComputerToolCallParam.type": "computer_call", "WebSearchToolParam.type": "web_search",
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

// fill gives a value every member, and one case of each union.
func fill(random *rand.Rand, value reflect.Value, word string, depth int) {
	const maxDepth = 14 // filters nest without end
	switch kind := value.Kind(); {
	case depth > maxDepth || strings.HasSuffix(value.Type().PkgPath(), "/constant"):
	case kind == reflect.String:
		value.SetString(word)
	case kind == reflect.Bool:
		value.SetBool(true)
	case kind == reflect.Int64:
		value.SetInt(2)
	case kind == reflect.Float64:
		value.SetFloat(0.5)
	case kind == reflect.Interface:
		value.Set(reflect.ValueOf(map[string]any{}))
	case kind == reflect.Map:
		value.Set(reflect.MakeMap(value.Type()))
	case kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(random, value.Elem(), word, depth+1)
	case kind == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fill(random, value.Index(0), word, depth+1)
		fill(random, value.Index(1), word, depth+1)
	case kind == reflect.Struct:
		fillStruct(random, value, word, depth)
	}
}

func fillStruct(random *rand.Rand, value reflect.Value, word string, depth int) {
	fields := slices.DeleteFunc(reflect.VisibleFields(value.Type()), func(f reflect.StructField) bool { return !f.IsExported() || f.Anonymous })
	if len(fields) > 0 && strings.HasPrefix(fields[0].Name, "Of") {
		fields = fields[random.IntN(len(fields)):][:1]
	}
	for _, field := range fields {
		own := word
		if key := keyOf(field); key != "" {
			own = cmp.Or(sdkWords[value.Type().Name()+"."+key], sdkWords[key], "word")
		}
		fill(random, value.FieldByIndex(field.Index), own, depth+1)
	}
}

func TestWhatTheOfficialSDKBuildsFitsTheSchema(t *testing.T) {
	for api, params := range sdkRequests {
		for seed := range uint64(400) {
			value := reflect.New(params)
			fill(rand.New(rand.NewPCG(seed, 0)), value.Elem(), "word", 0)
			body, err := json.Marshal(value.Interface())
			if err != nil {
				t.Fatal(err)
			}
			for _, misfit := range api.CheckRequest(parse(t, api, string(body))) {
				t.Fatalf("%s, seed %d: at %s, expected %s and got %s", api.Name(), seed, misfit.At.Below, misfit.Expected, misfit.Actual)
			}
		}
	}
}

func TestEachMemberThatOnlyTheOtherAPIHasIsForeign(t *testing.T) {
	keys := func(params reflect.Type) (all []string) {
		for _, field := range reflect.VisibleFields(params) {
			all = append(all, keyOf(field))
		}
		return all
	}
	for api, own := range sdkRequests {
		for _, other := range sdkRequests {
			for _, key := range slices.DeleteFunc(keys(other), func(key string) bool { return key == "" }) {
				misfits := api.CheckRequest(parse(t, api, `{"`+key+`":1}`))
				foreign := slices.ContainsFunc(misfits, func(m wire.Misfit) bool { return m.Foreign })
				if foreign == slices.Contains(keys(own), key) {
					t.Errorf("%s on %s: foreign is %v", key, api.Name(), foreign)
				}
			}
		}
	}
}
