package logs

import (
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
)

func init() {
	register(&format{
		name: "cassette", about: "cassettes, as toolcert record writes them",
		opening: cassette.Opening,
		owns: func(record gjson.Result) bool {
			return record.Get("source.format").Exists() && record.Get("client").IsObject()
		},
		open: func(out *sink) consumer {
			return consumer{add: func(record gjson.Result, line int) {
				if turn, err := cassette.DecodeTurn(record.Raw); err != nil {
					out.damaged(line, err)
				} else {
					out.emit(line, turn)
				}
			}}
		},
	})
}
