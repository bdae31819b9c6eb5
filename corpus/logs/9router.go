package logs

import (
	"cmp"
	"errors"
	"io/fs"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

var routerFile = regexp.MustCompile(`^[1-7]_(req_(client|source|openai|target)|res_(provider|openai|client)|error)\.(json|txt)$`)

func init() {
	register(&format{
		name: "9router", about: "9router's folder for each request",
		ownsFile: routerFile.MatchString, readFolder: readRouterFolder,
		// The client's request alone, piped in or under another name.
		owns: func(record gjson.Result) bool {
			return record.Get("endpoint").Exists() && record.Get("body").IsObject()
		},
		open: func(out *sink) consumer {
			return consumer{add: func(record gjson.Result, line int) {
				var turn cassette.Turn
				turn.Client.Request = routerRequest(record, "endpoint")
				out.emit(line, turn)
			}}
		},
	})
}

// routerFolder reads the files of one request.
type routerFolder struct {
	*sink
	texts map[string]string
}

func readRouterFolder(out *sink, texts map[string]string) {
	f := routerFolder{out, texts}
	var turn cassette.Turn
	const first = "1_req_client.json"
	if _, has := texts[first]; !has {
		f.fail(Place{Path: filepath.Join(f.path, first)}, fs.ErrNotExist)
	}
	turn.Client.Request = routerRequest(f.record(first), "endpoint")
	if turn.Unpaired() {
		return
	}
	turn.Client.Response = f.reply("7_res_client")
	hop := wire.Hop{Request: routerRequest(f.record("4_req_target.json"), "url"), Response: f.reply("5_res_provider")}
	if failure := f.record("6_error.json").Get("error"); failure.Exists() && hop.Response == nil {
		hop.Response = errorReply(0, failure.String())
		note(&turn, "the log has the upstream's error, but not its status or what the client got")
	}
	if hop != (wire.Hop{}) {
		turn.Upstream = []wire.Hop{hop}
	}
	dropIfCut(&turn)
	f.emit(0, turn)
}

// text returns a file's content. It is empty if the file is absent.
func (f routerFolder) text(name string) string {
	text, has := f.texts[name]
	if has && text == "" {
		f.fail(Place{Path: filepath.Join(f.path, name)}, errors.New("the file is empty"))
	}
	return text
}

func (f routerFolder) record(name string) gjson.Result {
	text := f.text(name)
	if text == "" {
		return gjson.Result{}
	}
	err := wire.Validate(text)
	if err == nil && !gjson.Get(text, "body").Exists() && !gjson.Get(text, "error").Exists() {
		err = errors.New("the record has no body")
	}
	if err != nil {
		f.fail(Place{Path: filepath.Join(f.path, name)}, err)
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

// reply reads NAME.json, or the stream in NAME.txt. Only replies that succeeded
// are logged without a status.
func (f routerFolder) reply(name string) *wire.Message {
	if record := f.record(name + ".json"); record.Exists() {
		status := cmp.Or(int(record.Get("status").Int()), http.StatusOK)
		return &wire.Message{Status: status, Header: routerHeader(record), Body: record.Get("body").String()}
	}
	text := f.text(name + ".txt")
	if text == "" {
		return nil
	}
	stream, whole := loggedStream(text)
	if !whole {
		f.fail(Place{filepath.Join(f.path, name+".txt"), 1 + strings.Count(text, "\n")}, errors.New("the stream is cut short inside an event"))
		return nil
	}
	return &wire.Message{Status: http.StatusOK, Body: stream}
}

func routerRequest(record gjson.Result, addressKey string) *wire.Message {
	body := record.Get("body").String()
	if body == "" {
		return nil
	}
	address := cmp.Or(record.Get(addressKey).Str, post(apis.Of(&wire.Message{Body: body}), "").Path)
	return cassette.Request(http.MethodPost, address, routerHeader(record), body)
}

func routerHeader(record gjson.Result) http.Header {
	header := http.Header{}
	for name, value := range record.Get("headers").ForEach {
		header.Add(name.Str, value.String())
	}
	return header
}
