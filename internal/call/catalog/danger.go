package catalog

// Danger is a use of a program that the floor stops. With only a Reason, it is every use.
type Danger struct {
	Reason
	// The danger applies if the command has one of these Options, or an operand that
	// matches one of these patterns. An unreadable word that may be one counts too.
	Options, Operands string
	// Unless lists the options that make it harmless, such as those for a dry run.
	Unless string
	// Target narrows it to the commands with such an operand. Of a copy, only the
	// destination counts.
	Target Target
	// Check narrows it in a way that needs code.
	Check Check
}

// Reason is what the floor says when it stops a call.
type Reason struct {
	Deny bool   // otherwise it asks, once only
	Note string // tells the human why
	Hint string // tells the model what to do instead
}

// Target is a kind of path that makes a command dangerous.
type Target uint8

// The targets. A vital directory is the top, home, or one above home.
const (
	AnyTarget   Target = iota
	Vital              // a vital directory, or all that is in one
	VitalOrRoot        // the same, or the root
	Broad              // the working directory, the root, a top-level directory, or an unknown path
	WholeTree          // a pathspec of git for the working directory, the root or more
)

// Check is a condition that package argv has code for.
type Check uint8

// The checks.
const (
	NoCheck        Check = iota
	SetsGitProgram       // git config sets one of GitProgramKeys or GitCodeKeys
	DeletesAll           // no test of find comes before its -delete
)
