package catalog

// The options that several of git's changing subcommands share.
const (
	// gitHunkValues set the context of the hunks that --patch shows.
	gitHunkValues = "-U --unified --inter-hunk-context "

	// gitSwitchFlags are those of both checkout and switch.
	gitSwitchFlags = "-d -f -m -q --detach --force --merge --quiet --progress --no-progress --guess --no-guess --no-track " +
		"--overwrite-ignore --no-overwrite-ignore --ignore-other-worktrees --no-recurse-submodules "

	// These are of both merge and pull.
	gitMergeFlags = "-n --stat --no-stat --summary --compact-summary --squash --no-squash --commit --no-commit --edit --no-edit " +
		"--ff --no-ff --ff-only --verify --verify-signatures --autostash --no-autostash --no-log --no-gpg-sign " +
		"--allow-unrelated-histories "
	gitMergeValues = "-s -S -X --strategy --strategy-option --cleanup --log --gpg-sign "

	// These are of both fetch and pull.
	gitFetchFlags = "-4 -6 -a -k -p -q -t -v --all --append --keep --prune --no-prune --tags --no-tags --quiet --verbose " +
		"--progress --no-progress --dry-run --unshallow --update-shallow --set-upstream --ipv4 --ipv6 " +
		"--show-forced-updates --no-recurse-submodules "
	gitFetchValues = "-j -o --jobs --server-option --depth --deepen --shallow-since --shallow-exclude --negotiation-tip " +
		"--recurse-submodules "
)

var discardsWork = Reason{
	Note: "this can discard work that was never committed",
	Hint: "commit or stash the work instead, name the very files, or use a dry run",
}

// gitChangingSubcommands change a repository or a working tree. One is KeepName only if
// each form that destroys work meets the floor, or needs an option that is Risky.
var gitChangingSubcommands = []Program{
	// Recording changes.
	{
		Names: "add stage", Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-A -e -i -n -N -p -u -v --all --no-all --edit --interactive --dry-run --intent-to-add --patch " +
				"--update --verbose --renormalize --refresh --ignore-errors --ignore-missing --ignore-removal --sparse " +
				"--pathspec-file-nul",
			Values: gitHunkValues + "--chmod", Reads: "--pathspec-from-file", RiskyFlags: "-f --force",
		},
		Examples: `
			always   git add -A
			covers   git add src
			# With force it takes ignored files, such as .env.
			asks     git add --force .`,
	},
	{
		Names: "commit", Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-a -e -i -o -p -q -s -v -z --all --edit --no-edit --include --interactive --verify --only " +
				"--patch --quiet --signoff --no-signoff --verbose --null --amend --reset-author --status --no-status --dry-run " +
				"--short --branch --porcelain --long --no-post-rewrite --no-gpg-sign --allow-empty --allow-empty-message " +
				"--pathspec-file-nul",
			Values: gitHunkValues + "-c -C -S -u --reedit-message --reuse-message --fixup --squash --date --cleanup " +
				"--gpg-sign --untracked-files",
			Texts: "-m --message --author --trailer", Reads: "-F -t --file --template --pathspec-from-file",
			RiskyFlags: "-n --no-verify", Attached: "-S -u --gpg-sign --untracked-files",
		},
		Examples: `
			run      git commit -m note
			always   git commit -m a
			covers   git commit -am b
			asks     git commit -nm b
			asks     git commit -m b --no-verif`,
	},
	{
		Names: "rm", Operands: RemovedFiles,
		Options: Options{
			Flags: "-f -n -q -r --force --dry-run --quiet --cached --ignore-unmatch --sparse --pathspec-file-nul",
			Reads: "--pathspec-from-file",
		},
		Examples: `
			run      git rm a.go`,
	},
	{
		Names: "mv", Operands: MovedFiles, Options: Options{Flags: "-f -k -n -v --force --dry-run --verbose --sparse"},
		Examples: `
			run      git mv a.go b.go`,
	},

	// Moving between commits.
	{
		Names: "checkout", MayChangeOperands: true, Operands: Revisions, KeepAfter: "-b", Open: true,
		Options: Options{
			Flags: gitSwitchFlags + "-2 -3 -l -p --ours --theirs --patch --overlay --no-overlay --ignore-skip-worktree-bits " +
				"--pathspec-file-nul",
			Values: gitHunkValues + "-b -B -t --orphan --conflict --track --recurse-submodules",
			Reads:  "--pathspec-from-file", Attached: "-t --track --recurse-submodules",
		},
		Dangers: []Danger{
			{Reason: discardsWork, Options: "-f --force --pathspec-from-file"},
			{Reason: discardsWork, Target: WholeTree},
		},
		Examples: `
			run      git checkout -b topic
			danger   git checkout -f main
			danger   git checkout .`,
	},
	{
		// -C resets a branch that exists.
		Names: "switch", Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags:  gitSwitchFlags + "--discard-changes",
			Values: "-c -t --create --orphan --conflict --track --recurse-submodules", Risky: "-C --force-create",
			Attached: "-t --track --recurse-submodules",
		},
		Dangers: []Danger{{Reason: discardsWork, Options: "-f --force --discard-changes"}},
		Examples: `
			run      git switch main
			danger   git switch --discard-changes main`,
	},
	{
		// With --staged alone it changes only the index.
		Names: "restore", MayChangeOperands: true, Operands: Revisions, Open: true,
		Options: Options{
			Flags: "-2 -3 -m -p -q -S -W --ours --theirs --merge --patch --quiet --staged --worktree --progress --no-progress " +
				"--overlay --no-overlay --ignore-unmerged --ignore-skip-worktree-bits --no-recurse-submodules --pathspec-file-nul",
			Values: gitHunkValues + "-s --source --conflict --recurse-submodules",
			Reads:  "--pathspec-from-file", Attached: "--recurse-submodules",
		},
		Dangers: []Danger{
			{Reason: discardsWork, Options: "--pathspec-from-file"},
			{Reason: discardsWork, Target: WholeTree, Unless: "-S --staged"},
			{Reason: discardsWork, Target: WholeTree, Options: "-W --worktree"},
		},
		Examples: `
			run      git restore a.go
			danger   git restore --pathspec-from-file list
			danger   git restore .
			danger   git restore --staged --worktree .`,
	},
	{
		// --merge throws away staged changes too.
		Names: "reset", Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-N -p -q --intent-to-add --patch --quiet --soft --mixed --hard --keep --refresh --no-refresh " +
				"--no-recurse-submodules --pathspec-file-nul",
			Values: gitHunkValues + "--recurse-submodules", Reads: "--pathspec-from-file", RiskyFlags: "--merge",
			Attached: "--recurse-submodules",
		},
		Dangers: []Danger{{Reason: discardsWork, Options: "--hard"}},
		Examples: `
			run      git reset HEAD a.go
			danger   git reset --hard`,
	},
	{
		Names: "clean", Operands: Revisions, Keep: KeepName,
		Options: Options{Flags: "-d -f -i -n -q -x -X --force --interactive --dry-run --quiet", Texts: "-e --exclude"},
		Dangers: []Danger{{Reason: discardsWork, Unless: "-n --dry-run"}},
		Examples: `
			run      git clean -fd
			danger   git clean -fd`,
	},

	// Combining histories.
	{
		Names: "merge", Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: gitMergeFlags + "-e -q -v --quiet --verbose --progress --no-progress --abort --continue --quit --signoff " +
				"--no-signoff --rerere-autoupdate --overwrite-ignore --no-overwrite-ignore",
			Values: gitMergeValues + "--into-name", Texts: "-m --message", Reads: "-F --file", Attached: "-S --log --gpg-sign",
			RiskyFlags: "--no-verify",
		},
		Examples: `
			always   git merge topic
			covers   git merge --no-ff other
			asks     git merge --no-verify topic`,
	},
	{
		Names: "cherry-pick revert", Operands: Revisions, Keep: KeepName,
		Options: Options{
			Flags: "-e -n -r -s -x --edit --no-edit --commit --no-commit --signoff --abort --continue --quit --skip --ff " +
				"--allow-empty --allow-empty-message --keep-redundant-commits --rerere-autoupdate --reference --no-gpg-sign",
			Values: "-m -S -X --mainline --strategy --strategy-option --cleanup --empty --gpg-sign",
			Writes: "--output", Attached: "-S --gpg-sign",
		},
	},
	{
		// It refuses to start over uncommitted changes, and the reflog keeps the old commits.
		Names: "rebase", Operands: Revisions, Keep: KeepName, Open: true,
		Options: Options{
			Flags: "-f -i -k -m -n -q -v --abort --continue --quit --skip --edit-todo --show-current-patch --apply --merge " +
				"--interactive --keep-base --root --force-rebase --ff --no-ff --fork-point --no-fork-point --verify " +
				"--quiet --verbose --stat --no-stat --signoff --committer-date-is-author-date --reset-author-date --ignore-date " +
				"--ignore-whitespace --keep-empty --no-keep-empty --autosquash --no-autosquash --autostash --no-autostash " +
				"--update-refs --no-update-refs --rerere-autoupdate --reapply-cherry-picks --reschedule-failed-exec --no-gpg-sign",
			Values: "-C -r -s -S -X --onto --whitespace --empty --strategy --strategy-option --rebase-merges --gpg-sign",
			Texts:  "--trailer", Runs: "-x --exec", RiskyFlags: "--no-verify", Attached: "-r -S --rebase-merges --gpg-sign",
		},
		Examples: `
			run      git rebase -x ./x main`,
	},
	// merge-tree leaves objects in the repository, and nothing else.
	{Names: "merge-tree", Operands: Revisions, Keep: KeepName},

	// Other repositories.
	{
		Names: "push", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "-4 -6 -d -f -n -q -u -v --all --branches --mirror --delete --tags --follow-tags --no-follow-tags --dry-run " +
				"--porcelain --force --force-if-includes --no-force-with-lease --thin --no-thin --set-upstream --quiet " +
				"--verbose --progress --no-progress --prune --verify --atomic --no-signed --ipv4 --ipv6 " +
				"--no-recurse-submodules",
			RiskyFlags: "--no-verify", Risky: "--repo",
			Values: "--recurse-submodules --force-with-lease --signed", Texts: "-o --push-option",
			Runs: "--receive-pack --exec", Attached: "--force-with-lease --signed",
		},
		Dangers: []Danger{{
			Options: "-d -f --delete --force --force-with-lease --mirror --prune", Operands: "+* :*",
			Reason: Reason{
				Note: "a forced, mirroring or deleting push can destroy commits on the remote",
				Hint: "push a literal branch name, without force",
			},
		}},
		Language: GitPush,
		Examples: `
			run      git push
			danger   git push --force
			danger   git push origin :main
			always   git push origin a
			covers   git push -u origin HEAD
			asks     git push --no-verify origin a
			asks     git push https://a.example/b.git a
			asks     git push ../other a
			asks     git push --repo=https://a.example/b.git`,
	},
	{
		// The Risky options overwrite or delete local branches and tags.
		Names: "fetch", RiskyPrefixes: "+", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: gitFetchFlags + "-m -n --multiple --atomic --prefetch --refetch --porcelain --negotiate-only " +
				"--no-write-fetch-head --no-auto-gc --no-auto-maintenance",
			Values: gitFetchValues + "--filter", Runs: "--upload-pack",
			Risky: "--refmap", RiskyFlags: "-f -P -u --force --prune-tags --update-head-ok --stdin",
			Attached: "--recurse-submodules",
		},
		Examples: `
			run      git fetch
			always   git fetch origin
			covers   git fetch origin main
			asks     git fetch origin +main:work`,
	},
	{
		Names: "pull", RiskyPrefixes: "+", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  gitFetchFlags + gitMergeFlags + "--no-rebase",
			Values: gitFetchValues + gitMergeValues + "-r --rebase --signoff", Runs: "--upload-pack",
			Risky: "--refmap", RiskyFlags: "-f --force --no-verify",
			Attached: "-j -r -S --jobs --rebase --signoff --log --gpg-sign --recurse-submodules",
		},
		Examples: `
			run      git pull --rebase`,
	},
	{
		// A template brings hooks with it, and clone runs one of them at once.
		Names: "clone", Operands: CopiedFiles,
		Options: Options{
			Flags: "-4 -6 -l -n -q -s -v --local --no-local --no-hardlinks --no-checkout --quiet --shared --verbose --progress " +
				"--bare --mirror --dissociate --single-branch --no-single-branch --tags --no-tags --sparse --reject-shallow " +
				"--shallow-submodules --remote-submodules --also-filter-submodules",
			Values: "-b -j -o --branch --jobs --origin --revision --depth --shallow-since --shallow-exclude --filter " +
				"--ref-format --server-option --bundle-uri --recursive --recurse-submodules",
			Reads: "--reference --reference-if-able", Writes: "--separate-git-dir",
			Runs: "-u --upload-pack", Config: "-c --config", RunsUnseen: "--template",
			Attached: "--recursive --recurse-submodules --template",
		},
		Examples: `
			run      git clone ../other`,
	},
	{
		// --template copies hooks even into a repository that exists.
		Names: "init init-db", Operands: EditedFiles, Keep: KeepName,
		Options: Options{
			Flags: "-q --quiet --bare", Values: "-b --initial-branch --object-format --ref-format --shared",
			Writes: "--separate-git-dir", RunsUnseen: "--template", Attached: "--shared --template",
		},
	},
	{Names: "fetch-pack", Operands: Words, Options: Options{Runs: "--upload-pack --exec"}},
	{Names: "send-pack", Operands: Words, Options: Options{Runs: "--receive-pack --exec"}},

	// Patches and archives. A patch can change or delete any file in the tree.
	{
		Names: "apply", Operands: ReadFiles,
		Options: Options{
			Values: "-C -p --whitespace --directory", Texts: "--include --exclude",
			Writes: "--build-fake-ancestor", RiskyFlags: "--unsafe-paths",
		},
		Examples: `
			run      git apply a.patch`,
	},
	{
		Names: "am", Operands: ReadFiles,
		Options: Options{Values: "-C -p --whitespace --directory --patch-format --quoted-cr --empty", Texts: "--include --exclude"},
	},
	{
		// Without a folder or --stdout it writes numbered files into the working directory.
		Names: "format-patch", Operands: Revisions,
		Options: Options{
			Flags: "--signoff --stdout", Texts: "--signature",
			Reads: "-O --signature-file --description-file", Writes: "-o --output-directory --output",
		},
	},
	{
		Names: "archive", Operands: Revisions,
		Options: Options{Values: "--format --prefix --mtime --remote", Reads: "--add-file", Writes: "-o --output", Runs: "--exec"},
		Examples: `
			run      git archive -o a.tar HEAD`,
	},
	{
		Names: "bundle",
		Subcommands: []Program{
			// The first operand is the file that is written. The others name commits.
			{Names: "create", Operands: EditedFiles, Options: Options{Writes: "--output"}},
			{Names: "verify list-heads unbundle", Operands: ReadFiles},
		},
	},
	{
		Names: "fast-export fast-import", Operands: Words,
		Options: Options{Reads: "--import-marks --import-marks-if-exists", Writes: "--export-marks --export-pack-edges --output"},
	},
	{Names: "bugreport diagnose", Options: Options{Writes: "-o --output-directory"}},
	{Names: "mailsplit index-pack", Operands: ReadFiles, Options: Options{Writes: "-o"}},
	{Names: "merge-file", Operands: EditedFiles, Options: Options{Texts: "-L"}},
	{Names: "interpret-trailers", Operands: ReadFiles, Options: Options{Editing: "--in-place", Texts: "--trailer"}},

	// Subcommands that start other programs.
	{
		Names: "difftool", Operands: Revisions, Open: true,
		Options: Options{Runs: "-x --extcmd", Risky: "-t --tool", Writes: "--output"},
		Examples: `
			run      git difftool -x ./x`,
	},
	{Names: "mergetool", Operands: Revisions, Open: true, Options: Options{Risky: "-t --tool"}},
	{
		Names: "filter-branch", Operands: Revisions, Open: true,
		Options: Options{
			Values: "--subdirectory-filter --original --state-branch", Writes: "-d",
			Runs: "--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter --tag-name-filter",
		},
	},
	{Names: "filter-repo for-each-repo merge-index", Operands: Words, Open: true},
	{Names: "hook", Open: true, Subcommands: []Program{{Names: "run", Operands: Words, Open: true}}},
	{
		// --smtp-server is a host, or the path of a program.
		Names: "send-email", Operands: ReadFiles,
		Options: Options{Values: "--to --cc", Runs: "--sendmail-cmd --to-cmd --cc-cmd --header-cmd", Risky: "--smtp-server"},
	},
	{Names: "instaweb", Operands: Words, Options: Options{Runs: "-d --httpd", Risky: "-b --browser"}},
	{Names: "daemon", Operands: Words, Options: Options{Runs: "--access-hook", Writes: "--pid-file"}},

	// Maintenance and plumbing, which can drop objects, references or files.
	{
		Names: "update-ref", Operands: Words, Open: true, Options: Options{Texts: "-m"},
		Examples: `
			run      git update-ref -d refs/heads/topic`,
	},
	{Names: "read-tree", Operands: Revisions, Options: Options{Writes: "--index-output"}},
	{Names: "checkout-index", Operands: Revisions, Options: Options{Writes: "--prefix"}},
	{Names: "repack", Operands: Words, Options: Options{Writes: "--expire-to --filter-to"}},
	{
		Names: "gc", Operands: Words, Options: Options{Writes: "--expire-to"},
		Examples: `
			run      git gc`,
	},
	{Names: "replay", Operands: Revisions, Options: Options{Writes: "--output"}},
	{
		Names: "prune prune-packed maintenance pack-refs replace rerere update-index write-tree commit-tree commit-graph " +
			"mktag mktree subtree credential var verify-commit verify-tag",
		Operands: Words,
	},
}
