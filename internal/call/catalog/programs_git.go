package catalog

import "slices"

// gitPrograms is git. Its subcommands are in three lists: those that only read, those
// that change something, and here those that do either, depending on their words.
var gitPrograms = []Program{
	{
		// With no subcommand git prints its usage, its version or one of its own paths.
		Names: "git", Effect: Reads, ColonPaths: true, DenySubcommand: true,
		Options: Options{
			Flags: gitIdleOptions + " -h -v --html-path --man-path --info-path" + helpAndVersion,
			Chdir: "-C", Config: "-c", RunsUnseen: "--config-env --exec-path",
			Spelled: "--git-dir --work-tree --namespace --super-prefix --attr-source --shallow-file", SpelledFlags: "-p --paginate --bare",
			Attached: "--config-env --exec-path", Skipped: "-C " + gitIdleOptions,
		},
		Subcommands: slices.Concat(gitReadingSubcommands, gitChangingSubcommands, gitMixedSubcommands),
	},
}

// gitIdleOptions come before a subcommand and do not change what it can do.
const gitIdleOptions = "-P --no-pager --no-optional-locks --no-replace-objects --no-lazy-fetch --no-advice " +
	"--literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs"

// gitRefFilters take the next word if there is one. They are marked Attached, because
// that word is then an operand of a listing, and the option may also stand last.
const gitRefFilters = "--contains --no-contains --merged --no-merged"

const (
	gitConfigScopes  = "--global --system --local --worktree"
	gitConfigTypes   = " --bool --int --bool-or-int --bool-or-str --path --expiry-date --no-type"
	gitConfigDisplay = " -z --null --name-only --show-origin --show-scope --show-names --includes --no-includes"
)

var runsProgramLater = Reason{Note: "this setting makes git run a program later without asking", Hint: "tell the human what to set"}

// gitMixedSubcommands read in one form and change something in another.
var gitMixedSubcommands = []Program{
	{
		// -a, -r and -v are no Listing options: "git branch -v x" creates a branch.
		Names: "branch", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Open: true,
		Options: Options{
			Flags: "-a -r -l -v -q -i --all --remotes --list --verbose --quiet --ignore-case --show-current --omit-empty " +
				"--no-color --no-column --no-abbrev --help",
			Unsafe: "-d -D -m -M -c -C -f -t --delete --move --copy --force --track --no-track --unset-upstream " +
				"--edit-description --create-reflog",
			Values: "--sort --points-at --color --column --abbrev " + gitRefFilters, Texts: "--format",
			Attached: "--color --column --abbrev " + gitRefFilters, Listing: "-l --list --points-at " + gitRefFilters,
		},
	},
	{
		// The options for a new tag that take a value are harmless alone: without a name, git refuses them.
		Names: "tag", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands,
		Options: Options{
			Flags:  "-l -i --list --ignore-case --omit-empty --no-column --help",
			Unsafe: "-a -d -e -f -s -v --annotate --delete --edit --force --sign --no-sign --verify --create-reflog",
			Values: "-n -u --local-user --cleanup --sort --points-at --color --column " + gitRefFilters,
			Texts:  "-m --message --trailer --format", Reads: "-F --file",
			Attached: "-n --color --column " + gitRefFilters, Listing: "-l -n --list --points-at " + gitRefFilters,
		},
	},
	{
		// --get and its kin are no Listing options, because git stops reading options at the
		// key: "git config core.pager ./x --get" sets it. A lookup needs only one operand.
		Names: "config", Effect: Reads, Dir: AlwaysDir, Operands: OneOperand, Open: true,
		Options: Options{
			Flags: gitConfigScopes + gitConfigTypes + gitConfigDisplay +
				" -l --list --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool --fixed-value --help",
			Unsafe: "-e --edit --add --replace-all --unset --unset-all --rename-section --remove-section",
			Values: "-t --type --blob", Texts: "--default --comment", Reads: "-f --file",
		},
		Dangers: []Danger{
			{Reason: runsProgramLater, Check: SetsGitProgram},
			{Reason: runsProgramLater, Options: "-e --edit --rename-section"},
		},
		Subcommands: []Program{
			{
				Names: "get list", Effect: Reads, Dir: AlwaysDir, Operands: OneOperand, Open: true,
				Options: Options{
					Flags:  gitConfigScopes + gitConfigTypes + gitConfigDisplay + " --all --regexp --fixed-value",
					Values: "-t --type --blob --url", Texts: "--default --value", Reads: "-f --file",
				},
			},
			{
				Names: "set unset remove-section", Operands: Words, Open: true,
				Options: Options{
					Flags:  gitConfigScopes + gitConfigTypes + " --all --append --fixed-value",
					Values: "-t --type --blob", Texts: "--value --comment", Writes: "-f --file",
				},
				Dangers: []Danger{{Reason: runsProgramLater, Check: SetsGitProgram}},
			},
			{Names: "edit rename-section", Operands: Words, Open: true, Dangers: []Danger{{Reason: runsProgramLater}}},
		},
	},
	{
		Names: "symbolic-ref", Effect: Reads, Dir: AlwaysDir, Operands: OneOperand,
		Options: Options{Flags: "-q --quiet --short --recurse --no-recurse", Unsafe: "-d --delete", Texts: "-m"},
	},
	{
		// --stdin-paths is no read of the project, because it reads files that the line does not name.
		Names: "hash-object", Effect: Reads, Operands: ReadFiles,
		Options: Options{Flags: "--stdin --no-filters --literally", Unsafe: "-w --stdin-paths", Values: "-t --path"},
	},
	{
		Names: "remote", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands,
		Options: Options{Flags: "-v --verbose --help"},
		Subcommands: []Program{
			{Names: "get-url", Effect: Reads, Dir: AlwaysDir, Operands: Words, Keep: KeepName, Options: Options{Flags: "--push --all"}},
			{Names: "show", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: Options{Flags: "-n"}},
			{
				// After --mirror a plain push or fetch overwrites and deletes branches.
				Names: "add", Operands: Words, Keep: KeepName,
				Options: Options{
					Flags: "-f --fetch --tags --no-tags", Values: "-t -m --track --master", Spelled: "--mirror", Attached: "--mirror",
				},
			},
			{Names: "update", Operands: Words, Keep: KeepName, Options: Options{Flags: "-p --prune"}},
			{Names: "remove rm rename prune set-url set-head set-branches", Operands: Words},
		},
	},
	{
		// With no subcommand it is "stash push". Its flags are left out, so that "git stash -p list",
		// which stashes a file named list, is no read.
		Names: "stash", Operands: Words, Options: Options{Texts: "-m --message", Reads: "--pathspec-from-file"},
		Subcommands: []Program{
			{Names: "list", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName, Options: gitLogOptions},
			{Names: "show", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName, Options: gitDiffOptions},
			{
				Names: "push save", Operands: Revisions, Keep: KeepName,
				Options: Options{
					Flags: "-a -k -p -q -S -u --all --keep-index --no-keep-index --patch --quiet --staged --include-untracked " +
						"--pathspec-file-nul",
					Values: gitHunkValues, Texts: "-m --message", Reads: "--pathspec-from-file",
				},
			},
			// pop and branch drop a stash only once they have applied it.
			{Names: "pop apply branch", Operands: Words, Keep: KeepName, Options: Options{Flags: "-q --quiet --index"}},
			{Names: "drop clear", Operands: Words, Dangers: []Danger{{Reason: discardsWork}}},
			{Names: "create store export import", Operands: Words},
		},
	},
	{
		// With no subcommand it is "reflog show".
		Names: "reflog", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Options: gitLogOptions,
		Subcommands: []Program{
			{Names: "show", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName, Options: gitLogOptions},
			{Names: "list exists", Effect: Reads, Dir: AlwaysDir, Operands: Words, Keep: KeepName},
			{Names: "expire delete drop write", Operands: Words},
		},
	},
	{
		Names: "worktree",
		Subcommands: []Program{
			{
				Names: "list", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Keep: KeepName,
				Options: Options{Flags: "-v -z --verbose --porcelain --help", Values: "--expire"},
			},
			{
				// It refuses a folder that is not empty. -B resets a branch that exists.
				Names: "add", Operands: EditedFiles, Keep: KeepName,
				Options: Options{
					Flags: "-d -q --detach --quiet --orphan --checkout --no-checkout --lock --track --no-track --guess-remote " +
						"--no-guess-remote --relative-paths --no-relative-paths",
					Values: "-b", Texts: "--reason", Spelled: "-B", SpelledFlags: "-f --force",
				},
			},
			{Names: "lock", Operands: Words, Keep: KeepName, Options: Options{Texts: "--reason"}},
			{Names: "remove", Operands: RemovedFiles, Options: Options{Flags: "-f --force"}},
			{Names: "move", Operands: MovedFiles, Options: Options{Flags: "-f --force"}},
			{Names: "prune repair unlock", Operands: Words},
		},
	},
	{
		// With no subcommand it is "submodule status".
		Names: "submodule", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands,
		Options: Options{Flags: "-q --quiet --cached"},
		Subcommands: []Program{
			{
				Names: "status", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
				Options: Options{Flags: "-q --quiet --cached --recursive"},
			},
			{
				Names: "summary", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
				Options: Options{Flags: "--cached --files", Values: "-n --summary-limit"},
			},
			{
				Names: "init sync update", Operands: Revisions, Keep: KeepName,
				Options: Options{
					Flags: "-q -N --quiet --progress --init --remote --no-fetch --checkout --merge --rebase --recursive --dissociate " +
						"--recommend-shallow --no-recommend-shallow --single-branch --no-single-branch",
					Values: "-j --jobs --depth --filter", Reads: "--reference", SpelledFlags: "-f --force",
				},
			},
			{
				Names: "foreach", Role: Launcher, Operands: Command, Launch: Launch{Joins: true}, Open: true,
				Options: Options{Flags: "-q --quiet --recursive"},
			},
			{Names: "add deinit set-branch set-url absorbgitdirs", Operands: Words},
		},
	},
	{
		Names: "bisect", Open: true,
		Subcommands: []Program{
			{Names: "log", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Keep: KeepName, Open: true},
			{Names: "start good bad old new skip next reset terms", Operands: Words, Keep: KeepName, Open: true},
			{Names: "run", Role: Launcher, Operands: Command, Open: true},
			{Names: "replay visualize view", Operands: Words, Open: true, Options: Options{Writes: "--output"}},
		},
	},
	{
		// With no subcommand it is "notes list".
		Names: "notes", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Options: Options{Values: "--ref"},
		Subcommands: []Program{
			{Names: "list show get-ref", Effect: Reads, Dir: AlwaysDir, Operands: Words, Keep: KeepName},
			{
				Names: "add append", Operands: Words, Keep: KeepName,
				Options: Options{
					Flags: "-e --edit --allow-empty", Values: "-c -C --reedit-message --reuse-message",
					Texts: "-m --message", Reads: "-F --file", SpelledFlags: "-f --force",
				},
			},
			{Names: "copy edit merge remove prune", Operands: Words},
		},
	},
	{
		Names: "sparse-checkout",
		Subcommands: []Program{
			{Names: "list", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Keep: KeepName},
			{Names: "init set add reapply disable clean check-rules", Operands: Words},
		},
	},
	{
		// Even the listings of Git LFS may install its hooks, so none of them is a read.
		Names: "lfs",
		Subcommands: []Program{
			{Names: "ls-files status env version locks pull checkout track", Operands: Words, Keep: KeepName},
			{Names: "fetch", Operands: Words, Keep: KeepName, Options: Options{SpelledFlags: "-p --prune"}},
			{Names: "install uninstall untrack push prune migrate lock unlock", Operands: Words},
		},
	},
}
