package catalog

import "regexp"

// Program is the entry for a program, or for one of its subcommands. The zero value
// of every field is the cautious one, so an entry lists only what is known.
type Program struct {
	// Names are the program's names in lower case, or the subcommand's as typed. A
	// subcommand's may end in "*", as "describe-*" does. A name in full comes before that.
	Names string
	// Versioned says that a version may follow the name, as in python3.12.
	Versioned bool

	// Effect is what a command does with the options that are listed. An
	// option that is not listed makes it Runs, unless AnyOption is set.
	Effect Effect
	// Service says that what it reads is no file: a server, the processes, the
	// environment. No directory then holds it.
	Service bool
	// VersionReads says that with --version alone it only prints. That is not so where the
	// project chooses the code that answers, as with yarn and cargo.
	VersionReads bool

	// These three say how the program parses its words. Subcommands follow their program.
	Syntax     Syntax
	Order      Order
	ShortValue ShortValue

	// BareOptions says that its first word is a cluster of options even with no dash: tar czf.
	BareOptions bool

	Options Options
	// AnyOption says that an option which is not listed changes nothing either. Every
	// option that takes a value, or that reads or writes a file, must still be listed.
	AnyOption bool
	// Inherited says that these options may also follow any subcommand.
	Inherited bool

	// Operands says what the words that are no options are.
	Operands Operands
	// MayTakeField says that an operand such as .env is a file only if there is one of that
	// name, and else names a field, as with yq.
	MayTakeField bool
	// Dir says when the working directory is what the command reads.
	Dir DirUse
	// Folders says that the operands are usually folders, as with ls. "Always" then
	// remembers an operand itself, and not the folder above it.
	Folders bool
	// NamesOnly says that it looks at the names and sizes of its operands, and never into them: ls.
	NamesOnly bool
	// NamesOnlyWith lists the options that make it so: rg --files.
	NamesOnlyWith string
	// ReadsHistory says that it looks its operands up in the repository, and never opens one
	// on the disk: git show. That is not so for git diff or git blame.
	ReadsHistory bool
	// Selects lists the options whose value is a pattern for the files that it searches: grep --include.
	Selects string
	// Lists is set for a program that can print nothing but the names of files.
	Lists *Listing
	// Fetches is set for a program that can do what a web fetch does.
	Fetches *Fetching
	// Help, on a program, says that any subcommand with only --help after it just prints its help.
	Help bool
	// MayChangeOperands says that an operand may be a file that it changes, as with git
	// checkout. The floor looks at those.
	MayChangeOperands bool
	// ColonPaths says that a path may stand before or after a colon in a word, as in
	// HEAD:README.md or ~/data:/data.
	ColonPaths bool
	// Language names a small language that the arguments are written in.
	Language Language
	// UnsafeWords are the words with which its script reaches beyond its files: jq's import.
	UnsafeWords string
	// UnsafeValues are the words that make it do more than its Effect. An allow with args
	// covers them only if it names them. They hold for its subcommands too.
	UnsafeValues []UnsafeValue
	// RiskyPrefixes start the words that count as Risky options, in lower case: "@"
	// for a file of further arguments. A subcommand with none follows its program.
	RiskyPrefixes string
	// TaskSeparator is the word that starts a further task: mise's ":::".
	TaskSeparator string

	// Subcommands are chosen by the first operand. If it is none of them, it is an
	// ordinary operand where Operands is set, and else an unknown subcommand.
	Subcommands []Program

	// Role is set for a program that starts others, or needs code of its own for another reason.
	Role   Role
	Launch Launch
	// Builtin is set for a command that acts on the shell itself.
	Builtin Builtin
	// Sets says which arguments name the variables that a builtin assigns.
	Sets Variables
	// Session says that it takes commands on standard input whatever its arguments, as psql does.
	Session bool
	// Dangers are the uses that the floor stops. A subcommand has only its own.
	Dangers []Danger

	// Keep says what "always allow" remembers of a command.
	Keep Keep
	// KeepAfter lists options that are safe to remember with any words after them, if
	// they come first: "-b" for git checkout.
	KeepAfter string
	// DenySubcommand, on a program, makes "always deny" remember the subcommand or the
	// task, and not the whole command. Open on a subcommand undoes that, for one that
	// can run or rewrite anything.
	DenySubcommand, Open bool

	// Examples are shell lines with what must come of them, which a test checks. They are
	// model-labelled, and are never run. Each line starts with one of these words:
	//
	//	read     it reads only inside the project, or touches no file
	//	edit     it edits only inside the project
	//	outside  it reads or edits, but a service or a path outside the project
	//	run      it may do anything else
	//	danger   the floor asks about it, each time
	//	deny     the floor refuses it
	//	guarded  it touches a guarded thing, which a blanket allow leaves out
	//	always   the human answers it with "always" in a project, and then
	//	covers   that answer allows this line
	//	asks     that answer does not allow this line
	//	#        a comment
	//
	// Each of the entry's Dangers needs an example.
	Examples string

	parent      *Program
	options     map[string]*Option
	subcommands map[string]*Program
}

// Options lists a program's options by what they do. An option is in one of the
// lists of the first two groups, and perhaps in some of the third as well.
type Options struct {
	// These take no value.
	Flags      string // change nothing that the entry promises
	Unsafe     string // make the command Runs; needed only beside AnyOption
	RiskyFlags string // as Risky
	Editing    string // make the operands edited, and a command that reads one that edits: gofmt -w
	WritesHere string // write a file in the working directory whose name is not given: curl -O
	RunsUnseen string // run code that cannot be read, with or without a value: make --eval

	// These take a value.
	Values string // that changes nothing
	Texts  string // that is a message or a pattern, and never the name of a file
	Reads  string // a file that is read
	Writes string // a file or a folder that is written, which is then an action of its own
	Target string // the folder that CopiedFiles or MovedFiles go to: cp -t
	Runs   string // a command line that is run, which is then an action of its own
	Chdir  string // the directory that the command runs in
	Config string // one of git's settings, as key=value
	Inline string // code that an interpreter runs in place of a script: python -c
	// Risky options change what the command runs or destroys in a way that is no
	// action of its own: make -f. An allow with args covers them only if it names them.
	Risky string

	// These say more about options that are listed above.
	Attached     string // the value is optional, so it counts only in the same word: --color[=WHEN]
	Numeric      string // the value is optional, and the next word is the value only if it is a number: make -j
	Skipped      string // an allow passes over them before a subcommand or a task: git --no-pager
	GivesPattern string // give the pattern or the script, so that the first operand is a file: grep -e
	Listing      string // with them any operands only select what is shown: git tag --list
	Recursive    string // with them whole folders are taken, and with no operand the working directory: grep -r
	FollowLinks  string // with them it follows the links that it finds in a folder: grep -R
	Pairs        string // a name comes before the value: jq --arg NAME VALUE
	NextInBSD    string // the value is Attached, but BSD's program takes the next word: sed -i
	Dashed       string // the next word is the value even if it starts with a dash: git log -S
	Piped        string // the value is a command line if it starts with "|" or "!": strace -o
}

// UnsafeValue describes words that a program gives a further meaning, as kubectl does
// with "-o go-template-file=PATH". An unreadable word may be one, unless it is a number,
// or the operands are files and it is judged as an unknown file.
type UnsafeValue struct {
	Of      string // the options whose values are meant; if empty, every argument
	Pattern string // a regular expression that finds them

	compiled *regexp.Regexp
}

// Matches reports whether a word is one of the unsafe values.
func (v *UnsafeValue) Matches(text string) bool { return v.compiled.MatchString(text) }

// Lists that many entries add to their own.
const (
	helpAndVersion = " --help --version"
	digitOptions   = " -0 -1 -2 -3 -4 -5 -6 -7 -8 -9" // those in a count such as -20
)

// Syntax is a way of writing options.
type Syntax uint8

// The syntaxes.
const (
	// GNU has clusters of letters (-rf), and any prefix of a long option stands for
	// it. A command with such an abbreviation is Runs, since the program may know other
	// options that fit. So an entry must list each option that is a prefix of another.
	GNU Syntax = iota
	// NoAbbreviations is GNU with long options written in full.
	NoAbbreviations
	// SingleDash has no clusters, and -name is the same as --name, as in Go's tools.
	// List each option with one dash.
	SingleDash
)

// Order says where a program reads options.
type Order uint8

// The orders.
const (
	// EitherOrder is for a program whose GNU form reads options anywhere, and whose BSD form
	// only before the first operand. A command is read both ways, and does what either does.
	EitherOrder Order = iota
	OptionsAnywhere
	OptionsFirst // every word after the first operand is an operand: awk, gofmt
)

// ShortValue says how the value of a one-letter option is written in the same word.
type ShortValue uint8

// The ways to write it.
const (
	KeepsEquals ShortValue = iota // -fVALUE, and the value of -f=x is "=x"
	DropsEquals                   // -fVALUE or -f=VALUE
	NeedsEquals                   // only -f=VALUE, since other letters are further options: npm
)

// Operands says what a command's operands are. Files are named even for a program
// whose Effect is Runs, because the floor looks at what is written and removed.
type Operands uint8

// The kinds of operands.
const (
	Unspecified      Operands = iota // no files; on a program with subcommands, none are expected
	Words                            // no files: echo
	NoOperands                       // any operand makes it Runs, except with a Listing option: git branch
	OneOperand                       // a second word makes it Runs, except with a Listing option: git config
	Formats                          // one that does not start with "+" makes it Runs, except with a Listing option: date
	ReadFiles                        // cat
	PatternThenFiles                 // a pattern or a script, and then files that are read: grep
	InputThenOutput                  // a file that is read, and then one that is written: uniq
	OutputThenInputs                 // a file that is written, and then files that are read: zip
	Revisions                        // names inside the working directory, or paths that leave it: git diff
	EditedFiles                      // touch
	ModeThenFiles                    // a mode or an owner, and then files that are changed: chmod
	RemovedFiles                     // rm
	CopiedFiles                      // files that are read, and last where they are written: cp
	MovedFiles                       // files that are removed, and last where they are written: mv
	URLs                             // URLs, with or without a scheme: curl
	Tasks                            // tasks, which an allow with args must all spell out: make
	Script                           // a script, and then its own arguments: python
	Command                          // a command to start; see Role and Launch
)

// AreFiles reports whether operands of this kind can name files.
func (o Operands) AreFiles() bool { return o >= ReadFiles }

// DirUse says when a command reads its working directory.
type DirUse uint8

// The uses of the working directory.
const (
	NeverDir   DirUse = iota
	DefaultDir        // if it is given no file: ls
	AlwaysDir         // git log
)

// Language is a small language that package argv has a reader for.
type Language uint8

// The languages.
const (
	NoLanguage Language = iota
	Sed
	Awk
	Find
	Printf
	GitHubAPI // the options of gh api, which together choose the HTTP method
	GitPush   // a remote and refspecs
	// Repositories is for a program whose subcommands may be given another repository than the
	// checkout's, by --repo or by the URL of an issue.
	Repositories
)

// Role is what a program does that needs more than a look at its options.
type Role uint8

// The roles. The first three go with the operands Command.
const (
	NoRole Role = iota
	// A Wrapper needs no allow, but what it starts does: timeout.
	Wrapper
	// A Delegator needs an allow, and so does what it starts: sudo, xargs.
	Delegator
	// A Launcher needs an allow. What it starts does not, but is shown to the floor
	// and to denies: npx.
	Launcher
	Shell        // reads its script as Bash does
	POSIXShell   // may lack Bash's extensions
	ForeignShell // reads a language that we do not
	Source       // runs a script file in this shell
	SetOptions   // takes a shell's options
	// HidesCode is a declaration in disguise, or a change to what later names run.
	HidesCode
	ApplyPatch
)

// Builtin is a command that package shell has code for.
type Builtin uint8

// The builtins.
const (
	NoBuiltin Builtin = iota
	ChangeDir
	Dot // source and "."
	Eval
	Trap
	Test
	Unset
)

// Fetching lists the options with which a program still only gets its URLs.
type Fetching struct {
	Options string // these change nothing that matters
	Methods string // these must say GET or HEAD
	Headers string // these must give a header such as Accept
	// SavesUnless is set if it saves into the working directory without one of these options.
	SavesUnless string
}

// Launch says where a program that starts another finds it. Options end at the
// first operand.
type Launch struct {
	Before     int  // operands before the command: timeout's duration
	OnlyNumber bool // that operand is left out unless it is a number: chrt's priority
	Assigns    bool // NAME=value words may come before the command
	Dashes     bool // the command is only what follows "--": mise exec
	Joins      bool // the words are joined and given to a shell: watch
	Package    bool // the program may have a version after "@": npx
	Remote     bool // the command runs in a container, among other files: docker exec
	Feeds      bool // it adds words of its own to the command: xargs
	// Unknown, on a program with subcommands, says that it launches a subcommand that
	// it does not know: pnpm prisma.
	Unknown bool
	// Known, on a subcommand that runs a script of the project, says that it takes a program's
	// name as well: yarn run node.
	Known bool
	// OnlyWraps says that such a subcommand is always a program of that name: rtk git.
	OnlyWraps bool

	// These name options, which must also be listed in Options.
	Line        string // the value is the line to start: flock -c
	Module      string // the value is the program to start, and the words after it are its own: python -m
	Placeholder string // the value, or "{}", stands for the words that it adds: xargs -I
	Idle        string // with them it starts nothing: command -v
	Elsewhere   string // with them the command runs in an unknown directory: sudo -i
}

// Variables says which arguments of a builtin name variables that it assigns.
type Variables struct {
	Option string // whose value is a variable
	// The operands from First up to End are variables.
	First, End int
}

// Keep says how much of a command "always allow" remembers.
type Keep uint8

// What is remembered. Tasks and a Script are remembered without it: up to the last
// task, and up to the script. A launcher is remembered as what it launches is.
const (
	// KeepAll is the whole command. If the command only reads, it is the program and
	// its subcommand with "does": "read". This is right for whatever deletes, can be
	// made to delete, or runs something that its arguments choose.
	KeepAll Keep = iota
	// KeepName is the program and its subcommand, with any arguments: git commit, pytest.
	KeepName
	// KeepNext is one word more, which names what runs: npm run lint.
	KeepNext
	// KeepWithoutOptions is the program and its subcommand, with any operands but no option: git branch.
	KeepWithoutOptions
)
