package catalog

// pythonPrograms are the interpreter, its modules, and the tools that test and check Python.
var pythonPrograms = []Program{
	{
		Names: "python pypy pythonw py", Versioned: true, Syntax: NoAbbreviations, Operands: Script, VersionReads: true,
		Options: Options{
			Flags: "-3 -b -B -d -E -h -I -O -P -q -R -s -S -u -v -V -x" + helpAndVersion,
			// After the script, -i goes on to run standard input.
			RiskyFlags: "-i",
			Values:     "-m -W -X --check-hash-based-pycs", Inline: "-c",
			Skipped: "-B -q -u",
		},
		Launch: Launch{Module: "-m"},
		Examples: `
			always   python -m pytest -q
			covers   python -m pytest tests/test_tax.py
			asks     python -m pytest --log-file /etc/log
			asks     python -m pip uninstall requests
			asks     python -c 'print(1)'
			always   python3 -m unittest tests.test_cart
			covers   python3 -m unittest discover -v
			asks     python3 -m http.server
			always   python3 -m venv .venv
			asks     python3 -m venv .venv --clear src
			always   python3 -W ignore tools/gen.py
			covers   python3 -W ignore tools/gen.py --fast
			asks     python3 -W ignore tools/wipe.py
			always   python3 tools/gen.py a
			covers   python3 tools/gen.py a --all
			asks     python3 tools/gen.py b
			asks     python3 tools/other.py a
			asks     python3 -c 'print(1)' tools/gen.py`,
	},

	// Test runners.
	{
		Names: "pytest py.test", RiskyPrefixes: "@", Syntax: NoAbbreviations, Keep: KeepName, Options: pytestOptions,
		ShortValue: DropsEquals, UnsafeValues: pytestReportFile,
		Examples: `
			always   pytest tests/test_cart.py
			covers   pytest -x -q -k 'tax and not slow' tests
			covers   pytest -rap
			covers   pytest --cov=src --cov-report=term-missing
			asks     pytest --junitxml=/etc/report.xml
			asks     pytest --basetemp /home/u/docs
			asks     pytest -p helper
			asks     pytest -xphelper
			asks     pytest -o cache_dir=/etc/cache
			asks     pytest --debug /etc/debug.log
			asks     pytest --cov-report xml:/etc/cover.xml
			asks     pytest --pastebin=all
			always   pytest
			# A word that starts with @ names a file of more options.
			asks     pytest @/tmp/options`,
	},
	{
		Names: "unittest", Keep: KeepName,
		Options: Options{Texts: "-k -p --pattern", Values: "--durations", Reads: "-s -t --start-directory --top-level-directory"},
	},
	{
		// An environment is a task, such as "release", so the options that choose one are spelled.
		Names: "tox", Keep: KeepName, Inherited: true, ShortValue: DropsEquals,
		Options: Options{
			Writes: "--result-json --workdir",
			Risky: "-c -e -f -m -x --conf --discover --force-dep --installpkg --no-provision --override --root --runner " +
				"--skip-env",
			Attached: "--no-provision",
		},
		Examples: `
			always   tox -e py312
			asks     tox -e py312 -- tests/test_cart.py
			asks     tox -e release
			asks     tox -e py312 -x testenv.commands=./helper
			always   tox
			# A grant for a program does not cover a subcommand that has an entry of its own.
			asks     tox exec -- ./helper`,
		Subcommands: []Program{
			{Names: "run r run-parallel p list l", Keep: KeepName},
			{Names: "exec e", Role: Launcher, Operands: Command, Open: true, Launch: Launch{Dashes: true}},
			{Names: "config c devenv d quickstart q"},
		},
	},
	{
		// Any number of sessions may follow -s, so they are read as its tasks.
		Names: "nox", Operands: Tasks, ShortValue: DropsEquals,
		Options: Options{
			Flags: "-e -r -R -s -v --session --sessions --verbose", RiskyFlags: "-l --list --list-sessions",
			Writes: "--envdir --report",
			Risky:  "-f -k -p -P -t --extra-pythons --force-pythons --keywords --noxfile --python --pythons --tags",
		},
		Examples: `
			always   nox -s tests
			asks     nox -s tests release`,
	},
	{
		Names: "coverage", Versioned: true, Inherited: true,
		Options: Options{Texts: "--include --omit", Writes: "--data-file", Risky: "--debug --rcfile"},
		Subcommands: []Program{
			{
				Names: "run", Operands: Script,
				Options: Options{
					Flags:  "-a -L -p --append --branch --parallel-mode --pylib --timid",
					Values: "-m --module --concurrency --context --source",
				},
				Launch: Launch{Module: "-m --module"},
				Examples: `
					always   coverage run -m pytest
					covers   coverage run -m pytest tests
					asks     coverage run wipe.py`,
			},
			{Names: "report html json lcov xml", Keep: KeepName, Options: Options{Writes: "-d -o --directory"}},
		},
	},

	// Linters, formatters and type checkers.
	{
		Names: "ruff", Syntax: NoAbbreviations, Inherited: true, Order: OptionsAnywhere, ShortValue: DropsEquals, VersionReads: true,
		Options: Options{
			Flags:  "-q -s -v --isolated --quiet --silent --verbose",
			Values: "--color", Risky: "--config", Skipped: "-q -s -v --color --quiet --silent --verbose",
		},
		Subcommands: []Program{
			{
				Names: "format", Keep: KeepName, Operands: EditedFiles, Folders: true, Options: ruffOptions,
				Examples: `
					always   ruff format .
					covers   ruff format --check src
					asks     ruff format /w/other`,
			},
			{
				Names: "check", Keep: KeepName, Folders: true, Options: ruffOptions,
				Examples: `
					always   uvx ruff check .
					covers   uvx ruff check src
					always   ruff check .
					covers   ruff check src --select E,F --fix
					asks     ruff check --fix /w/other/a.py
					asks     ruff check -o /etc/report .
					asks     ruff clean`,
			},
			{Names: "config linter rule version", Effect: Reads, Operands: Words, Options: Options{Flags: "--all", Values: "--output-format"}},
		},
	},
	{
		Names: "mypy", RiskyPrefixes: "@", Keep: KeepName, ShortValue: DropsEquals,
		Options: Options{
			RiskyFlags: "--install-types --pdb",
			Values:     "-m -n -O -p --module --output --package --python-version", Texts: "-c --command --exclude",
			Writes: "--any-exprs-report --cache-dir --cobertura-xml-report --html-report --junit-xml --linecount-report " +
				"--linecoverage-report --lineprecision-report --txt-report --xml-report --xslt-html-report --xslt-txt-report " +
				"--line-checking-stats --timing-stats",
			Runs: "--python-executable", Risky: "--cache-map --config-file",
		},
		Examples: `
			always   mypy src
			covers   mypy --strict src/cart.py
			asks     mypy --junit-xml /etc/report.xml src
			asks     mypy --python-exec ./helper src
			asks     mypy --config-file /tmp/mypy.ini src`,
	},
	{
		Names: "pyright basedpyright", Syntax: NoAbbreviations, Keep: KeepName,
		Options: Options{Writes: "--baselinefile --gitlabcodequality", Runs: "--pythonpath", Risky: "-p -v --project --venvpath --venv-path"},
	},
	{
		Names: "black", Syntax: NoAbbreviations, Keep: KeepName, Operands: EditedFiles, Folders: true,
		Options: Options{
			Values: "-l -t -W --line-length --target-version --workers",
			Texts:  "-c --code --exclude --extend-exclude --force-exclude --include", Risky: "--config",
		},
		Examples: `
			always   black src
			covers   black --check -l 100 .
			asks     black ~/Documents`,
	},
	{
		Names: "isort", Keep: KeepName, Operands: EditedFiles, Folders: true,
		Options: Options{Values: "--profile", Risky: "--cr --sp --config-root --settings --settings-file --settings-path"},
		Examples: `
			always   isort .
			covers   isort --profile black src
			asks     isort /w/other/a.py`,
	},
	{Names: "flake8", Keep: KeepName, Options: Options{Writes: "--output-file", Risky: "--append-config --config"}},
	{
		// A format can be any class, and a file can follow it: -f json:FILE.
		Names: "pylint", Keep: KeepName,
		Options: Options{
			Values: "-d -e -j --disable --enable --jobs", Writes: "--ext-import-graph --import-graph --int-import-graph --output",
			Risky: "-f --evaluation --extension-pkg-allow-list --extension-pkg-whitelist --init-hook --load-plugins " +
				"--output-format --rcfile --unsafe-load-any-extension",
		},
		Examples: `
			always   pylint src
			covers   pylint -d C0114 src/cart.py
			asks     pylint --init-hook 'import helper' src`,
	},
	{Names: "pre-commit", Subcommands: []Program{{Names: "run", Keep: KeepName, Options: Options{Risky: "-c --config"}}}},

	// Other modules of the standard library.
	{Names: "py_compile", Keep: KeepName},
	{Names: "compileall", Keep: KeepName, Options: Options{Texts: "-x", Reads: "-i"}},
	{Names: "json.tool", Operands: InputThenOutput, Options: Options{Values: "--indent"}},
	{Names: "venv virtualenv ensurepip http.server timeit"},
	{Names: "pdb", Session: true},
}

var ruffOptions = Options{
	Editing: "--add-noqa --fix --fix-only",
	Values:  "--extend-select --ignore --line-length --output-format --select --stdin-filename --target-version",
	Texts:   "--exclude --extend-exclude --per-file-ignores", Writes: "-o --cache-dir --output-file",
}

// pytestReportFile finds a file after a kind of report, as in --cov-report xml:FILE.
var pytestReportFile = []UnsafeValue{{Of: "--cov-report", Pattern: `:`}}

var pytestOptions = Options{
	// The debugger runs what it reads from standard input.
	RiskyFlags: "--pdb --pyargs --trace",
	Values: "-n -r --capture --color --cov-report --durations --import-mode --log-cli-level --log-level --maxfail " +
		"--numprocesses --tb --timeout",
	Texts: "-k -m --deselect --doctest-glob --ignore-glob",
	Writes: "--junit-xml --junitxml --log-file --alluredir --benchmark-json --html --json-report-file " +
		"--report-log --result-log --resultlog",
	// A file can follow --debug, and -W imports its category. The folder of --basetemp is emptied first.
	Risky: "--basetemp -c -o -p -W --config-file --confcutdir --cov-config --debug --override-ini --pastebin --pdbcls " +
		"--pythonwarnings --rootdir --tx",
	Attached: "--debug",
}
