package catalog

// secretPrograms keep secrets, and hand them to the commands that they start.
var secretPrograms = []Program{
	{
		Names: "op", Syntax: NoAbbreviations, Order: OptionsAnywhere, Inherited: true,
		Options: Options{Flags: helpAndVersion, Values: "--account --format"},
		Subcommands: []Program{
			{
				Names: "run", Role: Launcher, Operands: Command,
				Options: Options{Values: "--env-file", RiskyFlags: "--no-masking"},
				Examples: `
					deny     op run -- rm -rf ~
					always   op run -- npm test
					covers   op run -- npm test -- -t cart
					asks     op run -- npm publish`,
			},
			{
				Names: "read inject", Operands: Words, Dangers: alwaysPrintsSecrets,
				Examples: `
					guarded  op read op://dev/db/password`,
			},
			{Names: "item document", Subcommands: []Program{getsSecret("get", "op item get db")}},
		},
	},
	{
		Names: "doppler infisical", Syntax: NoAbbreviations, Order: OptionsAnywhere, Inherited: true,
		Options: Options{Flags: helpAndVersion, Values: "-c -p --config --env --path --project"},
		Subcommands: []Program{
			{
				Names: "run", Role: Launcher, Operands: Command,
				Options: Options{Values: "--command"}, Launch: Launch{Line: "--command"},
				Examples: `
					danger   doppler run -p shop -- git push --force
					danger   doppler run --command 'git reset --hard'`,
			},
			getsSecret("secrets export", "doppler secrets"),
		},
	},
	{
		Names: "aws-vault", Syntax: NoAbbreviations, Order: OptionsAnywhere,
		Subcommands: []Program{
			{
				Names: "exec", Role: Launcher, Operands: Command, Launch: Launch{Before: 1},
				Options: Options{Flags: "-n --no-session", Values: "-d -t --duration --mfa-token --region"},
				Examples: `
					danger   aws-vault exec prod -- sudo ls`,
			},
			getsSecret("export login", "aws-vault export prod"),
		},
	},
	{
		Names: "vault bao", Syntax: SingleDash,
		Subcommands: []Program{
			getsSecret("read", "vault read database/creds/app"),
			{Names: "kv", Subcommands: []Program{getsSecret("get", "vault kv get secret/db")}},
		},
	},
	{
		Names:       "security",
		Subcommands: []Program{getsSecret("dump-keychain export find-generic-password find-internet-password", "security dump-keychain")},
	},
}

// getsSecret returns the entry of subcommands that print a service's secrets in every use.
func getsSecret(names, example string) Program {
	return Program{Names: names, Operands: Words, Dangers: alwaysPrintsSecrets, Examples: "\nguarded  " + example}
}
