package inspect

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// comparesNames lists the judge's rules whose Expected and Actual hold names, kinds
// or errors. Those of any other rule quote the user's content.
var comparesNames = strings.Fields(`tool-lost tool-repeated search-lost alias-shared union-misplaced conflict-settled
	history-wrong-tool history-guessed history-adopted history-misnamed history-lost result-mispaired image-lost namespace-left
	choice-wrong-tool choice-weakened choice-imposed allowed-tools-changed wrong-dispatch name-not-restored kind-changed
	call-lost call-repeated call-id-changed call-id-missing name-guessed name-invented foreign-name-restored event-order
	item-id-mismatch no-answer refused server-error bad-finish malformed-accepted error-swallowed error-changed unoffered-call
	error-unrecognised error-retried turn-killed usage-changed order-changed prompt-demoted image-replaced text-split added-tool-returned`)

// providerQuotesContent lists the providers' rules that show a whole value.
var providerQuotesContent = []provider.Check{
	provider.CallShape, provider.ToolShape, provider.RequestShape, provider.ForeignMember, provider.MemberRefused, provider.SchemaItems,
}

func quotesContent(rule string) bool {
	if check := provider.Check(rule); check.Known() {
		return slices.Contains(providerQuotesContent, check)
	}
	return !slices.Contains(comparesNames, rule)
}

// conceal masks the keys in a diagnosis, and unless keepText is set leaves the user's content out.
func (d *Diagnosis) conceal(exchange wire.Exchange, keepText bool) {
	d.Findings = slices.Clone(d.Findings)
	if len(d.Findings)+len(d.Notes) == 0 {
		return
	}
	masker := new(secret.Masker)
	for _, message := range exchange.Messages() {
		masker.LearnHeader(message.Header)
	}
	readContent := sync.OnceValue(func() *content { return contentOf(exchange) })
	clean := func(text string) string {
		said := readContent()
		text = masker.MaskRandom(text, said.isName)
		if keepText {
			return text
		}
		return said.withoutEchoes(text)
	}
	for i := range d.Findings {
		f := &d.Findings[i]
		if !keepText && (quotesContent(f.Rule) || f.Cause != "" || f.Rule == string(provider.ValueRefused)) && !f.showsNoContent && f.Expected+f.Actual != "" {
			f.Expected, f.Actual, d.Withheld = "", "", true
		}
		f.Rewrite(clean)
	}
	for i, note := range d.Notes {
		// Only after a colon does a note quote the log.
		if own, quoted, quotes := strings.Cut(note, ": "); quotes {
			d.Notes[i] = own + ": " + clean(quoted)
		}
	}
}
