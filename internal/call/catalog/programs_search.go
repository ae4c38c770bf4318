package catalog

// searchPrograms search text, JSON and YAML.
var searchPrograms = []Program{
	{
		// The value of BSD's --context is optional. A glob that picks files is no mere
		// text, because --include=.env must meet a deny on that name. Claude Code's grep is
		// ugrep, whose options for other files, patterns and programs are the Unsafe ones.
		Names: "grep egrep fgrep ggrep", Effect: Reads, AnyOption: true, Operands: PatternThenFiles, Keep: KeepName, Order: OptionsAnywhere,
		Options: Options{
			Flags: "-b -c -H -L -l -n -o --byte-offset --count --files-with-matches --files-without-match --line-number " +
				"--only-matching --with-filename -r -R -S --binary --dereference-recursive --recursive",
			Unsafe: "-N -Q --and --andnot --config --filter --from --ignore-files --include-from --match --neg-regexp --not " +
				"--pager --query --save-config --view",
			Values: "-A -B -C -D -d -m --after-context --before-context --binary-files --color --colour --context --devices " +
				"--directories --include --include-dir --max-count",
			Texts: "-e --exclude --exclude-dir --group-separator --label --regexp", Reads: "-f --exclude-from --file",
			Attached: "--color --colour --context", GivesPattern: "-e -f --file --regexp",
			Recursive: "-d -r -R --dereference-recursive --directories --recursive", FollowLinks: "-R -S --dereference-recursive",
		},
		Selects: "--include",
		Lists: &Listing{
			With: "-L -l --files-with-matches --files-without-match", Filters: true,
			Unless: "-A -B -b -C -c -H -n -o -R --byte-offset --color --colour --count --dereference-recursive --label " +
				"--line-number --only-matching --with-filename",
		},
		Examples: `
			read     grep -rn /api/ src
			read     grep -r todo
			read     grep -A 3 -e /etc/passwd a.go
			read     grep -C3 --include='*.go' -r x .
			read     egrep 'a|b' a.go
			read     fgrep -f words a.go
			outside  grep root /etc/passwd
			outside  grep -e root /etc/passwd
			outside  grep -eroot /etc/passwd
			run      grep --reg=root /etc/passwd
			outside  grep -f /etc/passwd a.go
			outside  grep -if/etc/passwd a.go
			outside  grep --exclude-from=/etc/passwd -r x .
			outside  grep --binary root /etc/passwd
			outside  grep --color root /etc/passwd
			outside  grep --context root /etc/passwd
			read     grep -e -x a
			read     grep todo src --exclude-dir /vendor
			run      grep --from=- x
			run      grep --filter='*:./x' x a
			run      grep -N x /etc/passwd
			read     grep -rl Total src | grep -v _test | xargs wc -l
			run      find . | grep -o '/.*' | xargs sed -n 1p
			guarded  grep -r KEY --include=.env .`,
	},
	{
		// With -f the first operand is the file of a program, which cannot be checked.
		Names: "jq", Effect: Reads, AnyOption: true, Syntax: NoAbbreviations, Operands: PatternThenFiles, Keep: KeepName,
		Order:       OptionsAnywhere,
		UnsafeWords: "import include modulemeta env ENV",
		Options: Options{
			Unsafe: "-f --from-file --run-tests", Values: "--indent", Texts: "--arg --argjson",
			Reads: "-L --argfile --library-path --rawfile --slurpfile", Pairs: "--arg --argjson --argfile --rawfile --slurpfile",
			GivesPattern: "-f --from-file --run-tests",
		},
		Dangers: printsEnvironment(ReadsEnvironment),
		Examples: `
			read     jq . a.json
			read     jq -r '.a // "/x"' a.json
			read     jq --arg k v '.[$k]' a.json
			run      jq -f filter.jq a.json
			read     jq -c --slurpfile b b.json . a.json
			outside  jq . /etc/a.json
			run      jq -f /etc/filter.jq a.json
			run      jq -nf /etc/filter.jq
			outside  jq -n --rawfile a /etc/passwd '$a'
			outside  jq -n --rawfile -a /etc/passwd '$ARGS'
			outside  jq -n --slurpfile a /etc/a.json '$a'
			run      jq . --arg a --arg /etc/a.json
			outside  jq -L /etc . a.json
			outside  jq -L/etc . a.json
			run      jq --run-tests /etc/passwd
			read     jq -r --arg dir /usr/bin .a a.json
			read     jq --arg a "$b" .a a.json
			run      jq -n --arg a b env
			run      jq --indent 2 -n '$ENV'
			run      jq -nf p.jq
			guarded  jq -n env`,
	},
	{
		// The first operand is a file if one has that name, and else the expression, which can
		// load any file. The entry covers both the yq in Go and the one in Python, whose -s and -f differ.
		Names: "yq", Effect: Reads, Operands: ReadFiles, MayTakeField: true, Order: OptionsAnywhere, ShortValue: DropsEquals,
		UnsafeValues: []UnsafeValue{
			{Pattern: `\b(env|strenv)\s*\(|envsubst|\$ENV|(^|[\s|(])env($|[\s|)])`},
			{Pattern: `(load|eval|import|include)\w*\s*["($]|modulemeta`},
			// These also take an argument without brackets. The word "eval" alone is a subcommand.
			{Pattern: `(^|[^.\w/])(((xml|str)_?)?load(_?(xml|str|props|base64))?\b|eval[^\w-])`},
		},
		Options: Options{
			Flags: "-0 -C -c -e -h -M -N -n -P -r -S -V -v -Y -y --colors --exit-status --no-colors --no-doc --nul-output " +
				"--null-input --prettyPrint --raw-output --unwrapScalar --verbose --yaml-output --yaml-roundtrip" + helpAndVersion,
			Values: "-I -o -p -w --front-matter --indent --input-format --output-format --width", Texts: "--expression",
			Editing:    "-i --in-place --inplace",
			RiskyFlags: "-s", Risky: "--from-file --split-exp --split-exp-file", RunsUnseen: "--security-enable-system-operator",
		},
		Dangers: printsEnvironment(ReadsEnvironment),
		Examples: `
			read     yq '.name' a.yaml
			read     yq eval '.name' a.yaml
			read     yq '.upload.path' config/download.yaml
			outside  yq -o json /etc/a.yaml
			edit     yq -i '.a = 1' a.yaml
			run      yq --inplace '.a = load("/etc/a.yaml")' a.yaml
			run      yq -s '"/etc/a"' a.yaml
			run      yq --split-exp .name a.yaml
			run      yq --security-enable-system-operator . a.yaml
			run      yq -n 'strenv(API_KEY)'
			run      yq -n 'load_str("/etc/passwd")'
			run      yq -n 'str_load "/etc/passwd"'
			run      yq 'import "a" as $a {search: "/etc"}; $a' a.yaml
			guarded  yq -n 'env(API_KEY)'
			always   yq . a.yaml
			covers   yq .name k8s/b.yaml
			asks     yq . /etc/a.yaml`,
	},
	{
		Names: "rg", Effect: Reads, Syntax: NoAbbreviations, Operands: PatternThenFiles, Dir: DefaultDir, Folders: true,
		ShortValue: DropsEquals,
		Order:      OptionsAnywhere,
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
			FollowLinks: "-L --follow",
		},
		Selects: "-g --glob --iglob",
		Lists: &Listing{
			With: "-l --files --files-with-matches --files-without-match", Hidden: "-. -g -u --glob --hidden --iglob --unrestricted",
			Unless: "-c -L -p --color --count --follow --hyperlink-format --json --path-separator --pretty --stats",
		},
		NamesOnlyWith: "--files",
		Examples: `
			read     rg -n 'func /x' src
			read     rg todo
			read     rg --files
			read     rg --files -g '*.go' src
			read     rg -S -t go -C 2 /api/
			read     rg --pretty total
			read     rg --pre-glob '*.pdf' x
			read     rg -r /x a
			outside  rg root /etc
			outside  rg --files /etc
			outside  rg -e root /etc
			outside  rg -f /etc/passwd
			outside  rg --ignore-file=/etc/passwd x
			outside  rg --ignore root /etc
			run      rg --pre ./x a
			run      rg --pre=./x a
			run      rg --hostname-bin=./x a
			run      rg --an-option-of-the-future a
			read     rg -A=3 x a
			read     rg -e --force src
			outside  rg -f=/etc/passwd a
			read     rg -l Total src | xargs head -1
			guarded  rg KEY -g '.env*'
			outside  rg --files ~/.config
			guarded  rg x ~/.config`,
	},
	{
		// The word after -A, -B or -C is its value only if it is a number.
		Names: "ag", Effect: Reads, Operands: PatternThenFiles, Dir: DefaultDir, Folders: true, Order: OptionsAnywhere,
		Options: Options{
			Flags: "-0 -a -c -F -f -H -i -L -l -n -o -Q -r -S -s -t -U -u -V -v -w -z --all-text --all-types --break --case-sensitive " +
				"--color --column --count --filename --files-with-matches --files-without-matches --fixed-strings --follow " +
				"--group --heading --hidden --ignore-case --invert-match --list-file-types --literal --nobreak --nocolor " +
				"--nofilename --nogroup --noheading --nonumbers --nopager --norecurse --null --numbers --only-matching " +
				"--passthru --print0 --recurse --search-binary --search-zip --silent --skip-vcs-ignores --smart-case --stats " +
				"--unrestricted --vimgrep --word-regexp --cc --cpp --go --java --js --python --ruby --rust --ts" + helpAndVersion,
			Values: "-A -B -C -G -m -W --after --before --context --depth --file-search-regex --max-count --width --workers",
			Texts:  "-g --ignore --ignore-dir", Reads: "-p --path-to-ignore", Runs: "--pager",
			Attached: "-A -B -C --after --before --context", GivesPattern: "-g", FollowLinks: "-f --follow",
		},
		Examples: `
			read     ag -i /api/ src
			read     ag -A 3 todo
			read     ag -g test
			outside  ag root /etc
			outside  ag -A root /etc
			outside  ag -g passwd /etc
			outside  ag -p /etc/passwd x
			run      ag --pager ./x a
			run      ag --pag=./x a`,
	},
	{
		// A project's .ackrc can name a list of files to open, so it is no plain read. Before
		// version 3, the value of --output was Perl.
		Names: "ack", Keep: KeepName, Operands: PatternThenFiles, Dir: DefaultDir, Folders: true, Order: OptionsAnywhere,
		UnsafeValues: perlOptionForms,
		Options: Options{
			Flags: "-1 -c -f -g -H -h -I -i -k -L -l -n -o -Q -R -r -S -s -v -w --break --color --column --count " +
				"--files-with-matches --files-without-matches --group --heading --ignore-case --invert-match --literal " +
				"--no-filename --nocolor --noenv --nogroup --noheading --nopager --passthru --print0 --smart-case --sort-files " +
				"--with-filename --word-regexp" + helpAndVersion,
			Values:     "-A -B -C -m -T -t --after-context --before-context --context --max-count --type",
			Texts:      "--ignore-dir --ignore-file --match --range-end --range-start",
			RiskyFlags: "-x --files-from", Risky: "--ackrc --output", Runs: "--pager",
			Attached: "-A -B -C --after-context --before-context --context --files-from", GivesPattern: "-f --match",
		},
		Examples: `
			always   ack todo src
			covers   ack -i fixme
			asks     ack todo /etc
			asks     ack -f /etc
			asks     ack --pager=./x a
			asks     ack --output='$1' a
			asks     ack --files-from=list a
			asks     ack -x a
			asks     ack --ackrc rc a
			asks     ack +pager=./x todo
			asks     ack -m1x todo`,
	},
}
