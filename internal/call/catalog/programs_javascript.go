package catalog

// Node's options, which tsx takes too.
const (
	nodeFlags = "-c -h -v --check --abort-on-uncaught-exception --allow-addons --allow-child-process --allow-wasi " +
		"--allow-worker --enable-source-maps --experimental-detect-module --experimental-import-meta-resolve " +
		"--experimental-permission --experimental-require-module --experimental-sqlite --experimental-strip-types " +
		"--experimental-test-coverage --experimental-test-module-mocks --experimental-transform-types " +
		"--experimental-vm-modules --experimental-wasm-modules --experimental-websocket --expose-gc --frozen-intrinsics " +
		"--jitless --no-addons --no-deprecation --no-experimental-fetch --no-experimental-strip-types --no-warnings " +
		"--openssl-legacy-provider --pending-deprecation --permission --preserve-symlinks --preserve-symlinks-main " +
		"--test --test-force-exit --test-only --test-update-snapshots --throw-deprecation --trace-deprecation --trace-exit " +
		"--trace-sync-io --trace-uncaught --trace-warnings --use-bundled-ca --use-openssl-ca --use-system-ca " +
		"--watch --watch-preserve-output" + helpAndVersion
	nodeValues = "-C --conditions --allow-fs-read --allow-fs-write --cpu-prof-interval --disable-proto --disable-warning " +
		"--dns-result-order --experimental-default-type --heap-prof-interval --heapsnapshot-near-heap-limit " +
		"--heapsnapshot-signal --input-type --inspect-publish-uid --max-http-header-size " +
		"--network-family-autoselection-attempt-timeout --policy-integrity --report-signal --secure-heap --secure-heap-min " +
		"--test-concurrency --test-coverage-branches --test-coverage-exclude --test-coverage-functions " +
		"--test-coverage-include --test-coverage-lines --test-isolation --test-shard --test-timeout --title " +
		"--tls-cipher-list --trace-event-categories --trace-require-module --unhandled-rejections --use-largepages " +
		"--v8-pool-size --watch-path --max-old-space-size --max-semi-space-size --stack-size --stack-trace-limit"
	nodeWrites = "--cpu-prof-dir --cpu-prof-name --diagnostic-dir --heap-prof-dir --heap-prof-name --localstorage-file " +
		"--redirect-warnings --report-dir --report-directory --report-filename --test-reporter-destination --tls-keylog " +
		"--trace-event-file-pattern"
	// A file of variables can set NODE_OPTIONS, and a reporter can be any module.
	nodeSpelled = "-r --require --import --loader --experimental-loader --env-file --env-file-if-exists " +
		"--build-snapshot-config --experimental-config-file --experimental-policy --experimental-sea-config --icu-data-dir " +
		"--openssl-config --snapshot-blob --test-global-setup --test-reporter --debug-port --inspect-port " + inspectorOptions
	// The inspector runs the code of whoever connects to it.
	inspectorOptions = "--inspect --inspect-brk --inspect-wait"
)

var nodeOptions = Options{
	Flags: nodeFlags + " --no-cache", SpelledFlags: "-i --interactive", WritesHere: "--build-snapshot --cpu-prof --heap-prof --prof",
	Values: nodeValues, Texts: "--test-name-pattern --test-skip-pattern", Writes: nodeWrites, Spelled: nodeSpelled + " --tsconfig",
	// --run names a package script, which like inline code takes the place of a file.
	Inline:   "-e -p --eval --print --run",
	Attached: "--max-old-space-size --max-semi-space-size --stack-size --stack-trace-limit " + inspectorOptions,
}

// The settings of npm, which every subcommand and npx take as options.
const (
	npmQuiet = "-d -q -s --quiet --silent --verbose --color --no-color --no-progress --no-audit --no-fund --if-present"
	npmFlags = npmQuiet + " -a -B -D -E -f -h -l -n -O -P -S -v -y --all --audit --dry-run --force --foreground-scripts " +
		"--ignore-scripts --include-workspace-root --json --legacy-peer-deps --long --no --no-install --no-package-lock " +
		"--no-save --no-yes --offline --package-lock --package-lock-only --parseable --prefer-offline --prefer-online " +
		"--production --save --save-dev --save-exact --save-optional --save-peer --save-prod --workspaces --ws --yes" + helpAndVersion
	npmValues = "-m -w --access --audit-level --before --cpu --depth --include --install-strategy --libc --lockfile-version " +
		"--loglevel --message --omit --only --os --otp --preid --save-prefix --scope --searchlimit --tag --workspace"
	npmWrites  = "--cache --logs-dir --pack-destination"
	npmRuns    = "--editor --git --node-gyp --script-shell --shell"
	npmSpelled = "-L --browser --ca --cafile --globalconfig --https-proxy --init-module --location --node-options --package " +
		"--proxy --reg --registry --userconfig --viewer"
	// npm also reads a long option behind one dash, as in -node-options=x. No short option
	// has these letters, so a word that holds one of them is such a long option.
	npmSpelledFlags = "-g --global -e -i -o -r -t -u"
)

// scriptDirectories overrides Chdir for the subcommands that run a package script. After
// the script's name these options are the script's own, so where it runs is not certain.
var scriptDirectories = Options{Spelled: "-C --cwd --dir --prefix"}

// usualScripts are the package scripts that pnpm, yarn and bun are mostly asked to run by name.
const usualScripts = "lint typecheck type-check format check"

// Bun's options for running a file, a package script or tests.
const (
	bunFlags = "-b -h -i -v --bun --expose-gc --hot --if-present --no-addons --no-clear-screen --no-deprecation --no-env-file " +
		"--no-exit-on-error --no-install --parallel --prefer-latest --prefer-offline --revision --sequential --silent --smol " +
		"--watch --workspaces" + helpAndVersion
	bunValues = "-F --filter --conditions --console-depth --cpu-prof-interval --dns-result-order --elide-lines --install " +
		"--max-http-header-size --port --shell --title --unhandled-rejections --user-agent"
	bunWrites = "--cpu-prof-dir --cpu-prof-name --heap-prof-dir --heap-prof-name"
	// --define replaces a name in the source with other code.
	bunSpelled = "-c -d -r --config --define --env-file --fetch-preconnect --import --preload --require --tsconfig-override " +
		inspectorOptions
)

var bunxOptions = Options{Flags: "-b --bun --no-install --silent --verbose" + helpAndVersion, Spelled: "-p --package"}

// Deno's permissions, whose values are optional. They only lift a sandbox that other interpreters lack.
const denoPermissions = "-E -I -N -P -R -S -W --allow-env --allow-ffi --allow-import --allow-net --allow-read --allow-run " +
	"--allow-sys --allow-write --deny-env --deny-ffi --deny-import --deny-net --deny-read --deny-run --deny-sys --deny-write " +
	"--permission-set"

// javaScriptPrograms are the runtimes, package managers and runners of JavaScript and TypeScript.
var javaScriptPrograms = []Program{
	// Runtimes.
	{Names: "node nodejs", Versioned: true, Syntax: NoAbbreviations, Operands: Script, Options: nodeOptions, KeepAfter: "--test"},
	{
		Names: "tsx", Syntax: NoAbbreviations, Operands: Script, Options: nodeOptions, KeepAfter: "--test", Inherited: true,
		Subcommands: []Program{{Names: "watch", Operands: Script, Options: Options{Values: "--exclude --ignore --include"}}},
	},
	{
		Names: "ts-node", Syntax: NoAbbreviations, Operands: Script,
		Options: Options{
			Flags: "-h -H -p -T -v --esm --files --print --swc --transpile-only --transpileOnly" + helpAndVersion, SpelledFlags: "-i --interactive",
			Values: "-D -I --ignore --ignore-diagnostics --ignoreDiagnostics", Inline: "-e --eval",
			Spelled: "-C -O -P -r --compiler --compiler-options --compilerOptions --cwd --dir --project --require --transpiler",
		},
	},
	{
		// A first operand that is no subcommand is a file, a package script or a package's program.
		Names: "bun", Syntax: NoAbbreviations, Operands: Script, Launch: Launch{Unknown: true},
		Options: Options{
			Flags: bunFlags, WritesHere: "--cpu-prof --heap-prof", Values: bunValues, Writes: bunWrites, Chdir: "--cwd",
			Inline: "-e -p --eval --print", Spelled: bunSpelled, Attached: "-c --config " + inspectorOptions, Skipped: "--silent",
		},
		Subcommands: []Program{
			{
				Names: "run", Keep: KeepNext,
				Options: Options{
					Flags: bunFlags, Values: bunValues, Writes: bunWrites, Inline: "-e -p --eval --print",
					Spelled: "--cwd " + bunSpelled, Attached: "-c --config " + inspectorOptions,
				},
			},
			{Names: usualScripts, Keep: KeepName},
			{
				Names: "test", Keep: KeepName,
				Options: Options{
					Values: "--coverage-reporter --max-concurrency --reporter --rerun-each --retry --seed --timeout",
					Texts:  "-t --test-name-pattern --path-ignore-patterns",
					Writes: "--coverage-dir --reporter-outfile " + bunWrites,
					Chdir:  "--cwd", Spelled: bunSpelled, Attached: "-c --config " + inspectorOptions,
				},
			},
			{
				Names: "build", Keep: KeepName,
				Options: Options{
					Values: "-e --external --format --target", Writes: "--metafile --metafile-md --outdir --outfile", Chdir: "--cwd",
					Spelled:  "--asset-naming --chunk-naming --compile-executable-path --entry-naming " + bunSpelled,
					Attached: "-c --config --metafile --metafile-md " + inspectorOptions,
				},
			},
			{
				Names: "install i ci add a update audit info outdated why", Keep: KeepName,
				Options: Options{
					SpelledFlags: "-g --global --trust", Writes: "--cache-dir", Chdir: "--cwd",
					Spelled: "-c --ca --cafile --config --registry", Attached: "-c --config",
				},
			},
			{Names: "pm", Subcommands: []Program{{Names: "bin hash ls view why", Keep: KeepName, Options: Options{Chdir: "--cwd"}}}},
			{Names: "x", Role: Launcher, Operands: Command, Options: bunxOptions, Launch: Launch{Package: true}},
			{Names: "exec", Role: Launcher, Operands: Command, Launch: Launch{Joins: true}},
			{Names: "repl", Session: true},
			{Names: "c create feedback init link patch publish remove rm unlink upgrade"},
		},
	},
	{
		Names: "deno", Syntax: NoAbbreviations, Operands: Script, Inherited: true,
		Options: Options{
			Flags: "-A -h -q -v -V --allow-all --cached-only --no-clear-screen --no-config --no-lock --no-npm --no-prompt " +
				"--no-remote --quiet --unstable" + helpAndVersion,
			Values: "-L -r --check --conditions --ext --frozen --location --log-level --minimum-dependency-age --no-check " +
				"--node-modules-dir --reload --seed --vendor --watch --watch-exclude --watch-hmr " + denoPermissions,
			Writes: "--coverage --cpu-prof-dir --cpu-prof-name",
			Spelled: "-c --allow-scripts --cert --config --env-file --import-map --lock --preload --require --tunnel --v8-flags " +
				inspectorOptions,
			Attached: "-r --allow-scripts --check --coverage --env-file --frozen --no-check --node-modules-dir --reload --tunnel " +
				"--v8-flags --vendor --watch --watch-exclude --watch-hmr " + denoPermissions + " " + inspectorOptions,
			Skipped: "-q --quiet",
		},
		Subcommands: []Program{
			{Names: "run serve", Operands: Script, Options: Options{Values: "--host --port"}},
			{Names: "task", Keep: KeepNext, Options: Options{RunsUnseen: "--eval", Values: "-f --filter", Spelled: "--cwd"}},
			{Names: "test bench", Keep: KeepName, Options: Options{SpelledFlags: "--clean", Texts: "--filter", Writes: "--junit-path"}},
			{Names: "add cache check fmt info lint outdated", Keep: KeepName},
			{Names: "install i", Keep: KeepName, Options: Options{SpelledFlags: "-g --global", Writes: "--root"}},
			{Names: "bundle compile coverage doc", Options: Options{Writes: "-o --outdir --output"}},
			{Names: "repl", Session: true},
			{Names: "x", Role: Launcher, Operands: Command, Options: Options{Flags: "-y --yes"}, Launch: Launch{Package: true}},
			{Names: "approve-scripts audit clean completions create deploy eval init jupyter lsp publish remove sandbox " +
				"types uninstall update upgrade"},
		},
	},

	// Package managers.
	{
		Names: "npm", DenySubcommand: true, Inherited: true,
		Options: Options{
			Flags: "-p " + npmFlags, SpelledFlags: npmSpelledFlags, Values: npmValues, Writes: npmWrites, Runs: npmRuns,
			Chdir: "-C --prefix", Spelled: "-c --call " + npmSpelled, Skipped: npmQuiet + " --loglevel",
		},
		Subcommands: []Program{
			{Names: "run run-script rum urn", Keep: KeepNext},
			{Names: "test t tst start stop restart", Keep: KeepName},
			{Names: "install i in add ci clean-install install-test it update up upgrade dedupe rebuild rb pack", Keep: KeepName},
			{
				// Here --prefix says where the package is looked for, and not where it runs.
				Names: "exec x", Role: Launcher, Operands: Command, Open: true,
				Options: Options{Runs: "-c --call", Spelled: "-C --prefix"},
				Launch:  Launch{Package: true, Line: "-c --call"},
			},
			{Names: "explore init create", Open: true},
			{Names: "ls list ll la explain why prefix root", Effect: Reads, Operands: Words, Dir: AlwaysDir},
			{Names: "view v info show search outdated ping whoami", Effect: Reads, Service: true, Operands: Words},
			{Names: "audit", Effect: Reads, Service: true, Operands: NoOperands, Subcommands: []Program{{Names: "fix"}}},
			{
				Names: "pkg",
				Subcommands: []Program{
					{Names: "get", Effect: Reads, Operands: Words, Dir: AlwaysDir},
					{Names: "set delete fix"},
				},
			},
			{
				Names: "config c",
				Subcommands: []Program{
					{Names: "get list ls", Effect: Reads, Service: true, Operands: Words},
					{Names: "set delete rm edit fix"},
				},
			},
			{Names: "owner dist-tag", Subcommands: []Program{{Names: "ls", Effect: Reads, Service: true, Operands: Words}}},
			{Names: "cache deprecate link login logout prune publish set token uninstall un remove rm r unlink unpublish version"},
		},
	},
	{
		Names: "pnpm", DenySubcommand: true, Inherited: true, Launch: Launch{Unknown: true},
		Options: Options{
			Flags: "-h -r -s -v -w --aggregate-output --color --fail-if-no-match --if-present --no-bail --no-color --parallel " +
				"--recursive --sequential --silent --stream --use-stderr --workspace-root" + helpAndVersion,
			SpelledFlags: "-g --global",
			Values: "-F --filter --filter-prod --changed-files-ignore-pattern --loglevel --reporter --resume-from --test-pattern " +
				"--workspace-concurrency",
			Writes: "--cache-dir --global-bin-dir --global-dir --lockfile-dir --modules-dir --pack-destination --state-dir " +
				"--store-dir --virtual-store-dir",
			Runs:  "--script-shell --config.script-shell --config.scriptShell",
			Chdir: "-C --dir --prefix",
			Spelled: "--allow-build --global-pnpmfile --globalconfig --node-options --config.node-options --config.nodeOptions " +
				"--package --pnpmfile --registry --userconfig",
			Skipped: "-s --aggregate-output --color --if-present --loglevel --no-color --reporter --silent --stream",
		},
		Subcommands: []Program{
			{Names: "run run-script", Keep: KeepNext, Options: scriptDirectories},
			{Names: "test t start build " + usualScripts, Keep: KeepName, Options: scriptDirectories},
			// Even those that only report can load the project's .pnpmfile.cjs.
			{Names: "install i add update up upgrade dedupe fetch rebuild rb list ls ll why outdated view info", Keep: KeepName},
			{Names: "exec", Role: Launcher, Operands: Command, Open: true, Options: Options{RunsUnseen: "-c --shell-mode"}},
			{
				Names: "dlx", Role: Launcher, Operands: Command, Open: true,
				Options: Options{RunsUnseen: "-c --shell-mode"},
				Launch:  Launch{Package: true},
			},
			{Names: "create node", Open: true},
			{Names: "config c", Subcommands: []Program{{Names: "get list", Keep: KeepName}, {Names: "set delete"}}},
			{Names: "approve-builds audit cache deploy env import init link pack patch pkg prune publish remove rm uninstall un " +
				"self-update setup store unlink version"},
		},
	},
	{
		// The project chooses the code that is Yarn, so no subcommand surely only reads.
		Names: "yarn yarnpkg", Syntax: NoAbbreviations, DenySubcommand: true, Inherited: true, Launch: Launch{Unknown: true},
		Options: Options{
			Flags: "-h -s -v --frozen-lockfile --ignore-engines --ignore-scripts --json --no-progress --non-interactive --offline " +
				"--prefer-offline --silent --verbose" + helpAndVersion,
			Values: "--network-concurrency --network-timeout --otp",
			Writes: "--cache-folder --global-folder --link-folder --modules-folder --preferred-cache-folder",
			Chdir:  "--cwd", Spelled: "--https-proxy --mutex --proxy --registry --use-yarnrc",
			Skipped: "-s --no-progress --non-interactive --silent --verbose",
		},
		Subcommands: []Program{
			{Names: "run", Keep: KeepNext, Options: Options{Spelled: "--cwd --require"}},
			{Names: "test start build " + usualScripts, Keep: KeepName, Options: scriptDirectories},
			{Names: "install add up upgrade dedupe audit info list outdated why", Keep: KeepName},
			// Since version 2, what follows exec is a line for a shell.
			{Names: "exec", Role: Launcher, Operands: Command, Open: true, Launch: Launch{Joins: true}},
			{
				Names: "dlx", Role: Launcher, Operands: Command, Open: true,
				Options: Options{Flags: "-q --quiet", Spelled: "-p --package"},
				Launch:  Launch{Package: true},
			},
			{Names: "create node workspace workspaces", Open: true},
			{Names: "config", Subcommands: []Program{{Names: "get list", Keep: KeepName}, {Names: "set delete unset"}}},
			{Names: "autoclean cache global init link login logout npm owner pack plugin publish remove set tag unlink version"},
		},
	},

	// Launchers.
	{
		Names: "npx", Role: Launcher, Operands: Command,
		Options: Options{
			Flags: npmFlags, SpelledFlags: npmSpelledFlags, Values: npmValues, Writes: npmWrites, Runs: "-c --call " + npmRuns,
			Spelled: "-C -p --prefix " + npmSpelled, Skipped: npmQuiet + " -y --no --no-install --yes",
		},
		Launch: Launch{Package: true, Line: "-c --call"},
	},
	{Names: "bunx", Syntax: NoAbbreviations, Role: Launcher, Operands: Command, Options: bunxOptions, Launch: Launch{Package: true}},
	{
		Names: "pnpx", Role: Launcher, Operands: Command,
		Options: Options{Flags: "-s --silent", RunsUnseen: "-c --shell-mode", Values: "--reporter", Spelled: "--allow-build --package"},
		Launch:  Launch{Package: true},
	},
	{Names: "cross-env", Role: Launcher, Operands: Command, Launch: Launch{Assigns: true}},
	{Names: "cross-env-shell", Role: Launcher, Operands: Command, Launch: Launch{Assigns: true, Joins: true}},
	{
		// JavaScript, Python and Ruby each have a dotenv. The subcommands are those of Python's.
		Names: "dotenv", Syntax: NoAbbreviations, Role: Launcher, Operands: Command,
		Options: Options{
			Flags: "-h -o --debug --no-expand --override --overwrite" + helpAndVersion, Spelled: "-c -e -f -p -v --file",
		},
		Subcommands: []Program{
			{Names: "run", Role: Launcher, Operands: Command, Options: Options{Flags: "--no-override --override"}},
			{Names: "get list set unset"},
		},
	},

	// Test runners. A reporter, an environment and the like can each be any module.
	{
		// Each option has a spelling in camel case and one with dashes.
		Names: "jest", Syntax: NoAbbreviations, Keep: KeepName,
		Options: Options{
			SpelledFlags: "--clearCache --clear-cache",
			Texts:        "-t --testNamePattern --test-name-pattern --testPathPattern --testPathPatterns --testPathIgnorePatterns",
			Writes:       "--cacheDirectory --cache-directory --coverageDirectory --coverage-directory --outputFile --output-file",
			Spelled: "-c --config --dependencyExtractor --dependency-extractor --env --filter --globalSetup --global-setup " +
				"--globalTeardown --global-teardown --haste --moduleDirectories --module-directories --moduleNameMapper " +
				"--module-name-mapper --modulePaths --module-paths --preset --prettierPath --prettier-path --projects " +
				"--reporters --coverageReporters --coverage-reporters --resolver --rootDir --root-dir --roots --runner " +
				"--setupFiles --setup-files --setupFilesAfterEnv --setup-files-after-env --snapshotSerializers " +
				"--snapshot-serializers --testEnvironment --test-environment --testResultsProcessor --test-results-processor " +
				"--testRunner --test-runner --testSequencer --test-sequencer --transform",
		},
	},
	{
		Names: "vitest", Syntax: NoAbbreviations, Keep: KeepName,
		Options: Options{
			Values: "--bail --maxWorkers --mode --project --retry --shard --testTimeout",
			Texts:  "-t --testNamePattern --test-name-pattern --exclude",
			Writes: "--attachmentsDir --attachments-dir --outputFile --output-file --outputFile.blob --outputFile.html " +
				"--outputFile.json --outputFile.junit --outputJson --output-json",
			// The folder for coverage is emptied first, and "vitest list --json FILE" writes the file.
			Spelled: "-c -r --config --root --dir --diff --environment --execArgv --pool --reporter --workspace " +
				"--coverage.customProviderModule --coverage.reporter --coverage.reportsDirectory --typecheck.checker " +
				"--api --inspect --inspectBrk --inspect-brk --json",
			Attached: "--api --inspect --inspectBrk --inspect-brk --json",
		},
	},
	{
		Names: "mocha", Syntax: NoAbbreviations, Keep: KeepName,
		Options: Options{
			Values: "-j -s -t --jobs --retries --slow --timeout", Texts: "-f -g --fgrep --grep", Writes: nodeWrites,
			// Mocha hands Node's options on to Node.
			Spelled: "-n -O -R -u --config --file --node-option --package --reporter --reporter-option --reporter-options --ui " +
				nodeSpelled,
			Attached: inspectorOptions,
		},
	},
	{
		Names: "playwright", Syntax: NoAbbreviations,
		Subcommands: []Program{
			{
				Names: "test", Keep: KeepName,
				Options: Options{
					Values: "-j --project --repeat-each --retries --shard --timeout --workers", Texts: "-g --grep --grep-invert",
					// The folder that --output names is emptied first.
					Spelled: "-c --config --output --reporter --tsconfig",
				},
			},
			// --with-deps installs system packages as root.
			{Names: "install", Keep: KeepName, Options: Options{SpelledFlags: "--with-deps"}},
		},
	},

	// Linters, formatters and builders.
	{
		Names: "eslint", Syntax: NoAbbreviations, Operands: ReadFiles, Folders: true, Keep: KeepName,
		Options: Options{
			SpelledFlags: "--init --inspect-config --mcp", Editing: "--fix",
			Values: "--cache-strategy --concurrency --ext --fix-type --global --max-warnings --print-config --stdin-filename",
			Texts:  "--ignore-pattern --rule", Reads: "--ignore-path",
			Writes:  "-o --output-file --cache-file --cache-location --suppressions-location",
			Spelled: "-c -f --config --format --parser --parser-options --plugin --resolve-plugins-relative-to --rulesdir",
		},
	},
	{
		Names: "prettier", Syntax: NoAbbreviations, Operands: ReadFiles, Folders: true, Keep: KeepName,
		Options: Options{
			Editing: "-w --write",
			Values: "--arrow-parens --cache-strategy --config-precedence --end-of-line --log-level --parser --print-width " +
				"--prose-wrap --quote-props --stdin-filepath --tab-width --trailing-comma",
			Reads: "--ignore-path", Writes: "--cache-location", Spelled: "--config --plugin --plugin-search-dir",
		},
	},
	{
		Names: "biome", Syntax: NoAbbreviations,
		Subcommands: []Program{{
			Names: "check ci format lint", Operands: ReadFiles, Folders: true, Keep: KeepName,
			Options: Options{
				Editing: "--apply --apply-unsafe --fix --write",
				Values:  "--colors --diagnostic-level --max-diagnostics --only --reporter --since --skip --stdin-file-path",
				Writes:  "--log-file --log-path --reporter-file", Spelled: "--config-path",
			},
		}},
	},
	{
		// It reads options in any case, so each is listed in lower case as well.
		Names: "tsc tsgo vue-tsc", SpelledPrefixes: "@", Syntax: SingleDash, Keep: KeepName,
		Options: Options{
			SpelledFlags: "-clean",
			Writes: "-declarationDir -declarationdir -generateCpuProfile -generatecpuprofile -generateTrace -generatetrace " +
				"-out -outDir -outdir -outFile -outfile -tsBuildInfoFile -tsbuildinfofile",
			Spelled: "-p -project",
		},
	},
	{
		Names: "vite", Syntax: NoAbbreviations,
		Subcommands: []Program{{
			// A folder for output inside the project is emptied first.
			Names: "build", Keep: KeepName,
			Options: Options{
				SpelledFlags: "--emptyOutDir --empty-out-dir", Values: "-l -m --logLevel --mode",
				Spelled:  "-c --config --assetsDir --assets-dir --outDir --out-dir --manifest --ssrManifest --ssr-manifest",
				Attached: "--manifest --ssrManifest --ssr-manifest",
			},
		}},
	},
	{
		Names: "turbo", Syntax: NoAbbreviations, Operands: Tasks,
		Options: Options{
			Values: "-F --cache --concurrency --env-mode --filter --log-order --log-prefix --output-logs --ui",
			Writes: "--cache-dir --heap --trace", Chdir: "--cwd",
			Spelled:  "--api --root-turbo-json --anon-profile --dry --dry-run --graph --profile",
			Attached: "--anon-profile --dry --dry-run --graph --profile",
		},
	},
}
