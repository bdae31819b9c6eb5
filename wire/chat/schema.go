package chat

import (
	_ "embed"
	"sync"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/schema"
)

//go:embed schema.yaml
var schemaText string

//go:embed questions.yaml
var questions string

var requestSchema = sync.OnceValue(func() *schema.Schema { return schema.Parse(schemaText) })

func (api) CheckRequest(r *wire.Request) []wire.Misfit { return requestSchema().Check(r) }

func (api) Keys() []string { return requestSchema().Keys() }

func (api) Members() []string { return requestSchema().Members() }
