package logs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/corpus/logs"
)

func rolloutLine(kind, payload string) string {
	return `{"timestamp":"t","type":"` + kind + `","payload":` + payload + "}\n"
}

func says(role, text string) string {
	return rolloutLine("response_item", fmt.Sprintf(`{"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]}`, role, text))
}

func TestRolledBackTurnsAreNotSent(t *testing.T) {
	rollout := says("user", "One.") + says("assistant", "Yes.") + says("user", "Two.") + says("user", "<turn_aborted>") + says("user", "Three.") +
		rolloutLine("event_msg", `{"type":"thread_rolled_back","num_turns":2}`) + says("user", "Four.")
	for turn, err := range logs.Read(strings.NewReader(rollout), logs.Stdin) {
		check(t, err)
		if body := turn.Client.Request.Body; strings.Count(body, `"role"`) != 3 || strings.Contains(body, "Two.") {
			t.Error(body)
		}
	}
}

func TestManyErrorsDoNotEachRepeatTheHistory(t *testing.T) {
	var rollout strings.Builder
	const errors = 2000
	for i := range errors {
		rollout.WriteString(says("user", strings.Repeat("word ", 100)) + rolloutLine("event_msg", fmt.Sprintf(`{"type":"error","message":"Odd %d."}`, i)))
	}
	rollout.WriteString(rolloutLine("event_msg", `{"type":"error","message":"Tool names must be unique."}`))
	turns, rebuilt, last := 0, 0, logs.Record{}
	for turn, err := range logs.ReadAll(strings.NewReader(rollout.String()), logs.Stdin) {
		check(t, err)
		turns, last = turns+1, turn
		for _, message := range turn.Messages() {
			rebuilt += len(message.Body)
		}
	}
	if turns != errors+1 || rebuilt > 10*rollout.Len() || last.Unpaired() {
		t.Errorf("%d turns hold %d bytes, from %d", turns, rebuilt, rollout.Len())
	}
}
