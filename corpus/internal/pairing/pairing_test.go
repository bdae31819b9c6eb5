package pairing_test

import (
	"testing"

	"github.com/toolcert/toolcert/corpus/internal/pairing"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
)

func TestMatch(t *testing.T) {
	const (
		rain, wind = `{"role":"user","content":"Rain?"}`, `{"role":"user","content":"Wind?"}`
		dry, wet   = `,{"type":"function_call_output","output":"dry"}`, `,{"type":"function_call_output","output":"wet"}`
	)
	for name, c := range map[string]struct {
		upstream string
		clients  []string
		want     int
	}{
		"the only one":             {rain, []string{rain}, 0},
		"the only one, no prompt":  {``, []string{rain}, 0},
		"the only one, but a lie":  {wind, []string{rain}, wire.None},
		"none in flight":           {rain, nil, wire.None},
		"by its prompt":            {wind, []string{rain, wind}, 1},
		"wrapped":                  {`{"role":"user","content":"The user asks: Wind? Be brief."}`, []string{rain, wind}, 1},
		"its prompt was reworded":  {`{"role":"user","content":"Rain? Wind!"},{"role":"tool","content":"dry"}`, []string{rain, wind + dry}, wire.None},
		"twins":                    {rain, []string{rain, rain}, wire.None},
		"a later turn":             {rain + "," + wind, []string{rain, rain + "," + wind}, 1},
		"an earlier turn":          {rain, []string{rain, rain + "," + wind}, 0},
		"by a result":              {rain + `,{"role":"tool","content":"Output:\nwet"}`, []string{rain + dry, rain + wet}, 1},
		"with something from both": {rain + `,{"role":"tool","content":"dry\nwet"}`, []string{rain + dry, rain + wet}, wire.None},
	} {
		var clients []*pairing.Content
		for _, items := range c.clients {
			clients = append(clients, pairing.Read(&wire.Message{Body: `{"input":[` + items + `]}`}))
		}
		upstream := pairing.Read(&wire.Message{Path: chat.API.Endpoint(), Body: `{"messages":[` + c.upstream + `]}`})
		if got := pairing.Match(upstream, clients); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
