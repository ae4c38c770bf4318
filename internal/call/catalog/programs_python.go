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
	uvResolverSpelled = "-C -p --config-setting --config-settings --config-settings-package --keyring-provider --python " + packageIndexes
	uvExtraPackages   = "-w --with --with-editable --with-requirements --env-file"
)

// uv's global options, which uvx takes too.
const (
	uvQuiet = "-n -q -v --no-cache --no-progress --offline --quiet --verbose"
	uvFlags = uvQuiet + " -h -V --managed-python --native-tls --no-config --no-managed-python --no-python-downloads " +
		"--preview --system-certs" + helpAndVersion
	// --project chooses another project, but leaves the working directory as it is.
	uvSpelled = "--allow-insecure-host --config-file --project"
)

var uvToolRunOptions = Options{
	Flags: uvFlags + " " + uvResolverFlags, Values: "--color " + uvResolverValues, Writes: "--cache-dir", Chdir: "--directory",
	Spelled: "-b -c --build-constraints --constraints --from --overrides " + uvExtraPackages + " " + uvResolverSpelled + " " + uvSpelled,
	Skipped: uvQuiet,
}

// pythonPrograms are Python, its package managers and its runners. A module that
// python -m starts is looked up here as a program of that name.
var pythonPrograms = []Program{
	{
		Names: "python pypy pythonw py", Versioned: true, Syntax: NoAbbreviations, Operands: Script,
		Options: Options{
			Flags: "-3 -b -B -d -E -h -I -O -P -q -R -s -S -u -v -V -x" + helpAndVersion,
			// After the script, -i goes on to run standard input.
			SpelledFlags: "-i",
			Values:       "-m -W -X --check-hash-based-pycs", Inline: "-c",
			Skipped: "-B -q -u",
		},
		Launch: Launch{Module: "-m"},
	},

	// Package managers.
	{
		Names: "pip", Versioned: true, DenySubcommand: true, Inherited: true,
		Options: Options{
			Flags: "-h -q -v -V --disable-pip-version-check --isolated --no-cache-dir --no-color --no-input --quiet " +
				"--require-virtualenv --verbose" + helpAndVersion,
			Values: "--exists-action --retries --timeout --use-deprecated --use-feature",
			Writes: "--cache-dir --local-log --log --log-file", Runs: "--python",
			Spelled: "--cert --client-cert --keyring-provider --proxy --trusted-host",
			Skipped: "-q -v --disable-pip-version-check --no-cache-dir --no-color --no-input --quiet --verbose",
		},
		Subcommands: []Program{
			{
				Names: "install download wheel", Keep: KeepName,
				Options: Options{
					Flags: "--pre --upgrade", SpelledFlags: "--break-system-packages",
					Values: "-e --editable --no-binary --only-binary --platform --python-version --root-user-action --upgrade-strategy",
					Reads:  "-c -r --constraint --requirement",
					Writes: "-d -t -w --dest --prefix --report --root --src --target --wheel-dir " +
						"--destination-dir --destination-directory --source --source-dir --source-directory",
					Spelled: "-C --build-option --config-settings --global-option --install-option --pypi-url " + packageIndexes,
				},
			},
			{
				Names: "list", Effect: Reads, Service: true, Operands: NoOperands,
				Options: Options{
					Flags: "-e -l -o -u --editable --exclude-editable --include-editable --local --not-required --outdated --pre " +
						"--uptodate --user",
					Values: "--exclude --format",
				},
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
		Names: "uv", Syntax: NoAbbreviations, DenySubcommand: true, Inherited: true,
		Options: Options{
			Flags: uvFlags, Values: "--color", Writes: "--cache-dir", Chdir: "--directory", Spelled: uvSpelled, Skipped: uvQuiet + " --color",
		},
		Subcommands: []Program{
			{
				// Here -m takes no value. It says that the command is a module.
				Names: "run", Role: Launcher, Operands: Command, Open: true,
				Options: Options{
					Flags: "-m -s --active --all-extras --all-groups --all-packages --dev --exact --frozen --gui-script --locked " +
						"--module --no-default-groups --no-dev --no-editable --no-project --no-sync --only-dev --script " + uvResolverFlags,
					Values:  "--extra --group --no-editable-package --no-extra --no-group --only-group --package " + uvResolverValues,
					Spelled: uvExtraPackages + " " + uvResolverSpelled,
					Skipped: "--frozen --locked --no-sync",
				},
			},
			{
				Names: "add lock sync tree", Keep: KeepName,
				Options: Options{Values: uvResolverValues, Reads: "-r --requirements", Spelled: "--script " + uvResolverSpelled},
			},
			{
				Names: "build export", Keep: KeepName,
				Options: Options{
					SpelledFlags: "--clear", Values: uvResolverValues, Writes: "-o --out-dir --output-file",
					Spelled: "--script " + uvResolverSpelled,
				},
			},
			{
				Names: "pip",
				Subcommands: []Program{
					{
						Names: "install compile", Keep: KeepName,
						Options: Options{
							// --exact removes every package that was not asked for.
							SpelledFlags: "--break-system-packages --exact --system",
							Values:       "-e --editable " + uvResolverValues,
							Reads:        "-b -c -r --build-constraints --constraints --overrides --requirements",
							Writes:       "-o -t --output-file --prefix --target", Spelled: "--cert " + uvResolverSpelled,
						},
					},
					{Names: "check freeze list show tree", Keep: KeepName, Options: Options{Spelled: uvResolverSpelled}},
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
	{Names: "uvx", Syntax: NoAbbreviations, Role: Launcher, Operands: Command, Options: uvToolRunOptions, Launch: Launch{Package: true}},
	{
		Names: "pipx",
		Subcommands: []Program{
			{
				Names: "run", Role: Launcher, Operands: Command, Open: true,
				Options: Options{
					Flags:   "-e -h -q -v --editable --help --no-cache --path --pypackages --quiet --system-site-packages --verbose",
					Spelled: "-i --index-url --pip-args --python --spec --with",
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
			Spelled: "-C -P --directory --project",
			Skipped: "-n -q -v --ansi --no-ansi --no-interaction --quiet --verbose",
		},
		Subcommands: []Program{
			{Names: "run", Role: Launcher, Operands: Command, Open: true},
			{Names: "add check install lock show sync update", Keep: KeepName},
			{Names: "build export", Keep: KeepName, Options: Options{SpelledFlags: "--clean", Values: "-f --format", Writes: "-o --output"}},
			{Names: "shell", Session: true},
		},
	},
	{
		Names: "pipenv", Syntax: NoAbbreviations, Inherited: true,
		Options: Options{
			Flags: "-h -q -v --bare --quiet --verbose" + helpAndVersion, SpelledFlags: "--clear --rm --system",
			Spelled: "-i --extra-pip-args --index --pypi-mirror --python",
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
			Flags: "-h -n -q -v -V --no-cache --non-interactive --quiet --verbose" + helpAndVersion, SpelledFlags: "-g --global",
			Spelled: "-c -p --config --project --venv",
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
			Values: "-e --env", Writes: "--cache-dir --data-dir", Spelled: "-p --config --project",
		},
		Subcommands: []Program{
			{Names: "run", Role: Launcher, Operands: Command, Open: true},
			// These hand their arguments to pytest and to Ruff.
			{Names: "test", Keep: KeepName, Options: pytestOptions},
			{Names: "fmt", Keep: KeepName, Options: Options{Writes: "-o --cache-dir --output-file", Spelled: "--config"}},
			{Names: "shell", Session: true},
		},
	},
	{
		Names: "conda mamba micromamba",
		Subcommands: []Program{
			{
				Names: "run", Role: Launcher, Operands: Command, Open: true,
				Options: Options{
					Flags: "-h -s -v --debug-wrapper-scripts --dev --help --live-stream --no-capture-output --verbose",
					Chdir: "--cwd", Spelled: "-e -n -p -r --env --name --prefix --root-prefix",
				},
			},
			{Names: "info list search", Keep: KeepName},
			{Names: "env", Subcommands: []Program{{Names: "list", Keep: KeepName}}},
		},
	},

	// Test runners.
	{Names: "pytest py.test", SpelledPrefixes: "@", Syntax: NoAbbreviations, Keep: KeepName, Options: pytestOptions},
	{
		Names: "unittest", Keep: KeepName,
		Options: Options{Texts: "-k -p --pattern", Values: "--durations", Reads: "-s -t --start-directory --top-level-directory"},
	},
	{
		// An environment is a task, such as "release", so the options that choose one are spelled.
		Names: "tox", Keep: KeepName, Inherited: true,
		Options: Options{
			Writes: "--result-json --workdir",
			Spelled: "-c -e -f -m -x --conf --discover --force-dep --installpkg --no-provision --override --root --runner " +
				"--skip-env",
			Attached: "--no-provision",
		},
		Subcommands: []Program{
			{Names: "run r run-parallel p list l", Keep: KeepName},
			{Names: "exec e", Role: Launcher, Operands: Command, Open: true, Launch: Launch{Dashes: true}},
			{Names: "config c devenv d quickstart q"},
		},
	},
	{
		// Any number of sessions may follow -s, so they are read as its tasks.
		Names: "nox", Operands: Tasks,
		Options: Options{
			Flags: "-e -r -R -s -v --session --sessions --verbose", SpelledFlags: "-l --list --list-sessions",
			Writes:  "--envdir --report",
			Spelled: "-f -k -p -P -t --extra-pythons --force-pythons --keywords --noxfile --python --pythons --tags",
		},
	},
	{
		Names: "coverage", Versioned: true, Inherited: true,
		Options: Options{Texts: "--include --omit", Writes: "--data-file", Spelled: "--debug --rcfile"},
		Subcommands: []Program{
			{
				Names: "run", Operands: Script,
				Options: Options{
					Flags:  "-a -L -p --append --branch --parallel-mode --pylib --timid",
					Values: "-m --module --concurrency --context --source",
				},
				Launch: Launch{Module: "-m --module"},
			},
			{Names: "report html json lcov xml", Keep: KeepName, Options: Options{Writes: "-d -o --directory"}},
		},
	},

	// Linters, formatters and type checkers.
	{
		Names: "ruff", Syntax: NoAbbreviations, Inherited: true,
		Options: Options{
			Flags:  "-q -s -v --isolated --quiet --silent --verbose",
			Values: "--color", Spelled: "--config", Skipped: "-q -s -v --color --quiet --silent --verbose",
		},
		Subcommands: []Program{
			{
				Names: "check format", Keep: KeepName,
				Options: Options{
					Values: "--extend-select --ignore --line-length --output-format --select --stdin-filename --target-version",
					Texts:  "--exclude --extend-exclude --per-file-ignores", Writes: "-o --cache-dir --output-file",
				},
			},
			{Names: "config linter rule version", Effect: Reads, Operands: Words, Options: Options{Flags: "--all", Values: "--output-format"}},
		},
	},
	{
		Names: "mypy", SpelledPrefixes: "@", Keep: KeepName,
		Options: Options{
			SpelledFlags: "--install-types --pdb",
			Values:       "-m -n -O -p --module --output --package --python-version", Texts: "-c --command --exclude",
			Writes: "--any-exprs-report --cache-dir --cobertura-xml-report --html-report --junit-xml --linecount-report " +
				"--linecoverage-report --lineprecision-report --txt-report --xml-report --xslt-html-report --xslt-txt-report " +
				"--line-checking-stats --timing-stats",
			Runs: "--python-executable", Spelled: "--cache-map --config-file",
		},
	},
	{
		Names: "pyright basedpyright", Syntax: NoAbbreviations, Keep: KeepName,
		Options: Options{Writes: "--baselinefile --gitlabcodequality", Runs: "--pythonpath", Spelled: "-p -v --project --venvpath --venv-path"},
	},
	{
		Names: "black", Syntax: NoAbbreviations, Keep: KeepName,
		Options: Options{
			Values: "-l -t -W --line-length --target-version --workers",
			Texts:  "-c --code --exclude --extend-exclude --force-exclude --include", Spelled: "--config",
		},
	},
	{Names: "isort", Keep: KeepName, Options: Options{Spelled: "--cr --sp --config-root --settings --settings-file --settings-path"}},
	{Names: "flake8", Keep: KeepName, Options: Options{Writes: "--output-file", Spelled: "--append-config --config"}},
	{
		// A format can be any class, and a file can follow it: -f json:FILE.
		Names: "pylint", Keep: KeepName,
		Options: Options{
			Values: "-d -e -j --disable --enable --jobs", Writes: "--ext-import-graph --import-graph --int-import-graph --output",
			Spelled: "-f --evaluation --extension-pkg-allow-list --extension-pkg-whitelist --init-hook --load-plugins " +
				"--output-format --rcfile --unsafe-load-any-extension",
		},
	},
	{Names: "pre-commit", Subcommands: []Program{{Names: "run", Keep: KeepName, Options: Options{Spelled: "-c --config"}}}},

	// Other modules of the standard library.
	{Names: "py_compile", Keep: KeepName},
	{Names: "compileall", Keep: KeepName, Options: Options{Texts: "-x", Reads: "-i"}},
	{Names: "json.tool", Operands: InputThenOutput, Options: Options{Values: "--indent"}},
	{Names: "venv virtualenv ensurepip http.server timeit"},
	{Names: "pdb", Session: true},
}

var pytestOptions = Options{
	// The debugger runs what it reads from standard input.
	SpelledFlags: "--pdb --pyargs --trace",
	Values:       "-n -r --capture --color --durations --import-mode --log-cli-level --log-level --maxfail --numprocesses --tb --timeout",
	Texts:        "-k -m --deselect --doctest-glob --ignore-glob",
	Writes: "--junit-xml --junitxml --log-file --alluredir --benchmark-json --html --json-report-file " +
		"--report-log --result-log --resultlog",
	// A file can follow --debug and a kind of report (--cov-report xml:FILE), and -W imports its category.
	// The folder of --basetemp is emptied first.
	Spelled: "--basetemp -c -o -p -W --config-file --confcutdir --cov-config --cov-report --debug --override-ini --pastebin --pdbcls " +
		"--pythonwarnings --rootdir --tx",
	Attached: "--debug",
}
