package catalog

// sessionPrograms hold a session: terminal multiplexers, database clients, debuggers and editors.
var sessionPrograms = []Program{
	// Terminal multiplexers.
	{
		// An operand may be ";" and another command, so a subcommand that reads takes none.
		// A format runs the shell for "#(cmd)", so an option that is expanded as one is no
		// read. In newer versions, so are the line numbers of capture-pane unless they are numbers.
		Names: "tmux",
		Options: Options{
			Flags: "-2 -l -N -u -V", Values: "-L -S -T", Runs: "-c", Risky: "-f", RiskyFlags: "-C -D", WritesHere: "-v",
		},
		Examples: `
			run      tmux
			run      tmux -c ./x
			run      tmux kill-session -t a`,
		Subcommands: []Program{
			{
				Names:  "list-sessions ls list-windows lsw list-panes lsp list-clients lsc list-buffers lsb has-session has",
				Effect: Reads, Service: true, Operands: NoOperands,
				Options: Options{Flags: "-a -s", Values: "-t", Risky: "-F -f"},
				Examples: `
					outside  tmux ls
					outside  tmux list-windows -a
					outside  tmux -L work has-session -t a
					run      tmux ls \; kill-server
					run      tmux has-session -t 'a;' kill-server
					run      tmux ls -F '#(./x)'
					run      tmux list-panes -f '#(./x)'
					run      tmux -f a.conf ls
					run      tmux -C ls`,
			},
			{
				Names: "capture-pane capturep", Effect: Reads, Service: true, Operands: NoOperands,
				Options:      Options{Flags: "-a -C -e -J -N -P -p -q -T", Values: "-E -S -t", Risky: "-b"},
				UnsafeValues: []UnsafeValue{{Of: "-E -S", Pattern: `[^-0-9]`}},
				Examples: `
					outside  tmux capture-pane -pt a:0
					run      tmux capture-pane -p -S '#(./x)'
					outside  tmux capture-pane -p -t a:1 -S -200
					run      tmux capture-pane -p -S '#(./x)'`,
			},
			{Names: "save-buffer saveb", Operands: EditedFiles, Options: Options{Flags: "-a", Values: "-b"}},
			{Names: "load-buffer loadb", Operands: ReadFiles, Session: true, Options: Options{Flags: "-w", Values: "-b -t"}},
			{Names: "source-file source", Operands: ReadFiles, Session: true},
			{
				Names: "new-session new new-window neww split-window splitw respawn-pane respawn-window run-shell run pipe-pane pipep",
				Role:  Launcher, Operands: Command, Launch: Launch{Joins: true},
				Options: Options{Flags: "-A -a -b -D -d -E -h -k -P -v", Values: "-l -n -p -s -t -x -y", Risky: "-c -e -F"},
				Examples: `
					run      tmux new -d ./x
					deny     tmux new-session -d -s a 'rm -rf ~'`,
			},
			{
				Names:    "send-keys send paste-buffer pasteb if-shell if display-message display",
				Operands: Words,
				Examples: `
					run      tmux display-message -p '#(./x)'
					run      tmux send-keys -t a ./x Enter`,
			},
		},
	},
	{
		// It lists by an option, and starts a shell with none, so it never counts as a read.
		Names: "screen", Syntax: SingleDash, Operands: Words,
		Options: Options{
			Flags: "-D -d -dm -list -ls -m -r -X -x", Values: "-dmS -h -p -S -T -t",
			Writes: "-Logfile", WritesHere: "-L", Runs: "-s", Risky: "-c",
		},
		Examples: `
			run      screen -dmS a ./x
			run      screen -X stuff x`,
	},

	// Sessions. Their own languages can write files and start a shell.
	{
		Names: "psql", Session: true, Operands: Words, VersionReads: true,
		Options: Options{
			Flags:  "-1 -A -a -E -e -H -l -n -q -t -W -w -X -x --csv --list --no-align --no-psqlrc --quiet --tuples-only" + helpAndVersion,
			Values: "-d -F -h -P -p -R -T -U -v --dbname --field-separator --host --port --pset --set --username --variable",
			Writes: "-L -o --log-file --output", Risky: "-c -f --command --file",
		},
		Examples: `
			run      psql -c 'select 1'`,
	},
	{
		Names: "mysql mariadb", Session: true, Operands: Words, VersionReads: true,
		Options: Options{
			Flags:  "-B -N -s -t -v --batch --silent --skip-column-names --table" + helpAndVersion,
			Values: "-D -h -P -p -S -u --database --host --password --port --socket --user",
			Writes: "--tee", Runs: "--pager", Attached: "-p --pager --password",
			Risky: "-e --defaults-extra-file --defaults-file --execute --init-command --plugin-dir",
		},
		Examples: `
			run      mysql -e 'select 1'`,
	},
	{
		Names: "sqlite duckdb", Versioned: true, Session: true, Syntax: SingleDash, Operands: Words, VersionReads: true,
		Options: Options{
			Flags:  "-bail -batch -box -column -csv -header -json -line -list -markdown -noheader -readonly -table -version",
			Values: "-newline -nullvalue -separator", Risky: "-c -cmd -f -init -s", RiskyFlags: "-A",
		},
		Examples: `
			run      sqlite3 a.db .tables`,
	},
	{Names: "mongo mongosh", Session: true, Operands: Words, Options: Options{Risky: "-f --eval --file"}},
	{
		Names: "redis-cli valkey-cli", Session: true, Syntax: NoAbbreviations, Operands: Words, VersionReads: true,
		Options: Options{Values: "-a -h -i -n -p -r -s -u", Writes: "--functions-rdb --rdb", Risky: "--eval"},
		Examples: `
			run      redis-cli ping`,
	},
	{
		Names: "gdb", Session: true, Syntax: SingleDash, Operands: Words, VersionReads: true,
		Options: Options{
			Flags: "-args -batch -nx -q -quiet", Values: "-p -pid", Reads: "-c -core", Chdir: "-cd", RiskyFlags: "-write",
			Risky: "-ex -iex -ix -x -command -eval-command -init-command -init-eval-command",
		},
		Examples: `
			run      gdb -batch -ex run ./x`,
	},
	{Names: "lldb", Session: true, Operands: Words},
	{
		Names: "ed", Session: true, Operands: EditedFiles, Options: Options{Flags: "-s", Texts: "-p --prompt"},
		Examples: `
			run      ed a`,
	},
	{
		Names: "ex vi vim nvim", Session: true, Operands: EditedFiles, VersionReads: true,
		Options: Options{Flags: "-E -e -N -n -R -s", Writes: "-i -W -w --log --startuptime", Risky: "-c -S -U -u --cmd"},
	},
	{Names: "at batch", Session: true, Operands: Words, Options: Options{Values: "-q -t", Risky: "-f"}},
	{
		Names: "crontab", Session: true, Operands: ReadFiles, Options: Options{Flags: "-l", RiskyFlags: "-e -r", Values: "-u"},
		Examples: `
			run      crontab jobs`,
	},
}
