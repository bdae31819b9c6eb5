package logcase

import (
	"slices"
	"strings"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

type shapes = []wire.Shape

// shapesOf finds the mock's shapes in the upstream's last reply. Where its
// packets were cut, no log shows.
func shapesOf(exchange wire.Exchange, reply *wire.Reply) shapes {
	last := exchange.LastAttempt()
	if reply == nil || last.Request == nil || last.Response == nil { // a log without the request has its own record of the reply
		return nil
	}
	found, body := apis.Of(last.Request).Shapes(last), last.Response.Body
	if reply.Streamed && strings.Contains(body, "\r\n\r\n") {
		found = append(found, wire.ShapeCRLF)
	}
	if reply.Streamed && (strings.HasPrefix(body, ":") || strings.Contains(body, "\n:")) {
		found = append(found, wire.ShapeComments)
	}
	if reply.Streamed && strings.Contains(body, "\ndata:{") {
		found = append(found, wire.ShapeNoSpace)
	}
	return slices.DeleteFunc(apis.Shapes(), func(shape wire.Shape) bool { return !slices.Contains(found, shape) })
}
