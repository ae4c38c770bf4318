package spec

// Settings mirrors the options of a policy that say how calls are read. The
// public PolicyOptions documents the fields.
type Settings struct {
	Roots           map[string]string
	Home            string
	Protected       []string
	Params          map[string]Params
	NoFloor         bool
	ResolveSymlinks bool
}

// Params has the fields of the public Params, which documents them.
type Params struct {
	Paths, URLs, Command, Args []string
}
