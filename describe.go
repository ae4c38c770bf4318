package grantbook

// Describe says what a call is about, as [Question] and [Outcome] do. It judges nothing.
func (p *Policy) Describe(c Call) Description {
	return Description(p.static.Describe(c.Tool, c.Arguments))
}
