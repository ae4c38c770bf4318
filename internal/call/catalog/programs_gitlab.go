package catalog

// glabPaging are the options that choose a page of results and its format.
const glabPaging = "-F -p -P --output --page --per-page"

// glabView is the same for merge requests and issues.
var glabView = Program{
	Names: "view show", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
	Options: Options{Flags: "-c -s --comments --system-logs --resolved --unresolved", Values: glabPaging},
}

var glabSubcommands = []Program{
	{
		Names: "mr",
		Subcommands: []Program{
			glabView,
			{
				Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
				Options: Options{
					Flags: "-A -c -d -M --all --closed --draft --not-draft --merged",
					Values: glabPaging + " -a -g -l -m -o -r -s -S -t --assignee --author --group --label --not-label --milestone " +
						"--order --reviewer --source-branch --sort --target-branch --created-after --created-before " +
						"--deployed-after --deployed-before --environment",
					Texts: "--search",
				},
			},
			{Names: "diff", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: Options{Flags: "--raw", Values: "--color"}},
			{
				Names: "create new update", Operands: Words, Keep: KeepName,
				Options: Options{Texts: "-d -t --description --title", SpelledFlags: "--auto-merge"},
			},
			{Names: "merge accept approve revoke rebase checkout close reopen note delete", Operands: Words},
		},
	},
	{
		Names: "issue",
		Subcommands: []Program{
			glabView,
			{
				Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
				Options: Options{
					Flags: "-A -c -C --all --closed --confidential",
					Values: glabPaging + " -a -e -g -i -l -m -O -s -t --assignee --author --epic --group --in --issue-type --iteration " +
						"--label --milestone --not-assignee --not-author --not-label --order --output-format --sort",
					Texts: "--search",
				},
			},
			{Names: "create new update", Operands: Words, Keep: KeepName, Options: Options{Texts: "-d -t --description --title"}},
			{Names: "close reopen note delete", Operands: Words},
		},
	},
	{
		// status is no read, because it may offer to retry the pipeline.
		Names: "ci pipe pipeline",
		Subcommands: []Program{
			{
				Names: "list", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
				Options: Options{
					Flags: "-y --yaml-errors",
					Values: glabPaging + " -a -b -n -o -r -s -u --updated-after --updated-before --name --order --ref --status " +
						"--username --scope --sha --sort --source",
				},
			},
			{
				// A pipeline's variables may be secrets.
				Names: "get trace", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
				Options: Options{
					Flags: "-d --with-job-details", Values: "-b -F -p --branch --output --pipeline-id", SpelledFlags: "--with-variables",
				},
			},
			{Names: "status lint", Operands: Words, Keep: KeepName},
			{Names: "run trigger retry cancel delete", Operands: Words},
		},
	},
	{
		Names: "repo",
		Subcommands: []Program{{
			Names: "view", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
			Options: Options{Values: "-b -F --branch --output"},
		}},
	},
	{
		Names: "release",
		Subcommands: []Program{
			{Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: Options{Values: glabPaging}},
		},
	},
	{
		Names: "auth",
		Subcommands: []Program{{
			Names: "status", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
			Options: Options{Flags: "-a --all", Values: "--hostname", SpelledFlags: "-t --show-token"},
		}},
	},
	{Names: "api alias config variable token", Operands: Words},
}
