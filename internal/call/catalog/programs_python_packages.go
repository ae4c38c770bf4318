package catalog

// packageIndexes are the options with which pip and uv take packages from somewhere else.
const packageIndexes = "-f -i --default-index --extra-index-url --find-links --index --index-url"

// uv's options for choosing and building packages, which most of its subcommands share.
const (
	uvResolverFlags = "-U --compile-bytecode --isolated --no-binary --no-build --no-build-isolation --no-env-file --no-index " +
		"--no-sources --refresh --reinstall --upgrade"
	uvResolverValues = "-P --exclude-newer --exclude-newer-package --fork-strategy --index-strategy --link-mode " +
		"--no-binary-package --no-build-isolation-package --no-build-package --no-sources-package --prerelease " +
		"--prerelease-package --python-platform --refresh-package --reinstall-package --resolution --torch-backend " +
		"--upgrade-group --upgrade-package"
	// The value of --python is a version, or the path of any program.
	uvResolverRisky = "-C -p --config-setting --config-settings --config-settings-package --keyring-provider --python " + packageIndexes
	uvExtraPackages = "-w --with --with-editable --with-requirements --env-file"
)

// uv's global options, which uvx takes too.
const (
	uvQuiet = "-n -q -v --no-cache --no-progress --offline --quiet --verbose"
	uvFlags = uvQuiet + " -h -V --managed-python --native-tls --no-config --no-managed-python --no-python-downloads " +
		"--preview --system-certs" + helpAndVersion
	// --project chooses another project, but leaves the working directory as it is.
	uvRisky = "--allow-insecure-host --config-file --project"
)

var uvToolRunOptions = Options{
	Flags: uvFlags + " " + uvResolverFlags, Values: "--color " + uvResolverValues, Writes: "--cache-dir", Chdir: "--directory",
	Risky:   "-b -c --build-constraints --constraints --from --overrides " + uvExtraPackages + " " + uvResolverRisky + " " + uvRisky,
	Skipped: uvQuiet,
}

// pythonPackagePrograms are Python's package managers.
var pythonPackagePrograms = []Program{
	{
		Names: "pip", Versioned: true, DenySubcommand: true, Inherited: true, Order: OptionsAnywhere, VersionReads: true,
		Options: Options{
			Flags: "-h -q -v -V --disable-pip-version-check --isolated --no-cache-dir --no-color --no-input --quiet " +
				"--require-virtualenv --verbose" + helpAndVersion,
			Values: "--exists-action --retries --timeout --use-deprecated --use-feature",
			Writes: "--cache-dir --local-log --log --log-file", Runs: "--python",
			Risky:   "--cert --client-cert --keyring-provider --proxy --trusted-host",
			Skipped: "-q -v --disable-pip-version-check --no-cache-dir --no-color --no-input --quiet --verbose",
		},
		Subcommands: []Program{
			{
				Names: "install download wheel", Keep: KeepName,
				Options: Options{
					Flags: "--pre --upgrade", RiskyFlags: "--break-system-packages --user",
					Values: "-e --editable --no-binary --only-binary --platform --python-version --root-user-action --upgrade-strategy",
					Reads:  "-c -r --constraint --requirement",
					Writes: "-d -t -w --dest --prefix --report --root --src --target --wheel-dir " +
						"--destination-dir --destination-directory --source --source-dir --source-directory",
					Risky: "-C --build-option --config-settings --global-option --install-option --pypi-url " + packageIndexes,
				},
				Examples: `
					always   pip install -r requirements.txt
					covers   pip install --pre requests
					asks     pip install --target /etc/lib requests
					asks     pip install --targ /etc/lib requests
					asks     pip install -i https://index.example requests
					asks     pip uninstall -y requests`,
			},
			{
				Names: "list", Effect: Reads, Service: true, Operands: NoOperands,
				Options: Options{
					Flags: "-e -l -o -u --editable --exclude-editable --include-editable --local --not-required --outdated --pre " +
						"--uptodate --user",
					Values: "--exclude --format",
				},
				Examples: `
					always   pip list
					covers   pip list --outdated
					asks     pip list --log /etc/pip.log
					asks     pip list --python ./helper`,
			},
			{Names: "show", Effect: Reads, Service: true, Operands: Words, Options: Options{Flags: "-f --files"}},
			{Names: "check", Effect: Reads, Service: true, Operands: NoOperands},
			// It runs git in each package that is installed from a repository.
			{Names: "freeze", Keep: KeepName},
			{Names: "index", Subcommands: []Program{{Names: "versions", Effect: Reads, Service: true, Operands: Words}}},
			{
				Names: "config", Options: Options{Runs: "--editor"}, Inherited: true,
				Subcommands: []Program{{Names: "debug get list", Keep: KeepName}, {Names: "edit set unset"}},
			},
			{Names: "cache uninstall"},
		},
	},
	{
		// It starts the project's own interpreter to ask about it, so no subcommand surely only reads.
		Names: "uv", Syntax: NoAbbreviations, DenySubcommand: true, Inherited: true, ShortValue: DropsEquals, VersionReads: true,
		Options: Options{
			Flags: uvFlags, Values: "--color", Writes: "--cache-dir", Chdir: "--directory", Risky: uvRisky, Skipped: uvQuiet + " --color",
		},
		Subcommands: []Program{
			{
				// Here -m takes no value. It says that the command is a module.
				Names: "run", Role: Launcher, Operands: Command, Open: true,
				Options: Options{
					Flags: "-m -s --active --all-extras --all-groups --all-packages --dev --exact --frozen --gui-script --locked " +
						"--module --no-default-groups --no-dev --no-editable --no-project --no-sync --only-dev --script " + uvResolverFlags,
					Values:  "--extra --group --no-editable-package --no-extra --no-group --only-group --package " + uvResolverValues,
					Risky:   uvExtraPackages + " " + uvResolverRisky,
					Skipped: "--frozen --locked --no-sync",
				},
				Examples: `
					always   uv run pytest -q
					covers   uv run pytest -k tax
					asks     uv run pytest --junitxml /etc/report.xml
					asks     uv run --with other pytest
					asks     uv --directory /w/other run pytest
					asks     uv run python wipe.py
					always   uv run make test
					asks     uv run make test deploy`,
			},
			{
				Names: "add lock sync tree", Keep: KeepName,
				Options: Options{Values: uvResolverValues, Reads: "-r --requirements", Risky: "--script " + uvResolverRisky},
				Examples: `
					always   uv sync
					covers   uv sync --all-extras
					asks     uv sync --python ./helper
					asks     uv sync --project /w/other
					asks     uv cache clean`,
			},
			{
				Names: "build export", Keep: KeepName,
				Options: Options{
					RiskyFlags: "--clear", Values: uvResolverValues, Writes: "-o --out-dir --output-file",
					Risky: "--script " + uvResolverRisky,
				},
			},
			{
				Names: "pip",
				Subcommands: []Program{
					{
						Names: "install compile", Keep: KeepName,
						Options: Options{
							// --exact removes every package that was not asked for.
							RiskyFlags: "--break-system-packages --exact --system",
							Values:     "-e --editable " + uvResolverValues,
							Reads:      "-b -c -r --build-constraints --constraints --overrides --requirements",
							Writes:     "-o -t --output-file --prefix --target", Risky: "--cert " + uvResolverRisky,
						},
						Examples: `
							always   uv pip install ruff
							covers   uv pip install -e .
							asks     uv pip install --exact ruff
							asks     uv pip uninstall ruff`,
					},
					{Names: "check freeze list show tree", Keep: KeepName, Options: Options{Risky: uvResolverRisky}},
					{Names: "sync uninstall"},
				},
			},
			{
				Names: "tool",
				Subcommands: []Program{
					{Names: "run", Role: Launcher, Operands: Command, Open: true, Options: uvToolRunOptions, Launch: Launch{Package: true}},
					{Names: "dir list", Keep: KeepName},
					{Names: "install uninstall update-shell upgrade"},
				},
			},
			{Names: "python", Subcommands: []Program{{Names: "dir list", Keep: KeepName}, {Names: "find install pin uninstall"}}},
			// venv replaces the folder that it is given.
			{Names: "auth cache init publish remove self venv version"},
		},
	},
	{
		Names: "uvx", Syntax: NoAbbreviations, Role: Launcher, Operands: Command, Options: uvToolRunOptions, Launch: Launch{Package: true},
		VersionReads: true,
		ShortValue:   DropsEquals,
		Examples: `
			always   uvx ruff check .
			asks     uvx --from other ruff check .`,
	},
	{
		Names: "pipx", ShortValue: DropsEquals,
		Subcommands: []Program{
			{
				Names: "run", Role: Launcher, Operands: Command, Open: true,
				Options: Options{
					Flags: "-e -h -q -v --editable --help --no-cache --path --pypackages --quiet --system-site-packages --verbose",
					Risky: "-i --index-url --pip-args --python --spec --with",
				},
				Launch: Launch{Package: true},
			},
			{Names: "list", Keep: KeepName},
		},
	},
	{
		Names: "poetry", Syntax: NoAbbreviations, Inherited: true,
		Options: Options{
			Flags: "-h -n -q -v -V --ansi --no-ansi --no-cache --no-interaction --no-plugins --quiet --verbose" + helpAndVersion,
			// Before version 2, --directory chose the project and left the working directory as it was.
			Risky:   "-C -P --directory --project",
			Skipped: "-n -q -v --ansi --no-ansi --no-interaction --quiet --verbose",
		},
		Subcommands: []Program{
			{
				Names: "run", Role: Launcher, Operands: Command, Open: true,
				Examples: `
					always   poetry run pytest
					covers   poetry run pytest -x
					asks     poetry run python wipe.py
					asks     poetry publish`,
			},
			{Names: "add check install lock show sync update", Keep: KeepName},
			{Names: "build export", Keep: KeepName, Options: Options{RiskyFlags: "--clean", Values: "-f --format", Writes: "-o --output"}},
			{Names: "shell", Session: true},
		},
	},
	{
		Names: "pipenv", Syntax: NoAbbreviations, Inherited: true,
		Options: Options{
			Flags: "-h -q -v --bare --quiet --verbose" + helpAndVersion, RiskyFlags: "--clear --rm --system",
			Risky: "-i --extra-pip-args --index --pypi-mirror --python",
		},
		Subcommands: []Program{
			{Names: "run", Role: Launcher, Operands: Command, Open: true},
			{Names: "graph install lock requirements sync verify", Keep: KeepName},
			{Names: "shell", Session: true},
		},
	},
	{
		Names: "pdm", Inherited: true,
		Options: Options{
			Flags: "-h -n -q -v -V --no-cache --non-interactive --quiet --verbose" + helpAndVersion, RiskyFlags: "-g --global",
			Risky: "-c -p --config --project --venv",
		},
		Subcommands: []Program{
			{
				Names: "run", Role: Launcher, Operands: Command, Open: true,
				Options: Options{Flags: "-j -l -s --json --list --recreate --site-packages", Values: "-k --skip"},
			},
			{Names: "add install list lock sync update", Keep: KeepName, Options: Options{Writes: "-L --lockfile"}},
		},
	},
	{
		Names: "hatch", Syntax: NoAbbreviations,
		Options: Options{
			Flags:  "-h -q -v --color --no-color --no-interactive --quiet --verbose" + helpAndVersion,
			Values: "-e --env", Writes: "--cache-dir --data-dir", Risky: "-p --config --project",
		},
		Subcommands: []Program{
			{Names: "run", Role: Launcher, Operands: Command, Open: true},
			// These hand their arguments to pytest and to Ruff.
			{Names: "test", Keep: KeepName, Options: pytestOptions, UnsafeValues: pytestReportFile},
			{
				Names: "fmt", Keep: KeepName, Operands: EditedFiles, Folders: true,
				Options: Options{Writes: "-o --cache-dir --output-file", Risky: "--config"},
			},
			{Names: "shell", Session: true},
		},
	},
	{
		Names: "conda mamba micromamba", ShortValue: DropsEquals,
		Subcommands: []Program{
			{
				Names: "run", Role: Launcher, Operands: Command, Open: true,
				Options: Options{
					Flags: "-h -s -v --debug-wrapper-scripts --dev --help --live-stream --no-capture-output --verbose",
					Chdir: "--cwd", Risky: "-e -n -p -r --env --name --prefix --root-prefix",
				},
				Examples: `
					always   conda run -n dev pytest
					covers   conda run -n dev pytest -x
					asks     conda run -n dev python wipe.py`,
			},
			{Names: "info list search", Keep: KeepName},
			{Names: "env", Subcommands: []Program{{Names: "list", Keep: KeepName}}},
		},
	},
}
