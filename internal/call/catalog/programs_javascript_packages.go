package catalog

// The settings of npm, which every subcommand and npx take as options.
const (
	npmQuiet = "-d -q -s --quiet --silent --verbose --color --no-color --no-progress --no-audit --no-fund --if-present"
	npmFlags = npmQuiet + " -a -B -D -E -f -h -l -n -O -P -S -v -y --all --audit --dry-run --force --foreground-scripts " +
		"--ignore-scripts --include-workspace-root --json --legacy-peer-deps --long --no --no-install --no-package-lock " +
		"--no-save --no-yes --offline --package-lock --package-lock-only --parseable --prefer-offline --prefer-online " +
		"--production --save --save-dev --save-exact --save-optional --save-peer --save-prod --workspaces --ws --yes" + helpAndVersion
	npmValues = "-m -w --access --audit-level --before --cpu --depth --include --install-strategy --libc --lockfile-version " +
		"--loglevel --message --omit --only --os --otp --preid --save-prefix --scope --searchlimit --tag --workspace"
	npmWrites = "--cache --logs-dir --pack-destination"
	npmRuns   = "--editor --git --node-gyp --script-shell --shell"
	npmRisky  = "-L --browser --ca --cafile --globalconfig --https-proxy --init-module --location --node-options --package " +
		"--proxy --reg --registry --userconfig --viewer"
	// npm also reads a long option behind one dash, as in -node-options=x. No short option
	// has these letters, so a word that holds one of them is such a long option.
	npmRiskyFlags = "-g --global -e -i -o -r -t -u"
)

// npmRepositories name a package by a repository, which npm fetches with the git that the
// project's .npmrc chooses: "git+https://…" and "owner/repo", but not "@scope/name".
var npmRepositories = []UnsafeValue{{Pattern: `:|(^|.@)[^@]*/`}}

// scriptDirectories overrides Chdir for the subcommands that run a package script. After
// the script's name these options are the script's own, so where it runs is not certain.
var scriptDirectories = Options{Risky: "-C --cwd --dir --prefix"}

// javaScriptPackagePrograms are JavaScript's package managers and launchers.
var javaScriptPackagePrograms = []Program{
	// Package managers.
	{
		Names: "npm", Help: true, DenySubcommand: true, Inherited: true, Order: OptionsAnywhere, ShortValue: NeedsEquals, VersionReads: true,
		Options: Options{
			Flags: "-p " + npmFlags, RiskyFlags: npmRiskyFlags, Values: npmValues, Writes: npmWrites, Runs: npmRuns,
			Chdir: "-C --prefix", Risky: "-c --call " + npmRisky, Skipped: npmQuiet + " --loglevel",
		},
		Examples: `
			read     npm --version
			run      npm --search run ls
			run      npm --json=run ls
			run      npm -mw ls run build
			run      npm ls --tag --unknown
			outside  npm view @types/node version
			run      npm view owner/repo`,
		Subcommands: []Program{
			{
				Names: "run run-script rum urn", Keep: KeepNext,
				Examples: `
					always   npm run lint
					covers   npm run lint -- --fix
					covers   npm --silent run lint
					asks     npm run deploy
					asks     npm run lint --script-shell=./helper
					asks     npm run lint --script-sh=./helper
					asks     npm run lint -script-shell=./helper
					asks     npm run lint --node-options='-r ./helper.js'
					asks     npm run lint -node-options=--require=./helper.js
					asks     npm run lint --userconfig /tmp/npmrc
					asks     npm --prefix /w/other run lint
					asks     npm run lint --prefix /w/other`,
			},
			{
				Names: "test t tst start stop restart", Keep: KeepName,
				Examples: `
					always   npm test
					covers   npm test -- cart
					asks     npm test --logs-dir /etc/logs`,
			},
			{
				Names: "install i in add ci clean-install install-test it update up upgrade dedupe rebuild rb pack", Keep: KeepName,
				Examples: `
					always   npm install
					covers   npm install -D vitest
					asks     npm install -g vitest
					asks     npm install --registry https://registry.example
					asks     npm install --git=./helper
					asks     npm uninstall vitest
					asks     npm publish`,
			},
			{
				// Here --prefix says where the package is looked for, and not where it runs.
				Names: "exec x", Role: Launcher, Operands: Command, Open: true,
				Options: Options{Runs: "-c --call", Risky: "-C --prefix"},
				Launch:  Launch{Package: true, Line: "-c --call"},
				Examples: `
					always   npm exec -- eslint .
					covers   npm exec -- eslint src
					asks     npm exec -- rimraf src`,
			},
			{Names: "explore init create", Open: true},
			{Names: "ls list ll la explain why prefix root", Effect: Reads, Operands: Words, Dir: AlwaysDir},
			{
				Names: "view v info show search outdated ping whoami", Effect: Reads, Service: true, Operands: Words,
				UnsafeValues: npmRepositories,
				Examples: `
					always   npm view react version
					covers   npm view vite dist-tags --json
					asks     npm view vite --cache /etc/cache`,
			},
			{
				Names: "audit", Effect: Reads, Service: true, Operands: NoOperands,
				Examples: `
					always   npm audit
					covers   npm audit --json
					asks     npm audit fix
					asks     npm audit --json fix --force`,
				Subcommands: []Program{{Names: "fix"}},
			},
			{
				Names: "pkg",
				Subcommands: []Program{
					{
						Names: "get", Effect: Reads, Operands: Words, Dir: AlwaysDir,
						Examples: `
							always   npm pkg get name
							covers   npm pkg get version
							asks     npm pkg set scripts.test=./helper`,
					},
					{Names: "set delete fix"},
				},
			},
			{
				Names: "config c",
				Subcommands: []Program{
					{
						Names: "get list ls", Effect: Reads, Service: true, Operands: Words,
						Examples: `
							always   npm config get registry
							asks     npm config set script-shell ./helper`,
					},
					{Names: "set delete rm edit fix"},
				},
			},
			{
				Names: "owner dist-tag", UnsafeValues: npmRepositories,
				Subcommands: []Program{{Names: "ls", Effect: Reads, Service: true, Operands: Words}},
			},
			{Names: "cache deprecate link login logout prune publish set token uninstall un remove rm r unlink unpublish version"},
		},
	},
	{
		Names: "pnpm", DenySubcommand: true, Inherited: true, Launch: Launch{Unknown: true},
		Options: Options{
			Flags: "-h -r -s -v -w --aggregate-output --color --fail-if-no-match --if-present --no-bail --no-color --parallel " +
				"--recursive --sequential --silent --stream --use-stderr --workspace-root" + helpAndVersion,
			RiskyFlags: "-g --global",
			Values: "-F --filter --filter-prod --changed-files-ignore-pattern --loglevel --reporter --resume-from --test-pattern " +
				"--workspace-concurrency",
			Writes: "--cache-dir --global-bin-dir --global-dir --lockfile-dir --modules-dir --pack-destination --state-dir " +
				"--store-dir --virtual-store-dir",
			Runs:  "--script-shell --config.script-shell --config.scriptShell",
			Chdir: "-C --dir --prefix",
			Risky: "--allow-build --global-pnpmfile --globalconfig --node-options --config.node-options --config.nodeOptions " +
				"--package --pnpmfile --registry --userconfig",
			Skipped: "-s --aggregate-output --color --if-present --loglevel --no-color --reporter --silent --stream",
		},
		Examples: `
			always   pnpm prisma generate
			covers   pnpm prisma generate
			asks     pnpm prisma migrate reset`,
		Subcommands: []Program{
			{Names: "run run-script", Keep: KeepNext, Options: scriptDirectories},
			{
				Names: "test t start build " + usualScripts, Keep: KeepName, Options: scriptDirectories,
				Examples: `
					always   pnpm lint
					covers   pnpm lint --fix
					asks     pnpm -C /w/other lint
					asks     pnpm deploy out
					always   pnpm --filter web test
					covers   pnpm --filter web test cart
					asks     pnpm --filter web publish`,
			},
			// Even those that only report can load the project's .pnpmfile.cjs.
			{
				Names: "install i add update up upgrade dedupe fetch rebuild rb list ls ll why outdated view info", Keep: KeepName,
				Examples: `
					always   pnpm install
					covers   pnpm install --frozen-lockfile
					asks     pnpm install --modules-dir /etc/modules
					asks     pnpm install --pnpmfile /tmp/hooks.cjs`,
			},
			{
				Names: "exec", Role: Launcher, Operands: Command, Open: true, Options: Options{RunsUnseen: "-c --shell-mode"},
				Examples: `
					always   pnpm exec vitest run
					covers   pnpm exec vitest run cart
					asks     pnpm exec -c 'vitest run; ./helper'`,
			},
			{
				Names: "dlx", Role: Launcher, Operands: Command, Open: true,
				Options: Options{RunsUnseen: "-c --shell-mode"},
				Launch:  Launch{Package: true},
			},
			{Names: "create node", Open: true},
			{Names: "config c", Subcommands: []Program{{Names: "get list", Keep: KeepName}, {Names: "set delete"}}},
			{
				Names: "approve-builds audit cache deploy env import init link pack patch pkg prune publish remove rm uninstall un " +
					"self-update setup store unlink version",
				Examples: `
					always   pnpm audit
					asks     pnpm audit --fix`,
			},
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
			Chdir:  "--cwd", Risky: "--https-proxy --mutex --proxy --registry --use-yarnrc",
			Skipped: "-s --no-progress --non-interactive --silent --verbose",
		},
		Examples: `
			run      yarn --version`,
		Subcommands: []Program{
			{
				Names: "run", Keep: KeepNext, Launch: Launch{Known: true}, Options: Options{Risky: "--cwd --require"},
				Examples: `
					always   yarn run node tools/a.js
					asks     yarn run node -e 'x()'
					always   yarn run test
					covers   yarn run test --coverage`,
			},
			{
				Names: "test start build " + usualScripts, Keep: KeepName, Options: scriptDirectories,
				Examples: `
					always   yarn build
					covers   yarn build --watch
					asks     yarn --cwd /w/other build
					asks     yarn publish`,
			},
			{Names: "install add up upgrade dedupe audit info list outdated why", Keep: KeepName},
			// Since version 2, what follows exec is a line for a shell.
			{Names: "exec", Role: Launcher, Operands: Command, Open: true, Launch: Launch{Joins: true}},
			{
				Names: "dlx", Role: Launcher, Operands: Command, Open: true,
				Options: Options{Flags: "-q --quiet", Risky: "-p --package"},
				Launch:  Launch{Package: true},
			},
			{
				Names: "create node workspace workspaces", Open: true,
				Examples: `
					always   yarn workspace web build
					asks     yarn workspace web exec ./helper`,
			},
			{Names: "config", Subcommands: []Program{{Names: "get list", Keep: KeepName}, {Names: "set delete unset"}}},
			{Names: "autoclean cache global init link login logout npm owner pack plugin publish remove set tag unlink version"},
		},
	},

	// Launchers.
	{
		Names: "npx", Role: Launcher, Operands: Command, ShortValue: NeedsEquals, VersionReads: true,
		Options: Options{
			Flags: npmFlags, RiskyFlags: npmRiskyFlags, Values: npmValues, Writes: npmWrites, Runs: "-c --call " + npmRuns,
			Risky: "-C -p --prefix " + npmRisky, Skipped: npmQuiet + " -y --no --no-install --yes",
		},
		Launch: Launch{Package: true, Line: "-c --call"},
		Examples: `
			always   npx tsc --noEmit
			asks     npx --package other tsc
			asks     npx rimraf src
			asks     npx -c ./helper`,
	},
	{
		Names: "bunx", Syntax: NoAbbreviations, Role: Launcher, Operands: Command, Options: bunxOptions, Launch: Launch{Package: true},
		Examples: `
			always   bunx biome check .
			covers   bunx biome check src
			asks     bunx biome check --config-path /tmp .
			asks     bunx biome migrate`,
	},
	{
		Names: "pnpx", Role: Launcher, Operands: Command,
		Options: Options{Flags: "-s --silent", RunsUnseen: "-c --shell-mode", Values: "--reporter", Risky: "--allow-build --package"},
		Launch:  Launch{Package: true},
	},
	{
		Names: "cross-env", Role: Launcher, Operands: Command, Launch: Launch{Assigns: true},
		Examples: `
			always   cross-env CI=1 jest
			covers   cross-env CI=1 jest cart
			asks     cross-env CI=1 rimraf src`,
	},
	{Names: "cross-env-shell", Role: Launcher, Operands: Command, Launch: Launch{Assigns: true, Joins: true}},
	{
		// JavaScript, Python and Ruby each have a dotenv. The subcommands are those of Python's.
		Names: "dotenv", Syntax: NoAbbreviations, Role: Launcher, Operands: Command,
		Options: Options{
			Flags: "-h -o --debug --no-expand --override --overwrite" + helpAndVersion, Risky: "-c -e -f -p -v --file",
		},
		Examples: `
			always   dotenv -e .env.test -- jest
			asks     dotenv -e .env.test -- rimraf src`,
		Subcommands: []Program{
			{Names: "run", Role: Launcher, Operands: Command, Options: Options{Flags: "--no-override --override"}},
			{Names: "get list set unset"},
		},
	},
}
