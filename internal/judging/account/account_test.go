package account_test

import (
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	sdk "github.com/openai/openai-go/v3/responses"

	"github.com/toolcert/toolcert/internal/judging/account"
	"github.com/toolcert/toolcert/internal/judging/account/accounttest"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

func TestEachCellSaysOneThing(t *testing.T) {
	for _, row := range account.Load().Rows {
		for name := range row.APIs {
			if apis.OfStyle(wire.Style(name)).Name() != name {
				t.Errorf("%s: there is no API or key %q", row.Piece, name)
			}
		}
		for _, api := range apis.All() {
			cell := row.Cell(api)
			if cell == nil {
				t.Fatalf("%s has no cell for %s", row.Piece, api.Name())
			}
			said := []bool{cell.Level == "codex" || cell.Level == "hardened", cell.By != nil, cell.MayGo != ""}
			if len(slices.DeleteFunc(said, func(is bool) bool { return !is })) != 1 {
				t.Errorf("%s under %s: %+v", row.Piece, api.Name(), cell)
			}
			for _, id := range cell.By {
				if _, known := judge.RuleNamed(id); !known {
					t.Errorf("%s: there is no rule %s", row.Piece, id)
				}
			}
		}
	}
}

func unaccounted(t *testing.T, body string, header http.Header) []string {
	t.Helper()
	request, err := responses.ReadRequest(body)
	if err != nil {
		t.Fatal(err)
	}
	return accounttest.Unaccounted(request, header)
}

func TestEachOptionOfTheOfficialSDKHasARow(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[sdk.ResponseNewParams]()) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
			if missing := unaccounted(t, `{"`+key+`":{}}`, nil); missing != nil {
				t.Errorf("no row for %s", missing)
			}
		}
	}
}

func TestWhatHasNoRowIsFound(t *testing.T) {
	const body = `{"new":1,"reasoning":{"effort":"low","new":1},"input":[{"role":"user","new":1}],"tools":[{"type":"function","new":1}]}`
	want := []string{"function new", "header New", "message new", "request new", "request reasoning.new"}
	if got := unaccounted(t, body, http.Header{"New": nil, "Accept": nil}); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
