package judge

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// declarations is what the client's request says by itself, whatever the translator does.
type declarations struct {
	clientRequest *wire.Request
	declared      *client.Registry
	repeats       map[string]repeat // by namespace, made on first use
}

func readDeclarations(request *wire.Request) *declarations {
	return &declarations{clientRequest: request, declared: client.NewRegistry(request)}
}

// attempt is the upstream request that counts, and its reply. Whatever the exchange lacks is nil.
type attempt struct {
	number          int // among the turn's attempts
	hop             *wire.Hop
	upstreamRequest *wire.Request
	upstreamReply   *wire.Reply // if it is a 2xx
	traits          wire.Traits // of its API
	aliases         *Aliases
	replays         []*wire.Call // for each of the client's calls, the upstream's
	violations      []provider.Violation
	keepsNamespaces bool
	// live says that all of the traffic was seen.
	live     bool
	toolText string // made on first use
}

// requestPair is all that the checks of a translated request need.
type requestPair struct {
	*declarations
	*attempt
	toolNames
	*findingLog
}

// turnFacts is one turn, read.
type turnFacts struct {
	Setting
	requestPair
	turn *Turn

	clientReply *client.Outcome // nil if the exchange lacks it
	returns     []returned
	extraRuns   []wire.ToolID // what a real client ran though no returned call accounts for it
	// unavoidable is the provider's objection to a request that no translator could have made it take.
	unavoidable string
}

func readTurn(setting Setting, turn *Turn, index int, judgement *Judgement) *turnFacts {
	t := &turnFacts{Setting: setting, turn: turn}
	log := &findingLog{judgement: judgement, index: index, counts: map[string]int{}, applies: t.applies, locate: t.locate}
	t.requestPair = requestPair{new(declarations), &attempt{live: turn.Live}, turn.Handles, log}
	if turn.Client.Request == nil {
		t.note("the client's request is missing, so nothing can be told")
		return t
	}
	request, err := responses.ReadRequest(turn.Client.Request.Body)
	if err != nil {
		t.blameOther(ByClient, unreadableRequest, Finding{Side: ClientSide, Message: "the client's request cannot be read: " + err.Error()})
		return t
	}
	t.declarations = readDeclarations(request)
	t.readUpstream()
	t.keepsNamespaces = apis.KeepsNamespaces(t.Style)
	if reply := turn.Client.Response; reply != nil {
		t.clientReply = new(client.Read(reply, request.Stream))
		t.readReturns()
		t.applyRealClient()
	}
	return t
}

// readUpstream picks the last attempt among those that offer the most tools and, after
// that, hold the most marked texts. That passes over retries, and side requests such as one for a title.
func (t *turnFacts) readUpstream() {
	for i := range t.turn.Upstream {
		hop := &t.turn.Upstream[i]
		if hop.Request == nil {
			continue
		}
		request, err := apis.ReadRequest(hop.Request)
		if err != nil {
			t.reportUpstream(unreadableRequest, Finding{Attempt: i, Message: "the upstream cannot read the request: " + err.Error()})
			continue
		}
		aliases := Identify(t.declared, t.Profile.Offered(request))
		if t.upstreamRequest == nil || t.carriesAsMuch(request, aliases) {
			t.number, t.hop, t.upstreamRequest, t.aliases = i, hop, request, aliases
		}
	}
	if t.upstreamRequest == nil {
		return
	}
	if t.Style == "" {
		t.Style = StyleOf(t.clientRequest, t.upstreamRequest)
	}
	t.traits = t.upstreamRequest.API.Traits()
	if t.live {
		t.violations = t.Profile.CheckAtMock(t.upstreamRequest)
	} else {
		t.violations = t.Profile.Check(t.upstreamRequest)
	}
	t.replays = matchCalls(t.clientRequest.Calls, t.upstreamRequest.Calls)
	if reply := t.hop.Response; reply != nil && reply.Status/100 == 2 {
		t.upstreamReply = t.upstreamRequest.API.ReadReply(reply)
	}
}

// StyleOf is the style of a translator that made one request of the other. One that drops the
// tools of namespaces has not flattened them.
func StyleOf(clientRequest, upstreamRequest *wire.Request) wire.Style {
	style := apis.StyleOf(upstreamRequest)
	if len(clientRequest.Namespaces) == 0 || !upstreamRequest.API.Traits().Namespaces {
		return style
	}
	aliases := Identify(client.NewRegistry(clientRequest), upstreamRequest.Tools)
	flattened := func(entry *client.Entry) bool {
		return entry.ID.Namespace != "" && (aliases.of[entry] != nil || aliases.mayBeOffered(entry))
	}
	if slices.ContainsFunc(aliases.declared.Entries, flattened) {
		return style
	}
	return wire.Style(upstreamRequest.API.Name())
}

// carriesAsMuch compares an attempt with the best so far: by its tools, and then by its marked texts.
func (t *attempt) carriesAsMuch(request *wire.Request, aliases *Aliases) bool {
	if len(aliases.of) != len(t.aliases.of) {
		return len(aliases.of) > len(t.aliases.of)
	}
	// What follows a refusal with the same tools is its repair, whatever that has left out.
	if refusal := t.hop.Response; refusal != nil && refusal.Status == http.StatusBadRequest && len(aliases.of) > 0 {
		return true
	}
	return markedTexts(request) >= markedTexts(t.upstreamRequest)
}

func markedTexts(request *wire.Request) int {
	return len(slices.Compact(slices.Sorted(marker.Text.All(request.Raw))))
}

// locate fills in where a finding belongs: its attempt, its step, its path and its tool's journey.
func (t *turnFacts) locate(f *Finding) {
	f.Attempt, f.Step = cmp.Or(f.Attempt, t.number), cmp.Or(f.Step, t.turn.Step)
	switch {
	case f.Path != "" || f.At == (wire.Ref{}):
	case f.Side == UpstreamSide && t.upstreamRequest != nil:
		f.Path = t.upstreamRequest.Spell(f.At)
	default:
		f.Path = wire.Spell(responses.API, f.At)
	}
	if f.Tool != (wire.ToolID{}) {
		f.Journey = t.journey(f.Tool)
	}
	if f.Journey != nil && f.Side == UpstreamSide && t.upstreamRequest != nil {
		f.Journey.Sent = t.nameAt(f.At)
	}
}

// The places that many findings have.
var (
	thePrompt = wire.Ref{Part: wire.PartPrompt}
	theTools  = wire.Ref{Part: wire.PartTools}
	theItems  = wire.Ref{Part: wire.PartItems}
	theChoice = wire.Ref{Part: wire.PartChoice}
	theOutput = wire.OutputRef(wire.None)
)
