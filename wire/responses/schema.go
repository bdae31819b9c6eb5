package responses

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/schema"
)

//go:embed schema.yaml
var schemaText string

//go:embed questions.yaml
var questions string

var requestSchema = sync.OnceValue(func() *schema.Schema { return schema.Parse(schemaText) })

func (api) CheckRequest(r *wire.Request) []wire.Misfit {
	// What the provider holds can stand for the input.
	needsNoInput := r.Continues || r.Field("prompt").IsObject()
	return slices.DeleteFunc(requestSchema().Check(r), func(m wire.Misfit) bool { return needsNoInput && m.At.Below == "input" })
}

func (api) Keys() []string { return requestSchema().Keys() }
