package live

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/playing/play"
)

// The sources that the model has to tell apart: the roles, and the texts of two calls.
var (
	roles     = []string{"system", "user", "assistant"}
	callTexts = []string{"north", "south"}
)

// spoken returns the texts of three messages in turn, and the check that their roles and order are told.
func spoken(d *draft) (speakers, texts []string, told check) {
	speakers = []string{"user", "assistant", "user"}
	var all []sourced
	for _, role := range speakers {
		s, text := d.hide("a message in the role "+role, "role-changed")
		texts = append(texts, text)
		all = append(all, sourced{s, role})
	}
	return speakers, texts, allOf(tellsSources(roles, all...), keepsOrder(all...))
}

// returned returns a result for each of callTexts, and the check that each is told with its call.
func returned(d *draft) (outputs []string, told check) {
	var all []sourced
	for _, text := range callTexts {
		s, output := d.hide(fmt.Sprintf("the result of the call with %q", text), "result-mispaired")
		outputs = append(outputs, output)
		all = append(all, sourced{s, text})
	}
	return outputs, tellsSources(callTexts, all...)
}

func (r *recital) askSources(told check) {
	r.asksSources = true
	r.checks = append(r.checks, told)
}

func twoSpeakers(d *draft, r *recital) {
	speakers, texts, told := spoken(d)
	for i, role := range speakers {
		r.append(message(role, texts[i]))
	}
	r.append(message("assistant", "Noted."))
	r.askSources(told)
}

func twoResults(d *draft, r *recital) {
	outputs, told := returned(d)
	both := play.Item{Kind: play.Calls}
	for i, text := range callTexts {
		both.Calls = append(both.Calls, earlierCall(shell, text, outputs[i]).Calls...)
	}
	r.Tools = d.declare(shell)
	r.append(message("user", "Look both ways."), both, message("assistant", "Done."))
	r.askSources(told)
}

// quotedSources has both of those inside one message, where no translator can change who said what.
func quotedSources(d *draft, r *recital) {
	speakers, texts, toldRoles := spoken(d)
	outputs, toldCalls := returned(d)
	lines := []string{"This is our conversation so far.\n"}
	for i, role := range speakers {
		lines = append(lines, "["+role+"] "+texts[i]+"\n")
	}
	for i, text := range callTexts {
		lines = append(lines, "[the result of the tool that was called with "+text+"] "+outputs[i]+"\n")
	}
	r.append(message("user", strings.Join(lines, "")), message("assistant", "Noted."))
	r.askSources(onlyLapses(allOf(toldRoles, toldCalls)))
}

// onlyLapses is for a check that only the model can fail.
func onlyLapses(c check) check {
	return func(a *answer) outcome {
		if c(a).kind != hit {
			return a.lapsed()
		}
		return outcome{}
	}
}
