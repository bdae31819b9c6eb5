package redact

// Parts redacts pieces of one request that stand by themselves. Each must be valid JSON, or empty.
type Parts struct{ rewriter }

// NewParts returns one that has given no placeholder yet.
func NewParts() *Parts {
	const usualSize = 16 << 10
	p := &Parts{rewriter{Redactor: new(Redactor), depth: 2}} // as in a list of tools or items
	p.startTurn(usualSize)
	return p
}

// Object redacts a tool, an item or some of their members.
func (p *Parts) Object(raw string) string { return p.whole(raw, protocol) }

// Schema redacts a tool's parameters.
func (p *Parts) Schema(raw string) string { return p.whole(raw, schema) }

// Arguments redacts a call's payload, which may be any text.
func (p *Parts) Arguments(text string) string { return p.arguments(text) }
