package catalog

const prlimitResources = "-c -d -e -f -i -l -m -n -q -r -s -t -u -v -x -y --as --core --cpu --data --fsize --locks --memlock " +
	"--msgqueue --nice --nofile --nproc --rss --rtprio --rttime --sigpending --stack"

// launcherPrograms start another program under a lock, a limit, a tracer or an
// environment. A language's own launchers are with its other tools.
var launcherPrograms = []Program{
	{Names: "chronic unbuffer", Role: Launcher, Operands: Command},
	{
		Names: "busybox toybox", Role: Launcher, Operands: Command,
		Options: Options{Flags: "--help --list --list-full", RiskyFlags: "--install"},
		Launch:  Launch{Idle: "--help --install --list --list-full"},
		Examples: `
			run      busybox cat a`,
	},
	{
		Names: "flock", Role: Launcher, Operands: Command,
		Options: Options{
			Flags:  "-e -F -n -o -s -u -x --close --exclusive --nb --no-fork --nonblock --shared --unlock --verbose" + helpAndVersion,
			Values: "-c -E -w --command --conflict-exit-code --timeout --wait",
		},
		Launch: Launch{Before: 1, Line: "-c --command"},
		Examples: `
			run      flock a.lock cat a
			run      flock -c ./x a.lock`,
	},
	{
		Names: "gtimeout", Role: Launcher, Operands: Command,
		Options: Options{Flags: "-f -p -v --foreground --preserve-status --verbose" + helpAndVersion, Values: "-k -s --kill-after --signal"},
		Launch:  Launch{Before: 1},
		Examples: `
			run      gtimeout 5 ls`,
	},
	{
		Names: "caffeinate", Role: Launcher, Operands: Command, Options: Options{Flags: "-d -i -m -s -u", Values: "-t -w"},
		Examples: `
			run      caffeinate -i ls`,
	},

	{
		// It runs a command and shortens the output. A few subcommands take the command as their words.
		Names: "rtk", Order: OptionsFirst, Launch: Launch{Unknown: true, OnlyWraps: true},
		Options: Options{Flags: "-u -v --skip-env --ultra-compact --verbose" + helpAndVersion},
		Subcommands: []Program{
			{Names: "proxy", Role: Launcher, Operands: Command},
			{Names: "err run summary test", Role: Launcher, Operands: Command, Launch: Launch{Joins: true}},
			{Names: "read json log smart", Operands: ReadFiles},
		},
		Examples: `
			deny     rtk proxy rm -rf ~
			danger   rtk git reset --hard
			always   rtk git push origin a
			covers   rtk git push origin b
			asks     rtk git rebase main
			always   rtk cat a
			asks     rtk cat /etc/shadow`,
	},

	// Limits and privileges.
	{
		Names: "prlimit", Role: Launcher, Operands: Command,
		Options: Options{Flags: "--noheadings --raw --verbose" + helpAndVersion, Values: "-o -p --output --pid " + prlimitResources, Attached: prlimitResources},
		Launch:  Launch{Idle: "-p --pid"},
		Examples: `
			danger   prlimit --nofile=64 git push -f`,
	},
	{
		Names: "setpriv", Role: Launcher, Operands: Command,
		Options: Options{
			Flags: "-d --clear-groups --dump --init-groups --keep-groups --nnp --no-new-privs --reset-env" + helpAndVersion,
			Values: "--ambient-caps --apparmor-profile --bounding-set --egid --euid --groups --inh-caps --pdeathsig --regid --reuid " +
				"--rgid --ruid --securebits --selinux-label",
		},
		Examples: `
			deny     setpriv --reuid 1000 rm -rf /`,
	},
	{
		Names: "chroot", Role: Launcher, Operands: Command, Launch: Launch{Before: 1, Remote: true},
		Options: Options{Flags: "--skip-chdir" + helpAndVersion, Values: "-G -g -u --groups --userspec"},
		Examples: `
			deny     chroot / rm -rf /`,
	},
	{Names: "gosu su-exec setuidgid", Role: Launcher, Operands: Command, Launch: Launch{Before: 1}},
	{
		Names: "catchsegv cpulimit dbus-run-session eatmydata fakeroot firejail linux32 linux64 nsenter numactl proxychains " +
			"proxychains4 rlwrap runuser sandbox-exec sshpass systemd-inhibit systemd-run torsocks valgrind",
		Role: Launcher, Operands: Command,
		Examples: `
			deny     fakeroot rm -rf /
			danger   systemd-run --user --scope git push --force
			danger   nsenter -t 1 -m reboot`,
	},

	// Scheduling.
	{
		Names: "ionice", Role: Launcher, Operands: Command,
		Options: Options{Flags: "-t --ignore" + helpAndVersion, Values: "-c -n -P -p -u --class --classdata --pgid --pid --uid"},
		Launch:  Launch{Idle: "-P -p -u --pgid --pid --uid"},
		Examples: `
			run      ionice -c3 cat a`,
	},
	{
		Names: "chrt", Role: Launcher, Operands: Command,
		Options: Options{
			Flags: "-a -b -d -f -i -m -o -p -R -r -v --all-tasks --batch --deadline --fifo --idle --max --other --pid " +
				"--reset-on-fork --rr --verbose" + helpAndVersion,
			Values: "-D -P -T --sched-deadline --sched-period --sched-runtime",
		},
		Launch: Launch{Before: 1, OnlyNumber: true, Idle: "-m -p --max --pid"},
		Examples: `
			run      chrt -i 0 ls
			deny     chrt --other rm -rf ~
			deny     chrt -f 10 rm -rf ~`,
	},
	{
		Names: "taskset", Role: Launcher, Operands: Command,
		Options: Options{Flags: "-a -c -p --all-tasks --cpu-list --pid" + helpAndVersion},
		Launch:  Launch{Before: 1, Idle: "-p --pid"},
		Examples: `
			run      taskset -c 0 ls`,
	},

	// Namespaces.
	{
		// A file given to a namespace's long option is mounted over.
		Names: "unshare", Role: Launcher, Operands: Command,
		Options: Options{
			Flags: "-C -c -f -i -m -n -p -r -T -U -u --fork --keep-caps --map-auto --map-current-user --map-root-user" + helpAndVersion,
			Values: "-G -S --boottime --kill-child --map-group --map-groups --map-user --map-users --monotonic --mount-proc " +
				"--propagation --setgid --setgroups --setuid",
			Writes: "--cgroup --ipc --mount --net --pid --time --user --uts", Chdir: "-w --wd", Risky: "-R --root",
			Attached: "--cgroup --ipc --kill-child --mount --mount-proc --net --pid --time --user --uts",
		},
		Launch: Launch{Elsewhere: "-R --root"},
		Examples: `
			run      unshare -r ls`,
	},

	// Tracers and recorders.
	{
		Names: "strace", Role: Launcher, Operands: Command,
		Options: Options{
			Flags: "-A -C -c -D -d -f -i -k -n -q -r -T -t -v -w -x -Y -y -Z -z --failed-only --follow-forks --no-abbrev " +
				"--output-append-mode --output-separately --seccomp-bpf --successful-only --summary --summary-only" + helpAndVersion,
			Values: "-a -b -e -I -O -P -p -S -s -U -X --attach --columns --signal --status --string-limit --trace --trace-path",
			Writes: "-o --output", Piped: "-o --output", Risky: "-E -u --env --fault --inject --user",
		},
		Examples: `
			run      strace -o log ls
			deny     strace -o '|rm -rf ~' ls`,
	},
	{
		Names: "ltrace", Role: Launcher, Operands: Command,
		Options: Options{
			Flags:  "-b -C -c -f -i -L -r -S -T -t --demangle --no-signals" + helpAndVersion,
			Values: "-A -a -D -e -l -n -p -s -w -x --align --debug --indent --library",
			Reads:  "-F --config", Writes: "-o --output", Risky: "-u",
		},
		Examples: `
			run      ltrace ls`,
	},
	{
		// The first operand is the log. BSD has the command after it, and Linux in -c.
		Names: "script", Role: Launcher, Operands: Command,
		Options: Options{
			Flags:  "-a -d -e -F -f -k -q -r --append --flush --force --quiet --return" + helpAndVersion,
			Values: "-c -E -m -o --command --echo --logging-format --output-limit",
			Writes: "-B -I -O -T --log-in --log-io --log-out --log-timing --timing", Attached: "--timing",
		},
		Launch: Launch{Before: 1, Line: "-c --command"},
		Examples: `
			run      script -qc ls log`,
	},
	{
		Names: "xvfb-run", Role: Launcher, Operands: Command,
		Options: Options{
			Flags:  "-a -d -l --auto-display --auto-servernum --help --listen-tcp",
			Values: "-n -p -w --server-num --wait --xauth-protocol",
			Writes: "-e -f --auth-file --error-file", Risky: "-s --server-args",
		},
		Examples: `
			run      xvfb-run -a ls`,
	},

	// These give their words to a shell.
	{
		Names: "watch", Role: Launcher, Operands: Command,
		Options: Options{
			Flags:  "-b -C -c -e -g -p -r -t -w -x --beep --chgexit --color --errexit --exec --no-title --no-wrap --precise" + helpAndVersion,
			Values: "-d -n -q --differences --equexit --interval", Attached: "-d --differences",
		},
		Launch: Launch{Joins: true},
		Examples: `
			run      watch -n 1 ls`,
	},
	{
		// Many of its options take Perl. With no command, each line of its input is one.
		Names: "parallel", Role: Launcher, Operands: Command, Session: true,
		Options: Options{
			Flags: "-0 -k -m -q -r -t -u -v -X -x --bar --compress --dry-run --eta --group --keep-order --lb --line-buffer --link " +
				"--no-notice --no-run-if-empty --null --pipe --plus --progress --quote --shuf --tag --ungroup --verbose " +
				"--will-cite --xargs" + helpAndVersion,
			Values: "-C -d -E -I -j -L -N -n -P -s --block --colsep --delay --delimiter --halt --jobs --max-args --max-chars " +
				"--max-procs --retries --timeout",
			Reads: "-a --arg-file", Writes: "--jl --joblog --res --results --tmpdir",
			Runs:       "--compress-program --decompress-program --limit --ssh",
			Risky:      "-J -S --profile --slf --sshlogin --sshloginfile --tagstring --template --tmpl --wd --workdir",
			RunsUnseen: "--bin --filter --group-by --rpl --shard",
		},
		Launch: Launch{Joins: true, Feeds: true, Placeholder: "-I", Elsewhere: "-S --slf --sshlogin --sshloginfile --wd --workdir"},
		Examples: `
			run      parallel cat ::: a b`,
	},

	// Managers of environments. Even their listings load the project's configuration or
	// its plugins, which can run commands, so none is said to read.
	{
		Names: "direnv",
		Subcommands: []Program{
			{
				Names: "exec", Role: Launcher, Operands: Command, Launch: Launch{Before: 1},
				Examples: `
					run      direnv exec . ls`,
			},
			{Names: "status version", Operands: Words, Keep: KeepName},
		},
	},
	{
		Names: "mise rtx", Syntax: NoAbbreviations, Inherited: true, DenySubcommand: true, ShortValue: DropsEquals,
		Options: Options{
			Flags:  "-h -q -v -y --help --locked --no-config --no-env --no-hooks --quiet --raw --silent --verbose --yes",
			Values: "-j --jobs --output", Chdir: "-C --cd", Risky: "-E --env", Skipped: "-q -v --quiet --silent --verbose",
		},
		Subcommands: []Program{
			{
				Names: "exec x", Role: Launcher, Operands: Command, Open: true,
				Options: Options{
					Flags:  "--deny-all --deny-env --deny-net --deny-read --deny-write --fresh-env --no-prepare",
					Values: "-c --allow-env --allow-net --allow-read --allow-write --command",
				},
				Launch: Launch{Dashes: true, Line: "-c --command"},
				Examples: `
					run      mise exec -- ls`,
			},
			miseRun,
			{
				Names: "tasks task t",
				Subcommands: []Program{
					miseRun,
					{Names: "ls info deps validate", Operands: Words, Keep: KeepName},
				},
			},
			{
				Names:    "ls list ls-remote current latest outdated which where bin-paths registry search version v",
				Operands: Words, Keep: KeepName,
				Examples: `
					run      mise ls`,
			},
		},
	},
	{
		Names: "asdf",
		Subcommands: []Program{
			{
				Names: "exec", Role: Launcher, Operands: Command,
				Examples: `
					run      asdf exec ls`,
			},
			{Names: "list current latest which where info version", Operands: Words, Keep: KeepName},
		},
	},
	{
		// Its operands are files or packages, so only an option gives the command.
		Names: "nix-shell", Role: Launcher, Syntax: NoAbbreviations, Operands: Command,
		Options: Options{
			Flags: "-p --packages --pure --quiet" + helpAndVersion, RiskyFlags: "-E --arg --argstr --expr --option",
			Values: "-A --attr --command --keep --run", Risky: "-I",
		},
		Launch: Launch{Dashes: true, Line: "--command --run"},
		Examples: `
			run      nix-shell --run ls`,
	},
	{
		Names: "nix", Syntax: NoAbbreviations, Inherited: true,
		Options: Options{
			Flags: "-L --impure --offline --print-build-logs --quiet", RiskyFlags: "--accept-flake-config --option --override-input",
			Values: "--experimental-features --extra-experimental-features", Risky: "-f -I --expr --file",
		},
		Subcommands: []Program{
			{
				Names: "develop shell", Role: Launcher, Operands: Command,
				Options: Options{Flags: "-i --ignore-environment", Values: "-c -k --command --keep", Writes: "--profile"},
				Launch:  Launch{Dashes: true, Module: "-c --command"},
				Examples: `
					run      nix develop -c ls`,
			},
		},
	},
}

// miseRun is both "mise run" and "mise tasks run".
var miseRun = Program{
	Names: "run r", Operands: Words, Keep: KeepNext, TaskSeparator: ":::",
	Options: Options{
		Flags: "-c -f -n -r -S --continue-on-error --deny-all --deny-env --deny-net --deny-read --deny-write --dry-run --force " +
			"--fresh-env --no-cache --no-prepare --no-timings --skip-deps --skip-tools",
		Values: "-o --allow-env --allow-net --allow-read --allow-write --timeout", Runs: "-s --shell", Risky: "-t --tool",
	},
	Examples: `
		run      mise run lint
		always   mise run test
		covers   mise run test -- -v
		asks     mise run test ::: deploy`,
}
