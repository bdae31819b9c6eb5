package secret_test

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/wire"
)

func TestKeysAreFoundByNameAndForm(t *testing.T) {
	for text, want := range map[string]string{
		"DB_PASSWORD=p@ss;w(rd\nDEBUG=true":                 "DB_PASSWORD=*\nDEBUG=true",
		`export OPENAI_API_KEY="two words" # ours`:          `export OPENAI_API_KEY="*" # ours`,
		`{"output":"A=1\nkey=abc\nPGPASSWORD='x y'"}`:       `{"output":"A=1\nkey=*\nPGPASSWORD='*'"}`,
		"password: hunter2\nclientSecret = abc":             "password: *\nclientSecret = *",
		`{"apiKey": "abc", "max_tokens": 9, "token": true}`: `{"apiKey": "*", "max_tokens": 9, "token": true}`,
		`"{\"access_token\":\"abc\"}"`:                      `"{\"access_token\":\"*\"}"`,
		"GET /v1?key=abc&alt=sse":                           "GET /v1?key=*&alt=sse",
		"proxy --upstream-key abc --port 1":                 "proxy --upstream-key * --port 1",
		"Authorization: Basic dXNlcg==":                     "Authorization: Basic *",
		"redis://:pw@host, https://me:p@w@host/a":           "redis://:*@host, https://me:*@host/a",
		"a task-oriented sk-proj-abcdef.":                   "a task-oriented *.",
	} {
		want = strings.ReplaceAll(want, "*", secret.StandIn)
		masker := new(secret.Masker)
		if got := masker.Mask(text); got != want || masker.Mask(got) != got {
			t.Errorf("%s became %s, and then %s", text, got, masker.Mask(got))
		}
	}
}

func TestOtherTextStays(t *testing.T) {
	for _, text := range []string{
		`Missing key: tool_call_id`, `{"key":"Enter","prompt_cache_key":"0a1b2c3d4e"}`, `{"a":"the key: ","b":"TOKEN="}`,
		`{"password":{"type":"string"}}`, `PASSWORD_FILE=/run/pw MAX_TOKENS=100 PWD=/home monkey=banana`,
		`--api-key $KEY --key-file a.pem --auth none`, `if token == other`,
	} {
		if got := new(secret.Masker).Mask(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestAKnownKeyIsMaskedHoweverItIsWrittenOrCut(t *testing.T) {
	masker := new(secret.Masker)
	masker.Add(secret.Key{Text: "zq/é<1>+zq"})
	for _, text := range []string{"azq/é<1>+zqb", `zq\/é<1>+zq`, `zq/\u00e9<1>+zq`, `zq/é\u003c1\u003e+zq`, "zq%2F%C3%A9%3C1%3E%2Bzq", "a zq/é<…", "…1>+zq b"} {
		if got := masker.Mask(text); strings.Contains(got, "zq") {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func FuzzMaskKeepsJSON(f *testing.F) {
	f.Add(`API_KEY="a\" b`, "token: ")
	f.Add("-----BEGIN PRIVATE KEY-----\nabc\"", `--password '`)
	f.Fuzz(func(t *testing.T, a, b string) {
		text := wire.Encode(map[string]any{a: b, "secret": []string{a, b}, "token": a})
		if masked := new(secret.Masker).Mask(text); wire.Validate(masked) != nil {
			t.Errorf("%s became %s", text, masked)
		}
	})
}

func TestAWordLikeKeyIsMaskedWhereTheCutFollowsIt(t *testing.T) {
	masker := new(secret.Masker)
	masker.Add(secret.Key{Text: "correcthorse"})
	if got := masker.Mask("a correcthorse… …correcthorse b"); strings.Contains(got, "horse") {
		t.Errorf("got %s", got)
	}
}
