// Package reading is what the readers of several APIs share: the
// limits on a request, and the members that OpenAI's two APIs spell alike.
package reading

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// Request reads the top-level members of r.Raw. It calls member with the cursor before
// each value, which is skipped if it is left unread.
func Request(r *wire.Request, member func(key string, in *rawjson.Cursor)) error {
	if err := wire.Validate(r.Raw); err != nil {
		return err
	}
	in := rawjson.NewCursor(r.Raw, 0)
	if in.Peek() != '{' {
		return errors.New("the request is not a JSON object")
	}
	r.Fields = make([]wire.Field, 0, 12)
	for key := range in.Members {
		mark := in.Consumed()
		member(key, in)
		if in.Consumed() == mark {
			in.Raw()
		}
		r.Fields = append(r.Fields, wire.Field{Key: key, Value: rawjson.ValueAt(in.Since(mark))})
		in.Stop(PastLimit(r))
	}
	return in.Err()
}

var (
	errTooManyTools   = fmt.Errorf("the request declares more tools than the limit of %d", wire.MaxTools)
	errTooManyEntries = fmt.Errorf("the request has more items, calls or members than the limit of %d", wire.MaxEntries)
)

// PastLimit is asked in every loop that reads a list, so that a refusal is quick and small.
func PastLimit(r *wire.Request) error {
	switch {
	case max(len(r.Tools), len(r.Namespaces)) > wire.MaxTools:
		return errTooManyTools
	case max(len(r.Fields), len(r.Items), len(r.Calls), len(r.Signatures), len(r.Choice.Tools)) > wire.MaxEntries:
		return errTooManyEntries
	}
	return nil
}

// NewTools makes room for the tools of a usual request.
func NewTools(r *wire.Request) []wire.Tool {
	// Real declarations are seldom shorter than this, and a request seldom has more of them.
	const usualBytes, usualCount = 512, 64
	return make([]wire.Tool, 0, min(len(r.Raw)/usualBytes, usualCount))
}

// Declaration reads a member of a function or custom tool, and leaves any other unread.
func Declaration(tool *wire.Tool, key string, in *rawjson.Cursor) {
	switch key {
	case "name":
		tool.ID.Name = in.Text()
	case "description":
		tool.RawDescription = in.Raw()
	case "parameters":
		tool.Schema = in.RawUnlessNull()
	case "format":
		tool.Format = in.RawUnlessNull()
	case "strict":
		tool.Strict = in.RawUnlessNull()
	}
}

// PayloadKey is the member that holds the payload of a call of that kind.
func PayloadKey(kind wire.Kind) string {
	if kind == wire.KindCustom {
		return "input"
	}
	return "arguments"
}

// Choice reads tool_choice. The API says where an allowed set is, and reads each chosen tool.
func Choice(r *wire.Request, allowedAt string, chosen func(gjson.Result) wire.Chosen) error {
	value := r.Field("tool_choice")
	r.Choice = wire.Choice{Raw: value.Raw, Mode: wire.ChoiceInvalid}
	choice := &r.Choice
	switch kind := value.Get("type").Str; {
	case value.Type == gjson.Null:
		choice.Mode = ""
	case value.Type == gjson.String:
		if mode := wire.ChoiceMode(value.Str); mode == wire.ChoiceAuto || mode == wire.ChoiceNone || mode == wire.ChoiceRequired {
			choice.Mode = mode
		}
	case wire.Kind(kind).Named():
		if tool := chosen(value); tool.ID.Name != "" {
			choice.Mode, choice.Tools = wire.ChoiceNamed, []wire.Chosen{tool}
		}
	case kind == "allowed_tools":
		set := value.Get(allowedAt)
		if list := set.Get("tools"); list.IsArray() {
			choice.Mode, choice.Inner = wire.ChoiceAllowed, wire.ChoiceMode(set.Get("mode").Str)
			list.ForEach(func(_, entry gjson.Result) bool {
				choice.Tools = append(choice.Tools, chosen(entry))
				return PastLimit(r) == nil
			})
		}
	case kind != "":
		choice.Mode = wire.ChoiceHosted
	}
	return PastLimit(r)
}

// Texts gathers the pieces of a stream's texts.
type Texts struct {
	All   []*wire.StreamedText
	byKey map[any]*wire.StreamedText
}

// Add adds the piece at a path of an event's data, if there is one, to the text with that key.
func (t *Texts) Add(key any, isArguments bool, event int, data string, path wire.Path) {
	piece := wire.Piece{Event: event, Path: path, Text: gjson.Get(data, string(path)).Str}
	if piece.Text == "" {
		return
	}
	if t.byKey == nil {
		t.byKey = map[any]*wire.StreamedText{}
	}
	if t.byKey[key] == nil {
		t.byKey[key] = &wire.StreamedText{IsArguments: isArguments}
		t.All = append(t.All, t.byKey[key])
	}
	t.byKey[key].Pieces = append(t.byKey[key].Pieces, piece)
}

// Content reads a string or a list of parts. The API gives the paths, within a part, of an attachment and of its detail.
func Content(content wire.Content, detailAt string, attachmentAt ...string) []wire.ContentPart {
	if !strings.HasPrefix(string(content), "[") {
		return []wire.ContentPart{{Text: cmp.Or(wire.Unquote(string(content)), strings.Trim(string(content), `"`))}}
	}
	var parts []wire.ContentPart
	in := rawjson.NewCursor(string(content), 0)
	for range in.Elements {
		var part wire.ContentPart
		mark := in.Consumed()
		for key := range in.Members {
			switch key {
			case "type":
				part.Type = in.Text()
			case "text":
				part.Text = in.Text()
			}
		}
		raw, _ := in.Since(mark)
		part.Text = cmp.Or(part.Text, wire.Unquote(raw))
		if part.Text == "" {
			part.Text, part.Detail = textAt(raw, "refusal"), textAt(raw, detailAt)
			for _, path := range attachmentAt {
				part.Attachment = cmp.Or(part.Attachment, textAt(raw, path))
			}
		}
		parts = append(parts, part)
	}
	return parts
}

// textAt follows keys with dots between them. It passes over an image many times faster than gjson.
func textAt(raw, path string) string {
	key, below, isNested := strings.Cut(path, ".")
	in := rawjson.NewCursor(raw, 0)
	for found := range in.Members {
		switch {
		case found != key:
		case isNested:
			return textAt(in.Raw(), below)
		default:
			return in.Text()
		}
	}
	return ""
}
