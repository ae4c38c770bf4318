package catalog

// interpreterPrograms are the interpreters that have no file of their own.
var interpreterPrograms = []Program{
	{
		Names: "perl", Versioned: true, Syntax: NoAbbreviations, Operands: Script, VersionReads: true,
		Options: Options{
			// Only digits belong to -0 and -l, and more letters may follow them, as in -0777pi.
			Flags:      "-0 -1 -2 -3 -4 -5 -6 -7 -a -c -f -g -h -l -n -p -s -t -T -U -v -V -w -W -X" + helpAndVersion,
			RiskyFlags: "-S -u", Editing: "-i", Values: "-C -D", Inline: "-e -E",
			// The values of -d, -F, -m and -M become part of the program's text.
			Risky:    "-d -F -I -m -M -x",
			Attached: "-C -d -D -F -i -m -M -x",
		},
		Examples: `
			always   perl tools/gen.pl
			covers   perl tools/gen.pl --fast
			asks     perl -Mhelper tools/gen.pl
			always   perl -0pi -e 's/a/b/' a.txt
			asks     perl -0pi -e 'unlink @ARGV' a.txt`,
	},
	{
		// The script may follow -f. A setting can load code, as auto_prepend_file does.
		Names: "php", Versioned: true, Syntax: NoAbbreviations, Operands: Script, VersionReads: true,
		Options: Options{
			Flags:      "-e -f -h -H -i -l -m -n -q -s -v -w --file --info --ini --modules --no-php-ini --syntax-check" + helpAndVersion,
			RiskyFlags: "-a --interactive", Values: "--rc --re --rf --ri --rz",
			Inline: "-B -E -r -R --process-begin --process-code --process-end --run",
			Risky:  "-c -d -F -S -t -z --define --docroot --php-ini --process-file --server --zend-extension",
		},
		Examples: `
			always   php tools/gen.php
			covers   php tools/gen.php --fast
			asks     php -d auto_prepend_file=helper.php tools/gen.php
			always   php artisan test
			covers   php artisan test --filter Order
			asks     php artisan migrate:fresh`,
	},
	{
		Names: "lua luajit", Versioned: true, Operands: Script,
		Options: Options{Flags: "-E -v -W", RiskyFlags: "-b -i", Values: "-O", Inline: "-e", Risky: "-j -l", Attached: "-O"},
		Examples: `
			always   lua tools/gen.lua
			asks     lua -e 'print(1)'`,
	},
	{Names: "tclsh", Versioned: true, Syntax: SingleDash, Operands: Script, Options: Options{Values: "-encoding"}},
	{Names: "osascript", Operands: Script, Options: Options{RiskyFlags: "-i", Values: "-l -s", Inline: "-e"}},
	{
		Names: "rscript", Syntax: NoAbbreviations, Operands: Script,
		Options: Options{
			Flags: "--no-environ --no-init-file --no-restore --no-save --no-site-file --restore --save --vanilla --verbose" +
				helpAndVersion,
			Inline: "-e", Risky: "--default-packages", Attached: "--default-packages",
		},
	},
	{
		Names: "julia", Versioned: true, Operands: Script,
		Options: Options{
			Flags: "-h -q -v --quiet" + helpAndVersion, RiskyFlags: "-i --interactive",
			Values:   "-C -g -O -p -t --color --cpu-target --optimize --procs --startup-file --threads",
			Inline:   "-e -E -m --eval --module --print",
			Risky:    "-H -J -L --home --load --machine-file --project --sysimage",
			Attached: "-g -O --optimize --project",
		},
	},

	// Shells whose language is not read.
	{
		Names: "fish", Operands: Script,
		Options: Options{
			Flags: "-h -l -n -N -P -v --login --no-config --no-execute --private" + helpAndVersion, RiskyFlags: "-i --interactive",
			Values: "-d -f --debug --features", Writes: "-o -p --debug-output --profile --profile-startup",
			RunsUnseen: "-c -C --command --init-command",
		},
		Examples: `
			danger   fish -c 'rm -rf ~'
			run      fish setup.fish`,
	},
	{
		Names: "csh tcsh", Operands: Script,
		Options: Options{Flags: "-b -e -f -l -m -n -v -V -x -X" + helpAndVersion, RiskyFlags: "-i -s -t", RunsUnseen: "-c"},
	},
}
