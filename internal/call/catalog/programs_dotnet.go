package catalog

// The options that dotnet's building subcommands share.
const (
	dotnetValues = "-a -c -f -r -v --arch --configuration --framework --os --runtime --verbosity"
	dotnetWrites = "-o --artifacts-path --output --packages"
	// MSBuild's own switches are passed on. A property can hold a command (-p:PreBuildEvent=x), a target is a
	// task (-t:Publish), and a logger is an assembly. The first letter also meets -property:, -target:, -logger:,
	// -bl: and -getResultOutputFile:.
	dotnetRisky = "-b -g -l -p -s -t --configfile --logger --property --source --target"
)

// dotnetPrograms is the .NET SDK.
var dotnetPrograms = []Program{
	{
		// A first operand that is no subcommand is an assembly or a tool to run.
		Names: "dotnet", Syntax: NoAbbreviations,
		// MSBuild's own spellings set properties, choose targets and load loggers.
		RiskyPrefixes: "@ /p: -p: /property: -property: --property: /t: -t: /target: -target: --target: /l: /logger: -logger: /dl: -dl:",
		Options:       Options{Flags: "-d -h --diagnostics --info --list-runtimes --list-sdks" + helpAndVersion},
		Subcommands: []Program{
			{
				Names: "build pack", Keep: KeepName, Options: Options{Values: dotnetValues, Writes: dotnetWrites, Risky: dotnetRisky},
				Examples: `
					always   dotnet build
					covers   dotnet build -c Release --no-restore
					asks     dotnet build -o /etc/out
					asks     dotnet build -p:PreBuildEvent=./helper
					asks     dotnet build -t:Publish
					asks     dotnet nuget push a.nupkg
					# MSBuild's switches may also start with a slash, and their values follow a colon.
					asks     dotnet build /p:PreBuildEvent=./helper
					asks     dotnet build --property:PreBuildEvent=./helper`,
			},
			{
				// Here -f is --force, which takes no value.
				Names: "restore", Keep: KeepName,
				Options: Options{
					Values: "-a -r -v --arch --runtime --verbosity", Writes: "--lock-file-path " + dotnetWrites, Risky: dotnetRisky,
				},
			},
			{
				Names: "test", Keep: KeepName,
				Options: Options{
					Values: "--blame-crash-dump-type --blame-hang-dump-type --blame-hang-timeout " + dotnetValues,
					Texts:  "--filter", Writes: "-d --diag --results-directory " + dotnetWrites,
					Risky: "-e --collect --environment --settings --test-adapter-path --test-modules " + dotnetRisky,
				},
				Examples: `
					always   dotnet test
					covers   dotnet test --filter Category=Unit
					asks     dotnet test --results-directory /etc/results
					asks     dotnet test --test-adapter-path /tmp/adapters`,
			},
			{
				Names: "format", Keep: KeepName, Operands: EditedFiles, Folders: true,
				Options: Options{Values: "-v --diagnostics --severity --verbosity", Writes: "--binarylog --report"},
			},
			{Names: "list", Keep: KeepName, Options: Options{Risky: "--config --configfile --source"}},
			{Names: "add", Subcommands: []Program{{
				Names: "package reference", Keep: KeepName,
				Options: Options{Writes: "--package-directory", Risky: "-s --source"},
			}}},
			{Names: "tool", Subcommands: []Program{{
				Names: "list restore", Keep: KeepName,
				Options: Options{Risky: "--add-source --configfile --tool-manifest"},
			}}},
			{Names: "new publish", Options: Options{Writes: "-o --artifacts-path --output"}},
			{Names: "exec msbuild run watch", Open: true},
			{Names: "fsi", Session: true},
			{Names: "clean ef nuget remove sln workload"},
		},
	},
}
