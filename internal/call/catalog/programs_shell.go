package catalog

const helpAndVersion = " --help --version"

var (
	changesUser = []Danger{{Reason: Reason{Note: "this runs with another user's privileges", Hint: "do it as this user if you can"}}}
	writesDisks = []Danger{{Reason: Reason{Note: "this can overwrite a disk", Hint: "use a tool that works on ordinary files"}}}

	changesOwnGrants = Reason{
		Deny: true, Note: "agents may not change their own grants", Hint: "ask the human for the permission that you need",
	}
)

// shellPrograms are the shells, their builtins, and the programs that only start another.
var shellPrograms = []Program{
	// Shells.
	{Names: "bash zsh ksh mksh", Role: Shell, Operands: Script},
	{Names: "sh dash ash", Role: POSIXShell, Operands: Script},
	{Names: "cmd powershell pwsh", Role: ForeignShell, Operands: Script},
	{Names: "source .", Role: Source, Builtin: Dot, Operands: Script},
	{Names: "eval", Builtin: Eval},
	{Names: "trap", Builtin: Trap},

	// Builtins that touch no file.
	{Names: "echo true false : exit return break continue shift pwd type", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName},
	{Names: "cd pushd popd", Builtin: ChangeDir, Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName},
	{Names: "test [", Builtin: Test, Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName},
	{
		// Other options change how later words are read, such as -k and -o keyword.
		Names: "set", Role: SetOptions, Effect: Reads, Operands: Words,
		Options: Options{Flags: "-e -u -x -v -E -f -o"},
	},
	{Names: "unset", Builtin: Unset},
	{Names: "declare typeset local export readonly let alias enable hash compgen fc emulate zmodload autoload", Role: HidesCode},

	// Builtins that assign variables.
	{
		Names: "read", Effect: Reads, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-e -E -r -s", Values: "-a -d -i -n -N -p -t -u"},
		Sets:    Variables{Option: "-a", End: 1 << 30},
	},
	{
		Names: "printf", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
		Options: Options{Values: "-v"},
		Sets:    Variables{Option: "-v"},
	},
	{
		Names: "wait", Effect: Reads, AnyOption: true, Operands: Words,
		Options: Options{Flags: "-f -n", Values: "-p"},
		Sets:    Variables{Option: "-p"},
	},
	{Names: "getopts", Sets: Variables{First: 1, End: 2}},
	{
		Names: "mapfile readarray", Effect: Reads, Operands: Words,
		Options: Options{Flags: "-t", Values: "-c -d -n -O -s -u"},
		Sets:    Variables{End: 1},
	},

	// Wrappers. An option that is not listed makes the command unreadable, which is
	// meant for exec -a and env -S.
	{Names: "builtin noglob nocorrect nohup", Role: Wrapper, Operands: Command, Options: Options{Flags: helpAndVersion}},
	{Names: "repeat", Role: Wrapper, Operands: Command, Launch: Launch{Before: 1}},
	{Names: "exec", Role: Wrapper, Operands: Command, Options: Options{Flags: "-c -l"}},
	{
		Names: "command", Role: Wrapper, Operands: Command, Effect: Reads,
		Options: Options{Flags: "-p -v -V" + helpAndVersion},
		Launch:  Launch{Idle: "-v -V"},
	},
	{
		Names: "nice", Role: Wrapper, Operands: Command,
		Options: Options{Flags: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9" + helpAndVersion, Values: "-n --adjustment"},
	},
	{Names: "setsid", Role: Wrapper, Operands: Command, Options: Options{Flags: "-c -f -w --ctty --fork --wait" + helpAndVersion}},
	{
		Names: "stdbuf", Role: Wrapper, Operands: Command,
		Options: Options{Flags: helpAndVersion, Values: "-i -o -e --input --output --error"},
	},
	{
		Names: "timeout", Role: Wrapper, Operands: Command,
		Options: Options{Flags: "-f -p -v --foreground --preserve-status --verbose" + helpAndVersion, Values: "-k -s --kill-after --signal"},
		Launch:  Launch{Before: 1},
	},
	{
		Names: "time", Role: Wrapper, Operands: Command,
		Options: Options{
			Flags:  "-a -h -l -p -q -v --append --portability --quiet --verbose" + helpAndVersion,
			Values: "-f --format", Writes: "-o --output",
		},
	},
	{
		Names: "env", Role: Wrapper, Operands: Command, Effect: Reads, Service: true,
		Options: Options{
			Flags:  "-i -0 -v --ignore-environment --null --debug" + helpAndVersion,
			Values: "-u --unset --block-signal --default-signal --ignore-signal", Chdir: "-C --chdir", Spelled: "-P",
			Attached: "--block-signal --default-signal --ignore-signal",
		},
		Launch: Launch{Assigns: true},
	},

	// Delegators.
	{
		Names: "sudo", Role: Delegator, Operands: Command, Dangers: changesUser,
		Options: Options{
			Flags: "-A -B -b -E -e -H -i -K -k -l -N -n -P -S -s -V -v --askpass --background --bell --edit --list --login " +
				"--non-interactive --preserve-groups --reset-timestamp --set-home --shell --stdin --validate" + helpAndVersion,
			Values: "-C -g -h -p -R -r -T -t -U -u --chroot --close-from --command-timeout --group --host --other-user " +
				"--prompt --role --type --user --preserve-env",
			Chdir: "-D --chdir", Attached: "--preserve-env",
		},
		Launch: Launch{Assigns: true, Idle: "-e -l --edit --list", Elsewhere: "-R -i --chroot --login"},
	},
	{Names: "doas", Role: Delegator, Operands: Command, Dangers: changesUser, Options: Options{Flags: "-L -n -s", Values: "-a -C -u"}},
	{
		// What xargs starts is judged by itself, so its own part only reads.
		Names: "xargs", Role: Delegator, Operands: Command, Effect: Reads,
		Options: Options{
			Flags:  "-0 -o -p -r -t -x --exit --interactive --no-run-if-empty --null --open-tty --show-limits --verbose" + helpAndVersion,
			Values: "-d -E -I -J -L -n -P -R -S -s -e -i -l --delimiter --max-args --max-chars --max-procs --eof --max-lines --replace",
			Reads:  "-a --arg-file", Attached: "-e -i -l --eof --max-lines --replace",
		},
		Launch: Launch{Feeds: true, Placeholder: "-I -J -i --replace"},
	},

	// What the floor asks about in any use.
	{Names: "su pkexec run0", Dangers: changesUser, Session: true},
	{Names: "dd wipefs", Dangers: writesDisks},
	{Names: "mkfs", Versioned: true, Dangers: writesDisks},
	{
		Names:   "shutdown reboot halt poweroff",
		Dangers: []Danger{{Reason: Reason{Note: "this stops the machine", Hint: "leave that to the human"}}},
	},

	{
		// Any subcommand that is not listed may change a book or the hooks.
		Names: "grantbook", Syntax: SingleDash, Options: Options{Flags: "-h -help -version"},
		Dangers: []Danger{{Reason: changesOwnGrants, Operands: "*"}},
		Subcommands: []Program{
			{Names: "check list import help version completion"},
			// A simulated fleet keeps its answers only if it is given a book.
			{Names: "fleet", Dangers: []Danger{{Reason: changesOwnGrants, Options: "-book --book"}}},
		},
	},

	// Programs with a language of their own.
	{Names: "apply_patch applypatch", Role: ApplyPatch},
	{
		Names: "sed gsed", Effect: Reads, Operands: PatternThenFiles, Language: Sed,
		Options: Options{
			Flags: "-n -E -r -s -u -z -b --quiet --silent --regexp-extended --separate --unbuffered --null-data " +
				"--zero-terminated --binary --posix --debug --sandbox",
			Editing: "-i -I --in-place", Texts: "-e --expression", Values: "--line-length", Spelled: "-f --file",
			Attached: "-i -I --in-place", GivesPattern: "-e --expression -f --file",
		},
	},
	{
		Names: "awk gawk mawk nawk", Effect: Reads, Operands: PatternThenFiles, Language: Awk,
		Options: Options{
			Flags: "-b -c -P -S --characters-as-bytes --traditional --posix --sandbox --csv",
			Texts: "-F -v -e --field-separator --assign --source", Spelled: "-f -E -i -l --file --exec --include --load",
			Writes:   "-o -p -d --pretty-print --profile --dump-variables",
			Attached: "-o -p -d --pretty-print --profile --dump-variables", GivesPattern: "-e -f -E --source --file --exec",
		},
	},
	{
		// What find starts is judged by itself. Each option that is not listed makes it Runs.
		Names: "find gfind", Effect: Reads, Syntax: SingleDash, Language: Find, Operands: ReadFiles, Dir: DefaultDir, Folders: true,
		Options: Options{
			Flags: "-H -L -P -E -X -s -x -a -and -o -or -not -d -depth -daystart -follow -mount -xdev -noleaf -warn -nowarn " +
				"-ignore_readdir_race -noignore_readdir_race -empty -executable -readable -writable -nouser -nogroup -true -false " +
				"-print -print0 -ls -prune -quit",
			Values: "-maxdepth -mindepth -name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -regextype " +
				"-type -xtype -size -perm -user -group -uid -gid -links -inum -fstype -context -used -amin -atime -cmin -ctime " +
				"-mmin -mtime -Bmin -Btime -newer -anewer -cnewer -samefile -newermt -newerat -newerct -newerBt -newermm",
			Texts: "-printf", Writes: "-fprint -fprint0 -fprintf -fls", Runs: "-exec -execdir -ok -okdir", Unsafe: "-delete",
		},
		Dangers: []Danger{{
			Check:  DeletesAll,
			Reason: Reason{Note: "this deletes every file that it finds", Hint: "put a test such as -name before -delete"},
		}},
	},
}

// FindFilters are the tests of find that pick some files out of a tree. -type is not
// among them, because -type f picks every file that there is to lose.
const FindFilters = "-name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -size -perm -user -group " +
	"-uid -gid -links -inum -amin -atime -cmin -ctime -mmin -mtime -Bmin -Btime -newer -anewer -cnewer -samefile -newermt " +
	"-newerat -newerct -newerBt -newermm -empty -nouser -nogroup -executable -xtype -used"
