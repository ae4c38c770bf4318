package catalog

// digitOptions are the options in a count such as -20.
const digitOptions = " -0 -1 -2 -3 -4 -5 -6 -7 -8 -9"

// textPrograms print, search, compare and convert text.
//
// An option that is wrongly taken to have a value swallows the path after it. So
// where GNU and BSD disagree, the option is a flag here, or its value is Attached.
// The value is then judged as one more file, which can only ask more.
var textPrograms = []Program{
	// These only read or print, whatever their arguments.
	{Names: "cat rev", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName},
	{Names: "tr seq yes", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName},
	{
		// In the old spelling "head -5c FILE", the word after -c is the file.
		Names: "head tail", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-c -n -s --bytes --lines --max-unchanged-stats --pid --sleep-interval", Attached: "-c"},
	},
	{
		Names: "wc", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Unsafe: "--files0-from", Values: "--total", Attached: "--files0-from"},
	},
	{
		Names: "cut", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-b -c -f --bytes --characters --fields", Texts: "-d --delimiter --output-delimiter"},
	},
	{
		Names: "nl", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{
			Values: "-i -l -n -v -w --join-blank-lines --line-increment --number-format --number-width --starting-line-number",
			Texts:  "-b -d -f -h -s --body-numbering --footer-numbering --header-numbering --number-separator --section-delimiter",
		},
	},
	{Names: "tac", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName, Options: Options{Texts: "-s --separator"}},
	{Names: "paste", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName, Options: Options{Texts: "-d --delimiters"}},
	{
		// Debian's older column has -n as a flag.
		Names: "column", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{
			Flags: "--table",
			Values: "-C -c -E -H -i -l -N -n -O -p -R -r -T -W --output-width --table-column --table-columns --table-columns-limit " +
				"--table-hide --table-name --table-noextreme --table-order --table-right --table-truncate --table-wrap " +
				"--tree --tree-id --tree-parent",
			Texts: "-o -s --output-separator --separator", Attached: "-n",
		},
	},
	{Names: "fold", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName, Options: Options{Values: "-w --width"}},
	{
		Names: "fmt", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-g -l -t -w --goal --width", Texts: "-d -p --prefix", Attached: "-p -t"},
	},
	{Names: "expand unexpand", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName, Options: Options{Values: "-t --tabs"}},
	{
		Names: "od", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{
			Values:   "-A -j -N -S -t -w --address-radix --endian --format --read-bytes --skip-bytes --strings --width",
			Attached: "-w --strings --width",
		},
	},
	{
		Names: "hexdump hd", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-L -n -s --length --skip", Texts: "-e --format", Reads: "-f --format-file", Attached: "-L"},
	},
	{
		Names: "join", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-1 -2 -a -j -o -v", Texts: "-e -t"},
	},
	{Names: "comm", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName, Options: Options{Texts: "--output-delimiter"}},
	{
		Names: "cmp", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-i -n --bytes --ignore-initial"},
	},
	{
		Names: "diff", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{
			Values: "-A -C -S -U -W --algorithm --color --context --horizon-lines --palette --starting-file --tabsize --unified --width",
			Texts: "-D -F -I -L -x --changed-group-format --exclude --ifdef --ignore-matching-lines --label --line-format " +
				"--new-group-format --new-line-format --old-group-format --old-line-format --show-function-line " +
				"--unchanged-group-format --unchanged-line-format",
			Reads: "-X --exclude-from --from-file --to-file", Attached: "--color --context --unified",
		},
	},
	{
		// With -c they open each file that a list names. In BSD's "md5 -sa FILE", the a is text.
		Names:  "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum sum md5",
		Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Unsafe: "-c --check", Values: "-a -l --algorithm --length", Attached: "-a -l"},
	},
	{
		Names: "zcat gzcat bzcat xzcat", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Unsafe: "--files --files0", Values: "-S --suffix", Attached: "--files --files0"},
	},
	{
		// The value of BSD's --context is optional. A glob that picks files is no mere
		// text, because --include=.env must meet a deny on that name.
		Names: "grep egrep fgrep ggrep", Effect: Reads, AnyOption: true, Operands: PatternThenFiles, Keep: KeepName,
		Options: Options{
			Flags: "-r -R --binary --dereference-recursive --recursive",
			Values: "-A -B -C -D -d -m --after-context --before-context --binary-files --color --colour --context --devices " +
				"--directories --include --include-dir --max-count",
			Texts: "-e --exclude --exclude-dir --group-separator --label --regexp", Reads: "-f --exclude-from --file",
			Attached: "--color --colour --context", GivesPattern: "-e -f --file --regexp",
			Recursive: "-d -r -R --dereference-recursive --directories --recursive",
		},
	},
	{
		// --arg and its like take two values, which an entry cannot say. So no option has
		// a value here, and the words after one count as operands. With an option that
		// names a file, even the first operand may be that file.
		Names: "jq", Effect: Reads, AnyOption: true, Syntax: NoAbbreviations, Operands: PatternThenFiles, Keep: KeepName,
		UnsafeWords: "import include modulemeta env ENV",
		Options: Options{
			Flags:        "-f --argfile --from-file --library-path --rawfile --run-tests --slurpfile",
			Reads:        "-L",
			Attached:     "-L",
			GivesPattern: "-f -L --argfile --from-file --library-path --rawfile --run-tests --slurpfile",
		},
	},

	// These can also write or run something, so each harmless option is listed.
	{
		Names: "sort gsort", Effect: Reads, Operands: ReadFiles,
		Options: Options{
			Flags: "-b -C -c -d -f -g -h -i -M -m -n -R -r -s -u -V -z --debug --dictionary-order --general-numeric-sort " +
				"--human-numeric-sort --ignore-case --ignore-leading-blanks --ignore-nonprinting --merge --month-sort " +
				"--numeric-sort --random-sort --reverse --stable --unique --version-sort --zero-terminated" + helpAndVersion,
			Values: "-k -S --batch-size --buffer-size --check --key --parallel --sort", Texts: "-t --field-separator",
			Reads: "--random-source", Writes: "-o -T --output --temporary-directory", Runs: "--compress-program",
			Unsafe: "--files0-from", Attached: "--check --files0-from",
		},
	},
	{
		Names: "uniq", Effect: Reads, Operands: InputThenOutput,
		Options: Options{
			Flags:  "-c -D -d -i -u -z --count --ignore-case --repeated --unique --zero-terminated" + helpAndVersion,
			Values: "-f -s -w --all-repeated --check-chars --group --skip-chars --skip-fields", Attached: "--all-repeated --group",
		},
	},
	{
		Names: "shuf", Effect: Reads, Operands: ReadFiles,
		Options: Options{
			Flags:  "-e -r -z --echo --repeat --zero-terminated" + helpAndVersion,
			Values: "-i -n --head-count --input-range", Reads: "--random-source", Writes: "-o --output",
		},
	},
	{
		// On macOS, -i takes the input file, which is then read as an operand. The
		// base64 in FreeBSD's ports writes its second operand.
		Names: "base64 base32", Effect: Reads, Operands: InputThenOutput,
		Options: Options{
			Flags:  "-D -d -i --decode --ignore-garbage" + helpAndVersion,
			Values: "-b -w --break --wrap", Reads: "--input", Writes: "-o --output",
		},
	},
	{
		Names: "xxd", Effect: Reads, Syntax: SingleDash, Operands: InputThenOutput,
		Options: Options{
			Flags:  "-a -b -C -d -E -e -h -i -p -r -u -v -autoskip -bits -c0 -c16 -c32 -g1 -g2 -g4 -include -plain -ps -revert",
			Values: "-c -g -l -n -o -R -s -cols -len -name -seek",
		},
	},
	{
		// The first operand is a file if one has that name, and else the expression. An
		// expression can load any file, so no directory holds what yq reads. The entry
		// covers both the yq in Go and the one in Python, whose -s and -f differ.
		Names: "yq", Effect: Reads, Service: true, Operands: ReadFiles,
		Options: Options{
			Flags: "-0 -C -c -e -h -M -N -n -P -r -S -V -v -Y -y --colors --exit-status --no-colors --no-doc --nul-output " +
				"--null-input --prettyPrint --raw-output --unwrapScalar --verbose --yaml-output --yaml-roundtrip" + helpAndVersion,
			Values: "-I -o -p -w --front-matter --indent --input-format --output-format --width", Texts: "--expression",
			Editing: "-i --in-place --inplace", Reads: "--from-file",
			SpelledFlags: "-s", Spelled: "--split-exp --split-exp-file", RunsUnseen: "--security-enable-system-operator",
		},
	},
	{
		// An operand @FILE gives it further files to open, so no directory holds what it reads.
		Names: "strings", Effect: Reads, Service: true, Operands: ReadFiles,
		Options: Options{
			Flags:  "-a -d -f -o -w --all --data --include-all-whitespace --print-file-name" + digitOptions + helpAndVersion,
			Values: "-e -n -T -t -U --bytes --encoding --radix --target --unicode", Texts: "-s --output-separator",
		},
	},
	{
		Names: "rg", Effect: Reads, Syntax: NoAbbreviations, Operands: PatternThenFiles, Dir: DefaultDir, Folders: true,
		Options: Options{
			Flags: "-. -0 -a -b -c -F -H -h -I -i -L -l -N -n -o -P -p -q -S -s -U -u -V -v -w -x -z --auto-hybrid-regex --binary " +
				"--block-buffered --byte-offset --case-sensitive --column --count --count-matches --crlf --debug --files " +
				"--files-with-matches --files-without-match --fixed-strings --follow --glob-case-insensitive --heading --hidden " +
				"--ignore --ignore-case --ignore-file-case-insensitive --ignore-vcs --include-zero --invert-match --json " +
				"--line-buffered --line-number --line-regexp --max-columns-preview --mmap --multiline --multiline-dotall " +
				"--no-column --no-config --no-context-separator --no-filename --no-follow --no-heading --no-hidden --no-ignore " +
				"--no-ignore-dot --no-ignore-exclude --no-ignore-files --no-ignore-global --no-ignore-messages --no-ignore-parent " +
				"--no-ignore-vcs --no-line-number --no-messages --no-mmap --no-pcre2 --no-pcre2-unicode --no-pre --no-require-git " +
				"--no-unicode --null --null-data --one-file-system --only-matching --passthrough --passthru --pcre2 " +
				"--pcre2-version --pretty --quiet --search-zip --smart-case --sort-files --stats --stop-on-nonmatch --text " +
				"--trace --trim --type-list --unrestricted --vimgrep --with-filename --word-regexp" + helpAndVersion,
			Values: "-A -B -C -d -E -g -j -M -m -T -t --after-context --before-context --color --colors --context --dfa-size-limit " +
				"--encoding --engine --generate --glob --iglob --max-columns --max-count --max-depth --max-filesize --maxdepth " +
				"--pre-glob --regex-size-limit --sort --sortr --threads --type --type-add --type-clear --type-not",
			Texts: "-e -r --context-separator --field-context-separator --field-match-separator --hyperlink-format " +
				"--path-separator --regexp --replace",
			Reads: "-f --file --ignore-file", Runs: "--hostname-bin --pre", GivesPattern: "-e -f --file --files --regexp",
		},
	},
	{
		// The word after -A, -B or -C is its value only if it is a number.
		Names: "ag", Effect: Reads, Operands: PatternThenFiles, Dir: DefaultDir, Folders: true,
		Options: Options{
			Flags: "-0 -a -c -F -f -H -i -L -l -n -o -Q -r -S -s -t -U -u -V -v -w -z --all-text --all-types --break --case-sensitive " +
				"--color --column --count --filename --files-with-matches --files-without-matches --fixed-strings --follow " +
				"--group --heading --hidden --ignore-case --invert-match --list-file-types --literal --nobreak --nocolor " +
				"--nofilename --nogroup --noheading --nonumbers --nopager --norecurse --null --numbers --only-matching " +
				"--passthru --print0 --recurse --search-binary --search-zip --silent --skip-vcs-ignores --smart-case --stats " +
				"--unrestricted --vimgrep --word-regexp --cc --cpp --go --java --js --python --ruby --rust --ts" + helpAndVersion,
			Values: "-A -B -C -G -m -W --after --before --context --depth --file-search-regex --max-count --width --workers",
			Texts:  "-g --ignore --ignore-dir", Reads: "-p --path-to-ignore", Runs: "--pager",
			Attached: "-A -B -C --after --before --context", GivesPattern: "-g",
		},
	},
	{
		// A project's .ackrc can name a list of files to open, so no directory holds what
		// it reads. Before version 3, the value of --output was Perl.
		Names: "ack", Effect: Reads, Service: true, Operands: PatternThenFiles, Dir: DefaultDir, Folders: true,
		Options: Options{
			Flags: "-1 -c -f -g -H -h -I -i -k -L -l -n -o -Q -R -r -S -s -v -w --break --color --column --count " +
				"--files-with-matches --files-without-matches --group --heading --ignore-case --invert-match --literal " +
				"--no-filename --nocolor --noenv --nogroup --noheading --nopager --passthru --print0 --smart-case --sort-files " +
				"--with-filename --word-regexp" + helpAndVersion,
			Values: "-A -B -C -m -T -t --after-context --before-context --context --max-count --type",
			Texts:  "--ignore-dir --ignore-file --match --range-end --range-start",
			Unsafe: "-x --files-from", Spelled: "--ackrc --output", Runs: "--pager",
			Attached: "-A -B -C --after-context --before-context --context --files-from", GivesPattern: "-f --match",
		},
	},
	{
		Names: "bat batcat", Effect: Reads, Operands: ReadFiles,
		Options: Options{
			Flags: "-A -d -f -h -L -n -P -p -S -s -u -V --chop-long-lines --diff --force-colorization --list-languages " +
				"--list-themes --no-config --no-pager --no-paging --number --plain --show-all --squeeze-blank --unbuffered" + helpAndVersion,
			Values: "-H -l -m -r --color --decorations --diff-context --file-name --highlight-line --italic-text --language " +
				"--line-range --map-syntax --paging --style --tabs --terminal-width --theme --wrap",
			Runs: "--pager",
		},
		Subcommands: []Program{{Names: "cache", Options: Options{Reads: "--source", Writes: "--target"}}},
	},

	// These are never vouched for.
	{
		// On a terminal, an operand such as '+!cmd' runs a command. On macOS, more is less.
		Names: "less more", Operands: ReadFiles,
		Options: Options{
			Flags:  "-E -e -F -f -I -i -K -M -m -N -n -R -r -S -s -X" + helpAndVersion,
			Values: "-b -D -h -j -t -x -y -z --tag", Texts: "-P -p --pattern --prompt", Reads: "-T --tag-file",
			Writes: "-O -o --LOG-FILE --log-file", Spelled: "-k --lesskey-content --lesskey-file --lesskey-src",
			Attached: "-p",
		},
	},
	{
		// It writes files whose names only start with the second operand, or with x.
		Names: "split", Operands: InputThenOutput,
		Options: Options{
			Flags:  "-d -e -u -x --elide-empty-files --unbuffered --verbose" + helpAndVersion,
			Values: "-a -b -C -l -n --additional-suffix --bytes --hex-suffixes --line-bytes --lines --number --numeric-suffixes --suffix-length",
			Texts:  "-p -t --separator", Runs: "--filter", Attached: "--hex-suffixes --numeric-suffixes",
		},
	},
}
