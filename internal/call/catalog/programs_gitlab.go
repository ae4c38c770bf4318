package catalog

// glabPaging are the options that choose a page of results and its format.
const glabPaging = "-F -p -P --output --page --per-page"

// glabView is the same for merge requests and issues.
var glabView = Program{
	Names: "view show", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
	Options: Options{Flags: "-c -s --comments --system-logs --resolved --unresolved", Values: glabPaging},
	Examples: `
		outside  glab mr view 7 -c
		outside  glab issue view 7
		run      glab mr view 7 --web`,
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
				Examples: `
					outside  glab mr list --merged`,
			},
			{
				Names: "diff", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: Options{Flags: "--raw", Values: "--color"},
				Examples: `
					outside  glab mr diff 7`,
			},
			{
				Names: "create new update", Operands: Words, Keep: KeepName,
				Options: Options{Texts: "-d -t --description --title", RiskyFlags: "--auto-merge"},
				Examples: `
					always   glab mr update 7 -t title
					asks     glab mr update 7 -t title -R other/app`,
			},
			{
				Names: "merge accept approve revoke rebase checkout close reopen note delete", Operands: Words,
				Examples: `
					run      glab mr merge 7`,
			},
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
				Examples: `
					outside  glab issue list -l bug`,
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
				Examples: `
					outside  glab ci list`,
			},
			{
				// A pipeline's variables may be secrets.
				Names: "get trace", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
				Options: Options{
					Flags: "-d --with-job-details", Values: "-b -F -p --branch --output --pipeline-id", RiskyFlags: "--with-variables",
				},
				Examples: `
					outside  glab ci get -p 12
					outside  glab ci trace 12
					run      glab ci get --with-variables`,
			},
			{Names: "status lint", Operands: Words, Keep: KeepName},
			{Names: "run trigger retry cancel delete", Operands: Words},
		},
	},
	{
		Names: "repo",
		Subcommands: []Program{
			{
				Names: "view", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
				Options: Options{Values: "-b -F --branch --output"},
				Examples: `
					outside  glab repo view`,
			},
		},
	},
	{
		Names: "release",
		Subcommands: []Program{
			{
				Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: Options{Values: glabPaging},
				Examples: `
					outside  glab release list`,
			},
		},
	},
	{
		Names: "auth",
		Subcommands: []Program{
			{
				Names: "status", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
				Options: Options{Flags: "-a --all", Values: "--hostname", RiskyFlags: "-t --show-token"},
				Examples: `
					outside  glab auth status
					run      glab auth status -t`,
			},
		},
	},
	{
		Names: "api alias config variable token", Operands: Words,
		Examples: `
			run      glab api -X DELETE projects/1`,
	},
}
