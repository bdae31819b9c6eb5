package faulty

import (
	"bufio"
	"cmp"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

func streams() []Translator { return slices.Concat(chunkShapes(), byteStreams(), splitName()) }

// onPieces edits each streamed piece of a Chat call.
func onPieces(e edit) change { return onChunks(each("choices.0.delta.tool_calls", e)) }

// watching reports whether a chunk so far has matched a gjson query.
func (t *translation) watching(query string) func() bool {
	seen := false
	onChunks(only(query, func(chunk gjson.Result) string { seen = true; return chunk.Raw }))(t)
	return func() bool { return seen }
}

// after edits the returned items once a chunk has matched a query, or for as long as none has.
func after(query string, matched bool, e edit) change {
	return func(t *translation) {
		seen := t.watching(query)
		onItems(func(item gjson.Result) string {
			if seen() == matched && item.Get("status").Str != "in_progress" {
				return e(item)
			}
			return item.Raw
		})(t)
	}
}

// crash drops the client's connection, as an unhandled exception does.
func crash(gjson.Result) string { panic(http.ErrAbortHandler) }

func chunkShapes() []Translator {
	removeCall := only("call_id", remove)
	return madeFor("chunk-shapes", codex, []Translator{{
		Name: "empty-name-overwrites", Rule: "name-not-restored", Summary: "lets an empty name in a later chunk replace the call's name",
		change: after(`choices.0.delta.tool_calls.0.function.name==""`, true, only("name", identify(wire.ToolID{}))),
	}, {
		Name: "call-per-id-chunk", Rule: "call-repeated", Summary: "starts a new call at each chunk that has an id",
		change: func(t *translation) {
			seen := map[string]int{}
			onPieces(only(`id!=""`, text("id", func(id string) string {
				seen[id]++
				return id + strings.Repeat("x", seen[id]-1)
			})))(t)
		},
	}, {
		Name: "needs-index", Rule: "call-lost", Summary: "skips pieces of calls that have no index",
		change: onPieces(only("index==~null", remove)),
	}, {
		Name: "ignores-index", Rule: "arguments-changed", Summary: "adds each piece of arguments to the latest call",
		change: onPieces(drop("index")),
	}, {
		Name: "skips-opening-arguments", Rule: "arguments-changed", Summary: "reads no arguments from a chunk that has a name",
		change: onPieces(only(`function.name!=""`, put("function.arguments", ""))),
	}, {
		Name: "needs-choices", Rule: "no-answer", Summary: "crashes on a chunk that has neither choices nor usage",
		change: onChunks(only("choices.#==0", only("usage==~null", crash))),
	}, {
		Name: "needs-tool-calls-finish", Rule: "call-lost", Summary: "finishes calls only on the finish reason tool_calls",
		change: after(`choices.0.finish_reason=="tool_calls"`, false, removeCall),
	}, {
		Name: "no-minted-ids", Rule: "call-id-missing", Summary: "gives every call that has no id the same one",
		change: after(`[choices.0.delta.tool_calls.0.id,choices.0.message.tool_calls.0.id].0`, false, only("call_id", put("call_id", "call_0"))),
	}, {
		Name: "text-or-calls", Rule: "call-lost", Summary: "takes a reply that has text for one without calls",
		change: after(`[choices.0.delta.content,choices.0.message.content].0%"?*"`, true, removeCall),
	}, {
		Name: "calls-hide-text", Rule: "text-lost", Summary: "leaves out the text of an unstreamed reply that has calls",
		change: onChunks(at("choices.0.message", only("tool_calls", drop("content")))),
	}, {
		Name: "stuck-in-reasoning", Rule: "call-lost", Summary: "never leaves a reasoning item for the call that follows it",
		change: after(`choices.0.delta.reasoning_content`, true, removeCall),
	}})
}

func byteStreams() []Translator {
	return madeFor("byte-streams", codex, []Translator{{
		Name: "needs-bare-line-ends", Rule: "refused", Summary: "finds no event in a stream with CRLF line ends",
		change: onLines(func(line string) string { return strings.Replace(line, "\r\n", " ", 1) }),
	}, {
		Name: "comments-as-data", Rule: "refused", Summary: "reads a stream's comments as JSON",
		change: onLines(func(line string) string {
			if strings.HasPrefix(line, ":") {
				return "data: " + line + "\n"
			}
			return line
		}),
	}, {
		Name: "drops-half-escape", Rule: "arguments-changed", Level: core, Summary: "loses the backslash that a piece of arguments ends in",
		change: onPieces(text("function.arguments", func(piece string) string { return strings.TrimSuffix(piece, `\`) })),
	}, {
		Name: "default-line-buffer", Rule: "refused", Summary: "stops reading at a line of more than 64 KiB",
		change: when(streamed, onResponse(func(_ *translation, response *http.Response) {
			lines := bufio.NewScanner(response.Body)
			feed(response, func() (string, error) {
				if lines.Scan() {
					return lines.Text() + "\n", nil
				}
				return "", cmp.Or(lines.Err(), io.EOF)
			})
		})),
	}})
}

func splitName() []Translator {
	return madeFor("split-name", hardened, []Translator{{
		Name: "first-piece-of-name", Rule: "name-not-restored", Summary: "takes a call's name from its first chunk alone",
		change: onPieces(only("id==~null", only("type==~null", drop("function.name")))),
	}})
}
