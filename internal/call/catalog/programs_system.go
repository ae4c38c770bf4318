package catalog

// systemPrograms ask about the machine, control its processes, or hold a session.
var systemPrograms = []Program{
	// These touch no file, whatever their arguments.
	{
		Names:  "sleep uname whoami id groups logname nproc which whereis expr tty cal getconf locale sw_vers uuidgen",
		Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
	},

	// These touch no file, unless an operand makes them do something else.
	{Names: "arch", Effect: Reads, Operands: NoOperands}, // On macOS it starts its operands.
	{
		Names: "hostname", Effect: Reads, Operands: NoOperands,
		Options: Options{Flags: "-A -a -d -f -I -i -s --all-ip-addresses --domain --fqdn --ip-address --long --short" + helpAndVersion},
	},
	{
		// An operand sets the clock unless it starts with "+", which an entry cannot say.
		// So the usual formats are listed, and any format may follow -d or BSD's -j.
		Names: "date gdate", Effect: Reads, Operands: Formats,
		Options: Options{
			Flags:  "-j -R -u --debug --rfc-email --universal --utc" + helpAndVersion,
			Values: "-d -I -v --date --iso-8601 --rfc-3339", Reads: "-f -r --file --reference", Spelled: "-s --set",
			Attached: "-I --iso-8601", Listing: "-d -j --date",
		},
	},

	// These read the processes, the environment or the machine.
	{Names: "ps pidof pstree printenv free uptime vm_stat", Effect: Reads, Service: true, AnyOption: true, Operands: Words, Keep: KeepName},
	{
		Names: "pgrep", Effect: Reads, Service: true, AnyOption: true, Operands: Words, Keep: KeepName,
		Options: Options{Values: "-d -G -g -O -P -r -s -t -U -u", Reads: "-F --pidfile"},
	},
	{
		// On some systems -D writes a cache of devices.
		Names: "lsof", Effect: Reads, Service: true, Operands: Words,
		Options: Options{
			Flags:  "-a -b -h -l -N -n -P -R -t -U -V -v -w",
			Values: "-c -d -F -g -i -p -s -u", Spelled: "-D", Attached: "-F -g -i -s",
		},
	},
	{
		Names: "ss", Effect: Reads, Service: true, Operands: Words,
		Options: Options{
			Flags: "-4 -6 -a -e -H -i -l -m -n -O -o -p -r -s -t -u -w -x --all --listening --no-header --numeric --processes " +
				"--summary --tcp --udp --unix" + helpAndVersion,
			Values: "-A -f --family --query", Reads: "-F --filter", Writes: "-D --diag", SpelledFlags: "-K --kill",
		},
	},
	{
		Names: "netstat", Effect: Reads, Service: true, Operands: Words,
		Options: Options{Flags: "-4 -6 -a -e -i -l -n -o -p -r -s -t -u -v -W -x" + helpAndVersion, Values: "-f"},
	},
	{
		Names: "systemctl", Inherited: true,
		Options: Options{
			Flags:  "-a -l -q --all --failed --full --no-legend --no-pager --plain --quiet --system --user --value",
			Values: "-n -o -p -t --lines --output --property --state --type", Spelled: "-H -M --host --machine --root",
			Skipped: "--no-pager",
		},
		Subcommands: []Program{{
			Names:  "status show cat is-active is-enabled is-failed list-units list-unit-files list-timers list-dependencies",
			Effect: Reads, Service: true, Operands: Words,
		}},
	},
	{
		Names: "journalctl", Effect: Reads, Service: true, Operands: Words,
		Options: Options{
			Flags:  "-a -b -e -f -k -l -q -r -x --boot --follow --no-pager --quiet --reverse --system --user --utc" + helpAndVersion,
			Values: "-n -o -p -S -t -U -u --cursor --identifier --lines --output --priority --since --unit --until",
			Texts:  "-g --grep", Reads: "-D --directory --file", Writes: "--cursor-file", Attached: "-n --lines",
			SpelledFlags: "--flush --rotate --setup-keys --update-catalog", Spelled: "--vacuum-files --vacuum-size --vacuum-time",
		},
	},
	{Names: "launchctl", Subcommands: []Program{{Names: "list print version", Effect: Reads, Service: true, Operands: Words}}},

	// Their arguments choose what is stopped or started.
	{Names: "kill pkill killall open xdg-open", Operands: Words},

	// Terminal multiplexers.
	{
		// An operand may be ";" and another command, so a subcommand that reads takes none.
		// A format runs the shell for "#(cmd)", so no option that is expanded as one is
		// vouched for. In newer versions that includes the line numbers of capture-pane.
		Names: "tmux",
		Options: Options{
			Flags: "-2 -l -N -u -V", Values: "-L -S -T", Runs: "-c", Spelled: "-f", SpelledFlags: "-C -D", WritesHere: "-v",
		},
		Subcommands: []Program{
			{
				Names:  "list-sessions ls list-windows lsw list-panes lsp list-clients lsc list-buffers lsb has-session has",
				Effect: Reads, Service: true, Operands: NoOperands,
				Options: Options{Flags: "-a -s", Values: "-t", Spelled: "-F -f"},
			},
			{
				Names: "capture-pane capturep", Effect: Reads, Service: true, Operands: NoOperands,
				Options: Options{Flags: "-a -C -e -J -N -P -p -q -T", Values: "-t", Spelled: "-b -E -S"},
			},
			{Names: "save-buffer saveb", Operands: EditedFiles, Options: Options{Flags: "-a", Values: "-b"}},
			{Names: "load-buffer loadb", Operands: ReadFiles, Session: true, Options: Options{Flags: "-w", Values: "-b -t"}},
			{Names: "source-file source", Operands: ReadFiles, Session: true},
			{
				Names: "new-session new new-window neww split-window splitw respawn-pane respawn-window send-keys send " +
					"paste-buffer pasteb run-shell run if-shell if pipe-pane pipep display-message display",
				Operands: Words,
			},
		},
	},
	{
		// It lists by an option, and starts a shell with none, so it is never vouched for.
		Names: "screen", Syntax: SingleDash, Operands: Words,
		Options: Options{
			Flags: "-D -d -dm -list -ls -m -r -X -x", Values: "-dmS -h -p -S -T -t",
			Writes: "-Logfile", WritesHere: "-L", Runs: "-s", Spelled: "-c",
		},
	},

	// Sessions. Their own languages can write files and start a shell.
	{
		Names: "psql", Session: true, Operands: Words,
		Options: Options{
			Flags:  "-1 -A -a -E -e -H -l -n -q -t -W -w -X -x --csv --list --no-align --no-psqlrc --quiet --tuples-only" + helpAndVersion,
			Values: "-d -F -h -P -p -R -T -U -v --dbname --field-separator --host --port --pset --set --username --variable",
			Writes: "-L -o --log-file --output", Spelled: "-c -f --command --file",
		},
	},
	{
		Names: "mysql mariadb", Session: true, Operands: Words,
		Options: Options{
			Flags:  "-B -N -s -t -v --batch --silent --skip-column-names --table" + helpAndVersion,
			Values: "-D -h -P -p -S -u --database --host --password --port --socket --user",
			Writes: "--tee", Runs: "--pager", Attached: "-p --pager --password",
			Spelled: "-e --defaults-extra-file --defaults-file --execute --init-command --plugin-dir",
		},
	},
	{
		Names: "sqlite duckdb", Versioned: true, Session: true, Syntax: SingleDash, Operands: Words,
		Options: Options{
			Flags:  "-bail -batch -box -column -csv -header -json -line -list -markdown -noheader -readonly -table -version",
			Values: "-newline -nullvalue -separator", Spelled: "-c -cmd -f -init -s", SpelledFlags: "-A",
		},
	},
	{Names: "mongo mongosh", Session: true, Operands: Words, Options: Options{Spelled: "-f --eval --file"}},
	{
		Names: "redis-cli valkey-cli", Session: true, Syntax: NoAbbreviations, Operands: Words,
		Options: Options{Values: "-a -h -i -n -p -r -s -u", Writes: "--functions-rdb --rdb", Spelled: "--eval"},
	},
	{
		Names: "gdb", Session: true, Syntax: SingleDash, Operands: Words,
		Options: Options{
			Flags: "-args -batch -nx -q -quiet", Values: "-p -pid", Reads: "-c -core", Chdir: "-cd", SpelledFlags: "-write",
			Spelled: "-ex -iex -ix -x -command -eval-command -init-command -init-eval-command",
		},
	},
	{Names: "lldb", Session: true, Operands: Words},
	{Names: "ed", Session: true, Operands: EditedFiles, Options: Options{Flags: "-s", Texts: "-p --prompt"}},
	{
		Names: "ex vi vim nvim", Session: true, Operands: EditedFiles,
		Options: Options{Flags: "-E -e -N -n -R -s", Writes: "-i -W -w --log --startuptime", Spelled: "-c -S -U -u --cmd"},
	},
	{Names: "at batch", Session: true, Operands: Words, Options: Options{Values: "-q -t", Spelled: "-f"}},
	{Names: "crontab", Session: true, Operands: ReadFiles, Options: Options{Flags: "-l", SpelledFlags: "-e -r", Values: "-u"}},

	// The system's package managers. A subcommand that is not listed is remembered whole.
	{
		// A setting given with -o or -c can be a command to run.
		Names: "apt apt-cache apt-get", Inherited: true,
		Options: Options{
			Flags:   "-a -n -q --all-versions --full --installed --manual-installed --names-only --quiet --upgradable",
			Spelled: "-c -o --config-file --option", Writes: "-p --pkg-cache --src-cache",
		},
		Subcommands: []Program{
			{Names: "list show showpkg search policy madison depends rdepends pkgnames", Effect: Reads, Service: true, Operands: Words},
		},
	},
	{
		// An option chooses what it does, and only those that ask are listed as flags.
		Names: "dpkg dpkg-query", Effect: Reads, Service: true, Syntax: NoAbbreviations, Operands: Words,
		Options: Options{
			Flags: "-L -l -S -s -W --get-selections --list --listfiles --no-pager --print-architecture --search --show --status" + helpAndVersion,
			Texts: "-f --showformat", Writes: "--log", Runs: "--post-invoke --pre-invoke --status-logger",
		},
	},
	{
		Names: "dnf yum apk", Inherited: true,
		Options:     Options{Flags: "-q --available --installed --quiet", Spelled: "-c --config --setopt"},
		Subcommands: []Program{{Names: "list info search provides repolist", Effect: Reads, Service: true, Operands: Words}},
	},
	{
		// An operand may be the path of a formula, which is Ruby that brew then runs.
		Names: "brew",
		Subcommands: []Program{
			{
				Names: "list ls leaves outdated config info deps", Effect: Reads, Service: true, Operands: NoOperands,
				Options: Options{Flags: "-1 --cask --formula --installed --tree --versions"},
			},
			{Names: "search", Effect: Reads, Service: true, Operands: Words, Options: Options{Flags: "--cask --desc --formula"}},
		},
	},
}
