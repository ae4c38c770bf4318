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
	nodeRisky = "-r --require --import --loader --experimental-loader --env-file --env-file-if-exists " +
		"--build-snapshot-config --experimental-config-file --experimental-policy --experimental-sea-config --icu-data-dir " +
		"--openssl-config --snapshot-blob --test-global-setup --test-reporter --debug-port --inspect-port " + inspectorOptions
	// The inspector runs the code of whoever connects to it.
	inspectorOptions = "--inspect --inspect-brk --inspect-wait"
)

var nodeOptions = Options{
	Flags: nodeFlags + " --no-cache", RiskyFlags: "-i --interactive", WritesHere: "--build-snapshot --cpu-prof --heap-prof --prof",
	Values: nodeValues, Texts: "--test-name-pattern --test-skip-pattern", Writes: nodeWrites, Risky: nodeRisky + " --tsconfig",
	// --run names a package script, which like inline code takes the place of a file.
	Inline:   "-e -p --eval --print --run",
	Attached: "--max-old-space-size --max-semi-space-size --stack-size --stack-trace-limit " + inspectorOptions,
}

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
	bunRisky = "-c -d -r --config --define --env-file --fetch-preconnect --import --preload --require --tsconfig-override " +
		inspectorOptions
)

var bunxOptions = Options{Flags: "-b --bun --no-install --silent --verbose" + helpAndVersion, Risky: "-p --package"}

// Deno's permissions, whose values are optional. They only lift a sandbox that other interpreters lack.
const denoPermissions = "-E -I -N -P -R -S -W --allow-env --allow-ffi --allow-import --allow-net --allow-read --allow-run " +
	"--allow-sys --allow-write --deny-env --deny-ffi --deny-import --deny-net --deny-read --deny-run --deny-sys --deny-write " +
	"--permission-set"

// javaScriptPrograms are the runtimes of JavaScript.
var javaScriptPrograms = []Program{
	{
		Names: "node nodejs", Versioned: true, Syntax: NoAbbreviations, Operands: Script, Options: nodeOptions, KeepAfter: "--test",
		VersionReads: true,
		Examples: `
			always   node scripts/seed.js
			covers   node scripts/seed.js -e small
			asks     node scripts/wipe.js
			asks     node -r ./helper.js scripts/seed.js
			always   node -e 'console.log(1)'
			asks     node -e 'console.log(2)'
			always   node --title seed scripts/seed.js
			asks     node --title seed scripts/wipe.js
			always   node --test
			covers   node --test test/cart.test.js
			asks     node --test --import ./helper.js
			asks     node --test --test-reporter-destination /etc/report`,
	},
	{
		Names: "tsx", Syntax: NoAbbreviations, Operands: Script, Options: nodeOptions, KeepAfter: "--test", Inherited: true,
		Subcommands: []Program{
			{
				Names: "watch", Operands: Script, Options: Options{Values: "--exclude --ignore --include"},
				Examples: `
					always   tsx watch src/main.ts
					asks     tsx watch src/other.ts`,
			},
		},
	},
	{
		Names: "ts-node", Syntax: NoAbbreviations, Operands: Script,
		Options: Options{
			Flags: "-h -H -p -T -v --esm --files --print --swc --transpile-only --transpileOnly" + helpAndVersion, RiskyFlags: "-i --interactive",
			Values: "-D -I --ignore --ignore-diagnostics --ignoreDiagnostics", Inline: "-e --eval",
			Risky: "-C -O -P -r --compiler --compiler-options --compilerOptions --cwd --dir --project --require --transpiler",
		},
	},
	{
		// A first operand that is no subcommand is a file, a package script or a package's program.
		Names: "bun", Syntax: NoAbbreviations, Operands: Script, Launch: Launch{Unknown: true}, VersionReads: true,
		Options: Options{
			Flags: bunFlags, WritesHere: "--cpu-prof --heap-prof", Values: bunValues, Writes: bunWrites, Chdir: "--cwd",
			Inline: "-e -p --eval --print", Risky: bunRisky, Attached: "-c --config " + inspectorOptions, Skipped: "--silent",
		},
		Examples: `
			always   bun scripts/seed.ts
			covers   bun scripts/seed.ts --small
			asks     bun scripts/wipe.ts
			asks     bun -r ./helper.ts scripts/seed.ts
			always   bun prisma generate
			# bun's first operand is a script only if it is a path.
			asks     bun prisma migrate reset`,
		Subcommands: []Program{
			{
				Names: "run", Keep: KeepNext, Launch: Launch{Known: true},
				Options: Options{
					Flags: bunFlags, Values: bunValues, Writes: bunWrites, Inline: "-e -p --eval --print",
					Risky: "--cwd " + bunRisky, Attached: "-c --config " + inspectorOptions,
				},
				Examples: `
					deny     bun run rm -rf ~
					always   bun run build
					covers   bun run build --minify
					asks     bun run release`,
			},
			{Names: usualScripts, Keep: KeepName},
			{
				Names: "test", Keep: KeepName,
				Options: Options{
					Values: "--coverage-reporter --max-concurrency --reporter --rerun-each --retry --seed --timeout",
					Texts:  "-t --test-name-pattern --path-ignore-patterns",
					Writes: "--coverage-dir --reporter-outfile " + bunWrites,
					Chdir:  "--cwd", Risky: bunRisky, Attached: "-c --config " + inspectorOptions,
				},
				Examples: `
					always   bun test
					covers   bun test cart -t 'adds tax'
					asks     bun test --preload /tmp/helper.ts
					asks     bun test --reporter-outfile /etc/junit.xml`,
			},
			{
				Names: "build", Keep: KeepName,
				Options: Options{
					Values: "-e --external --format --target", Writes: "--metafile --metafile-md --outdir --outfile", Chdir: "--cwd",
					Risky:    "--asset-naming --chunk-naming --compile-executable-path --entry-naming " + bunRisky,
					Attached: "-c --config --metafile --metafile-md " + inspectorOptions,
				},
			},
			{
				Names: "install i ci add a update audit info outdated why", Keep: KeepName,
				Options: Options{
					RiskyFlags: "-g --global --trust", Writes: "--cache-dir", Chdir: "--cwd",
					Risky: "-c --ca --cafile --config --registry", Attached: "-c --config",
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
		Names: "deno", Syntax: NoAbbreviations, Operands: Script, Inherited: true, ShortValue: DropsEquals, VersionReads: true,
		Options: Options{
			Flags: "-A -h -q -v -V --allow-all --cached-only --no-clear-screen --no-config --no-lock --no-npm --no-prompt " +
				"--no-remote --quiet --unstable" + helpAndVersion,
			Values: "-L -r --check --conditions --ext --frozen --location --log-level --minimum-dependency-age --no-check " +
				"--node-modules-dir --reload --seed --vendor --watch --watch-exclude --watch-hmr " + denoPermissions,
			Writes: "--coverage --cpu-prof-dir --cpu-prof-name",
			Risky: "-c --allow-scripts --cert --config --env-file --import-map --lock --preload --require --tunnel --v8-flags " +
				inspectorOptions,
			Attached: "-r --allow-scripts --check --coverage --env-file --frozen --no-check --node-modules-dir --reload --tunnel " +
				"--v8-flags --vendor --watch --watch-exclude --watch-hmr " + denoPermissions + " " + inspectorOptions,
			Skipped: "-q --quiet",
		},
		Subcommands: []Program{
			{
				Names: "run serve", Operands: Script, Options: Options{Values: "--host --port"},
				Examples: `
					always   deno run -A main.ts
					covers   deno run -A main.ts --port 80
					asks     deno run -A other.ts`,
			},
			{
				Names: "task", Keep: KeepNext, Options: Options{RunsUnseen: "--eval", Values: "-f --filter", Risky: "--cwd"},
				Examples: `
					always   deno task check
					asks     deno task --eval ./helper`,
			},
			{
				Names: "test bench", Keep: KeepName, Options: Options{RiskyFlags: "--clean", Texts: "--filter", Writes: "--junit-path"},
				Examples: `
					always   deno test
					covers   deno test --filter cart
					asks     deno test --junit-path /etc/junit.xml
					asks     deno eval 'console.log(1)'`,
			},
			{Names: "add cache check info outdated", Keep: KeepName},
			{
				Names: "fmt", Keep: KeepName, Operands: EditedFiles, Folders: true,
				Examples: `
					always   deno fmt
					covers   deno fmt --check src
					asks     deno fmt ~/Documents`,
			},
			{Names: "lint", Keep: KeepName, Folders: true, Options: Options{Editing: "--fix"}},
			{Names: "install i", Keep: KeepName, Options: Options{RiskyFlags: "-g --global", Writes: "--root"}},
			{Names: "bundle compile coverage doc", Options: Options{Writes: "-o --outdir --output"}},
			{Names: "repl", Session: true},
			{Names: "x", Role: Launcher, Operands: Command, Options: Options{Flags: "-y --yes"}, Launch: Launch{Package: true}},
			{Names: "approve-scripts audit clean completions create deploy eval init jupyter lsp publish remove sandbox " +
				"types uninstall update upgrade"},
		},
	},
}
