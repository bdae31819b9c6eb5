package responses

import (
	"cmp"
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

func (api) Members() []string { return requestSchema().Members() }

//go:embed replies.yaml
var repliesText string

var replySchema = sync.OnceValue(func() *schema.Schema { return schema.Parse(repliesText) })

// CheckReply lists what a typed client would miss in a reply's events, or in its body if it is no stream.
// Member begins with the type of the event.
func CheckReply(reply *wire.Reply) []wire.Misfit {
	if !reply.Streamed {
		return misfitsOf("response", "response", reply.Response.Raw)
	}
	var misfits []wire.Misfit
	for _, event := range reply.Events {
		misfits = append(misfits, misfitsOf("event", cmp.Or(event.Get("type").Str, "event"), event.Raw)...)
	}
	return misfits
}

func misfitsOf(name, label, text string) []wire.Misfit {
	misfits := replySchema().CheckAs(name, text)
	for i := range misfits {
		misfits[i].Member = wire.Path(label).Join(misfits[i].Member)
	}
	return misfits
}
