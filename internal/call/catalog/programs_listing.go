package catalog

// listingPrograms list files and describe them.
var listingPrograms = []Program{
	// These only read or print, whatever their arguments.
	{
		Names: "basename dirname", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
		Examples: `
			read     basename /etc/passwd
			read     dirname /etc/passwd`,
	},
	{
		Names: "readlink zipinfo", Effect: Reads, NamesOnly: true, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Examples: `
			read     readlink -f a
			read     zipinfo a.zip
			outside  readlink /etc/localtime
			outside  zipinfo /tmp/a.zip`,
	},
	{
		Names: "realpath", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options:   Options{Values: "--relative-base --relative-to"},
		NamesOnly: true,
		Examples: `
			read     realpath --relative-to=src a.go
			outside  realpath /etc/localtime`,
	},
	{
		Names: "ls", Effect: Reads, AnyOption: true, Operands: ReadFiles, Dir: DefaultDir, Folders: true, Keep: KeepName,
		Options: Options{
			Values: "-D -T -w --block-size --format --indicator-style --quoting-style --sort --tabsize --time --time-style --width",
			Texts:  "-I --hide --ignore", Attached: "-D -I -T -w",
		},
		NamesOnly: true,
		Examples: `
			read     ls
			read     ls -la src
			read     ls -R
			read     ls --color=never --sort time src
			outside  ls /etc
			outside  ls ..
			outside  ls -I /etc
			outside  ls -T /etc
			outside  ls -w /etc
			outside  ls -D /etc
			outside  ls --color /etc`,
	},
	{
		Names: "stat", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options:   Options{Values: "--cached", Texts: "-c -f -t --format --printf", Attached: "-f -t"},
		NamesOnly: true,
		Examples: `
			read     stat a.go
			read     stat -c '%s /%n' a.go
			read     stat -f %z a.go
			outside  stat -f /etc
			outside  stat -t /etc/passwd
			outside  stat -f%Sc /etc/passwd`,
	},
	{
		Names: "du", Effect: Reads, AnyOption: true, Operands: ReadFiles, Dir: DefaultDir, Folders: true, Keep: KeepName,
		Options: Options{
			Values: "-B -d -t --block-size --max-depth --threshold --time --time-style", Texts: "-I --exclude",
			Reads: "-X --exclude-from", Unsafe: "--files0-from", Attached: "--files0-from --time",
		},
		NamesOnly: true,
		Examples: `
			read     du -sh
			read     du -d 1 src
			outside  du -sh ~
			outside  du --time /etc
			outside  du -X /etc/passwd
			run      du --files0-from=list
			run      du --files list`,
	},
	{
		Names: "df", Effect: Reads, AnyOption: true, Operands: ReadFiles, Folders: true, Keep: KeepName,
		Options:   Options{Values: "-B -T -t -x --block-size --exclude-type --output --type", Attached: "-T -t --output"},
		NamesOnly: true,
		Examples: `
			read     df -h
			read     df -h .
			outside  df -T /etc
			outside  df -t /etc`,
	},

	// These read, but can also write or run something.
	{
		// Each letter of a cluster takes its value from the next word, so "tree -Lo 2 FILE"
		// writes FILE. Only the usual clusters are therefore known. --info and --sort are
		// left out, since with one dash they are clusters that hold -o.
		Names: "tree", Effect: Reads, Syntax: SingleDash, Operands: ReadFiles, Dir: DefaultDir, Folders: true, Order: OptionsAnywhere,
		Options: Options{
			Flags: "-A -a -C -c -D -d -F -f -g -h -i -J -l -N -n -p -Q -q -r -S -s -t -U -u -v -X -x -aC -ad -aF -af -afi -ah " +
				"-da -fi -if -sh -device -dirsfirst -du -filesfirst -gitignore -help -ignore-case -inodes -matchdirs " +
				"-noreport -prune -si -version",
			Values: "-L -P -aL -dL -charset -filelimit", Texts: "-H -I -T -aI -timefmt",
			Reads: "-gitfile", Writes: "-o", Unsafe: "-R -fromfile",
		},
		NamesOnly: true,
		Examples: `
			read     tree
			read     tree -L 2 -I 'node_modules|dist' src
			read     tree -a --dirsfirst --gitignore
			edit     tree -o tree.txt
			outside  tree /etc
			outside  tree -o /etc/a
			outside  tree --gitfile=/etc/passwd
			run      tree -Lo 2 /etc/a
			run      tree -info /etc/a
			run      tree -R -L 1 -H .
			run      tree --fromfile list`,
	},
	{
		// The command of -x is several words and is filled in with each file's name, so
		// it cannot be read as an option's value.
		Names: "fd fdfind", Effect: Reads, Syntax: NoAbbreviations, Operands: PatternThenFiles, Dir: DefaultDir, Folders: true,
		ShortValue: DropsEquals,
		Order:      OptionsAnywhere,
		Options: Options{
			Flags: "-0 -1 -a -F -g -H -h -I -i -L -l -p -q -s -u -V --absolute-path --case-sensitive --fixed-strings --follow " +
				"--full-path --glob --hidden --ignore-case --list-details --no-ignore --no-ignore-parent --no-ignore-vcs " +
				"--no-require-git --one-file-system --print0 --prune --quiet --regex --show-errors --unrestricted" + helpAndVersion,
			Values: "-c -d -e -j -o -S -t --batch-size --changed-before --changed-within --color --exact-depth --extension " +
				"--hyperlink --max-depth --max-results --min-depth --newer --older --owner --size --strip-cwd-prefix --threads --type",
			Texts: "-E --and --exclude --format --ignore-contain --path-separator",
			Reads: "--ignore-file --search-path", Chdir: "-C --base-directory", RunsUnseen: "-X -x --exec --exec-batch",
			Attached: "--hyperlink --strip-cwd-prefix",
		},
		NamesOnly: true,
		Lists:     &Listing{Unless: "-L -l --follow --format --hyperlink --list-details --path-separator", Hidden: "-H -u --hidden --unrestricted"},
		Examples: `
			read     fd -e go
			read     fd -H -t f /api/ src
			read     fdfind -g '*.md'
			outside  fd passwd /etc
			outside  fd --search-path /etc passwd
			outside  fd --base-directory=/etc passwd
			outside  fd -C /etc passwd
			outside  fd --ignore-file /etc/passwd x
			run      fd -x rm
			run      fd -HX rm
			run      fd --exec=./x
			run      fd . --exec-batch sort -o /etc/a
			outside  fd -C=/etc
			read     fd -e go | xargs wc -l
			outside  fd -L | xargs wc -l`,
	},
	{
		// The value of -m is a list of files, with colons between them.
		Names: "file", Effect: Reads, Operands: ReadFiles,
		Options: Options{
			Flags: "-0 -b -E -h -I -i -k -L -N -n -r -s -v -Z -z --brief --dereference --extension --keep-going --mime " +
				"--mime-encoding --mime-type --no-buffer --no-dereference --no-pad --print0 --raw --special-files --uncompress" + helpAndVersion,
			Values: "-e -P --exclude --exclude-quiet --parameter", Texts: "-F --separator",
			Unsafe: "-f --files-from", Risky: "-M -m --magic-file", WritesHere: "-C --compile", Attached: "-f --files-from",
		},
		Examples: `
			read     file a.bin
			read     file -b --mime-type a.bin
			outside  file /etc/passwd
			run      file -f list
			run      file -flist
			run      file -C -m magic
			run      file --comp
			run      file -m a:/etc/passwd b`,
	},
}
