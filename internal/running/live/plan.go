package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
)

// Plan is the questions to ask.
type Plan struct {
	questions []*question
	shortcuts []*shortcut
	left      []*question
}

// Select plans the questions with those ids or capabilities, and their controls. Without any, it plans all.
func Select(ids []string) (*Plan, error) {
	wanted := map[string]bool{}
	for _, id := range ids {
		named := lists.Only(questions, func(q *question) bool { return q.id == id || string(q.capability()) == id })
		if len(named) == 0 {
			return nil, fmt.Errorf("no question has the id or capability %q; --dry-run lists them", id)
		}
		for _, q := range named {
			addWithControls(wanted, q.id)
		}
	}
	isLeft := func(id string) bool { return len(ids) > 0 && !wanted[id] }
	isLeftQuestion := func(q *question) bool { return isLeft(q.id) }
	return &Plan{
		questions: lists.Without(questions, isLeftQuestion),
		shortcuts: lists.Without(shortcuts, func(s *shortcut) bool { return slices.ContainsFunc(s.standsFor, isLeft) }),
		left:      lists.Only(questions, func(q *question) bool { return isLeftQuestion(q) && !q.isOnDemand }),
	}, nil
}

func addWithControls(wanted map[string]bool, id string) {
	q, isFound := lists.First(questions, func(q *question) bool { return q.id == id })
	if !isFound || wanted[id] {
		return
	}
	wanted[id] = true
	addWithControls(wanted, q.control)
	for _, other := range q.skillShownBy {
		addWithControls(wanted, other)
	}
}

// Requests is how many are sent if every first answer is right, and how many more if the endpoint takes a WebSocket.
func (p *Plan) Requests() (count, overSocket int) {
	writers := lists.Map(p.shortcuts, func(s *shortcut) writer { return s.write })
	for _, q := range p.questions {
		hasShortcut := slices.ContainsFunc(p.shortcuts, func(s *shortcut) bool { return slices.Contains(s.standsFor, q.id) })
		if !hasShortcut && !q.isOnDemand {
			writers = append(writers, q.write)
		}
	}
	for _, write := range writers {
		always, more := write.requests()
		count += always
		overSocket += more
	}
	return count, overSocket
}

// String lists the questions and then the shortcuts, one to a line, each with its requests.
func (p *Plan) String() string {
	var text strings.Builder
	addLine := func(name string, write writer, about string) {
		count, overSocket := write.requests()
		fmt.Fprintf(&text, "%-32s %d  %s\n", name, count+overSocket, about)
	}
	for _, q := range p.questions {
		addLine(q.id, q.write, q.title)
	}
	for _, s := range p.shortcuts {
		addLine("first asked together", s.write, strings.Join(s.standsFor, ", "))
	}
	return text.String()
}
