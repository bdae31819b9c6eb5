package logs

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Rollout is the Source.Format of a turn from a Codex rollout. Its request is
// the last one before an error, a compaction or the end, so the history holds
// the replies to those before it.
const Rollout = "rollout"

func init() {
	register(&format{
		name: Rollout, about: "Codex rollouts (sessions/**/rollout-*.jsonl)",
		owns: func(record gjson.Result) bool {
			return record.Get("timestamp").Exists() && record.Get("type").Type == gjson.String && record.Get("payload").Exists()
		},
		open: func(out *sink) consumer {
			r := &rollout{sink: out, causes: map[string]bool{}}
			return consumer{add: r.add, end: func() { r.flush(nil) }}
		},
	})
}

type rollout struct {
	*sink
	model   string
	items   []string
	size    int    // of items, in bytes
	sent    int    // how many of the items the last request held
	line    int    // of the last of those
	emitted int    // how many items the last turn held
	failure string // the last error

	version string
	// read and rebuilt count the bytes of the items, and of the requests made from them.
	read, rebuilt int
	causes        map[string]bool
}

// Each error comes with the history before it, until the requests add up to this many times the items. Past
// that only an error with a new cause does, or the time would grow with the square of the rollout's size.
const (
	maxRebuilding  = 8
	freeRebuilding = 1 << 20
)

func (r *rollout) add(record gjson.Result, line int) {
	switch payload := record.Get("payload"); record.Get("type").Str {
	case "session_meta":
		r.restart()
		r.version = payload.Get("cli_version").Str
	case "turn_context":
		r.model = cmp.Or(payload.Get("model").Str, r.model)
	case "response_item":
		// No request is this large, so Codex must have shortened the history without logging it.
		if r.size > wire.MaxBodySize/2 && payload.Get("role").Str == "user" {
			r.restart()
		}
		r.addItem(payload, line)
	case "compacted":
		r.restart()
		for _, item := range payload.Get("replacement_history").ForEach {
			r.addItem(item, line)
		}
		r.emitted = r.sent
	case "event_msg":
		r.addEvent(payload, line)
	}
}

func (r *rollout) restart() {
	r.flush(nil)
	*r = rollout{sink: r.sink, model: r.model, version: r.version, causes: r.causes}
}

func (r *rollout) addItem(item gjson.Result, line int) {
	kind := item.Get("type").Str
	if kind == "" || kind == "ghost_snapshot" { // kept for undo, and never sent
		return
	}
	raw, err := sjson.Delete(item.Raw, "internal_chat_message_metadata_passthrough")
	if err != nil {
		r.damaged(line, err)
		return
	}
	r.items = append(r.items, raw)
	r.size += len(raw)
	r.read += len(raw)
	if !isByModel(item) {
		r.sent, r.line = len(r.items), line
	}
}

func isByModel(item gjson.Result) bool {
	kind := item.Get("type").Str
	return kind == wire.ItemReasoning || strings.HasSuffix(kind, "_call") || item.Get("role").Str == "assistant"
}

// rollBack drops the last turns, each from the user's own message on.
func (r *rollout) rollBack(turns int64) {
	for turns > 0 && len(r.items) > 0 {
		last := gjson.Parse(r.items[len(r.items)-1])
		r.items = r.items[:len(r.items)-1]
		r.size -= len(last.Raw)
		if last.Get("role").Str == "user" && !addedContext.MatchString(last.Get("content.0.text").Str) {
			turns--
		}
	}
	r.sent = min(r.sent, len(r.items))
	for r.sent > 0 && isByModel(gjson.Parse(r.items[r.sent-1])) {
		r.sent--
	}
	r.emitted = min(r.emitted, r.sent)
}

// addedContext starts the messages that Codex writes in the user's role.
var addedContext = regexp.MustCompile(`^\s*(<(environment_context|user_instructions|turn_aborted|user_shell_command|skill|subagent_notification)\b|# AGENTS\.md)`)

func (r *rollout) addEvent(event gjson.Result, line int) {
	failure := event.Get("error.message").Str
	switch event.Get("type").Str {
	case "error":
		failure = event.Get("message").Str
	case "task_complete", "turn_complete":
	case "thread_rolled_back":
		r.rollBack(event.Get("num_turns").Int())
	default:
		return
	}
	// A broken conversation fails in the same way on every try.
	if failure == "" || failure == r.failure {
		return
	}
	r.failure = failure
	reply, cause := errorReply(0, failure), providererror.Read(failure).ID
	if r.sent > 0 && (!r.causes[cause] || r.rebuilt+r.size <= maxRebuilding*r.read+freeRebuilding) {
		r.flush(reply)
	} else {
		r.emitWith(line, cassette.Turn{}, Excerpt{Errors: []*wire.Message{reply}})
	}
	r.causes[cause] = true
}

func (r *rollout) flush(failure *wire.Message) {
	if r.sent == 0 || r.sent == r.emitted && failure == nil {
		return
	}
	r.emitted = r.sent
	r.rebuilt += r.size
	var turn cassette.Turn
	note(&turn, "the request is rebuilt from the rollout's history; a rollout holds no upstream traffic")
	body := `{"model":` + wire.Encode(r.model) + `,"stream":true,"input":[` + strings.Join(r.items[:r.sent], ",") + "]"
	whole, err := responses.ReadRequest(`{"input":[` + strings.Join(r.items, ",") + "]}")
	if err != nil {
		r.damaged(r.line, err)
		return
	}
	if tools := impliedTools(whole); len(tools) > 0 {
		body += `,"tools":` + wire.Encode(tools)
		note(&turn, "a rollout lacks the top-level tools, so they are rebuilt from the calls, without descriptions or schemas")
	}
	turn.Client = wire.Hop{Request: post(responses.API, body+"}"), Response: failure}
	if r.version != "" {
		turn.Client.Request.Header = http.Header{"User-Agent": {"codex/" + r.version}}
	}
	r.emit(r.line, turn)
}
