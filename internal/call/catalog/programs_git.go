package catalog

import "slices"

// gitPrograms is git. Its subcommands are in three lists: those that only read, those
// that change something, and here those that do either, depending on their words.
var gitPrograms = []Program{
	{
		// With no subcommand git prints its usage, its version or one of its own paths.
		Names: "git", Help: true, Effect: Reads, ColonPaths: true, DenySubcommand: true, Order: OptionsAnywhere,
		Options: Options{
			Flags: gitIdleOptions + " -h -v --html-path --man-path --info-path" + helpAndVersion,
			Chdir: "-C", Config: "-c", RunsUnseen: "--config-env --exec-path",
			Risky: "--git-dir --work-tree --namespace --super-prefix --attr-source --shallow-file", RiskyFlags: "-p --paginate --bare",
			Attached: "--config-env --exec-path", Skipped: "-C " + gitIdleOptions,
		},
		Examples: `
			read     git --version
			run      git frobnicate
			run      git -c alias.x=log x`,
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
	gitConfigScopes  = "--local --worktree"
	gitConfigTypes   = " --bool --int --bool-or-int --bool-or-str --path --expiry-date --no-type"
	gitConfigDisplay = " -z --null --name-only --show-origin --show-scope --show-names --includes --no-includes"
)

var runsProgramLater = Reason{Note: "this setting makes git run a program later without asking", Hint: "tell the human what to set"}

// stashMessage comes only with "stash push", so in "git stash -m x show -p", show is a file to stash.
var stashMessage = []UnsafeValue{{Of: "-m --message --pathspec-from-file", Pattern: ".*"}}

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
		Keep: KeepWithoutOptions,
		Examples: `
			read     git branch
			read     git branch -avv
			read     git branch --show-current
			read     git branch --list 'fix/*'
			read     git branch --merged
			read     git branch -r --contains HEAD
			run      git branch topic
			run      git branch -v topic
			run      git branch --sort=refname topic
			run      git branch --list --no-list topic
			run      git branch -D topic
			run      git branch -rd origin/topic
			run      git branch --del topic
			run      git branch --merged main -d topic
			run      git branch -m new
			run      git branch -uorigin/main
			run      git branch --set-upstream-to=origin/main
			run      git branch --unset-upstream
			run      git branch --edit-description
			always   git branch topic/a
			covers   git branch topic/b HEAD~2
			asks     git branch -D topic/a
			asks     git branch -f main HEAD~2`,
	},
	{
		// The options for a new tag that take a value are harmless alone: without a name, git refuses them.
		Names: "tag", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands,
		UnsafeValues: []UnsafeValue{{Of: "-n", Pattern: `\D`}},
		Options: Options{
			Flags:  "-l -i --list --ignore-case --omit-empty --no-column --help",
			Unsafe: "-a -d -e -f -s -v --annotate --delete --edit --force --sign --no-sign --verify --create-reflog",
			Values: "-n -u --local-user --cleanup --sort --points-at --color --column " + gitRefFilters,
			Texts:  "-m --message --trailer --format", Reads: "-F --file",
			Attached: "-n --color --column " + gitRefFilters, Listing: "-l -n --list --points-at " + gitRefFilters,
		},
		Examples: `
			read     git tag
			read     git tag -l 'v1.*' --sort=-v:refname
			read     git tag -n5 v1
			read     git tag --points-at HEAD
			run      git tag v1
			run      git tag -i v1
			run      git tag -m note v1
			run      git tag -d v1
			run      git tag --del v1
			# A count of -1 means that -n was not given, so this makes a tag.
			run      git tag -n-1 v1`,
	},
	{
		// --get and its kin are no Listing options, because git stops reading options at the
		// key: "git config core.pager ./x --get" sets it. A lookup needs only one operand.
		Names: "config", Effect: Reads, Dir: AlwaysDir, Operands: OneOperand, Open: true,
		Options: Options{
			Flags: gitConfigScopes + gitConfigTypes + gitConfigDisplay +
				" -l --list --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool --fixed-value --help",
			Unsafe: "-e --edit --add --replace-all --unset --unset-all --rename-section --remove-section",
			Values: "-t --type --blob", Texts: "--default --comment", Reads: "-f --file", RiskyFlags: "--global --system",
		},
		Dangers: []Danger{
			{Reason: runsProgramLater, Check: SetsGitProgram},
			{Reason: runsProgramLater, Options: "-e --edit --rename-section"},
		},
		Examples: `
			read     git config user.name
			read     git config --get core.hooksPath
			read     git config --get-regexp '^remote'
			read     git config --list --show-origin
			read     git config -f .gitmodules --list
			outside  git config --file /srv/other/config --list
			run      git config --global --list
			run      git config user.name Ann
			run      git config --unset user.name
			run      git config --unset-a user.name
			run      git config --remove-section user
			run      git config -e
			# git config reads no option after the key, so each of these sets it.
			run      git config core.pager ./x --get
			run      git config core.hooksPath --list
			run      git config core.fsmonitor '--default=;./x'
			danger   git config core.pager ./x
			danger   git config --edit`,
		Subcommands: []Program{
			{
				Names: "get list", Effect: Reads, Dir: AlwaysDir, Operands: OneOperand, Open: true,
				Options: Options{
					Flags:  gitConfigScopes + gitConfigTypes + gitConfigDisplay + " --all --regexp --fixed-value",
					Values: "-t --type --blob --url", Texts: "--default --value", Reads: "-f --file", RiskyFlags: "--global --system",
				},
				Examples: `
					read     git config get user.name
					read     git config list`,
			},
			{
				Names: "set unset remove-section", Operands: Words, Open: true,
				Options: Options{
					Flags:  gitConfigScopes + gitConfigTypes + " --all --append --fixed-value",
					Values: "-t --type --blob", Texts: "--value --comment", Writes: "-f --file",
				},
				Dangers: []Danger{{Reason: runsProgramLater, Check: SetsGitProgram}},
				Examples: `
					run      git config set user.name Ann
					run      git config unset user.name
					danger   git config set core.hooksPath x`,
			},
			{
				Names: "edit rename-section", Operands: Words, Open: true, Dangers: []Danger{{Reason: runsProgramLater}},
				Examples: `
					run      git config edit
					danger   git config edit`,
			},
		},
	},
	{
		Names: "symbolic-ref", Effect: Reads, Dir: AlwaysDir, Operands: OneOperand,
		Options: Options{Flags: "-q --quiet --short --recurse --no-recurse", Unsafe: "-d --delete", Texts: "-m"},
		Examples: `
			read     git symbolic-ref --short HEAD
			run      git symbolic-ref HEAD refs/heads/topic
			run      git symbolic-ref -d HEAD`,
	},
	{
		// --stdin-paths is no read of the project, because it reads files that the line does not name.
		Names: "hash-object", Effect: Reads, Operands: ReadFiles,
		Options: Options{Flags: "--stdin --no-filters --literally", Unsafe: "-w --stdin-paths", Values: "-t --path"},
		Examples: `
			read     git hash-object a.go
			outside  git hash-object /etc/passwd
			run      git hash-object -w a.go
			run      git hash-object --stdin-paths`,
	},
	{
		Names: "remote", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands,
		Options: Options{Flags: "-v --verbose --help"},
		Examples: `
			read     git remote -v`,
		Subcommands: []Program{
			{
				Names: "get-url", Effect: Reads, Dir: AlwaysDir, Operands: Words, Keep: KeepName, Options: Options{Flags: "--push --all"},
				Examples: `
					read     git remote get-url --push origin`,
			},
			{
				Names: "show", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: Options{Flags: "-n"},
				Examples: `
					outside  git remote show origin`,
			},
			{
				// After --mirror a plain push or fetch overwrites and deletes branches.
				Names: "add", Operands: Words, Keep: KeepName,
				Options: Options{
					Flags: "-f --fetch --tags --no-tags", Values: "-t -m --track --master", Risky: "--mirror", Attached: "--mirror",
				},
				Examples: `
					run      git remote -v add fork ../fork`,
			},
			{Names: "update", Operands: Words, Keep: KeepName, Options: Options{Flags: "-p --prune"}},
			{
				Names: "remove rm rename prune set-url set-head set-branches", Operands: Words,
				Examples: `
					run      git remote set-url origin ../fork
					run      git remote prune origin`,
			},
		},
	},
	{
		// With no subcommand it is "stash push". Its flags are left out, so that "git stash -p list",
		// which stashes a file named list, is no read.
		Names: "stash", Operands: Words, Options: Options{Texts: "-m --message", Reads: "--pathspec-from-file"},
		Examples: `
			run      git stash
			run      git stash -- list
			run      git stash -m list
			run      git stash -m x show -p
			run      git stash -m x list -p`,
		Subcommands: []Program{
			{
				Names: "list", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName, Options: gitLogOptions, UnsafeValues: stashMessage,
				Examples: `
					read     git stash list
					run      git stash -p list`,
			},
			{
				Names: "show", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName, Options: gitDiffOptions, UnsafeValues: stashMessage,
				Examples: `
					read     git stash show -p 'stash@{1}'
					edit     git stash show --output=a`,
			},
			{
				Names: "push save", Operands: Revisions, Keep: KeepName,
				Options: Options{
					Flags: "-a -k -p -q -S -u --all --keep-index --no-keep-index --patch --quiet --staged --include-untracked " +
						"--pathspec-file-nul",
					Values: gitHunkValues, Texts: "-m --message", Reads: "--pathspec-from-file",
				},
			},
			// pop and branch drop a stash only once they have applied it.
			{
				Names: "pop apply branch", Operands: Words, Keep: KeepName, Options: Options{Flags: "-q --quiet --index"},
				Examples: `
					run      git stash pop`,
			},
			{
				Names: "drop clear", Operands: Words, Dangers: []Danger{{Reason: discardsWork}},
				Examples: `
					run      git stash drop
					danger   git stash drop`,
			},
			{Names: "create store export import", Operands: Words},
		},
	},
	{
		// With no subcommand it is "reflog show".
		Names: "reflog", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Options: gitLogOptions,
		Examples: `
			read     git reflog -10
			edit     git reflog --output=a`,
		Subcommands: []Program{
			{
				Names: "show", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName, Options: gitLogOptions,
				Examples: `
					read     git reflog show --date=iso topic`,
			},
			{
				Names: "list exists", Effect: Reads, Dir: AlwaysDir, Operands: Words, Keep: KeepName,
				Examples: `
					read     git reflog exists HEAD`,
			},
			{
				Names: "expire delete drop write", Operands: Words,
				Examples: `
					run      git reflog expire --all
					run      git reflog delete 'HEAD@{1}'`,
			},
		},
	},
	{
		Names: "worktree",
		Subcommands: []Program{
			{
				Names: "list", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Keep: KeepName,
				Options: Options{Flags: "-v -z --verbose --porcelain --help", Values: "--expire"},
				Examples: `
					read     git worktree list --porcelain`,
			},
			{
				// It refuses a folder that is not empty. -B resets a branch that exists.
				Names: "add", Operands: EditedFiles, Keep: KeepName,
				Options: Options{
					Flags: "-d -q --detach --quiet --orphan --checkout --no-checkout --lock --track --no-track --guess-remote " +
						"--no-guess-remote --relative-paths --no-relative-paths",
					Values: "-b", Texts: "--reason", Risky: "-B", RiskyFlags: "-f --force",
				},
				Examples: `
					run      git worktree add ../topic`,
			},
			{Names: "lock", Operands: Words, Keep: KeepName, Options: Options{Texts: "--reason"}},
			{
				Names: "remove", Operands: RemovedFiles, Options: Options{Flags: "-f --force"},
				Examples: `
					run      git worktree remove ../topic`,
			},
			{Names: "move", Operands: MovedFiles, Options: Options{Flags: "-f --force"}},
			{Names: "prune repair unlock", Operands: Words},
		},
	},
	{
		// With no subcommand it is "submodule status".
		Names: "submodule", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands,
		Options: Options{Flags: "-q --quiet --cached"},
		Examples: `
			read     git submodule`,
		Subcommands: []Program{
			{
				Names: "status", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
				Options: Options{Flags: "-q --quiet --cached --recursive"},
				Examples: `
					read     git submodule status --recursive`,
			},
			{
				Names: "summary", Effect: Reads, Dir: AlwaysDir, Operands: Revisions, Keep: KeepName,
				Options: Options{Flags: "--cached --files", Values: "-n --summary-limit"},
				Examples: `
					read     git submodule summary`,
			},
			{
				Names: "init sync update", Operands: Revisions, Keep: KeepName,
				Options: Options{
					Flags: "-q -N --quiet --progress --init --remote --no-fetch --checkout --merge --rebase --recursive --dissociate " +
						"--recommend-shallow --no-recommend-shallow --single-branch --no-single-branch",
					Values: "-j --jobs --depth --filter", Reads: "--reference", RiskyFlags: "-f --force",
				},
				Examples: `
					run      git submodule update --init`,
			},
			{
				Names: "foreach", Role: Launcher, Operands: Command, Launch: Launch{Joins: true}, Open: true,
				Options: Options{Flags: "-q --quiet --recursive"},
				Examples: `
					run      git submodule --quiet foreach ./x
					run      git submodule foreach ls`,
			},
			{Names: "add deinit set-branch set-url absorbgitdirs", Operands: Words},
		},
	},
	{
		Names: "bisect", Open: true,
		Subcommands: []Program{
			{
				Names: "log", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Keep: KeepName, Open: true,
				Examples: `
					read     git bisect log`,
			},
			{Names: "start good bad old new skip next reset terms", Operands: Words, Keep: KeepName, Open: true},
			{
				Names: "run", Role: Launcher, Operands: Command, Open: true,
				Examples: `
					run      git bisect run ./x`,
			},
			{Names: "replay visualize view", Operands: Words, Open: true, Options: Options{Writes: "--output"}},
		},
	},
	{
		// With no subcommand it is "notes list".
		Names: "notes", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Options: Options{Values: "--ref"},
		Examples: `
			read     git notes`,
		Subcommands: []Program{
			{
				Names: "list show get-ref", Effect: Reads, Dir: AlwaysDir, Operands: Words, Keep: KeepName,
				Examples: `
					read     git notes show HEAD`,
			},
			{
				Names: "add append", Operands: Words, Keep: KeepName,
				Options: Options{
					Flags: "-e --edit --allow-empty", Values: "-c -C --reedit-message --reuse-message",
					Texts: "-m --message", Reads: "-F --file", RiskyFlags: "-f --force",
				},
				Examples: `
					run      git notes add -m note`,
			},
			{
				Names: "copy edit merge remove prune", Operands: Words,
				Examples: `
					run      git notes --ref x remove`,
			},
		},
	},
	{
		Names: "sparse-checkout",
		Subcommands: []Program{
			{
				Names: "list", Effect: Reads, Dir: AlwaysDir, Operands: NoOperands, Keep: KeepName,
				Examples: `
					read     git sparse-checkout list`,
			},
			{
				Names: "init set add reapply disable clean check-rules", Operands: Words,
				Examples: `
					run      git sparse-checkout set src`,
			},
		},
	},
	{
		// Even the listings of Git LFS may install its hooks, so none of them is a read.
		Names: "lfs",
		Subcommands: []Program{
			{Names: "ls-files status env version locks pull checkout track", Operands: Words, Keep: KeepName},
			{
				Names: "fetch", Operands: Words, Keep: KeepName, Options: Options{RiskyFlags: "-p --prune"},
				Examples: `
					always   git fetch origin
					asks     git fetch $OPTION .`,
			},
			{Names: "install uninstall untrack push prune migrate lock unlock", Operands: Words},
		},
	},
}
