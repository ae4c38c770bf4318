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
	// Guards makes it an ordinary question about a secret, which an allow of that exact command settles.
	Guards bool
}

// The reasons for guarding the environment.
var (
	PrintsEnvironment = Reason{Note: "this prints environment variables, which may hold secrets", Hint: "print only the ordinary variables that you need"}
	PrintsVariable    = Reason{Note: "this gives away a variable whose name suggests a secret", Hint: `test it with [ -n "$NAME" ] instead`}
)

// printsEnvironment returns the guard of a program that prints the environment if it passes a check.
func printsEnvironment(check Check) []Danger {
	return []Danger{{Reason: PrintsEnvironment, Check: check, Guards: true}}
}

// printsServiceSecrets is the reason for guarding a command that prints what a service keeps secret.
var printsServiceSecrets = Reason{Note: "this prints a service's secrets", Hint: "go on without them, or tell the human why they are needed"}

// alwaysPrintsSecrets guards every use of a command.
var alwaysPrintsSecrets = []Danger{{Reason: printsServiceSecrets, Guards: true}}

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
	NoCheck               Check = iota
	SetsGitProgram              // git config sets one of GitProgramKeys or GitCodeKeys
	DeletesAll                  // no test of find comes before its -delete
	PrintsVariables             // it has no operand, or one that suggests a secret: printenv
	StartsNothing               // env
	HasNoArguments              // set
	ShowsProcessVariables       // ps e
	ReadsEnvironment            // its script names the environment: jq
)
