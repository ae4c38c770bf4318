package rule

import "slices"

// Settings mirrors the options of a policy that say how calls are read. The
// public PolicyOptions documents the fields.
type Settings struct {
	Roots      map[string]string
	Project    string
	Home       string
	Protected  []string
	Params     map[string]Params
	Env        []string
	NoFloor    bool
	NoSymlinks bool
}

// Params has the fields of the public Params, which documents them.
type Params struct {
	Paths, URLs, Command, Args []string
	Like                       string
	Pin                        []string
	Does                       Effect
}

// Clone returns a copy that shares no list, and in which an empty list stays apart from none.
func (p Params) Clone() Params {
	p.Paths, p.URLs, p.Pin = slices.Clone(p.Paths), slices.Clone(p.URLs), slices.Clone(p.Pin)
	p.Command, p.Args = slices.Clone(p.Command), slices.Clone(p.Args)
	return p
}
