package catalog

// perlOptionForms are further ways in which a Perl program takes options: "+c" for "-c", and
// letters after a number, as in "-a256c".
var perlOptionForms = []UnsafeValue{{Pattern: `^\+|^-[A-Za-z]+[0-9_]+[A-Za-z]`}}

// textPrograms print, compare and convert text.
//
// An option that is wrongly taken to have a value swallows the path after it. So
// where GNU and BSD disagree, the option is a flag here, or its value is Attached.
// The value is then judged as one more file, which can only ask more.
var textPrograms = []Program{
	// These only read or print, whatever their arguments.
	{
		Names: "cat rev", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Examples: `
			read     cat README.md
			read     cat -n a.go b.go
			read     rev a.txt
			outside  cat /etc/passwd
			outside  cat -n a ../other/b
			outside  cat -- ~/notes.txt
			outside  rev /etc/passwd`,
	},
	{
		Names: "tr seq yes", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName,
		Examples: `
			read     tr / _
			read     tr -d '\n' < a.txt
			read     seq -s / 1 5
			read     yes | head -3
			outside  tr a b < /etc/passwd`,
	},
	{
		// In the old spelling "head -5c FILE", the word after -c is the file.
		Names: "head tail", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-c -n -s --bytes --lines --max-unchanged-stats --pid --sleep-interval", Attached: "-c"},
		Lists:   &Listing{Filters: true, Unless: "-c --bytes"},
		Examples: `
			read     head -20 a.go
			read     head -n 20 a.go
			read     head -c 100 a.go
			read     tail -n +5 a.log
			read     tail -f a.log
			outside  head -n5 /etc/passwd
			outside  head --lines=5 /etc/passwd
			outside  head -5c /etc/passwd
			outside  tail -5c /etc/passwd
			outside  tail -b /etc/passwd
			outside  tail --follow /var/log/syslog
			read     head -n -5 a
			read     tail a -n 5`,
	},
	{
		Names: "wc", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Unsafe: "--files0-from", Values: "--total", Attached: "--files0-from"},
		Examples: `
			read     wc -l a.go b.go
			outside  wc -c /etc/passwd
			run      wc --files0-from=list
			run      wc --files0-from list
			run      wc --f=list`,
	},
	{
		Names: "cut", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-b -c -f --bytes --characters --fields", Texts: "-d --delimiter --output-delimiter"},
		Examples: `
			read     cut -d / -f 2 a.txt
			outside  cut -d: -f1 /etc/passwd`,
	},
	{
		Names: "nl", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{
			Values: "-i -l -n -v -w --join-blank-lines --line-increment --number-format --number-width --starting-line-number",
			Texts:  "-b -d -f -h -s --body-numbering --footer-numbering --header-numbering --number-separator --section-delimiter",
		},
		Examples: `
			read     nl -ba a.py
			read     nl -w 3 -s / a.py
			outside  nl -p /etc/passwd`,
	},
	{
		Names: "tac", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName, Options: Options{Texts: "-s --separator"},
		Examples: `
			read     tac -s / a.txt
			outside  tac -r /etc/passwd`,
	},
	{
		Names: "paste", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName, Options: Options{Texts: "-d --delimiters"},
		Examples: `
			read     paste -sd / a.txt
			outside  paste -s /etc/passwd`,
	},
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
		Examples: `
			read     column -t -s / a.txt
			outside  column --table /etc/passwd
			outside  column -n /etc/passwd`,
	},
	{
		Names: "fold", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName, Options: Options{Values: "-w --width"},
		Examples: `
			read     fold -w 80 a.txt
			outside  fold -s /etc/passwd`,
	},
	{
		Names: "fmt", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-g -l -t -w --goal --width", Texts: "-d -p --prefix", Attached: "-p -t"},
		Examples: `
			read     fmt -w 72 a.txt
			outside  fmt -t /etc/passwd
			outside  fmt -p /etc/passwd`,
	},
	{
		Names: "expand unexpand", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName, Options: Options{Values: "-t --tabs"},
		Examples: `
			read     expand -t 4 a.txt
			read     unexpand -a a.txt
			outside  expand -i /etc/passwd
			outside  unexpand /etc/passwd`,
	},
	{
		Names: "od", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{
			Values:   "-A -j -N -S -t -w --address-radix --endian --format --read-bytes --skip-bytes --strings --width",
			Attached: "-w --strings --width",
		},
		Examples: `
			read     od -An -t x1 a.bin
			outside  od -w /etc/passwd
			outside  od --strings /etc/passwd
			outside  od -c /etc/passwd`,
	},
	{
		Names: "hexdump hd", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-L -n -s --length --skip", Texts: "-e --format", Reads: "-f --format-file", Attached: "-L"},
		Examples: `
			read     hexdump -C -n 64 a.bin
			read     hd a.bin
			outside  hexdump -f /etc/format a.bin
			outside  hexdump -L /etc/passwd`,
	},
	{
		Names: "join", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-1 -2 -a -j -o -v", Texts: "-e -t"},
		Examples: `
			read     join -t / -1 2 a b
			outside  join -i /etc/passwd a`,
	},
	{
		Names: "comm", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName, Options: Options{Texts: "--output-delimiter"},
		Examples: `
			read     comm -12 a b
			outside  comm -1 /etc/passwd a`,
	},
	{
		Names: "cmp", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "-i -n --bytes --ignore-initial"},
		Examples: `
			read     cmp -s a b
			outside  cmp -l /etc/passwd a`,
	},
	{
		Names: "diff", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{
			Values: "-A -C -S -U -W --algorithm --color --context --horizon-lines --palette --starting-file --tabsize --unified --width",
			Texts: "-D -F -I -L -x --changed-group-format --exclude --ifdef --ignore-matching-lines --label --line-format " +
				"--new-group-format --new-line-format --old-group-format --old-line-format --show-function-line " +
				"--unchanged-group-format --unchanged-line-format",
			Reads: "-X --exclude-from --from-file --to-file", Unsafe: "-l --paginate", Attached: "--color --context --unified",
			Flags: "-r --recursive", FollowLinks: "-r --recursive",
		},
		Examples: `
			read     diff -u a b
			read     diff -r -x node_modules a b
			read     diff -I '/x/' a b
			outside  diff a /etc/passwd
			outside  diff --from-file=/etc/passwd a
			run      diff --to /etc/passwd a
			outside  diff -X/etc/passwd a b
			outside  diff --unified /etc/passwd a
			outside  diff --color /etc/passwd a`,
	},
	{
		// With -c they open each file that a list names. In BSD's "md5 -sa FILE", the a is text.
		Names:  "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum sum md5",
		Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		UnsafeValues: perlOptionForms,
		Options:      Options{Unsafe: "-c --check", Values: "-a -l --algorithm --length", Attached: "-a -l"},
		Examples: `
			read     sha256sum a.tgz
			read     shasum -a 256 a.tgz
			read     md5 -q a.tgz
			read     md5sum a b
			read     cksum a
			read     b2sum -l 128 a
			outside  sha1sum /etc/passwd
			outside  shasum -a256 /etc/passwd
			outside  md5 -sa /etc/passwd
			run      sha256sum -c SUMS
			run      md5sum --check SUMS
			run      sha512sum --ch SUMS
			run      shasum -sc SUMS
			run      cksum -c SUMS
			run      shasum +c list
			run      shasum -a256c list`,
	},
	{
		Names: "zcat gzcat bzcat xzcat", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Unsafe: "--files --files0", Values: "-S --suffix", Attached: "--files --files0"},
		Examples: `
			read     zcat a.gz
			read     gzcat a.gz
			read     bzcat a.bz2
			read     xzcat a.xz
			outside  zcat -f /etc/passwd
			run      xzcat --files=list
			run      xzcat --files0`,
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
		Lists: &Listing{Filters: true, Unless: "--debug"},
		Examples: `
			read     sort -u names.txt
			read     sort -t / -k2,2nr a.txt
			read     sort --check a.txt
			edit     sort -o a b
			edit     sort -uoa b
			run      sort --out=a b
			outside  sort /etc/passwd
			outside  sort --check /etc/passwd
			outside  sort -o /etc/a b
			outside  sort -ro/etc/a b
			run      sort --o /etc/a b
			outside  sort b -o ../a
			outside  sort -T /etc b
			outside  sort -R --random-source=/etc/passwd a
			run      sort --compress-program=./x a
			run      sort --co ./x a
			run      sort --files0-from=list
			run      sort --fil=list
			read     sort a | uniq -c
			outside  sort -o /dev/stdin a`,
	},
	{
		Names: "uniq", Effect: Reads, Operands: InputThenOutput,
		Options: Options{
			Flags:  "-c -D -d -i -u -z --count --ignore-case --repeated --unique --zero-terminated" + helpAndVersion,
			Values: "-f -s -w --all-repeated --check-chars --group --skip-chars --skip-fields", Attached: "--all-repeated --group",
		},
		Lists: &Listing{Filters: true, Unless: "-c --count"},
		Examples: `
			read     uniq -f 1 a
			edit     uniq a b
			outside  uniq /etc/passwd
			outside  uniq a /etc/b
			outside  uniq - /etc/b
			outside  uniq --group a /etc/b
			outside  uniq +1 a /etc/b
			edit     uniq a.txt -c`,
	},
	{
		Names: "shuf", Effect: Reads, Operands: ReadFiles,
		Options: Options{
			Flags:  "-e -r -z --echo --repeat --zero-terminated" + helpAndVersion,
			Values: "-i -n --head-count --input-range", Reads: "--random-source", Writes: "-o --output",
		},
		Examples: `
			read     shuf -n 3 a
			read     shuf -i 1-9
			edit     shuf -o b a
			outside  shuf /etc/passwd
			outside  shuf -o/etc/b a
			run      shuf -e x --out /etc/b`,
	},
	{
		// On macOS, -i takes the input file, which is then read as an operand. The
		// base64 in FreeBSD's ports writes its second operand.
		Names: "base64 base32", Effect: Reads, Operands: InputThenOutput,
		Options: Options{
			Flags:  "-D -d -i --decode --ignore-garbage" + helpAndVersion,
			Values: "-b -w --break --wrap", Reads: "--input", Writes: "-o --output",
		},
		Examples: `
			read     base64 -d
			read     base64 -w0 a.png
			read     base64 -i a.png
			read     base32 a
			edit     base64 -i a.png -o a.txt
			edit     base64 a.png a.txt
			outside  base64 /etc/passwd
			outside  base64 -i /etc/passwd
			outside  base64 --input=/etc/passwd
			outside  base64 -D -o /etc/a
			outside  base64 -d a /etc/a
			run      base64 -i/etc/passwd`,
	},
	{
		// -cols and its like are left out, since even "-cols=8" takes the next word.
		Names: "xxd", Effect: Reads, Syntax: SingleDash, Operands: InputThenOutput, Order: OptionsFirst,
		Options: Options{
			Flags:  "-a -b -C -d -E -e -h -i -p -r -u -v -autoskip -bits -c0 -c16 -c32 -g1 -g2 -g4 -include -plain -ps -revert",
			Values: "-c -g -l -n -o -R -s",
		},
		Examples: `
			read     xxd a.bin
			read     xxd -l 64 -c 16 a.bin
			read     xxd -r -p
			edit     xxd -r a.hex a.bin
			outside  xxd /etc/passwd
			outside  xxd -r a.hex /etc/a
			outside  xxd -ps a /etc/a
			outside  xxd -r - /etc/a
			edit     xxd a.bin -p
			run      xxd -cols=1 -l a b`,
	},
	{
		// An operand @FILE gives it further files to open.
		Names: "strings", Effect: Reads, Operands: ReadFiles, UnsafeValues: []UnsafeValue{{Pattern: `^@`}},
		Options: Options{
			Flags:  "-a -d -f -o -w --all --data --include-all-whitespace --print-file-name" + digitOptions + helpAndVersion,
			Values: "-e -n -T -t -U --bytes --encoding --radix --target --unicode", Texts: "-s --output-separator",
		},
		Examples: `
			read     strings a.bin
			outside  strings /etc/passwd
			run      strings @list`,
	},
	{
		Names: "bat batcat", Effect: Reads, Operands: ReadFiles, Order: OptionsAnywhere, ShortValue: DropsEquals,
		Options: Options{
			Flags: "-A -d -f -h -L -n -P -p -S -s -u -V --chop-long-lines --diff --force-colorization --list-languages " +
				"--list-themes --no-config --no-pager --no-paging --number --plain --show-all --squeeze-blank --unbuffered" + helpAndVersion,
			Values: "-H -l -m -r --color --decorations --diff-context --file-name --highlight-line --italic-text --language " +
				"--line-range --map-syntax --paging --style --tabs --terminal-width --theme --wrap",
			Runs: "--pager",
		},
		Examples: `
			read     bat -p -r 1:20 a.go
			read     batcat --style=plain --paging=never a.go
			outside  bat -n /etc/passwd
			run      bat --pager ./x a.go
			run      bat --pager=./x --paging=always a.go
			run      bat --generate-config-file`,
		Subcommands: []Program{
			{
				Names: "cache", Options: Options{Reads: "--source", Writes: "--target"},
				Examples: `
					run      bat cache --build`,
			},
		},
	},

	// These never count as reads.
	{
		// On a terminal, an operand such as '+!cmd' runs a command. On macOS, more is less.
		Names: "less more", Operands: ReadFiles,
		Options: Options{
			Flags:  "-E -e -F -f -I -i -K -M -m -N -n -R -r -S -s -X" + helpAndVersion,
			Values: "-b -D -h -j -t -x -y -z --tag", Texts: "-P -p --pattern --prompt", Reads: "-T --tag-file",
			Writes: "-O -o --LOG-FILE --log-file", Risky: "-k --lesskey-content --lesskey-file --lesskey-src",
			Attached: "-p",
		},
		Examples: `
			run      less a.txt
			run      less '+!./x' a.txt
			run      less -o log a.txt
			run      more a.txt`,
	},
	{
		// It writes files whose names only start with the second operand, or with x.
		Names: "split", Operands: InputThenOutput,
		Options: Options{
			Flags:  "-d -e -u -x --elide-empty-files --unbuffered --verbose" + helpAndVersion,
			Values: "-a -b -C -l -n --additional-suffix --bytes --hex-suffixes --line-bytes --lines --number --numeric-suffixes --suffix-length",
			Texts:  "-p -t --separator", Runs: "--filter", Attached: "--hex-suffixes --numeric-suffixes",
		},
		Examples: `
			run      split -l 100 a.txt
			run      split --filter=./x a.txt`,
	},
}
