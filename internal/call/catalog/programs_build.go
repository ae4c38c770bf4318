package catalog

const makeQuiet = "-k -s -S -w --keep-going --no-keep-going --no-print-directory --no-silent --print-directory --quiet " +
	"--silent --stop --trace --warn-undefined-variables"

// buildPrograms are the task runners, build systems and compilers that belong to no one language.
var buildPrograms = []Program{
	{
		// Its tasks are actions such as build and test. Any option that is not listed, such as
		// -exportArchive, makes it do something else.
		Names: "xcodebuild", Syntax: SingleDash, Order: OptionsAnywhere, Operands: Tasks,
		Options: Options{
			Flags:  "-json -quiet -showBuildTimingSummary -verbose",
			Values: "-arch -configuration -destination -jobs -only-testing -project -scheme -sdk -skip-testing -target -testPlan -workspace",
			Writes: "-archivePath -derivedDataPath -exportPath -resultBundlePath",
			RiskyFlags: "-allowProvisioningDeviceRegistration -allowProvisioningUpdates -downloadAllPlatforms -exportArchive " +
				"-exportNotarizedApp -importLocalizations -runFirstLaunch",
			Risky: "-toolchain -xcconfig", Skipped: "-quiet -showBuildTimingSummary -verbose",
		},
		Examples: `
			always   xcodebuild -scheme Shop test
			covers   xcodebuild -quiet -scheme Shop test -only-testing ShopTests
			asks     xcodebuild -scheme Shop test archive`,
	},
	{
		Names: "make gmake", Operands: Tasks, DenySubcommand: true, VersionReads: true,
		Options: Options{
			Flags: makeQuiet + " -b -B -d -h -i -L -m -p -r -R -v --always-make --check-symlink-times --ignore-errors " +
				"--no-builtin-rules --no-builtin-variables --print-data-base" + helpAndVersion,
			// A dry run is spelled, so that "always" on one does not allow the real run.
			RiskyFlags: "-e -n -q -t --dry-run --environment-overrides --just-print --question --recon --touch",
			RunsUnseen: "-E --eval",
			Values: "-j -l -o -O -W --assume-new --assume-old --debug --jobs --jobserver-style --load-average --max-load " +
				"--new-file --old-file --output-sync --shuffle --what-if",
			Chdir: "-C --directory", Risky: "-f -I --file --include-dir --makefile",
			Attached: "-O --debug --output-sync --shuffle", Numeric: "-j -l --jobs --load-average --max-load",
			Skipped: makeQuiet + " -B -j -l -O --always-make --jobs --load-average --max-load --output-sync",
		},
		Examples: `
			always   make test
			covers   make -j8 test
			covers   make -s test -j 4
			asks     make test deploy
			asks     make test -l deploy
			asks     make test -f /tmp/Makefile
			asks     make test --ev='$(shell ./helper)'
			asks     make -C /w/other test
			# The word after make's -j is a task unless it is a number, and a variable can name a program.
			asks     make test -j deploy
			asks     make test SHELL=./helper
			covers   make test -j 4
			always   make -n deploy
			asks     make deploy
			always   make deploy -n
			asks     make deploy`,
	},
	{
		Names: "just", Syntax: NoAbbreviations, Operands: Tasks, ShortValue: DropsEquals, VersionReads: true,
		Options: Options{
			Flags: "-h -q -u -v -V --explain --highlight --no-aliases --no-deps --no-dotenv --no-highlight --quiet --timestamp " +
				"--unsorted --unstable --verbose" + helpAndVersion,
			// With -c the operands are a command. --set takes two words, of which the second reads as a task.
			RiskyFlags: "-e -g -l -n --choose --clear-shell-args --dry-run --dump --edit --evaluate --fmt --global-justfile " +
				"--init --list --shell-command --summary --yes",
			Values: "--alias-style --color --command-color --completions --dump-format --group --list-heading --list-prefix " +
				"--timestamp-format",
			Writes: "--tempdir", Runs: "--chooser --cygpath --shell",
			Risky: "-c -d -E -f -s --ceiling --command --dotenv-filename --dotenv-path --justfile --set --shell-arg --show " +
				"--usage --working-directory",
			Skipped: "-q -v --color --quiet --timestamp --verbose",
		},
		Examples: `
			always   just test
			covers   just -q test
			asks     just test deploy
			asks     just --shell ./helper test`,
	},
	{
		Names: "task go-task", Syntax: NoAbbreviations, Operands: Tasks, ShortValue: DropsEquals,
		Options: Options{
			Flags:      "-c -f -F -h -p -s -v -w -x --color --exit-code --failfast --force --parallel --silent --verbose --watch" + helpAndVersion,
			RiskyFlags: "-a -g -i -l -n -y --dry --global --init --insecure --list --list-all --status --summary --yes",
			Values:     "-C -I -o --completion --concurrency --interval --output --output-group-begin --output-group-end --sort",
			Chdir:      "-d --dir", Risky: "-t --taskfile",
			Skipped: "-c -C -o -s -v --color --concurrency --output --silent --verbose",
		},
		Examples: `
			always   task test
			covers   task -s test
			asks     task test deploy
			asks     task test -t /tmp/Taskfile.yml`,
	},
	{
		// -t starts a tool, such as clean, in place of the build.
		Names: "ninja", Operands: Tasks, VersionReads: true,
		Options: Options{
			Flags: "-h -v --quiet --verbose" + helpAndVersion, RiskyFlags: "-n", Values: "-d -j -k -l -w",
			Chdir: "-C", Risky: "-f -t", Skipped: "-j -k -l -v --quiet --verbose",
		},
		Examples: `
			always   ninja -C build app
			covers   ninja -C build app -j 4
			asks     ninja -C build app install
			asks     ninja -C build app -t clean`,
	},
	{
		// It is remembered whole. Its modes are options, and among them are -E rm and --install.
		Names: "cmake", Syntax: SingleDash, VersionReads: true,
		Options: Options{
			Values: "-A -G -T -U -config -log-level", Reads: "-S",
			Writes: "-B -graphviz -install-prefix -prefix -profiling-output -trace-redirect",
			Risky:  "-C -D -E -P -t -build -install -preset -presets-file -project-file -target -toolchain",
		},
		Examples: `
			always   cmake --build build
			covers   cmake --build build
			asks     cmake --build build --target install
			asks     cmake -E rm -rf src`,
	},
	{
		// The dashboard options run scripts and upload the results.
		Names: "ctest", Syntax: SingleDash, Keep: KeepName,
		Options: Options{
			Values: "-C -build-config -repeat -timeout",
			Texts:  "-E -L -LE -R -exclude-regex -label-exclude -label-regex -tests-regex",
			Writes: "-O -output-junit -output-log", Runs: "-build-makeprogram -test-command",
			Risky: "-D -M -S -SP -T -build-and-test -build-dir -dashboard -extra-submit -overwrite -preset -presets-file " +
				"-script -script-new-process -source-dir -test-action -test-dir -test-model",
		},
		Examples: `
			always   ctest
			covers   ctest -R cart --output-on-failure
			asks     ctest -S /tmp/script.cmake
			asks     ctest --output-junit /etc/report.xml`,
	},
	{
		Names: "bazel bazelisk", Syntax: NoAbbreviations, Inherited: true,
		Options: Options{
			Values: "-c -j --compilation_mode --jobs --output --test_output", Texts: "--test_filter",
			Writes: "--build_event_binary_file --build_event_json_file --build_event_text_file --disk_cache " +
				"--execution_log_binary_file --execution_log_compact_file --execution_log_json_file --explain --memory_profile " +
				"--output_base --output_file --output_user_root --profile --repository_cache --script_path --starlark_cpu_profile " +
				"--symlink_prefix",
			Runs: "--credential_helper --run_under --shell_executable --workspace_status_command",
			Risky: "--action_env --aspects --bazelrc --bes_backend --config --conlyopt --copt --cxxopt --extra_toolchains " +
				"--host_action_env --host_copt --host_jvm_args --host_linkopt --inject_repository --javacopt --jvmopt --linkopt " +
				"--override_module --override_repository --package_path --per_file_copt --registry --remote_cache " +
				"--remote_executor --repo_env --server_javabase --test_arg --test_env",
		},
		Subcommands: []Program{
			{
				Names: "aquery build coverage cquery fetch info query test version", Keep: KeepName,
				Examples: `
					always   bazel test //...
					covers   bazel test //cart:all --test_output errors
					asks     bazel test //... --run_under ./helper
					asks     bazel clean --expunge`,
			},
			{Names: "run", Keep: KeepNext, Open: true},
		},
	},
	{
		// A compiler is remembered whole. No list can hold its ways to write a file or load a
		// program, since they hide inside other words: -Wl,-Map=x, -Bdir and @file.
		Names: "gcc g++ cc c++ clang clang++ gfortran", Syntax: SingleDash, VersionReads: true,
		Options: Options{
			Values: "-D -I -L -l -MQ -MT -U -x -isystem", Reads: "-include", Writes: "-o -output -MF", Runs: "-wrapper",
			Risky: "-B -fplugin -specs -Xassembler -Xclang -Xlinker -Xpreprocessor",
		},
		Examples: `
			always   gcc -c cart.c
			asks     gcc -c cart.c -fplugin=./helper.so`,
	},
}
