package catalog

// The options that git's subcommands share. Each list ends with a space, so that lists
// can be added up. An option in an "optional" list has a value only in the same word.
const (
	// gitCounts spell a number as an option, as in git log -5.
	gitCounts = "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9 "

	// These choose commits.
	gitWalkFlags = gitCounts + "-i -E -F -P -g --all --not --reflog --alternate-refs --single-worktree --ignore-missing --bisect " +
		"--stdin --all-match --invert-grep --regexp-ignore-case --basic-regexp --extended-regexp --fixed-strings --perl-regexp " +
		"--remove-empty --merges --no-merges --no-min-parents --no-max-parents --first-parent --exclude-first-parent-only " +
		"--cherry --cherry-mark --cherry-pick --left-only --right-only --left-right --walk-reflogs --merge --boundary " +
		"--simplify-by-decoration --simplify-merges --show-pulls --full-history --dense --sparse --date-order " +
		"--author-date-order --topo-order --reverse --do-walk --count --help "
	gitWalkValues   = "--max-count --skip --since --since-as-filter --after --until --before --max-age --min-age --glob --exclude --exclude-hidden "
	gitWalkTexts    = "--author --grep --grep-reflog "
	gitWalkOptional = "--branches --tags --remotes --min-parents --max-parents --ancestry-path --no-walk "

	// These say how a commit is shown.
	gitFormatFlags = "--oneline --abbrev-commit --no-abbrev-commit --no-abbrev --relative-date --parents --children --graph " +
		"--no-graph --no-expand-tabs --no-notes --standard-notes --no-standard-notes --show-signature --no-show-signature --log-size "
	gitFormatValues   = "--date --encoding "
	gitFormatOptional = "--pretty --format --abbrev --expand-tabs --notes --show-notes --show-linear-break "

	// These say how a difference is found and shown.
	gitDiffFlags = "-a -b -c -D -m -p -q -r -R -s -t -u -w -W -z --patch --no-patch --raw --patch-with-raw --patch-with-stat " +
		"--numstat --shortstat --summary --compact-summary --cumulative --name-only --name-status --check --full-index --binary " +
		"--indent-heuristic --no-indent-heuristic --minimal --patience --histogram --no-color --no-color-moved " +
		"--no-color-moved-ws --no-renames --rename-empty --no-rename-empty --find-copies-harder --irreversible-delete " +
		"--pickaxe-all --pickaxe-regex --no-relative --text --ignore-cr-at-eol --ignore-space-at-eol --ignore-space-change " +
		"--ignore-all-space --ignore-blank-lines --function-context --exit-code --quiet --no-ext-diff --no-textconv " +
		"--no-prefix --default-prefix --ita-invisible-in-index --ita-visible-in-index --cc --dd --remerge-diff " +
		"--no-diff-merges --combined-all-paths --full-diff --follow --no-follow --root --no-commit-id --always "
	gitDiffValues = "-l --diff-algorithm --diff-filter --diff-merges --find-object --color-moved-ws --ws-error-highlight " +
		"--inter-hunk-context --stat-width --stat-name-width --stat-graph-width --stat-count --skip-to --rotate-to "
	gitDiffTexts = "-S -G -I --ignore-matching-lines --anchored --word-diff-regex --src-prefix --dst-prefix --line-prefix " +
		"--output-indicator-new --output-indicator-old --output-indicator-context "
	gitDiffOptional = "-B -C -M -U -X --unified --stat --dirstat --dirstat-by-file --submodule --color --color-moved --color-words " +
		"--word-diff --break-rewrites --find-renames --find-copies --relative --ignore-submodules "

	// gitDiffDrivers start programs that git's settings name.
	gitDiffDrivers = "--ext-diff --textconv "
)

var gitLogOptions = Options{
	Flags: gitWalkFlags + gitFormatFlags + gitDiffFlags +
		"--no-decorate --clear-decorations --source --mailmap --no-mailmap --use-mailmap --no-use-mailmap",
	Values: gitWalkValues + gitFormatValues + gitDiffValues + gitWalkOptional + gitFormatOptional + gitDiffOptional +
		"-n -L --decorate --decorate-refs --decorate-refs-exclude",
	Texts: gitWalkTexts + gitDiffTexts + "--committer",
	Reads: "-O", Writes: "--output", RiskyFlags: gitDiffDrivers,
	Attached: gitWalkOptional + gitFormatOptional + gitDiffOptional + "--decorate", Dashed: "-G -S --grep",
}

// gitDiffOptions also has the few flags that only range-diff or stash show takes.
var gitDiffOptions = Options{
	Flags: gitFormatFlags + gitDiffFlags + "-0 -1 -2 -3 -v --cached --staged --no-index --merge-base --base --ours --theirs " +
		"--stdin --help --left-only --right-only --no-dual-color --include-untracked --no-include-untracked --only-untracked",
	Values: gitDiffValues + gitFormatOptional + gitDiffOptional + "--creation-factor",
	Texts:  gitDiffTexts,
	Reads:  "-O", Writes: "--output", RiskyFlags: gitDiffDrivers,
	Attached: gitFormatOptional + gitDiffOptional + "--creation-factor", Dashed: "-G -S",
}

// gitReadingSubcommands only read. Each one that walks commits takes --output, even
// where its manual does not say so, and empties that file.
var gitReadingSubcommands = []Program{
	// History and differences.
	{
		Names: "log show whatchanged", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, ReadsHistory: true, Keep: KeepName, Options: gitLogOptions,
		Examples: `
			read     git --no-pager log -5
			outside  git -C /srv/other log
			run      git -c core.pager=./x log
			run      git --config-env=core.pager=X log
			run      git --git-dir=/srv/other/.git log
			run      git --git-dir /srv/other/.git log
			read     git log --oneline --graph --decorate --all -20
			read     git log -n5 --format='%h %s' main..topic -- src
			read     git log --since '2 weeks ago' --author /ann/ --grep /api/
			read     git log -S /etc/passwd -p -U1 -M50%
			read     git log -L 10,20:src/a.go
			run      git log --grep --output=a
			read     git show --stat HEAD
			read     git show HEAD:README.md
			read     git whatchanged -3
			edit     git log --output=a
			edit     git show --output a HEAD
			outside  git log --output=/srv/a
			run      git log -p --textconv
			run      git show --no-such-option
			# None of these options takes the next word.
			edit     git log --format --output=a
			edit     git log --pretty --output=a
			# git knows neither this abbreviation nor this cluster, and empties the file before it says so.
			run      git log --gre --output=a
			run      git log -pn --output=a
			read     git log -S -foo
			read     git log --grep --force
			run      git log --grep -q --grep --output=/etc/hosts`,
	},
	{
		Names: "diff diff-tree diff-index diff-files range-diff", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: gitDiffOptions,
		Examples: `
			read     git -c color.ui=never diff
			read     git diff --cached --name-status --diff-filter=AM
			read     git diff --stat=120 --color=never main...HEAD
			read     git diff --output-indicator-new=+
			read     git diff --no-ext-diff --no-textconv
			read     git diff-tree --no-commit-id --name-only -r HEAD
			read     git diff-index --quiet HEAD --
			read     git diff-files --name-only
			read     git range-diff main topic-1 topic-2
			run      git diff --outp=a
			edit     git diff-tree --output=a HEAD
			edit     git range-diff --output=a main a b
			outside  git diff --no-index /etc/passwd a
			outside  git diff /etc/passwd /etc/group
			outside  git diff -O/srv/order
			run      git diff --ext-diff
			run      git diff --no-index --ext a b
			edit     git diff -U --output=a
			edit     git diff --stat --output=a`,
	},
	{
		Names: "rev-list", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, ReadsHistory: true, Keep: KeepName,
		Options: Options{
			Flags: gitWalkFlags + gitFormatFlags + "-z --quiet --objects --objects-edge --objects-edge-aggressive --indexed-objects " +
				"--in-commit-order --unpacked --object-names --no-object-names --no-filter --filter-provided-objects " +
				"--filter-print-omitted --use-bitmap-index --bisect-vars --bisect-all --header --commit-header " +
				"--no-commit-header --timestamp",
			Values: gitWalkValues + gitFormatValues + gitWalkOptional + gitFormatOptional + "-n --disk-usage --filter --missing --progress",
			Texts:  gitWalkTexts + "--committer", Writes: "--output",
			Attached: gitWalkOptional + gitFormatOptional + "--disk-usage --filter --missing --progress",
		},
		Examples: `
			read     git rev-list --count --left-right main...HEAD
			read     git rev-list --max-parents=0 HEAD
			edit     git rev-list --output=a HEAD`,
	},
	{
		// Here -n and --committer take no value, unlike in git log.
		Names: "shortlog", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags:  gitWalkFlags + "-c -e -n -s --committer --email --numbered --summary",
			Values: gitWalkValues + gitFormatValues + gitWalkOptional + gitFormatOptional + "-w --group",
			Texts:  gitWalkTexts, Writes: "--output", Attached: gitWalkOptional + gitFormatOptional + "-w",
		},
		Examples: `
			read     git shortlog -sne HEAD
			edit     git shortlog --output=a HEAD
			edit     git shortlog -n --output=a HEAD
			edit     git shortlog --committer --output=a HEAD`,
	},
	{
		Names: "blame annotate", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-b -c -e -f -l -n -p -s -t -w --incremental --root --show-stats --progress --no-progress --score-debug " +
				"--show-name --show-number --show-email --porcelain --line-porcelain --color-lines --color-by-age --minimal " +
				"--first-parent --reverse --help",
			Values: "-L -C -M --abbrev --date --encoding --since --ignore-rev --diff-algorithm",
			Reads:  "-S --contents --ignore-revs-file", Writes: "--output", Attached: "-C -M --abbrev",
		},
		Examples: `
			read     git blame -w -L 3,9 a.go
			read     git annotate a.go
			edit     git blame --output=a a.go
			outside  git blame --contents /etc/passwd a.go
			outside  git blame --ignore-revs-file=/srv/revs a.go
			edit     git blame -n --output=a a.go`,
	},
	{
		Names: "cherry", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{Flags: "-v --verbose", Values: "--abbrev", Attached: "--abbrev"},
		Examples: `
			read     git cherry -v main`,
	},
	{
		Names: "merge-base", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, ReadsHistory: true, Keep: KeepName,
		Options: Options{Flags: "-a --all --octopus --independent --is-ancestor --fork-point"},
		Examples: `
			read     git merge-base --is-ancestor main HEAD`,
	},

	// The working tree.
	{
		Names: "status", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-b -s -v -z --branch --no-branch --short --long --verbose --null --show-stash --ahead-behind " +
				"--no-ahead-behind --renames --no-renames --no-column --help",
			Values:   "-u -M --porcelain --untracked-files --ignored --ignore-submodules --column --find-renames",
			Attached: "-u -M --porcelain --untracked-files --ignored --ignore-submodules --column --find-renames",
		},
		NamesOnly: true,
		Examples: `
			read     git -P --no-optional-locks status
			read     git -C lib status
			run      git -c unknown.key=1 status
			run      git --exec-path=./bin status
			run      git --work-tree=/srv/other status
			read     git status --short --branch
			read     git status -uno --porcelain=v2`,
	},
	{
		Names: "grep", Effect: Reads, Dir: AlwaysDir, Operands: PatternThenFiles, Keep: KeepName,
		Options: Options{
			Flags: gitCounts + "-a -c -E -F -G -h -H -i -I -l -L -n -o -p -P -q -r -v -w -W -z --cached --no-index --untracked " +
				"--exclude-standard --no-exclude-standard --recurse-submodules --invert-match --ignore-case --word-regexp --text " +
				"--no-textconv --recursive --no-recursive --extended-regexp --basic-regexp --fixed-strings --perl-regexp " +
				"--line-number --column --full-name --files-with-matches --name-only --files-without-match --null " +
				"--only-matching --count --no-color --break --heading --show-function --function-context --and --or --not " +
				"--quiet --all-match --help",
			Values: "-A -B -C -m --after-context --before-context --context --max-count --max-depth --threads --color",
			Texts:  "-e", Reads: "-f", Runs: "-O --open-files-in-pager", RiskyFlags: "--textconv",
			Attached: "-O --open-files-in-pager --color", GivesPattern: "-e -f",
		},
		Examples: `
			read     git grep -n /api/ -- src
			read     git grep -e a --and -e b HEAD
			read     git grep -A3 -i total
			outside  git grep -f /srv/patterns
			outside  git grep --no-index root /etc
			run      git grep -O./x total
			run      git grep -nO./x total
			run      git grep --open-files-in-pager=./x total
			run      git grep --open=./x total
			run      git grep -O total
			run      git grep --textconv total`,
	},
	{
		Names: "ls-files", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-c -d -f -i -k -m -o -s -t -u -v -z --cached --deleted --modified --others --ignored --stage --killed " +
				"--unmerged --directory --no-empty-directory --eol --resolve-undo --exclude-standard --full-name " +
				"--recurse-submodules --error-unmatch --debug --deduplicate --sparse --help",
			Values: "--with-tree --abbrev", Texts: "-x --exclude --format", Reads: "-X --exclude-from --exclude-per-directory",
			Attached: "--abbrev",
		},
		NamesOnly: true,
		Lists:     &Listing{Unless: "-f -s -t -u -v --debug --eol --format --full-name --resolve-undo --stage --unmerged"},
		Examples: `
			read     git ls-files --others --exclude-standard
			outside  git ls-files -X /srv/ignore -o
			read     git ls-files '*.go' | xargs wc -l`,
	},
	{
		Names: "check-ignore", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options:   Options{Flags: "-n -q -v -z --non-matching --quiet --verbose --stdin --no-index"},
		NamesOnly: true,
		Examples: `
			read     git check-ignore -v build
			read     git check-ignore .env`,
	},
	{
		Names: "check-attr", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{Flags: "-a -z --all --cached --stdin", Values: "--source"},
		Examples: `
			read     git check-attr -a a.go`,
	},

	// Names and references.
	{
		// rev-parse prints an option that it does not know, so only --resolve-git-dir opens what it is given.
		Names: "rev-parse", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-q --quiet --verify --sq --sq-quote --not --all --symbolic --symbolic-full-name --revs-only --no-revs --flags " +
				"--no-flags --local-env-vars --git-dir --absolute-git-dir --git-common-dir --show-toplevel --show-cdup " +
				"--show-prefix --show-superproject-working-tree --show-ref-format --shared-index-path --is-inside-git-dir " +
				"--is-inside-work-tree --is-bare-repository --is-shallow-repository --end-of-options --help",
			Values: gitRevParseOptional + "--default --prefix --git-path", Reads: "--resolve-git-dir", Attached: gitRevParseOptional,
		},
		Examples: `
			read     git rev-parse --abbrev-ref HEAD
			read     git rev-parse --git-dir --show-toplevel
			read     git rev-parse --short=8 HEAD
			outside  git rev-parse --resolve-git-dir /srv/other/.git`,
	},
	{
		Names: "describe", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags:  "--all --always --contains --debug --exact-match --first-parent --long --tags",
			Values: "--candidates --abbrev --dirty --broken", Texts: "--match --exclude", Attached: "--abbrev --dirty --broken",
		},
		Examples: `
			read     git describe --tags --always --dirty`,
	},
	{
		Names: "name-rev", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{Flags: "--all --always --annotate-stdin --stdin --name-only --no-undefined --tags", Texts: "--refs --exclude"},
		Examples: `
			read     git name-rev --name-only HEAD`,
	},
	{
		Names: "show-ref", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags:  "-d -q --head --heads --branches --tags --exists --verify --dereference --quiet",
			Values: "-s --hash --abbrev --exclude-existing", Attached: "-s --hash --abbrev --exclude-existing",
		},
		Examples: `
			read     git show-ref --heads`,
	},
	{
		Names: "for-each-ref", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags:  "-p -s --shell --perl --python --tcl --omit-empty --ignore-case --stdin --include-root-refs",
			Values: "--count --sort --points-at --start-after --color " + gitRefFilters, Texts: "--format --exclude",
			Attached: "--color " + gitRefFilters,
		},
		Examples: `
			read     git for-each-ref --sort=-committerdate --format='%(refname)' refs/heads`,
	},
	{
		Names: "show-branch", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-a -r --all --remotes --list --current --no-name --sha1-name --merge-base --independent --topo-order " +
				"--date-order --topics --sparse --no-color",
			Values: "-g --reflog --more --color", Attached: "-g --reflog --more --color",
		},
		Examples: `
			read     git show-branch -a`,
	},
	{
		Names: "ls-remote", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "-b -h -q -t --branches --heads --tags --refs --quiet --get-url --exit-code --symref",
			Values: "-o --server-option --sort", Runs: "--upload-pack --exec",
		},
		Examples: `
			outside  git ls-remote --heads origin
			run      git ls-remote --upload-pack=./x .
			run      git ls-remote --upl ./x .
			run      git ls-remote --exec=./x .`,
	},

	// Objects.
	{
		Names: "ls-tree", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, ReadsHistory: true, Keep: KeepName,
		Options: Options{
			Flags:  "-d -l -r -t -z --long --name-only --name-status --object-only --full-name --full-tree",
			Values: "--abbrev", Texts: "--format", Attached: "--abbrev",
		},
		Examples: `
			read     git ls-tree -r --name-only HEAD`,
	},
	{
		Names: "cat-file", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, ReadsHistory: true, Keep: KeepName,
		Options: Options{
			Flags: "-e -p -s -t -z -Z --allow-unknown-type --mailmap --use-mailmap --batch-all-objects --buffer " +
				"--follow-symlinks --unordered",
			Values: "--path --batch --batch-check --batch-command", RiskyFlags: "--textconv --filters",
			Attached: "--batch --batch-check --batch-command",
		},
		Examples: `
			read     git cat-file -p HEAD:go.mod
			run      git cat-file --filters HEAD:a
			run      git cat-file --textc HEAD:a`,
	},
	{
		Names: "count-objects", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Keep: KeepName,
		Options: Options{Flags: "-v -H --verbose --human-readable"},
		Examples: `
			read     git count-objects -vH`,
	},
	{
		// --lost-found writes what it finds into .git.
		Names: "fsck", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-v --verbose --unreachable --dangling --no-dangling --tags --root --cache --no-reflogs --full --no-full " +
				"--connectivity-only --strict --progress --no-progress --name-objects --references --no-references",
			RiskyFlags: "--lost-found",
		},
		Examples: `
			read     git fsck --full --no-dangling
			run      git fsck --lost-found
			run      git fsck --lost`,
	},
	{
		Names: "verify-pack", Effect: Reads, Dir: AlwaysDir, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Flags: "-s -v --stat-only --verbose"},
		Examples: `
			read     git verify-pack -v a.idx
			outside  git verify-pack -v /srv/a.idx`,
	},

	// git itself.
	{
		Names: "version", Effect: Reads, Operands: NoOperands, Keep: KeepName, Options: Options{Flags: "--build-options"},
		Examples: `
			read     git version`,
	},
	{
		// Other options open a browser or another viewer.
		Names: "help", Effect: Reads, Operands: Words,
		// man takes a name with a slash for a file.
		UnsafeValues: []UnsafeValue{{Pattern: "/"}},
		Options:      Options{Flags: "-a -c -g -m -v --all --config --guides --man --verbose"},
		Examples: `
			read     git help log
			run      git help -w log
			run      git help github/../../notes`,
	},
	{
		Names: "check-ref-format", Effect: Reads, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "--branch --normalize --allow-onelevel --no-allow-onelevel --refspec-pattern"},
		Examples: `
			read     git check-ref-format --branch topic`,
	},
}

const gitRevParseOptional = "--short --abbrev-ref --branches --tags --remotes --glob --exclude --exclude-hidden --disambiguate " +
	"--path-format --show-object-format --since --after --until --before "
