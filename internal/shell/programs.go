package shell

import "strings"

// systemDirs hold the programs that an allow accepts by their bare names.
var systemDirs = strings.Fields("/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin")

// A launcher is a program whose arguments end in another command.
type launcher struct {
	optionSpec
	runner    bool // it needs an allow of its own, unlike a wrapper
	operands  int  // words between its options and the command
	assigns   bool // NAME=value words may come before the command
	addsWords bool // it adds words of its own to the command
	files     Set  // options that name a file, with which it needs an allow of its own
	chdir     Set  // options that move the command to another directory
	replace   Set  // options whose value, "{}" if empty, stands for the added words
	idle      Set  // options with which it runs nothing
}

// spec builds an optionSpec from space-separated lists of options.
func spec(flags, values, attached string) optionSpec {
	return optionSpec{flags: NewSet(flags + " --help --version"), values: NewSet(values), attached: NewSet(attached)}
}

var launchers = map[string]*launcher{
	"builtin": {optionSpec: spec("", "", "")},
	"command": {optionSpec: spec("-p -v -V", "", ""), idle: NewSet("-v -V")},
	"exec":    {optionSpec: spec("-c -l", "-a", "")},
	"nice":    {optionSpec: spec("-0 -1 -2 -3 -4 -5 -6 -7 -8 -9", "-n --adjustment", "")},
	"nohup":   {optionSpec: spec("", "", "")},
	"setsid":  {optionSpec: spec("-c -f -w --ctty --fork --wait", "", "")},
	"stdbuf":  {optionSpec: spec("", "-i -o -e --input --output --error", "")},
	"timeout": {
		optionSpec: spec("-f -p -v --foreground --preserve-status --verbose", "-k -s --kill-after --signal", ""),
		operands:   1,
	},
	"time": {
		optionSpec: spec("-a -h -l -p -q -v --append --portability --quiet --verbose", "-f -o --format --output", ""),
		files:      NewSet("-o --output"),
	},
	"env": {
		optionSpec: spec("-i -0 -v --ignore-environment --null --debug", "-u -C -P --unset --chdir",
			"--block-signal --default-signal --ignore-signal"),
		assigns: true,
		files:   NewSet("-C -P --chdir"),
		chdir:   NewSet("-C --chdir"),
	},
	"sudo": {
		optionSpec: spec("-A -B -b -E -e -H -i -K -k -l -N -n -P -S -s -V -v --askpass --background --bell --edit "+
			"--list --login --non-interactive --preserve-groups --reset-timestamp --set-home --shell --stdin --validate",
			"-C -D -g -h -p -R -r -T -t -U -u --chdir --chroot --close-from --command-timeout --group --host "+
				"--other-user --prompt --role --type --user", "--preserve-env"),
		runner:  true,
		assigns: true,
		chdir:   NewSet("-D -R -i --chdir --chroot --login"),
		idle:    NewSet("-e -l --edit --list"),
	},
	"doas": {optionSpec: spec("-L -n -s", "-a -C -u", ""), runner: true},
	"xargs": {
		optionSpec: spec("-0 -o -p -r -t -x --exit --interactive --no-run-if-empty --null --open-tty --show-limits --verbose",
			"-a -d -E -I -J -L -n -P -R -S -s --arg-file --delimiter --max-args --max-chars --max-procs",
			"-e -i -l --eof --max-lines --replace"),
		runner:    true,
		addsWords: true,
		replace:   NewSet("-I -J -i --replace"),
	},
}

// findActions start a command inside find's arguments.
var findActions = NewSet("-exec -execdir -ok -okdir")

// A role is what the walker must do for a program, beyond listing it.
type role uint8

const (
	plain role = iota
	launches
	finds
	isShell
	sources
	evals
	traps
	changesDir
	setsVariables
	setsOptions
	testsVariables // evaluates the subscript of a variable that it is given by name
	hidesCode      // a declaration in disguise, or a change to what later names run
)

// roles gives each program's role, by its Name. Any other program is plain.
var roles = func() map[string]role {
	roles := map[string]role{}
	for role, names := range map[role]string{
		finds:          "find",
		isShell:        "sh bash zsh dash ksh ash",
		sources:        "source .",
		evals:          "eval",
		traps:          "trap",
		changesDir:     "cd pushd popd",
		setsOptions:    "set",
		testsVariables: "test [ unset",
		hidesCode:      "declare typeset local export readonly let alias enable hash compgen fc",
	} {
		for name := range NewSet(names) {
			roles[name] = role
		}
	}
	for name := range launchers {
		roles[name] = launches
	}
	for name := range setters {
		roles[name] = setsVariables
	}
	return roles
}()

// A setter is a builtin that assigns to variables named in its arguments.
type setter struct {
	optionSpec
	option string // the option whose value is a variable
	// The operands from firstOperand up to, but not including, endOperand are variables.
	firstOperand, endOperand int
}

const allOperands = 1 << 30

var setters = map[string]*setter{
	"read":      {optionSpec: spec("-e -E -r -s", "-a -d -i -n -N -p -t -u", ""), option: "-a", endOperand: allOperands},
	"printf":    {optionSpec: spec("", "-v", ""), option: "-v"},
	"wait":      {optionSpec: spec("-f -n", "-p", ""), option: "-p"},
	"getopts":   {optionSpec: spec("", "", ""), firstOperand: 1, endOperand: 2},
	"mapfile":   {optionSpec: spec("-t", "-c -d -n -O -s -u", ""), endOperand: 1},
	"readarray": {optionSpec: spec("-t", "-c -d -n -O -s -u", ""), endOperand: 1},
}

// What the shells take besides clusters of letters.
var (
	shellFileOptions = NewSet("--rcfile --init-file")
	shellIdleOptions = NewSet("--help --version")
	shellLongFlags   = NewSet("--login --noediting --noprofile --norc --posix --restricted --verbose --no-rcs")
)

// IsStandardInput reports whether a script's name means a stream, not a file.
func IsStandardInput(name string) bool {
	return name == "-" || strings.HasSuffix(name, "/stdin") ||
		strings.Contains(name, "/fd/") && (strings.Contains(name, "dev/") || strings.Contains(name, "proc/"))
}

// sinks are the redirect targets that are no files.
var sinks = NewSet("/dev/null /dev/stdout /dev/stderr")

// removers remove or move their operands; mv spares the last.
var removers = NewSet("rm rmdir unlink trash mv")

var harmlessVariables = NewSet("CI NO_COLOR FORCE_COLOR TERM TZ LANG NODE_ENV GOOS GOARCH CGO_ENABLED " +
	"RUST_LOG RUST_BACKTRACE PYTHONUNBUFFERED")

// searchPaths are lower-case variables that zsh ties to PATH, CDPATH and FPATH.
var searchPaths = NewSet("path cdpath fpath")

// harmless reports whether an allow may ignore an assignment to the variable.
func harmless(name string, exported bool) bool {
	if harmlessVariables[name] || strings.HasPrefix(name, "LC_") {
		return true
	}
	return !exported && name == strings.ToLower(name) && !searchPaths[name] && !strings.HasSuffix(name, "_proxy")
}
