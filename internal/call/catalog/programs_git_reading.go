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
	Reads: "-O", Writes: "--output", SpelledFlags: gitDiffDrivers,
	Attached: gitWalkOptional + gitFormatOptional + gitDiffOptional + "--decorate",
}

// gitDiffOptions also has the few flags that only range-diff or stash show takes.
var gitDiffOptions = Options{
	Flags: gitFormatFlags + gitDiffFlags + "-0 -1 -2 -3 -v --cached --staged --no-index --merge-base --base --ours --theirs " +
		"--stdin --help --left-only --right-only --no-dual-color --include-untracked --no-include-untracked --only-untracked",
	Values: gitDiffValues + gitFormatOptional + gitDiffOptional + "--creation-factor",
	Texts:  gitDiffTexts,
	Reads:  "-O", Writes: "--output", SpelledFlags: gitDiffDrivers,
	Attached: gitFormatOptional + gitDiffOptional + "--creation-factor",
}

// gitReadingSubcommands only read. Each one that walks commits takes --output, even
// where its manual does not say so, and empties that file.
var gitReadingSubcommands = []Program{
	// History and differences.
	{Names: "log show whatchanged", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName, Options: gitLogOptions},
	{
		Names: "diff diff-tree diff-index diff-files range-diff", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: gitDiffOptions,
	},
	{
		Names: "rev-list", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: gitWalkFlags + gitFormatFlags + "-z --quiet --objects --objects-edge --objects-edge-aggressive --indexed-objects " +
				"--in-commit-order --unpacked --object-names --no-object-names --no-filter --filter-provided-objects " +
				"--filter-print-omitted --use-bitmap-index --bisect-vars --bisect-all --header --commit-header " +
				"--no-commit-header --timestamp",
			Values: gitWalkValues + gitFormatValues + gitWalkOptional + gitFormatOptional + "-n --disk-usage --filter --missing --progress",
			Texts:  gitWalkTexts + "--committer", Writes: "--output",
			Attached: gitWalkOptional + gitFormatOptional + "--disk-usage --filter --missing --progress",
		},
	},
	{
		// Here -n and --committer take no value, unlike in git log.
		Names: "shortlog", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags:  gitWalkFlags + "-c -e -n -s --committer --email --numbered --summary",
			Values: gitWalkValues + gitFormatValues + gitWalkOptional + gitFormatOptional + "-w --group",
			Texts:  gitWalkTexts, Writes: "--output", Attached: gitWalkOptional + gitFormatOptional + "-w",
		},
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
	},
	{
		Names: "cherry", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{Flags: "-v --verbose", Values: "--abbrev", Attached: "--abbrev"},
	},
	{
		Names: "merge-base", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{Flags: "-a --all --octopus --independent --is-ancestor --fork-point"},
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
			Texts:  "-e", Reads: "-f", Runs: "-O --open-files-in-pager", SpelledFlags: "--textconv",
			Attached: "-O --open-files-in-pager --color", GivesPattern: "-e -f",
		},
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
	},
	{
		Names: "check-ignore", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{Flags: "-n -q -v -z --non-matching --quiet --verbose --stdin --no-index"},
	},
	{
		Names: "check-attr", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{Flags: "-a -z --all --cached --stdin", Values: "--source"},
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
	},
	{
		Names: "describe", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags:  "--all --always --contains --debug --exact-match --first-parent --long --tags",
			Values: "--candidates --abbrev --dirty --broken", Texts: "--match --exclude", Attached: "--abbrev --dirty --broken",
		},
	},
	{
		Names: "name-rev", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{Flags: "--all --always --annotate-stdin --stdin --name-only --no-undefined --tags", Texts: "--refs --exclude"},
	},
	{
		Names: "show-ref", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags:  "-d -q --head --heads --branches --tags --exists --verify --dereference --quiet",
			Values: "-s --hash --abbrev --exclude-existing", Attached: "-s --hash --abbrev --exclude-existing",
		},
	},
	{
		Names: "for-each-ref", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags:  "-p -s --shell --perl --python --tcl --omit-empty --ignore-case --stdin --include-root-refs",
			Values: "--count --sort --points-at --start-after --color " + gitRefFilters, Texts: "--format --exclude",
			Attached: "--color " + gitRefFilters,
		},
	},
	{
		Names: "show-branch", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-a -r --all --remotes --list --current --no-name --sha1-name --merge-base --independent --topo-order " +
				"--date-order --topics --sparse --no-color",
			Values: "-g --reflog --more --color", Attached: "-g --reflog --more --color",
		},
	},
	{
		Names: "ls-remote", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "-b -h -q -t --branches --heads --tags --refs --quiet --get-url --exit-code --symref",
			Values: "-o --server-option --sort", Runs: "--upload-pack --exec",
		},
	},

	// Objects.
	{
		Names: "ls-tree", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags:  "-d -l -r -t -z --long --name-only --name-status --object-only --full-name --full-tree",
			Values: "--abbrev", Texts: "--format", Attached: "--abbrev",
		},
	},
	{
		Names: "cat-file", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-e -p -s -t -z -Z --allow-unknown-type --mailmap --use-mailmap --batch-all-objects --buffer " +
				"--follow-symlinks --unordered",
			Values: "--path --batch --batch-check --batch-command", SpelledFlags: "--textconv --filters",
			Attached: "--batch --batch-check --batch-command",
		},
	},
	{
		Names: "count-objects", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Keep: KeepName,
		Options: Options{Flags: "-v -H --verbose --human-readable"},
	},
	{
		// --lost-found writes what it finds into .git.
		Names: "fsck", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-v --verbose --unreachable --dangling --no-dangling --tags --root --cache --no-reflogs --full --no-full " +
				"--connectivity-only --strict --progress --no-progress --name-objects --references --no-references",
			SpelledFlags: "--lost-found",
		},
	},
	{
		Names: "verify-pack", Effect: Reads, Dir: AlwaysDir, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Flags: "-s -v --stat-only --verbose"},
	},

	// git itself.
	{Names: "version", Effect: Reads, Operands: NoOperands, Keep: KeepName, Options: Options{Flags: "--build-options"}},
	{
		// Other options open a browser or another viewer.
		Names: "help", Effect: Reads, Operands: Words,
		Options: Options{Flags: "-a -c -g -m -v --all --config --guides --man --verbose"},
	},
	{
		Names: "check-ref-format", Effect: Reads, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "--branch --normalize --allow-onelevel --no-allow-onelevel --refspec-pattern"},
	},
}

const gitRevParseOptional = "--short --abbrev-ref --branches --tags --remotes --glob --exclude --exclude-hidden --disambiguate " +
	"--path-format --show-object-format --since --after --until --before "
