package catalog

// systemPrograms ask about the machine, or control its processes.
var systemPrograms = []Program{
	// These touch no file, whatever their arguments.
	{
		Names:  "sleep uname whoami id groups logname nproc which expr tty cal getconf locale sw_vers",
		Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
		Examples: `
			read     sleep 2
			read     uname -a
			read     whoami
			read     id -u
			read     groups
			read     logname
			read     nproc
			read     which go
			read     whereis go
			read     expr 4 / 2
			read     tty
			read     cal
			read     getconf PAGESIZE
			read     locale
			read     sw_vers
			read     uuidgen`,
	},
	{Names: "whereis", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName, Options: Options{RiskyFlags: "-B -M -S"}},
	{
		Names: "uuidgen", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName, Options: Options{Writes: "-o"},
		Examples: `
			# FreeBSD's writes a file.
			outside  uuidgen -o /etc/hosts`,
	},

	// These touch no file, unless an operand makes them do something else.
	{
		Names: "arch", Effect: Reads, Operands: NoOperands,
		Examples: `
			read     arch
			run      arch -x86_64 ./x
			run      arch ./x`,
	}, // On macOS it starts its operands.
	{
		Names: "hostname", Effect: Reads, Operands: NoOperands,
		Options: Options{Flags: "-A -a -d -f -I -i -s --all-ip-addresses --domain --fqdn --ip-address --long --short" + helpAndVersion},
		Examples: `
			read     hostname
			read     hostname -s
			run      hostname other
			run      hostname -F name
			run      hostname --file=name`,
	},
	{
		// An operand sets the clock unless it starts with "+", or follows BSD's -j.
		Names: "date gdate", Effect: Reads, Operands: Formats,
		Options: Options{
			Flags:  "-j -R -u --debug --rfc-email --universal --utc" + helpAndVersion,
			Values: "-d -I -v --date --iso-8601 --rfc-3339", Reads: "-f -r --file --reference", Risky: "-s --set",
			Attached: "-I --iso-8601", Listing: "-j",
		},
		Examples: `
			read     date
			read     date +%s
			read     date -u +%Y-%m-%dT%H:%M:%SZ
			read     date -Iseconds
			read     date -d yesterday '+%A %d'
			outside  date -f /etc/passwd
			run      date --ref=/etc/passwd
			run      date -s tomorrow
			run      date --se=tomorrow
			run      date +%s -s tomorrow
			run      date 010100002030
			run      date -I 010100002030
			run      date +%s 010100002030
			read     date -v -1d +%F
			run      date -d 0 01010000
			run      date 01010000 -j`,
	},

	// These read the processes, the environment or the machine.
	{
		Names: "ps pidof pstree free uptime vm_stat", Effect: Reads, Service: true, AnyOption: true, Operands: Words, Keep: KeepName,
		// With "e" among BSD's letters, or with -E on macOS, ps shows each process's environment.
		Dangers: []Danger{{Reason: PrintsEnvironment, Check: ShowsProcessVariables, Guards: true}},
		Examples: `
			outside  ps aux
			outside  ps -eo pid,command
			outside  pidof node
			outside  pstree
			outside  printenv PATH
			outside  free -h
			outside  uptime
			outside  vm_stat
			guarded  ps auxe
			guarded  ps -E`,
	},
	{
		Names: "printenv", Effect: Reads, Service: true, AnyOption: true, Operands: Words, Keep: KeepName,
		Dangers: printsEnvironment(PrintsVariables),
		Examples: `
			outside  printenv PATH
			guarded  printenv
			guarded  printenv GITHUB_TOKEN`,
	},
	{
		Names: "pgrep", Effect: Reads, Service: true, AnyOption: true, Operands: Words, Keep: KeepName,
		Options: Options{Values: "-d -G -g -O -P -r -s -t -U -u", Reads: "-F --pidfile"},
		Examples: `
			outside  pgrep -fl node`,
	},
	{
		// On some systems -D writes a cache of devices.
		Names: "lsof", Effect: Reads, Service: true, Operands: Words,
		Options: Options{
			Flags:  "-a -b -h -l -N -n -P -R -t -U -V -v -w",
			Values: "-c -d -F -g -i -p -s -u", Risky: "-D", Attached: "-F -g -i -s",
		},
		Examples: `
			outside  lsof -nP -i :3000
			outside  lsof -ti:3000
			run      lsof -Db/etc/a`,
	},
	{
		Names: "ss", Effect: Reads, Service: true, Operands: Words,
		Options: Options{
			Flags: "-4 -6 -a -e -H -i -l -m -n -O -o -p -r -s -t -u -w -x --all --listening --no-header --numeric --processes " +
				"--summary --tcp --udp --unix" + helpAndVersion,
			Values: "-A -f --family --query", Reads: "-F --filter", Writes: "-D --diag", RiskyFlags: "-K --kill",
		},
		Examples: `
			outside  ss -ltnp
			outside  ss -D /etc/a
			run      ss -K dport 22
			run      ss -tK
			run      ss --ki`,
	},
	{
		Names: "netstat", Effect: Reads, Service: true, Operands: Words,
		Options: Options{Flags: "-4 -6 -a -e -i -l -n -o -p -r -s -t -u -v -W -x" + helpAndVersion, Values: "-f"},
		Examples: `
			outside  netstat -an
			run      netstat -z`,
	},
	{
		Names: "systemctl", Inherited: true, Order: OptionsAnywhere, VersionReads: true,
		Options: Options{
			Flags:  "-a -l -q --all --failed --full --no-legend --no-pager --plain --quiet --system --user --value",
			Values: "-n -o -p -t --lines --output --property --state --type", Risky: "-H -M --host --machine --root",
			Skipped: "--no-pager",
		},
		Examples: `
			run      systemctl restart nginx`,
		Subcommands: []Program{
			{
				Names:  "status show cat is-active is-enabled is-failed list-units list-unit-files list-timers list-dependencies",
				Effect: Reads, Service: true, Operands: Words,
				Examples: `
					outside  systemctl status nginx
					outside  systemctl --user is-active app
					run      systemctl status -H box nginx`,
			},
		},
	},
	{
		Names: "journalctl", Effect: Reads, Service: true, Operands: Words, Order: OptionsAnywhere,
		Options: Options{
			Flags:  "-a -b -e -f -k -l -q -r -x --boot --follow --no-pager --quiet --reverse --system --user --utc" + helpAndVersion,
			Values: "-n -o -p -S -t -U -u --cursor --identifier --lines --output --priority --since --unit --until",
			Texts:  "-g --grep", Reads: "-D --directory --file", Writes: "--cursor-file", Attached: "-n --lines",
			RiskyFlags: "--flush --rotate --setup-keys --update-catalog", Risky: "--vacuum-files --vacuum-size --vacuum-time",
		},
		Examples: `
			outside  journalctl -u nginx -n 50 --no-pager
			run      journalctl --vacuum-time=1s
			run      journalctl --rot`,
	},
	{
		Names: "launchctl",
		Examples: `
			run      launchctl load a.plist`,
		Subcommands: []Program{
			{
				Names: "list print version", Effect: Reads, Service: true, Operands: Words,
				Examples: `
					outside  launchctl list`,
			},
		},
	},

	// Their arguments choose what is stopped or started.
	{
		Names: "kill pkill killall open xdg-open", Operands: Words,
		Examples: `
			run      kill 1234
			run      pkill node
			run      killall node
			run      open a.html`,
	},
}
