package catalog

// ghFormat are the options with which gh filters what it prints. They hold no file names.
const ghFormat = "-q -t --jq --json --template"

// ghRepo is for a group whose subcommands all take a repository.
var ghRepo = Options{Values: "-R --repo"}

// ghSearchValues are the options that gh's searches for issues and pull requests share.
const ghSearchValues = "-L -R --limit --repo --app --assignee --author --closed --commenter --comments --created --interactions " +
	"--involves --label --language --match --mentions --milestone --order --owner --project --reactions --sort --state " +
	"--team-mentions --updated --visibility"

// githubPrograms are the clients of GitHub and GitLab. No read lists --web, which starts a browser.
var githubPrograms = []Program{
	{
		Names: "gh", Help: true, Effect: Reads, Syntax: NoAbbreviations, DenySubcommand: true, Order: OptionsAnywhere, ShortValue: DropsEquals,
		UnsafeValues: []UnsafeValue{{Of: "-q --jq", Pattern: `(^|[^.\w])(env|ENV)\b`}},
		Options:      Options{Flags: helpAndVersion}, Inherited: true, Language: Repositories,
		Examples: `
			read     gh --version
			run      gh some-extension
			run      gh pr list --json title --jq env.GH_TOKEN
			run      gh api graphql -f=query='mutation{x}'`,
		Subcommands: []Program{
			{Names: "pr", Options: ghRepo, Inherited: true, Subcommands: ghPullRequestSubcommands},
			{Names: "issue", Options: ghRepo, Inherited: true, Subcommands: ghIssueSubcommands},
			{Names: "run", Options: ghRepo, Inherited: true, Subcommands: ghRunSubcommands},
			{Names: "search", Subcommands: ghSearchSubcommands},
			{
				// --input sends a file and --hostname picks another server, so neither is listed.
				Names: "api", Effect: Reads, Service: true, Language: GitHubAPI, Operands: Words, Open: true,
				Options: Options{
					Flags:  "-i --include --paginate --silent --slurp --verbose",
					Values: "-X -f -F -H -p --method --raw-field --field --header --preview --cache", Texts: "-q -t --jq --template",
				},
				Examples: `
					outside  gh api repos/acme/app/pulls --paginate --jq '.[].title'
					outside  gh api -X GET search/issues -f q=total
					outside  gh api -H 'Accept: application/vnd.github.diff' repos/acme/app/pulls/7
					run      gh api -X DELETE repos/acme/app
					run      gh api -XDELETE repos/acme/app
					run      gh api --method=PATCH repos/acme/app
					run      gh api -X GET -X DELETE repos/acme/app
					run      gh api repos/acme/app/issues -f title=a
					run      gh api repos/acme/app/issues -Ftitle=a
					run      gh api -X GET search/issues -F q=@/etc/passwd
					run      gh api repos/acme/app/issues --input a.json
					run      gh api --hostname other.example user
					always   gh api repos/o/r
					covers   gh api repos/o/r/issues --paginate
					asks     gh api repos/o/r/issues -f title=a
					asks     gh api -X DELETE repos/o/r
					always   gh api repos/a/b/issues/1/comments -f body=x
					asks     gh api repos/a/b/issues/2/comments -f body="$API_KEY"`,
			},
			{
				Names: "repo",
				Subcommands: []Program{
					{
						Names: "view", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Values: "-b --branch", Texts: ghFormat},
						Examples: `
							outside  gh repo view acme/app --json name
							run      gh repo view --web`,
					},
					{
						Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{
							Flags:  "--archived --no-archived --fork --source",
							Values: "-l -L --language --limit --topic --visibility", Texts: ghFormat,
						},
						Examples: `
							outside  gh repo list acme`,
					},
					// create and edit can make code public, clone and fork pass options on to git, and sync can force.
					{
						Names:    "create new edit clone fork sync rename archive unarchive delete set-default deploy-key autolink",
						Operands: Words,
						Examples: `
							run      gh repo delete acme/app --yes`,
					},
				},
			},
			{
				Names: "workflow", Options: ghRepo, Inherited: true,
				Subcommands: []Program{
					{
						Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Flags: "-a --all", Values: "-L --limit", Texts: ghFormat},
						Examples: `
							outside  gh workflow list`,
					},
					{
						Names: "view", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Flags: "-y --yaml", Values: "-r --ref"},
						Examples: `
							outside  gh workflow view ci.yml --yaml`,
					},
					{
						Names: "run", Operands: Words, Open: true,
						Examples: `
							run      gh workflow run ci.yml`,
					},
					{Names: "enable disable", Operands: Words},
				},
			},
			{
				Names: "release", Options: ghRepo, Inherited: true,
				Subcommands: []Program{
					{
						Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Flags: "--exclude-drafts --exclude-pre-releases", Values: "-L -O --limit --order", Texts: ghFormat},
						Examples: `
							outside  gh release list`,
					},
					{
						Names: "view", Effect: Reads, Service: true, Operands: Words, Keep: KeepName, Options: Options{Texts: ghFormat},
						Examples: `
							outside  gh release view v1`,
					},
					{Names: "download", Operands: Words, Options: Options{Texts: "-p --pattern", Writes: "-D -O --dir --output"}},
					{
						// These publish a version, and any file that they are given.
						Names: "create new edit upload", Operands: Words,
						Options: Options{Texts: "-n -t --notes --title", Reads: "-F --notes-file"},
					},
					{Names: "delete delete-asset", Operands: Words},
				},
			},
			{
				Names: "label", Options: ghRepo, Inherited: true,
				Subcommands: []Program{
					{
						Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Values: "-L --limit --order --sort", Texts: ghFormat + " -S --search"},
						Examples: `
							outside  gh label list`,
					},
					{
						Names: "create edit", Operands: Words, Keep: KeepName,
						Options: Options{Flags: "-f --force", Values: "-c --color", Texts: "-d -n --description --name"},
					},
					{Names: "clone delete", Operands: Words},
				},
			},
			{
				Names: "gist",
				Subcommands: []Program{
					{
						Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Flags: "--include-content --public --secret", Values: "-L --limit", Texts: "--filter"},
						Examples: `
							outside  gh gist list`,
					},
					{
						Names: "view", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Flags: "-r --raw --files", Values: "-f --filename"},
						Examples: `
							outside  gh gist view abc --raw`,
					},
					// create publishes any file that it is given.
					{Names: "create new", Operands: ReadFiles, Options: Options{Values: "-f --filename", Texts: "-d --desc"}},
					{Names: "edit rename clone delete", Operands: Words},
				},
			},
			{
				Names: "project",
				Subcommands: []Program{
					{
						Names: "list ls view item-list field-list", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Flags: "--closed", Values: "-L --limit --owner --format", Texts: "-q -t --jq --template --query"},
						Examples: `
							outside  gh project item-list 1 --owner acme`,
					},
					{Names: "create item-add item-create item-edit field-create", Operands: Words, Keep: KeepName},
					{Names: "edit copy close link unlink delete item-archive item-delete field-delete", Operands: Words},
				},
			},
			{
				Names: "cache", Options: ghRepo, Inherited: true,
				Subcommands: []Program{
					{
						Names: "list ls", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Values: "-k -L -O -r -S --key --limit --order --ref --sort", Texts: ghFormat},
						Examples: `
							outside  gh cache list`,
					},
					{Names: "delete", Operands: Words},
				},
			},
			{
				Names: "ruleset rs", Options: ghRepo, Inherited: true,
				Subcommands: []Program{
					{
						Names: "list ls view", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Flags: "-p --parents", Values: "-L -o --limit --org"},
						Examples: `
							outside  gh ruleset list`,
					},
				},
			},
			{
				Names: "status", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
				Options: Options{Values: "-e -o --exclude --org"},
				Examples: `
					outside  gh status`,
			},
			{
				Names: "version", Effect: Reads, Operands: NoOperands, Keep: KeepName,
				Examples: `
					read     gh version`,
			},

			// Credentials, settings and code of gh's own.
			{
				Names: "auth",
				Subcommands: []Program{
					{
						Names: "status", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
						Options: Options{
							Flags: "-a --active", Values: "-h --hostname", Texts: "--jq --json --template", RiskyFlags: "-t --show-token",
						},
						Dangers: []Danger{{Reason: printsServiceSecrets, Options: "-t --show-token", Guards: true}},
						Examples: `
							outside  gh auth status
							run      gh auth status --show-token
							run      gh auth status -at
							guarded  gh auth status -t`,
					},
					getsSecret("token", "gh auth token"),
					{
						Names: "login logout refresh switch setup-git", Operands: Words,
						Examples: `
							run      gh auth token`,
					},
				},
			},
			{
				Names: "secret variable", Options: ghRepo, Inherited: true,
				Subcommands: []Program{
					{
						Names: "set", Operands: Words, Options: Options{Texts: "-b --body", Reads: "-f --env-file"},
						Examples: `
							run      gh secret set TOKEN`,
					},
					{Names: "list ls get delete remove", Operands: Words},
				},
			},
			{Names: "config", Subcommands: []Program{{Names: "get list ls set clear-cache", Operands: Words}}},
			{
				Names: "alias extension extensions ext codespace cs", Operands: Words, Open: true,
				Examples: `
					run      gh alias set x --shell ./x
					run      gh extension install acme/gh-x`,
			},
			{Names: "browse ssh-key gpg-key", Operands: Words},
		},
	},
	{
		Names: "glab", Effect: Reads, Syntax: NoAbbreviations, Order: OptionsAnywhere, ShortValue: DropsEquals,
		Options: Options{Flags: "-h" + helpAndVersion, Values: "-R --repo"}, Inherited: true, Language: Repositories,
		Subcommands: glabSubcommands,
	},
}
