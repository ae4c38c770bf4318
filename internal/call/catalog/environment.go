package catalog

// SystemDirs hold the programs that an allow knows by their bare names.
const SystemDirs = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin"

// TopFolders are the usual folders at the top of a disk, in lower case.
const TopFolders = "bin dev etc home lib library mnt opt private proc root run srv sys tmp users usr var volumes"

// Streams are the paths that stand for a stream, or for nothing, and are no files.
const Streams = "/dev/null /dev/stdin /dev/stdout /dev/stderr"

// HarmlessVariables may be set for any command without changing what it is. So may
// those that start with LC_.
const HarmlessVariables = "CI NO_COLOR FORCE_COLOR TERM TZ LANG NODE_ENV GOOS GOARCH CGO_ENABLED " +
	"RUST_LOG RUST_BACKTRACE PYTHONUNBUFFERED"

// SearchPathVariables are lower-case variables that zsh ties to PATH and its kin.
const SearchPathVariables = "path cdpath fpath manpath module_path"

// ZshArrays are ordinary variables in Bash. In zsh, assigning to one defines commands
// or writes files. So does assigning to a name that starts with dis_ or ends in _functions.
const ZshArrays = "functions functions_source commands aliases galiases saliases builtins options parameters modules " +
	"nameddirs userdirs dirstack mapfile widgets keymaps"

// ShellVariables are changed by a shell itself, so an assignment in the line does not
// say what they hold later. So are those that start with BASH.
const ShellVariables = "_ REPLY OPTARG OPTIND PWD OLDPWD RANDOM SRANDOM SECONDS LINENO EPOCHSECONDS EPOCHREALTIME MAPFILE " +
	"PIPESTATUS FUNCNAME DIRSTACK COPROC UID EUID PPID GROUPS SHELLOPTS HISTCMD HOME " +
	"status pipestatus argv reply match mbegin mend MATCH COLUMNS LINES HISTSIZE SAVEHIST histchars prompt"

// NumericVariables always hold a number, unless the line assigns to them.
const NumericVariables = "? # $ ! RANDOM SECONDS LINENO EPOCHSECONDS PIPESTATUS"

// MakeProgramVariables choose a program that a makefile's recipes run, so setting one
// on the command line is more than a parameter. So is any that ends in FLAGS.
const MakeProgramVariables = "SHELL MAKE MAKEFILES MAKESHELL PATH LD_PRELOAD BASH_ENV ENV CC CXX CPP LD AR AS RM INSTALL " +
	"GO PYTHON PYTHON3 NODE NPM YARN CARGO JAVA PERL RUBY DOCKER GIT"
