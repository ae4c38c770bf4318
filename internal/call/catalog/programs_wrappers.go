package catalog

// wrapperPrograms only start another program.
var wrapperPrograms = []Program{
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
			Values: "-u --unset --block-signal --default-signal --ignore-signal", Chdir: "-C --chdir", Risky: "-P",
			Attached: "--block-signal --default-signal --ignore-signal",
		},
		Launch:  Launch{Assigns: true},
		Dangers: printsEnvironment(StartsNothing),
		Examples: `
			guarded  env`,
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
		Examples: `
			danger   sudo ls`,
	},
	{
		Names: "doas", Role: Delegator, Operands: Command, Dangers: changesUser, Options: Options{Flags: "-L -n -s", Values: "-a -C -u"},
		Examples: `
			danger   doas ls`,
	},
	{
		// What xargs starts is judged by itself, so its own part only reads.
		Names: "xargs", Role: Delegator, Operands: Command, Effect: Reads,
		Options: Options{
			Flags:  "-0 -o -p -r -t -x --exit --interactive --no-run-if-empty --null --open-tty --show-limits --verbose" + helpAndVersion,
			Values: "-d -E -I -J -L -n -P -R -S -s -e -i -l --delimiter --max-args --max-chars --max-procs --eof --max-lines --replace",
			Reads:  "-a --arg-file", Attached: "-e -i -l --eof --max-lines --replace",
		},
		Launch: Launch{Feeds: true, Placeholder: "-I -J -i --replace"},
		Examples: `
			read     ls | xargs -I{} -n1 echo {}
			run      echo -delete | xargs -I{} -L1 find .`,
	},
}
