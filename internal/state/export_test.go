package state

// SetMaxGrants lowers the limit, so that a test can pass it with a few grants.
func (s *State) SetMaxGrants(limit int) { s.maxGrants = limit }
