package catalog

// ghComment is the same for pull requests and issues.
var ghComment = Program{
	Names: "comment", Operands: Words, Keep: KeepName,
	Options: Options{
		Flags: "-e --editor --edit-last --create-if-none --yes", Texts: "-b --body",
		Reads: "-F --body-file --attach", RiskyFlags: "--delete-last",
	},
	Examples: `
		run      gh pr comment 7 -b note
		always   gh pr comment 7 -b note
		covers   gh pr comment 8 -b https://github.com/other/app/pull/7
		asks     gh pr comment 7 -b note -R other/app
		asks     gh pr comment 7 -Rother/app
		asks     gh pr --repo=other/app comment 7
		asks     gh pr comment 7 --repo "$REPO"
		asks     gh pr comment https://github.com/other/app/pull/7 -b note
		always   gh issue comment 7 --repo acme/app -b note
		covers   gh issue comment -R acme/app 8 --body-file notes.md
		covers   gh issue comment https://github.com/acme/app/issues/8 -b note
		asks     gh issue comment 7 --repo other/app -b note
		asks     gh issue comment 7 --repo acme/app -R other/app
		asks     gh issue comment https://github.com/other/app/issues/7 --repo acme/app
		asks     gh issue comment https://git.example/acme/app/issues/7 --repo acme/app
		asks     gh issue comment 7 --repo acme/app --delete-last
		asks     gh issue close 7 --repo acme/app`,
}

var ghPullRequestSubcommands = []Program{
	{
		Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "-d --draft",
			Values: "-a -A -B -H -l -L -s --app --assignee --author --base --head --label --limit --state",
			Texts:  ghFormat + " -S --search",
		},
		Examples: `
			outside  gh pr list --state open --json number,title -q '.[].title'`,
	},
	{
		Names: "view status", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-c --comments --conflict-status", Texts: ghFormat},
		Examples: `
			outside  gh pr view 7 --comments
			outside  gh pr -R acme/app view 7
			outside  gh pr status
			run      gh pr view 7 --web
			run      gh pr view -cw 7`,
	},
	{
		Names: "diff", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "--name-only --patch", Values: "--color", Texts: "-e --exclude"},
		Examples: `
			outside  gh pr diff 7 --name-only`,
	},
	{
		Names: "checks", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "--fail-fast --required --watch", Values: "-i --interval", Texts: ghFormat},
		Examples: `
			outside  gh pr checks 7 --watch`,
	},
	{
		Names: "create new", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "-d -e -f --draft --editor --fill --fill-first --fill-verbose --dry-run --no-maintainer-edit",
			Values: "-a -B -H -l -m -p -r --assignee --base --head --label --milestone --project --reviewer",
			Texts:  "-b -t --body --title", Reads: "-F -T --body-file --template --recover --attach",
		},
		Examples: `
			run      gh pr create --fill
			always   gh pr create --repo acme/app --dry-run
			asks     gh pr create --repo acme/app`,
	},
	{
		Names: "edit", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "--remove-milestone",
			Values: "-B -m --base --milestone --add-assignee --add-label --add-project --add-reviewer --remove-assignee " +
				"--remove-label --remove-project --remove-reviewer",
			Texts: "-b -t --body --title", Reads: "-F --body-file --attach",
		},
	},
	ghComment,
	{
		// An approval can be all that an automatic merge is waiting for.
		Names: "review", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "-c -r --comment --request-changes", Texts: "-b --body", Reads: "-F --body-file", RiskyFlags: "-a --approve",
		},
	},
	{Names: "ready", Operands: Words, Keep: KeepName, Options: Options{Flags: "--undo"}},
	{Names: "close reopen", Operands: Words, Keep: KeepName, Options: Options{Texts: "-c --comment", RiskyFlags: "-d --delete-branch"}},
	{
		// --force resets the local branch, and throws away its changes.
		Names: "checkout co", Operands: Words, Keep: KeepName,
		Options: Options{Flags: "--detach --recurse-submodules", Values: "-b --branch", Writes: "--worktree", RiskyFlags: "-f --force"},
		Examples: `
			run      gh pr checkout 7`,
	},
	{
		Names: "merge", Operands: Words, Options: Options{Texts: "-b -t --body --subject", Reads: "-F --body-file"},
		Examples: `
			run      gh pr merge 7`,
	},
	{Names: "revert update-branch lock unlock", Operands: Words},
}

var ghIssueSubcommands = []Program{
	{
		Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Values: "-a -A -l -L -m -s --app --assignee --author --label --limit --mention --milestone --state --type",
			Texts:  ghFormat + " -S --search",
		},
		Examples: `
			outside  gh issue list -R acme/app -L 5 -S 'is:open'
			run      gh issue list -w`,
	},
	{
		Names: "view status", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-c --comments", Texts: ghFormat},
		Examples: `
			outside  gh issue view 7 --json body
			outside  gh issue status`,
	},
	{
		Names: "create new", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "-e --editor",
			Values: "-a -l -m -p -T --assignee --label --milestone --project --template --type --parent --blocked-by --blocking",
			Texts:  "-b -t --body --title", Reads: "-F --body-file --recover --attach",
		},
	},
	{
		Names: "edit", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "--remove-milestone --remove-parent --remove-type",
			Values: "-m --milestone --parent --type --add-assignee --add-label --add-project --add-sub-issue --add-blocked-by " +
				"--add-blocking --remove-assignee --remove-label --remove-project --remove-sub-issue --remove-blocked-by " +
				"--remove-blocking",
			Texts: "-b -t --body --title", Reads: "-F --body-file --attach",
		},
	},
	ghComment,
	{Names: "close reopen", Operands: Words, Keep: KeepName, Options: Options{Values: "-r --reason --duplicate-of", Texts: "-c --comment"}},
	{
		Names: "delete transfer develop lock unlock pin unpin", Operands: Words,
		Examples: `
			run      gh issue delete 7`,
	},
}

var ghRunSubcommands = []Program{
	{
		// Here -w is a workflow, and not the browser.
		Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "-a --all",
			Values: "-b -c -e -L -s -u -w --branch --commit --created --event --limit --status --user --workflow", Texts: ghFormat,
		},
		Examples: `
			outside  gh run list -w ci.yml`,
	},
	{
		Names: "view", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-v --verbose --exit-status --log --log-failed", Values: "-a -j --attempt --job", Texts: ghFormat},
		Examples: `
			outside  gh run view 12 --log-failed
			run      gh run view 12 -w`,
	},
	{
		Names: "watch", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "--compact --exit-status", Values: "-i --interval"},
		Examples: `
			outside  gh run watch 12 --exit-status`,
	},
	{
		Names: "download", Operands: Words, Options: Options{Texts: "-n -p --name --pattern", Writes: "-D --dir"},
		Examples: `
			run      gh run download 12`,
	},
	// The run that rerun repeats may be a deployment.
	{Names: "rerun cancel delete", Operands: Words},
}

var ghSearchSubcommands = []Program{
	{
		Names: "code", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Values: "-L -R --limit --repo --extension --filename --language --match --owner --size", Texts: ghFormat},
		Examples: `
			outside  gh search code total --owner acme`,
	},
	{
		Names: "commits", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "--merge",
			Values: "-L -R --limit --repo --author --author-date --author-email --author-name --committer --committer-date " +
				"--committer-email --committer-name --hash --order --owner --parent --sort --tree --visibility",
			Texts: ghFormat,
		},
		Examples: `
			outside  gh search commits total`,
	},
	{
		Names: "issues", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "--archived --locked --no-assignee --no-label --no-milestone --no-project --include-prs",
			Values: ghSearchValues + " --search-type", Texts: ghFormat,
		},
		Examples: `
			outside  gh search issues total --state open`,
	},
	{
		Names: "prs", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "--archived --locked --no-assignee --no-label --no-milestone --no-project --draft --merged",
			Values: ghSearchValues + " -B -H --base --head --checks --merged-at --review --review-requested --reviewed-by",
			Texts:  ghFormat,
		},
		Examples: `
			outside  gh search prs --merged total`,
	},
	{
		Names: "repos", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "--archived",
			Values: "-L --limit --created --followers --forks --good-first-issues --help-wanted-issues --include-forks --language " +
				"--license --match --number-topics --order --owner --size --sort --stars --topic --updated --visibility",
			Texts: ghFormat,
		},
		Examples: `
			outside  gh search repos total`,
	},
}
