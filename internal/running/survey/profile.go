package survey

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// keep adds a rule, or replaces the one that it adds to. A new one takes the words of its refusal.
func (s *surveyor) keep(rule provider.Rule, refusal *answer) {
	rule.API = s.api.Name()
	if i := s.indexOf(rule); i >= 0 {
		s.Rules[i] = rule
		return
	}
	rule.Status, rule.Message, rule.Type, rule.Param, rule.Code = 0, "", "", "", ""
	if refusal != nil && refusal.verdict == refused {
		s.takeWording(&rule, refusal.hop)
	}
	s.Rules = append(s.Rules, rule)
}

const maxWording = 500

func (s *surveyor) takeWording(rule *provider.Rule, hop wire.Hop) {
	reply := hop.Response
	body, message := reply.Body, wire.ErrorMessage(reply.Body)
	if inner := wire.ErrorMessage(message); inner != "" { // a gateway quotes the provider's whole body
		body, message = message, inner
	}
	said := gjson.Get(body, "error")
	if !said.IsObject() {
		said = gjson.Parse(body)
	}
	rule.Type, rule.Code = said.Get("type").Str, said.Get("code").Str
	if reply.Status > http.StatusBadRequest {
		rule.Status = reply.Status
	}
	general := s.generalise(*rule, hop.Request.Body)
	rule.Message, rule.Param = display.Clip(general(cmp.Or(message, strings.TrimSpace(body))), maxWording), general(said.Get("param").Str)
	s.takeEnvelope(reply, rule, message, said.Get("param").Str)
}

// generalise returns what puts placeholders for the particulars of a refused request.
func (s *surveyor) generalise(rule provider.Rule, body string) func(string) string {
	request, err := s.read(body)
	if err != nil {
		return strings.Clone
	}
	placeholders := []string{"{path}", "{place}", "{name}", "{namespace}", "{value}", "{count}", "{limit}"}
	rule.Message = strings.Join(placeholders, "\n")
	found := (&provider.Profile{Rules: []provider.Rule{rule}}).CheckAtMock(request)
	if len(found) == 0 {
		return strings.Clone
	}
	return func(text string) string {
		for i, particular := range lists.Head(strings.Split(found[0].Error.Message, "\n"), len(placeholders)) {
			// A plain word is taken for the request's own only where it is quoted.
			pattern := `(^|[^\w{.])` + regexp.QuoteMeta(particular) + `($|[^\w}])`
			if strings.Trim(particular, "abcdefghijklmnopqrstuvwxyz") == "" && len(particular) < provider.UsualNameLimit {
				pattern = "(^|['\"`]|: )" + particular + "($|['\"`])"
			}
			if particular != "" && particular != "0" {
				text = regexp.MustCompile(pattern).ReplaceAllString(text, "${1}"+placeholders[i]+"${2}")
			}
		}
		return text
	}
}

// takeEnvelope keeps the form of a refusal's body, unless it is the API's own.
func (s *surveyor) takeEnvelope(reply *wire.Message, rule *provider.Rule, message, param string) {
	said := wire.Error{Message: message, Type: rule.Type, Param: param, Code: rule.Code}
	_, usual := s.Refusal(s.api, reply.Status, said)
	if message == "" || wire.SameJSON(usual, reply.Body) || s.Envelope.ByStatus[reply.Status] != "" {
		return
	}
	// An envelope is for every API of the profile, so those whose errors are not OpenAI's keep their own.
	if _, own := s.api.WriteError(reply.Status, said); !wire.SameJSON(own, said.Body()) {
		return
	}
	body, outer, placeholder := wire.Canonical(reply.Body), wire.ErrorMessage(reply.Body), "{message}"
	if outer != message {
		placeholder = "{openai}"
	}
	for _, part := range [][3]string{
		{"", outer, placeholder},
		{`"type":`, rule.Type, "{type}"}, {`"code":`, rule.Code, "{code}"}, {`"param":`, param, "{param}"},
	} {
		if part[1] != "" {
			body = strings.ReplaceAll(body, part[0]+wire.Canonical(wire.Encode(part[1])), part[0]+part[2])
		}
	}
	body = strings.NewReplacer(`"param":null`, `"param":{param}`, fmt.Sprint(`"code":`, reply.Status), `"code":{status}`).Replace(body)
	switch {
	case !strings.Contains(body, "{message}") && !strings.Contains(body, "{openai}") || body == s.Envelope.Body:
	case s.Envelope.Body == "":
		s.Envelope.Body = body
	case reply.Status > http.StatusBadRequest && s.Envelope.ByStatus == nil:
		s.Envelope.ByStatus = map[int]string{reply.Status: body}
	}
}

// File is the profile as toolcert reads it. Each rule has that source and date.
func (f *Findings) File(summary, source, date string) string {
	file := provider.File{Profile: f.Profile, Unknown: f.Unknown}
	file.Summary, file.Rules = summary, slices.Clone(f.Rules)
	for i := range file.Rules {
		rule := &file.Rules[i]
		rule.Source, rule.Date = source, date
		switch {
		case rule.Check == provider.CallID && rule.Minimum == rule.Limit:
			file.Habits.CallIDLength = rule.Limit
		case rule.Check == provider.ReasoningReplay && strings.Contains(rule.Field, "signature"):
			file.Habits.ThoughtSignature = true
		case rule.Check == provider.ReasoningReplay && rule.Field != "":
			file.Habits.Reasoning = true
		}
	}
	file.Habits.Source, file.Habits.Date = source, date
	var document yaml.Node
	_ = document.Encode(file) // its types are plain
	rules := lists.Map(file.Rules, func(rule provider.Rule) *yaml.Node {
		node := new(yaml.Node)
		_ = node.Encode(rule)
		// An empty list says something, and a nil one does not.
		prune(node, map[string]bool{"allow": rule.Allow != nil, "deny": rule.Deny != nil})
		return node
	})
	prune(&document, nil)
	if at := slices.IndexFunc(document.Content, func(key *yaml.Node) bool { return key.Value == "rules" }); at >= 0 {
		document.Content[at+1].Content = rules
	}
	document.HeadComment = "Written by toolcert survey on " + date + "."
	if len(f.Lenient) > 0 {
		document.HeadComment += "\nThe provider took a request that breaks each of these rules, which every profile has:\n  " + strings.Join(lists.Distinct(f.Lenient), "\n  ")
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(&document) // a strings.Builder cannot fail
	return out.String()
}

// prune takes the members without a value out of a mapping, but for those to keep. It puts each list of words on one line.
func prune(node *yaml.Node, keep map[string]bool) {
	var members []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		switch {
		case value.Kind == yaml.MappingNode:
			prune(value, nil)
		case value.Kind == yaml.SequenceNode && key.Value != "rules" && key.Value != "unknown":
			value.Style = yaml.FlowStyle
		}
		isEmpty := len(value.Content) == 0 && (value.Value == "" || value.Tag != "!!str" && slices.Contains([]string{"0", "false", "null"}, value.Value))
		if !isEmpty || keep[key.Value] {
			members = append(members, pair...)
		}
	}
	node.Content = members
}
