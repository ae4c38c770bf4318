package catalog

// ghComment is the same for pull requests and issues.
var ghComment = Program{
	Names: "comment", Operands: Words, Keep: KeepName,
	Options: Options{
		Flags: "-e --editor --edit-last --create-if-none --yes", Texts: "-b --body",
		Reads: "-F --body-file --attach", SpelledFlags: "--delete-last",
	},
}

var ghPullRequestSubcommands = []Program{
	{
		Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "-d --draft",
			Values: "-a -A -B -H -l -L -s --app --assignee --author --base --head --label --limit --state",
			Texts:  ghFormat + " -S --search",
		},
	},
	{
		Names: "view status", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-c --comments --conflict-status", Texts: ghFormat},
	},
	{
		Names: "diff", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "--name-only --patch", Values: "--color", Texts: "-e --exclude"},
	},
	{
		Names: "checks", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "--fail-fast --required --watch", Values: "-i --interval", Texts: ghFormat},
	},
	{
		Names: "create new", Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "-d -e -f --draft --editor --fill --fill-first --fill-verbose --dry-run --no-maintainer-edit",
			Values: "-a -B -H -l -m -p -r --assignee --base --head --label --milestone --project --reviewer",
			Texts:  "-b -t --body --title", Reads: "-F -T --body-file --template --recover --attach",
		},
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
			Flags: "-c -r --comment --request-changes", Texts: "-b --body", Reads: "-F --body-file", SpelledFlags: "-a --approve",
		},
	},
	{Names: "ready", Operands: Words, Keep: KeepName, Options: Options{Flags: "--undo"}},
	{Names: "close reopen", Operands: Words, Keep: KeepName, Options: Options{Texts: "-c --comment", SpelledFlags: "-d --delete-branch"}},
	{
		// --force resets the local branch, and throws away its changes.
		Names: "checkout co", Operands: Words, Keep: KeepName,
		Options: Options{Flags: "--detach --recurse-submodules", Values: "-b --branch", Writes: "--worktree", SpelledFlags: "-f --force"},
	},
	{Names: "merge", Operands: Words, Options: Options{Texts: "-b -t --body --subject", Reads: "-F --body-file"}},
	{Names: "revert update-branch lock unlock", Operands: Words},
}

var ghIssueSubcommands = []Program{
	{
		Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Values: "-a -A -l -L -m -s --app --assignee --author --label --limit --mention --milestone --state --type",
			Texts:  ghFormat + " -S --search",
		},
	},
	{
		Names: "view status", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-c --comments", Texts: ghFormat},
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
	{Names: "delete transfer develop lock unlock pin unpin", Operands: Words},
}

var ghRunSubcommands = []Program{
	{
		// Here -w is a workflow, and not the browser.
		Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "-a --all",
			Values: "-b -c -e -L -s -u -w --branch --commit --created --event --limit --status --user --workflow", Texts: ghFormat,
		},
	},
	{
		Names: "view", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "-v --verbose --exit-status --log --log-failed", Values: "-a -j --attempt --job", Texts: ghFormat},
	},
	{
		Names: "watch", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Flags: "--compact --exit-status", Values: "-i --interval"},
	},
	{Names: "download", Operands: Words, Options: Options{Texts: "-n -p --name --pattern", Writes: "-D --dir"}},
	// The run that rerun repeats may be a deployment.
	{Names: "rerun cancel delete", Operands: Words},
}

var ghSearchSubcommands = []Program{
	{
		Names: "code", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{Values: "-L -R --limit --repo --extension --filename --language --match --owner --size", Texts: ghFormat},
	},
	{
		Names: "commits", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "--merge",
			Values: "-L -R --limit --repo --author --author-date --author-email --author-name --committer --committer-date " +
				"--committer-email --committer-name --hash --order --owner --parent --sort --tree --visibility",
			Texts: ghFormat,
		},
	},
	{
		Names: "issues", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "--archived --locked --no-assignee --no-label --no-milestone --no-project --include-prs",
			Values: ghSearchValues + " --search-type", Texts: ghFormat,
		},
	},
	{
		Names: "prs", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags:  "--archived --locked --no-assignee --no-label --no-milestone --no-project --draft --merged",
			Values: ghSearchValues + " -B -H --base --head --checks --merged-at --review --review-requested --reviewed-by",
			Texts:  ghFormat,
		},
	},
	{
		Names: "repos", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
		Options: Options{
			Flags: "--archived",
			Values: "-L --limit --created --followers --forks --good-first-issues --help-wanted-issues --include-forks --language " +
				"--license --match --number-topics --order --owner --size --sort --stars --topic --updated --visibility",
			Texts: ghFormat,
		},
	},
}
