package catalog

var cargoBuildOptions = Options{
	Values: "-F -j -p --bench --bin --example --exclude --features --jobs --message-format --package --profile --target --test",
	Writes: "--artifact-dir --lockfile-path --out-dir --target-dir",
}

// rustPrograms are cargo, rustup and the tools that they start.
var rustPrograms = []Program{
	{
		// A toolchain, as in "cargo +nightly fmt", reads as an unknown subcommand.
		Names: "cargo", Syntax: NoAbbreviations, DenySubcommand: true, Inherited: true, ShortValue: DropsEquals,
		Options: Options{
			Flags:  "-h -q -v -V --frozen --list --locked --offline --quiet --verbose" + helpAndVersion,
			Values: "--color --explain", Chdir: "-C",
			// A setting can name a program, as build.rustc-wrapper does.
			Risky:   "-Z --config --manifest-path",
			Skipped: "-q -v --color --frozen --locked --offline --quiet --verbose",
		},
		Examples: `
			run      cargo --version`,
		Subcommands: []Program{
			{
				Names: "fmt", Keep: KeepName, Operands: EditedFiles, Options: cargoBuildOptions,
				Examples: `
					always   cargo fmt
					covers   cargo fmt --all -- --check
					asks     cargo fmt -- /w/other/src/a.rs`,
			},
			{
				Names: "build b check c test t bench clippy fix doc d", Keep: KeepName, Options: cargoBuildOptions,
				Examples: `
					always   cargo test
					covers   cargo test -p cart -- --nocapture
					covers   cargo -q test
					asks     cargo test --config 'build.rustc-wrapper="./helper"'
					asks     cargo test --target-dir /etc/target
					asks     cargo test --manifest-path /w/other/Cargo.toml
					asks     cargo publish
					asks     cargo clean
					always   cargo clippy
					covers   cargo clippy --all-targets -- -D warnings`,
			},
			{
				// Even those that only report can write Cargo.lock and run the project's choice of rustc.
				Names: "add fetch generate-lockfile info locate-project metadata pkgid search tree update version", Keep: KeepName,
				Options: Options{Writes: "--lockfile-path", Risky: "--index --registry"},
			},
			{
				Names: "run r rustc rustdoc", Open: true, Options: cargoBuildOptions,
				Examples: `
					always   cargo run --bin seed
					asks     cargo run --bin wipe`,
			},
			{Names: "install", Options: Options{Writes: "--root --target-dir"}},
			{Names: "clean package publish", Options: cargoBuildOptions},
			{Names: "init login logout new owner remove rm uninstall vendor yank"},
			{
				Names: "nextest",
				Subcommands: []Program{{
					Names: "run r list", Keep: KeepName,
					Options: Options{
						Values: cargoBuildOptions.Values + " -P", Texts: "-E --filterset --filter-expr",
						Writes: "--extract-to --target-dir", Runs: "--debugger --tracer",
						Risky: "--archive-file --binaries-metadata --cargo-metadata --config-file --target-dir-remap " +
							"--tool-config-file --user-config-file --workspace-remap",
					},
				}},
			},
		},
	},
	{
		Names: "rustup", Syntax: NoAbbreviations,
		Options: Options{Flags: "-h -q -v -V --quiet --verbose" + helpAndVersion, Skipped: "-q -v --quiet --verbose"},
		Subcommands: []Program{
			{
				Names: "run", Role: Launcher, Operands: Command, Open: true,
				Options: Options{Flags: "-h --help --install"},
				Launch:  Launch{Before: 1},
				Examples: `
					always   rustup run nightly cargo test
					covers   rustup run nightly cargo test cart
					asks     rustup run nightly cargo publish`,
			},
			{Names: "check show which", Keep: KeepName},
			{Names: "component target toolchain", Subcommands: []Program{{Names: "list", Keep: KeepName}}},
		},
	},
	{
		// --print-config writes to the word after its value.
		Names: "rustfmt", Syntax: NoAbbreviations, Keep: KeepName, Operands: EditedFiles,
		Options: Options{Values: "--color --config --edition --emit --style-edition", Risky: "--config-path --print-config"},
		Examples: `
			always   rustfmt src/a.rs
			covers   rustfmt --check src/b.rs
			asks     rustfmt /w/other/a.rs`,
	},
	{
		// Like the other compilers, it is remembered whole. See gcc for the reason.
		Names: "rustc", Syntax: NoAbbreviations,
		Options: Options{
			Values: "-A -D -F -W --cfg --crate-name --crate-type --edition --explain --target",
			Writes: "-o --out-dir",
			Risky:  "-C -L -l -Z --codegen --emit --extern --print --sysroot",
		},
	},
}
