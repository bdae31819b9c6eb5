package faulty

import (
	"bufio"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// These changes edit the messages of a turn, in the order in which they travel.

// turnEdit makes a change from an edit that may consult the turn.
type turnEdit = func(t *translation, value gjson.Result) string

// always makes a turnEdit of an edit that needs nothing else.
func always(e edit) turnEdit {
	return func(_ *translation, value gjson.Result) string { return e(value) }
}

func (t *translation) bind(s turnEdit) edit {
	return func(value gjson.Result) string { return s(t, value) }
}

// together applies several changes.
func together(changes ...change) change {
	return func(t *translation) {
		for _, c := range changes {
			c(t)
		}
	}
}

// when applies a change only to some requests.
func when(applies func(*wire.Request) bool, c change) change {
	return func(t *translation) {
		if applies(t.asked) {
			c(t)
		}
	}
}

// has tests a request for a gjson path.
func has(path string) func(*wire.Request) bool {
	return func(r *wire.Request) bool { return gjson.Get(r.Raw, path).Exists() }
}

func streamed(r *wire.Request) bool   { return r.Stream }
func unstreamed(r *wire.Request) bool { return !r.Stream }

// answering sends an error in place of translating.
func answering(status int, message string) change {
	return func(t *translation) {
		t.answered = true
		wire.WriteJSON(t.client, status, wire.Error{Message: message, Type: wire.InvalidRequest}.Body())
	}
}

func refusing(message string) change { return answering(http.StatusBadRequest, message) }

// onRequest edits the client's request before the reference reads it.
func onRequest(e edit) change {
	return func(t *translation) { t.body = e(gjson.Parse(t.body)) }
}

// onInputItems edits the client's items of one type.
func onInputItems(itemType string, e edit) change {
	return onRequest(each("input", ofType(itemType, e)))
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// onCall stands in the way of the upstream call, whose body it gets apart.
func onCall(call func(t *translation, r *http.Request, body string, send sender) (*http.Response, error)) change {
	return func(t *translation) {
		next := t.Transport
		t.Transport = roundTripper(func(r *http.Request) (*http.Response, error) {
			body, err := wire.ReadBody(r.Body, "", r.ContentLength)
			if err != nil {
				return nil, err
			}
			return call(t, r, body, func(body string) (*http.Response, error) {
				out, err := http.NewRequestWithContext(r.Context(), r.Method, r.URL.String(), strings.NewReader(body))
				if err != nil {
					return nil, err
				}
				out.Header = r.Header
				return next.RoundTrip(out)
			})
		})
	}
}

// sender makes the upstream call with a body.
type sender = func(body string) (*http.Response, error)

// onUpstream edits the request that the reference sends.
func onUpstream(s turnEdit) change {
	return onCall(func(t *translation, _ *http.Request, body string, send sender) (*http.Response, error) {
		return send(s(t, gjson.Parse(body)))
	})
}

// upstreamEdit edits the request that the reference sends, whatever the client sent.
func upstreamEdit(e edit) change { return onUpstream(always(e)) }

// onHeader edits the header of the request that the reference sends.
func onHeader(alter func(http.Header)) change {
	return onCall(func(_ *translation, r *http.Request, body string, send sender) (*http.Response, error) {
		alter(r.Header)
		return send(body)
	})
}

func withoutHeader(name string) change {
	return onHeader(func(header http.Header) { header.Del(name) })
}

// onResponse changes the upstream's response before the reference reads it.
func onResponse(alter func(*translation, *http.Response)) change {
	return onCall(func(t *translation, _ *http.Request, body string, send sender) (*http.Response, error) {
		response, err := send(body)
		if err == nil {
			response.ContentLength = -1
			alter(t, response)
		}
		return response, err
	})
}

// onLines edits each line of the upstream's reply as it arrives, line end included.
func onLines(e func(line string) string) change {
	return onResponse(func(_ *translation, response *http.Response) {
		lines := bufio.NewReader(response.Body)
		feed(response, func() (string, error) {
			line, err := lines.ReadString('\n')
			return e(line), err
		})
	})
}

// onChunks edits each chunk of the upstream's reply. An unstreamed reply is one chunk.
func onChunks(e edit) change {
	return onLines(func(line string) string {
		data, isEvent := strings.CutPrefix(line, "data: ")
		if !strings.HasPrefix(data, "{") || !gjson.Valid(data) {
			return line
		}
		data = e(gjson.Parse(strings.TrimSpace(data)))
		if isEvent {
			return "data: " + data + "\n"
		}
		return data
	})
}

// feed replaces a response's body with what next returns, up to its first error.
func feed(response *http.Response, next func() (string, error)) {
	response.Body = &pieces{Closer: response.Body, next: next}
}

type pieces struct {
	io.Closer
	next func() (string, error)
	rest string
	err  error
}

func (p *pieces) Read(buffer []byte) (int, error) {
	for p.rest == "" {
		if p.err != nil {
			return 0, p.err
		}
		p.rest, p.err = p.next()
	}
	n := copy(buffer, p.rest)
	p.rest = p.rest[n:]
	return n, nil
}

// onWrites edits what goes to the client: an event at a time, or a whole body.
func onWrites(e func(text string) string) change {
	return func(t *translation) { t.client = &editingWriter{t.client, e} }
}

type editingWriter struct {
	http.ResponseWriter
	edit func(string) string
}

func (w *editingWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.ResponseWriter, w.edit(string(p)))
	return len(p), err
}

func (w *editingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// onEvents edits the client's events whose type ends in suffix. As in a list, an
// edit may return none, or several joined by commas.
func onEvents(suffix string, e edit) change {
	return when(streamed, onWrites(func(text string) string {
		if !wire.IsStream(text) {
			return text
		}
		var out strings.Builder
		for _, event := range wire.Events(text) {
			if data := gjson.Parse(event.Data); strings.HasSuffix(data.Get("type").Str, suffix) {
				event.Data = e(data)
			}
			for _, data := range gjson.Parse("[" + event.Data + "]").Array() {
				out.WriteString(wire.Event{Name: data.Get("type").Str, Data: data.Raw}.String())
			}
		}
		return out.String()
	}))
}

// onFinal edits the completed response object, streamed or not.
func onFinal(e edit) change {
	return together(onEvents(responses.EventCompleted, at("response", e)), when(unstreamed, onWrites(func(body string) string {
		return only(`status=="completed"`, e)(gjson.Parse(body))
	})))
}

// onItems edits each output item, wherever the client is shown it.
func onItems(e edit) change {
	shown := func(event gjson.Result) string {
		if item := e(event.Get("item")); item != "" {
			return putRaw("item", item)(event)
		}
		return ""
	}
	return together(onEvents(responses.EventItemAdded, shown), onEvents(responses.EventItemDone, shown), onFinal(each("output", e)))
}

// onCalls is onItems for the calls that have a name.
func onCalls(s turnEdit) change {
	return func(t *translation) { onItems(only("name", t.bind(s)))(t) }
}
