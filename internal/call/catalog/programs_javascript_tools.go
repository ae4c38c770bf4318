package catalog

// javaScriptToolPrograms test, check and build JavaScript.
var javaScriptToolPrograms = []Program{
	// Test runners. A reporter, an environment and the like can each be any module.
	{
		// Each option has a spelling in camel case and one with dashes.
		Names: "jest", Syntax: NoAbbreviations, Keep: KeepName,
		Options: Options{
			RiskyFlags: "--clearCache --clear-cache",
			Texts:      "-t --testNamePattern --test-name-pattern --testPathPattern --testPathPatterns --testPathIgnorePatterns",
			Writes:     "--cacheDirectory --cache-directory --coverageDirectory --coverage-directory --outputFile --output-file",
			Risky: "-c --config --dependencyExtractor --dependency-extractor --env --filter --globalSetup --global-setup " +
				"--globalTeardown --global-teardown --haste --moduleDirectories --module-directories --moduleNameMapper " +
				"--module-name-mapper --modulePaths --module-paths --preset --prettierPath --prettier-path --projects " +
				"--reporters --coverageReporters --coverage-reporters --resolver --rootDir --root-dir --roots --runner " +
				"--setupFiles --setup-files --setupFilesAfterEnv --setup-files-after-env --snapshotSerializers " +
				"--snapshot-serializers --testEnvironment --test-environment --testResultsProcessor --test-results-processor " +
				"--testRunner --test-runner --testSequencer --test-sequencer --transform",
		},
		Examples: `
			always   jest cart
			covers   jest -t 'adds tax'
			asks     jest --outputFile=/etc/report.json --json
			asks     jest --global-setup ./helper.js`,
	},
	{
		Names: "vitest", Syntax: NoAbbreviations, Keep: KeepName,
		Options: Options{
			Values: "--bail --maxWorkers --mode --project --retry --shard --testTimeout",
			Texts:  "-t --testNamePattern --test-name-pattern --exclude",
			Writes: "--attachmentsDir --attachments-dir --outputFile --output-file --outputFile.blob --outputFile.html " +
				"--outputFile.json --outputFile.junit --outputJson --output-json",
			// The folder for coverage is emptied first, and "vitest list --json FILE" writes the file.
			Risky: "-c -r --config --root --dir --diff --environment --execArgv --pool --reporter --workspace " +
				"--coverage.customProviderModule --coverage.reporter --coverage.reportsDirectory --typecheck.checker " +
				"--api --inspect --inspectBrk --inspect-brk --json",
			Attached: "--api --inspect --inspectBrk --inspect-brk --json",
		},
		Examples: `
			always   vitest run
			covers   vitest run cart -t tax
			asks     vitest run --config /tmp/vitest.config.ts
			asks     vitest run --outputFile.json=/etc/report.json
			asks     vitest run --coverage.reportsDirectory=src`,
	},
	{
		Names: "mocha", Syntax: NoAbbreviations, Keep: KeepName,
		Options: Options{
			Values: "-j -s -t --jobs --retries --slow --timeout", Texts: "-f -g --fgrep --grep", Writes: nodeWrites,
			// Mocha hands Node's options on to Node.
			Risky: "-n -O -R -u --config --file --node-option --package --reporter --reporter-option --reporter-options --ui " +
				nodeRisky,
			Attached: inspectorOptions,
		},
		Examples: `
			always   mocha test
			covers   mocha -g tax test/cart.js
			asks     mocha -r ./helper.js`,
	},
	{
		Names: "playwright", Syntax: NoAbbreviations,
		Subcommands: []Program{
			{
				Names: "test", Keep: KeepName,
				Options: Options{
					Values: "-j --project --repeat-each --retries --shard --timeout --workers", Texts: "-g --grep --grep-invert",
					// The folder that --output names is emptied first.
					Risky: "-c --config --output --reporter --tsconfig",
				},
				Examples: `
					always   playwright test
					covers   playwright test -g checkout
					asks     playwright test --output src
					asks     playwright uninstall`,
			},
			// --with-deps installs system packages as root.
			{Names: "install", Keep: KeepName, Options: Options{RiskyFlags: "--with-deps"}},
		},
	},

	// Linters, formatters and builders.
	{
		Names: "eslint", Syntax: NoAbbreviations, Operands: ReadFiles, Folders: true, Keep: KeepName,
		Options: Options{
			RiskyFlags: "--init --inspect-config --mcp", Editing: "--fix",
			Values: "--cache-strategy --concurrency --ext --fix-type --global --max-warnings --print-config --stdin-filename",
			Texts:  "--ignore-pattern --rule", Reads: "--ignore-path",
			Writes: "-o --output-file --cache-file --cache-location --suppressions-location",
			Risky:  "-c -f --config --format --parser --parser-options --plugin --resolve-plugins-relative-to --rulesdir",
		},
		Examples: `
			always   eslint .
			covers   eslint src --max-warnings 0
			asks     eslint -o /etc/report .
			asks     eslint --config /tmp/eslint.config.js .
			asks     eslint -f ./helper.js .`,
	},
	{
		Names: "prettier", Syntax: NoAbbreviations, Operands: ReadFiles, Folders: true, Keep: KeepName,
		Options: Options{
			Editing: "-w --write",
			Values: "--arrow-parens --cache-strategy --config-precedence --end-of-line --log-level --parser --print-width " +
				"--prose-wrap --quote-props --stdin-filepath --tab-width --trailing-comma",
			Reads: "--ignore-path", Writes: "--cache-location", Risky: "--config --plugin --plugin-search-dir",
		},
		Examples: `
			always   prettier --check .
			covers   prettier --check src
			asks     prettier --plugin ./helper.js --check .`,
	},
	{
		Names: "biome", Syntax: NoAbbreviations,
		Subcommands: []Program{
			{
				Names: "check ci format lint", Operands: ReadFiles, Folders: true, Keep: KeepName,
				Options: Options{
					Editing: "--apply --apply-unsafe --fix --write",
					Values:  "--colors --diagnostic-level --max-diagnostics --only --reporter --since --skip --stdin-file-path",
					Writes:  "--log-file --log-path --reporter-file", Risky: "--config-path",
				},
			}},
	},
	{
		// It reads options in any case, so each is listed in lower case as well.
		Names: "tsc tsgo vue-tsc", RiskyPrefixes: "@", Syntax: SingleDash, Keep: KeepName, VersionReads: true,
		Options: Options{
			RiskyFlags: "-clean",
			Writes: "-declarationDir -declarationdir -generateCpuProfile -generatecpuprofile -generateTrace -generatetrace " +
				"-out -outDir -outdir -outFile -outfile -tsBuildInfoFile -tsbuildinfofile",
			Risky: "-p -project",
		},
		Examples: `
			always   npx tsc --noEmit
			covers   npx tsc --noEmit --pretty false
			asks     npx tsc --outDir /etc/out
			asks     npx tsc --outdir /etc/out
			asks     npx tsc --build --clean
			always   tsc --noEmit
			asks     tsc @/tmp/options`,
	},
	{
		Names: "vite", Syntax: NoAbbreviations,
		Subcommands: []Program{{
			// A folder for output inside the project is emptied first.
			Names: "build", Keep: KeepName,
			Options: Options{
				RiskyFlags: "--emptyOutDir --empty-out-dir", Values: "-l -m --logLevel --mode",
				Risky:    "-c --config --assetsDir --assets-dir --outDir --out-dir --manifest --ssrManifest --ssr-manifest",
				Attached: "--manifest --ssrManifest --ssr-manifest",
			},
			Examples: `
				always   vite build
				covers   vite build --mode staging
				asks     vite build --outDir src`,
		},
		},
	},
	{
		Names: "turbo", Syntax: NoAbbreviations, Operands: Tasks,
		Options: Options{
			Values: "-F --cache --concurrency --env-mode --filter --log-order --log-prefix --output-logs --ui",
			Writes: "--cache-dir --heap --trace", Chdir: "--cwd",
			Risky:    "--api --root-turbo-json --anon-profile --dry --dry-run --graph --profile",
			Attached: "--anon-profile --dry --dry-run --graph --profile",
		},
		Examples: `
			always   turbo run build
			covers   turbo run build --filter web
			asks     turbo run build deploy`,
	},
}
