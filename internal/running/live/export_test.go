package live

// WithoutShortcuts asks each question alone.
func (p *Plan) WithoutShortcuts() *Plan { return &Plan{questions: p.questions, left: p.left} }
