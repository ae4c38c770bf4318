package catalog

// rubyPrograms are Ruby, its package managers and its runners.
var rubyPrograms = []Program{
	{
		Names: "ruby jruby", Versioned: true, Syntax: NoAbbreviations, Operands: Script, VersionReads: true,
		Options: Options{
			// Only digits belong to -0 and -W, and more letters may follow them.
			Flags: "-0 -1 -2 -3 -4 -5 -6 -7 -a -c -d -h -l -n -p -s -U -v -w -W -y --copyright --debug --disable-gems --jit " +
				"--verbose --yjit" + helpAndVersion,
			RiskyFlags: "-S", Editing: "-i",
			Values: "-E -F --backtrace-limit --disable --dump --enable --encoding --external-encoding --internal-encoding --parser",
			Chdir:  "-C -X", Inline: "-e", Risky: "-I -r -x --crash-report",
			Attached: "-F -i -x",
		},
		Examples: `
			always   ruby tools/gen.rb
			covers   ruby tools/gen.rb --fast
			asks     ruby -r ./helper.rb tools/gen.rb`,
	},
	{Names: "irb pry", Session: true},
	{
		Names: "bundle bundler", Syntax: NoAbbreviations, Inherited: true,
		Options: Options{Flags: "-V --no-color --verbose", Values: "-r --retry", Risky: "--gemfile", Skipped: "-V --no-color --verbose"},
		Subcommands: []Program{
			{
				// Bundler takes any prefix that fits one subcommand.
				Names: "exec exe ex e", Role: Launcher, Operands: Command, Open: true,
				Options: Options{Flags: "--keep-file-descriptors --no-keep-file-descriptors"},
				Examples: `
					always   bundle exec rspec
					covers   bundle exec rspec spec/cart_spec.rb -e tax
					asks     bundle exec rspec -r ./helper.rb
					asks     bundle exec rspec --out /etc/report
					asks     bundle exec rake db:drop`,
			},
			{
				// Even those that only report run the Gemfile, which is Ruby.
				Names: "install i add check info list lock outdated show update", Keep: KeepName,
				Options: Options{
					RiskyFlags: "--clean --system", Writes: "--lockfile",
					// --path names a folder for install and check, and takes no value for info.
					Risky: "--binstubs --path --shebang --source --target-rbconfig", Attached: "--binstubs --path",
				},
				Examples: `
					always   bundle install
					covers   bundle install --jobs 4
					asks     bundle install --gemfile /tmp/Gemfile
					asks     bundle clean --force`,
			},
			{Names: "console", Session: true},
		},
	},
	{
		Names: "gem", VersionReads: true,
		Subcommands: []Program{
			{Names: "contents dependency info list outdated search which", Keep: KeepName, Options: Options{Risky: "-s --config-file --source"}},
			{Names: "build", Keep: KeepName, Options: Options{Writes: "-o --output", Chdir: "-C", Risky: "--config-file"}},
			{Names: "install", Options: Options{Writes: "-i -n --bindir --build-root --install-dir"}},
		},
	},
	{
		Names: "rake", Operands: Tasks,
		Options: Options{
			Flags: "-A -B -G -h -m -N -q -s -v -V -X --all --build-all --comments --multitask --no-deprecation-warnings " +
				"--no-search --no-system --quiet --rules --silent --verbose" + helpAndVersion,
			// For the dry run and the listings, see make.
			RiskyFlags: "-g -n -P --dry-run --prereqs --system",
			Values:     "-j -t --backtrace --job-stats --jobs --suppress-backtrace --trace",
			Chdir:      "-C --directory", Inline: "-e -E -p --execute --execute-continue --execute-print",
			Risky:    "-D -f -I -r -R -T -W --describe --libdir --rakefile --rakelib --rakelibdir --require --tasks --where",
			Attached: "-D -j -t -T -W --backtrace --describe --job-stats --jobs --tasks --trace --where",
			Skipped:  "-j -q -s -t -v --backtrace --jobs --quiet --silent --trace --verbose",
		},
		Examples: `
			always   rake test
			covers   rake test --trace
			asks     rake test db:drop
			asks     rake test --trace db:drop
			asks     rake test -E 'puts 1'`,
	},
	{
		// Any other subcommand is a task, such as db:drop, and more tasks may follow it.
		Names: "rails",
		Subcommands: []Program{
			{
				Names: "test t", Keep: KeepName, Options: Options{Texts: "-n --exclude --name", Risky: "-e --environment"},
				Examples: `
					always   rails test
					covers   rails test test/cart_test.rb
					asks     rails db:drop`,
			},
			{Names: "routes", Keep: KeepName},
			{Names: "console c dbconsole db runner r", Session: true},
		},
	},
	{
		// A formatter can be any class, which is then loaded.
		Names: "rspec", Keep: KeepName,
		Options: Options{
			Values: "-t --order --seed --tag", Texts: "-e -E -P --example --example-matches --exclude-pattern --pattern",
			Writes: "-o --deprecation-out --out", Risky: "-f -I -O -r --default-path --format --options --require",
		},
	},
	{
		Names: "rubocop standardrb", Keep: KeepName, Folders: true,
		Options: Options{
			Editing: "-a -A -x --auto-correct --auto-correct-all --autocorrect --autocorrect-all --fix --fix-layout --fix-unsafely",
			Flags:   "--force-exclusion", Values: "-C --cache --except --fail-level --only", Writes: "-o --cache-root --out",
			Risky: "-c -f -r --config --format --plugin --require",
		},
		Examples: `
			always   rubocop
			covers   rubocop --only Style lib
			covers   rubocop -A lib
			asks     rubocop -A /w/other
			asks     rubocop --require ./helper.rb`,
	},
}
