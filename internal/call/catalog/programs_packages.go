package catalog

// packagePrograms are the system's package managers. A subcommand that is not listed is remembered whole.
var packagePrograms = []Program{
	{
		// A setting given with -o or -c can be a command to run.
		Names: "apt apt-cache apt-get", Inherited: true, Order: OptionsAnywhere, VersionReads: true,
		Options: Options{
			Flags: "-a -n -q --all-versions --full --installed --manual-installed --names-only --quiet --upgradable",
			Risky: "-c -o --config-file --option", Writes: "-p --pkg-cache --src-cache",
		},
		Examples: `
			run      apt install jq
			run      apt-get update`,
		Subcommands: []Program{
			{
				Names: "list show showpkg search policy madison depends rdepends pkgnames", Effect: Reads, Service: true, Operands: Words,
				Examples: `
					outside  apt list --installed
					outside  apt-cache policy jq
					run      apt list -o Dir::Bin::dpkg=./x
					run      apt-cache -c a.conf show jq`,
			},
		},
	},
	{
		// An option chooses what it does, and only those that ask are listed as flags.
		Names: "dpkg dpkg-query", Effect: Reads, Service: true, Syntax: NoAbbreviations, Operands: Words,
		Options: Options{
			Flags: "-L -l -S -s -W --get-selections --list --listfiles --no-pager --print-architecture --search --show --status" + helpAndVersion,
			Texts: "-f --showformat", Writes: "--log", Runs: "--post-invoke --pre-invoke --status-logger",
		},
		Examples: `
			outside  dpkg -l
			outside  dpkg -L jq
			outside  dpkg-query -W -f '${Version}' jq
			run      dpkg -i a.deb
			run      dpkg -P jq
			run      dpkg -l --pre-invoke=./x`,
	},
	{
		Names: "dnf yum apk", Inherited: true, Order: OptionsAnywhere,
		Options: Options{Flags: "-q --available --installed --quiet", Risky: "-c --config --setopt"},
		Examples: `
			run      apk add jq`,
		Subcommands: []Program{
			{
				Names: "list info search provides repolist", Effect: Reads, Service: true, Operands: Words,
				Examples: `
					outside  dnf list --installed
					outside  yum info jq
					outside  apk search jq
					run      dnf list --setopt=pluginpath=.`,
			},
		},
	},
	{
		// An operand may be the path of a formula, which is Ruby that brew then runs.
		Names: "brew", Order: OptionsAnywhere, VersionReads: true,
		Examples: `
			run      brew install jq`,
		Subcommands: []Program{
			{
				Names: "list ls leaves outdated config info deps", Effect: Reads, Service: true, Operands: NoOperands,
				Options: Options{Flags: "-1 --cask --formula --installed --tree --versions"},
				Examples: `
					outside  brew list --versions
					run      brew info ./a.rb`,
			},
			{
				Names: "search", Effect: Reads, Service: true, Operands: Words, Options: Options{Flags: "--cask --desc --formula"},
				Examples: `
					outside  brew search jq`,
			},
		},
	},
}
