package catalog

// notANumber finds a word that zsh would evaluate as arithmetic, which can assign and run commands.
const notANumber = `[^-+.0-9]`

// shellPrograms are the shells and their builtins.
var shellPrograms = []Program{
	// Shells.
	{
		Names: "bash zsh ksh mksh", Role: Shell, Operands: Script, VersionReads: true,
		Examples: `
			always   bash hack/e2e.sh a
			asks     bash hack/e2e.sh b`,
	},
	{Names: "sh dash ash", Role: POSIXShell, Operands: Script},
	{Names: "cmd powershell pwsh", Role: ForeignShell, Operands: Script},
	{Names: "source .", Role: Source, Builtin: Dot, Operands: Script},
	{Names: "eval", Builtin: Eval},
	{Names: "trap", Builtin: Trap},

	// Builtins that touch no file.
	{
		Names: "echo true false : pwd type", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
		Examples: `
			edit     echo x | tee -a a b`,
	},
	{
		Names: "exit return break continue shift", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
		UnsafeValues: []UnsafeValue{{Pattern: notANumber}},
		Examples: `
			read     exit 1
			read     exit $?
			run      shift 'path[$(./x)]'
			run      return PATH=1
			run      exit "$code"`,
	},
	{
		Names: "cd chdir pushd popd", Builtin: ChangeDir, Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
		Examples: `
			outside  cd /etc && grep -r root
			outside  cd /etc && grep -d recurse root
			outside  cd /etc && rg root
			outside  cd /etc && ls`,
	},
	{
		Names: "test [", Builtin: Test, Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
	},
	{
		// Other options change how later words are read, such as -k and -o keyword.
		Names: "set", Role: SetOptions, Effect: Reads, Operands: Words,
		Options: Options{Flags: "-e -u -x -v -E -f -o"},
		Dangers: printsEnvironment(HasNoArguments),
		Examples: `
			guarded  set`,
	},
	{Names: "unset", Builtin: Unset},
	{Names: "declare typeset local export readonly let alias enable hash compgen fc emulate zmodload autoload", Role: HidesCode},

	// Builtins that assign variables.
	{
		Names: "read", Effect: Reads, Operands: Words, Keep: KeepName,
		UnsafeValues: []UnsafeValue{{Of: "-n -N -t -u", Pattern: notANumber}},
		Options:      Options{Flags: "-e -E -r -s", Values: "-a -d -i -n -N -p -t -u"},
		Sets:         Variables{Option: "-a", End: 1 << 30},
		Examples: `
			run      read -t 'path[$(./x)]' a
			run      read -n 'path[$(./x)]'`,
	},
	{
		Names: "printf", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
		Order: OptionsFirst, Language: Printf,
		Options: Options{Values: "-v"},
		Sets:    Variables{Option: "-v"},
		Examples: `
			read     printf '%s\n' "$name"
			read     printf '%-20s %5d %.1f%%\n' total 3 2.5
			read     printf '%s: %d\n' "$name" $?
			read     printf '%*s' 80 ''
			run      printf '%n' PATH
			run      printf '%d' 'path[$(./x)]'
			run      printf '%s %d' a 1 b PATH=1
			run      printf '%*s' 'path[$(./x)]' a
			run      printf '%2$d %1$s' 1 PATH=1
			run      printf '%d' "$count"`,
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
}
