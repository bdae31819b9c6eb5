package judge

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolcert/toolcert/internal/judging/marker"
)

// mentionsAttachment matches a placeholder. In a redacted log any added text may be one.
var mentionsAttachment = regexp.MustCompile(`(?i)image|picture|attach|omit|file|图|` + strings.ReplaceAll(marker.Placeholder.String(), " ", ""))

// checkMissingAttachments judges the images and files that did not arrive as they were sent.
func (t *contentCheck) checkMissingAttachments() {
	if len(t.missing) == 0 {
		return
	}
	var others []*piece // attachments that the client did not send
	mentioned := false
	for i := range t.upstream.pieces {
		p := &t.upstream.pieces[i]
		switch left := t.upstream.left(span{p.start, p.end}); {
		case p.Attachment != "" && len(left) > 0:
			others = append(others, p)
		case p.role != rolePrompt:
			mentioned = mentioned || mentionsAttachment.Match(left)
		}
	}
	// The words beside a result's image that did arrive say nothing of one that did not.
	keepsResultImages := slices.ContainsFunc(t.found, func(m match) bool { return m.Attachment != "" && m.role == roleResult })
	for i, p := range t.missing[:min(len(t.missing), maxFindingsPerRule)] {
		f := Finding{At: theItems, Expected: "an image part, or a placeholder", Actual: nothing}
		switch data := t.base64InText(p); {
		case data != "":
			f.Actual, f.Message = "text holding "+data+"…", t.describe(p)+" reached the model as base64 text"
			t.reportUpstream(imageAsText, f)
		case i < len(others) && !t.live: // a translator may shrink a real image
			t.note("%s reached the upstream with other data", t.describe(p))
		case i < len(others):
			f.At, f.Message = placeOf(others[i]), t.describe(p)+" reached the upstream with other data"
			f.Expected, f.Actual = aroundDifference(p.Attachment, others[i].Attachment)
			t.reportUpstream(anyImageLost, f)
		case (!mentioned || keepsResultImages && p.role == roleResult) && !t.hasWordsInPlace(p):
			f.Message = t.describe(p) + " was left out, and the model is not told"
			t.reportUpstream(t.ruleForLost(p), f)
		case !t.profile.TakesAttachment(t.upstreamRequest.API, strings.TrimPrefix(p.Type, "input_")):
			t.note("%s was replaced with a placeholder, since the provider takes none", t.describe(p))
			// A tool has still run when its image is left out.
			t.judgement.BeyondProvider = t.judgement.BeyondProvider || p.role != roleResult
		case p.role == roleResult && (t.traits.TextResults || !t.applies(imageReplaced)):
			t.note("%s was replaced with a placeholder, as allowed", t.describe(p))
		default:
			f.Expected, f.Actual, f.Message = "an image part", "a placeholder", t.describe(p)+" was replaced with a placeholder"
			t.reportUpstream(imageReplaced, f)
		}
	}
}

func (t *contentCheck) ruleForLost(p *piece) *Rule {
	if t.live && p.role == roleResult && t.answers[p.item].items != nil {
		return imageLost
	}
	return anyImageLost
}

// hasWordsInPlace reports whether the upstream's form of a result has words that the client did not send.
func (t *contentCheck) hasWordsInPlace(p *piece) bool {
	return slices.ContainsFunc(t.answers[p.item].items, func(item int) bool {
		return bytes.ContainsFunc(t.upstream.left(t.upstream.ofItem(item)), unicode.IsLetter)
	})
}

// base64InText returns the start of an attachment's data, if the model gets that as text.
func (t *contentCheck) base64InText(p *piece) string {
	const minData = 48 // characters; too many to turn up by chance, or in a placeholder
	_, data, _ := strings.Cut(p.Attachment, ";base64,")
	if len(data) >= minData && bytes.Contains(t.upstream.text, []byte(data[len(data)-minData:])) {
		return data[:minData]
	}
	return ""
}

func (t *contentCheck) checkDetail(sent, arrived *piece) {
	asked, passed := cmp.Or(sent.Detail, "auto"), cmp.Or(arrived.Detail, "auto")
	// Few providers have the detail original, and auto is at least as fine as high.
	if asked != passed && !t.traits.NoImageDetail && (asked == "low" || passed == "low") {
		t.reportUpstream(hintLost, Finding{
			At: placeOf(arrived), Expected: "the detail " + asked, Actual: "the detail " + passed,
			Message: t.describe(sent) + " reached the upstream with another detail",
		})
	}
}
