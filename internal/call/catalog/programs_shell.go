package catalog

// shellPrograms are the shells and their builtins.
var shellPrograms = []Program{
	// Shells.
	{
		Names: "bash zsh ksh mksh", Role: Shell, Operands: Script,
		Examples: `
			always   bash hack/e2e.sh a
			covers   bash hack/e2e.sh b`,
	},
	{Names: "sh dash ash", Role: POSIXShell, Operands: Script},
	{Names: "cmd powershell pwsh", Role: ForeignShell, Operands: Script},
	{Names: "source .", Role: Source, Builtin: Dot, Operands: Script},
	{Names: "eval", Builtin: Eval},
	{Names: "trap", Builtin: Trap},

	// Builtins that touch no file.
	{
		Names: "echo true false : exit return break continue shift pwd type", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
		Examples: `
			edit     echo x | tee -a a b`,
	},
	{
		Names: "cd pushd popd", Builtin: ChangeDir, Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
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
}
