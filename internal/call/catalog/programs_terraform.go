package catalog

// terraformPrograms are Terraform and OpenTofu. Even validate and plan start the
// providers that the configuration names, so they are no reads.
var terraformPrograms = []Program{
	{
		// -chdir is not Skipped, because each folder is another piece of infrastructure.
		Names: "terraform tofu", Effect: Reads, Syntax: SingleDash,
		Options: Options{Flags: "-h -help -v -version", Chdir: "-chdir"},
		Examples: `
			read     tofu -version`,
		Subcommands: []Program{
			{
				Names: "version", Effect: Reads, Operands: NoOperands, Keep: KeepName, Options: Options{Flags: "-json"},
				Examples: `
					read     terraform version`,
			},
			{
				Names: "fmt", Operands: EditedFiles, Keep: KeepName,
				Options: Options{Flags: "-check -diff -list -write -recursive -no-color"},
			},
			{
				Names: "validate", Keep: KeepName, Options: Options{Flags: "-json -no-color -no-tests", Reads: "-test-directory"},
				Examples: `
					run      terraform validate`,
			},
			{
				// The Risky options move the state, or bring code from a place that the configuration does not name.
				Names: "init", Keep: KeepName,
				Options: Options{
					Flags: "-backend -get -input -lock -json -no-color -upgrade", Values: "-lock-timeout -lockfile",
					Risky: "-backend-config -from-module -plugin-dir", RiskyFlags: "-force-copy -migrate-state -reconfigure",
				},
				Examples: `
					run      terraform init`,
			},
			{
				Names: "plan", Keep: KeepName,
				Options: Options{
					Flags:  "-destroy -refresh -refresh-only -input -lock -json -no-color -compact-warnings -detailed-exitcode",
					Values: "-target -replace -lock-timeout -parallelism", Texts: "-var", Reads: "-var-file -state",
					Writes: "-out -generate-config-out",
				},
				Examples: `
					run      terraform plan -out=a.plan`,
			},
			{
				Names: "apply destroy refresh import", Operands: Words,
				Options: Options{Values: "-target -replace", Texts: "-var", Reads: "-var-file", Writes: "-state -state-out -backup"},
				Examples: `
					run      terraform apply
					run      tofu destroy`,
			},
			{
				Names: "state",
				Subcommands: []Program{
					{
						Names: "list", Effect: Reads, Service: true, Operands: Words, Keep: KeepName,
						Options: Options{Values: "-id", Reads: "-state"},
						Examples: `
							outside  terraform state list`,
					},
					{
						Names: "show pull push mv rm replace-provider", Operands: Words,
						Examples: `
							run      terraform state rm a.b`,
					},
				},
			},
			{
				Names: "workspace",
				Subcommands: []Program{
					{
						Names: "list show", Effect: Reads, Service: true, Operands: NoOperands, Keep: KeepName,
						Examples: `
							outside  terraform -chdir=infra workspace list`,
					},
					{
						Names: "new select delete", Operands: Words,
						Examples: `
							run      terraform workspace delete old`,
					},
				},
			},
			// output and show can print the secrets in the state, and test creates real resources.
			{
				Names: "output show test graph providers get taint untaint force-unlock login logout", Operands: Words,
				Examples: `
					run      terraform output -json`,
			},
			{Names: "console", Session: true},
		},
	},
}
