package catalog

// The build flags, which most of go's subcommands share.
const (
	goBuildFlags  = "-a -n -v -x -asan -buildvcs -cover -json -linkshared -modcacherw -msan -race -trimpath -work"
	goBuildValues = "-p -buildmode -covermode -coverpkg -installsuffix -mod -tags"
	goBuildWrites = "-pkgdir -debug-actiongraph -debug-runtime-trace -debug-trace"
	// The flags for the compiler and the linker can name a program, as -ldflags=-extld=x does.
	goBuildRisky = "-asmflags -compiler -gccgoflags -gcflags -ldflags -modfile -overlay"
)

var goBuildOptions = Options{
	Flags: goBuildFlags, Values: goBuildValues, Reads: "-pgo", Writes: goBuildWrites, Runs: "-toolexec", Risky: goBuildRisky,
}

// goPrograms are the go command and the usual formatters and linters for Go.
var goPrograms = []Program{
	{
		Names: "go", Help: true, Syntax: SingleDash, DenySubcommand: true, Inherited: true,
		Options: Options{Chdir: "-C"},
		Subcommands: []Program{
			{
				Names: "build", Keep: KeepName,
				Options: Options{
					Values: goBuildValues, Reads: "-pgo", Writes: "-o " + goBuildWrites, Runs: "-toolexec", Risky: goBuildRisky,
				},
				Examples: `
					always   go build ./...
					covers   go build -v -tags integration ./cmd/app
					asks     go build -o /usr/local/bin/app .
					asks     go install example.org/tool@latest
					asks     go clean -modcache`,
			},
			{
				// Each flag of the test binary may also be written with "test." before it.
				Names: "test", Keep: KeepName,
				Options: Options{
					Values: "-benchtime -count -cpu -fuzztime -fuzzminimizetime -parallel -shuffle -timeout -vet " + goBuildValues,
					Texts:  "-bench -fuzz -list -run -skip -test.bench -test.fuzz -test.list -test.run -test.skip",
					Reads:  "-pgo",
					Writes: "-o -blockprofile -coverprofile -cpuprofile -memprofile -mutexprofile -trace " +
						"-test.blockprofile -test.coverprofile -test.cpuprofile -test.memprofile -test.mutexprofile -test.trace " +
						"-test.fuzzcachedir -test.gocoverdir -test.testlogfile -outputdir -test.outputdir " + goBuildWrites,
					Runs: "-exec -toolexec", Risky: goBuildRisky,
				},
				Examples: `
					always   go test ./...
					covers   go test -race -run 'TestCart$' ./cart
					asks     go test -count=1 -run -exec ./cart
					asks     go test -exec ./helper ./...
					asks     go test --toolexec=./helper ./...
					asks     go test -coverprofile=/etc/c.out ./...
					asks     go test -test.cpuprofile /etc/c.out ./...
					asks     go test -c -o /usr/local/bin/ls ./cart
					asks     go test -overlay /tmp/o.json ./...
					asks     go test -ldflags=-extld=./helper ./...
					asks     go -C /w/other test ./...
					asks     go generate ./...`,
			},
			{Names: "fix", Keep: KeepName, Operands: EditedFiles, Folders: true, Options: goVetOptions},
			{
				Names: "vet", Keep: KeepName, Options: goVetOptions,
				Examples: `
					always   go vet ./...
					covers   go vet ./cart
					asks     go vet -vettool=./helper ./...`,
			},
			{
				Names: "generate", Keep: KeepName,
				Options: Options{Values: goBuildValues, Texts: "-run -skip", Writes: goBuildWrites, Runs: "-toolexec", Risky: goBuildRisky},
			},
			{
				// It does more than read, since it can compile, download modules and update go.mod.
				Names: "list", Keep: KeepName,
				Options: Options{Values: goBuildValues, Texts: "-f", Writes: goBuildWrites, Runs: "-toolexec", Risky: goBuildRisky},
			},
			{Names: "get", Keep: KeepName, Options: goBuildOptions},
			{
				Names: "fmt", Keep: KeepName, Operands: EditedFiles, Folders: true, Options: goBuildOptions,
				Examples: `
					always   go fmt ./...
					covers   go fmt ./cart
					asks     go fmt /w/other/...`,
			},
			// install puts a program of its caller's choice on the PATH.
			{Names: "install clean", Options: goBuildOptions},
			{
				Names: "run", Operands: Script, Open: true,
				Options: Options{
					Flags: goBuildFlags, Values: goBuildValues, Reads: "-pgo", Writes: goBuildWrites,
					Runs: "-exec -toolexec", Risky: goBuildRisky,
				},
				Examples: `
					always   go run ./cmd/gen
					covers   go run ./cmd/gen -fast
					asks     go run ./cmd/wipe
					asks     go run -exec ./helper ./cmd/gen`,
			},
			{
				Names: "mod",
				Subcommands: []Program{
					{
						Names: "download graph init tidy verify why", Keep: KeepName, Options: Options{Risky: "-modfile -overlay"},
						Examples: `
							always   go mod tidy
							covers   go mod tidy -v
							asks     go mod edit -replace a=../b`,
					},
					// It first removes the folder that -o names.
					{
						Names: "vendor", Keep: KeepName, Options: Options{Risky: "-o -modfile -overlay"},
						Examples: `
							always   go mod vendor
							asks     go mod vendor -o src`,
					},
					{Names: "edit"},
				},
			},
			{
				Names: "work",
				Subcommands: []Program{
					{Names: "init sync use", Keep: KeepName},
					{Names: "vendor", Keep: KeepName, Options: Options{Risky: "-o"}},
					{Names: "edit"},
				},
			},
			{
				Names: "tool", Operands: Words, Keep: KeepNext,
				Options: Options{Flags: "-n -modcacherw", Risky: "-modfile -overlay"},
				Examples: `
					always   go tool stringer -type Kind
					covers   go tool stringer -type Effect
					asks     go tool other`,
				Subcommands: []Program{
					{
						Names: "cover", Keep: KeepName, Options: Options{Reads: "-func -html", Writes: "-o", Risky: "-outfilelist -pkgcfg"},
						Examples: `
							always   go tool cover -func=c.out
							covers   go tool cover -func=d.out
							asks     go tool cover -html=c.out -o /etc/c.html`,
					},
					// These run a program, or write a file, that their arguments choose.
					{
						Names: "asm buildid cgo compile covdata dist link pack pprof preprofile test2json trace",
						Examples: `
							always   go tool test2json ./cart.test
							asks     go tool test2json ./helper`,
					},
				},
			},
			{Names: "version", Effect: Reads, Operands: ReadFiles, Options: Options{Flags: "-m -v -json"}},
			{Names: "help", Effect: Reads, Operands: Words},
			{
				Names: "env", Effect: Reads, Service: true, Operands: Words, Open: true, Options: Options{Flags: "-changed -json", Unsafe: "-u -w"},
				Examples: `
					always   go env GOPATH
					covers   go env -json GOFLAGS
					asks     go env -w GOFLAGS=-toolexec=./helper
					asks     go env -u GOPROXY`,
			},
			{
				Names: "doc", Effect: Reads, Operands: Revisions, Dir: AlwaysDir, Options: Options{Flags: "-all -c -cmd -short -src -u"},
				Examples: `
					always   go doc fmt.Println
					covers   go doc -all ./cart
					asks     go doc -http`,
			},
		},
	},
	{
		Names: "gofmt gofumpt", Effect: Reads, Syntax: SingleDash, Operands: ReadFiles, Folders: true, Keep: KeepName, Order: OptionsFirst,
		Options: Options{Flags: "-d -e -l -s -extra", Editing: "-w", Values: "-lang -modpath", Texts: "-r", Writes: "-cpuprofile"},
		Examples: `
			always   gofmt -l .
			covers   gofmt -d cart/cart.go
			asks     gofmt -w /w/other/a.go
			asks     gofmt -cpuprofile /etc/p -l .
			outside  gofmt -w a.go -r /w/other/x.go
			edit     gofmt -cpuprofile - a.go`,
	},
	{
		// It starts the go command to resolve imports, so it does more than read.
		Names: "goimports", Syntax: SingleDash, Operands: ReadFiles, Folders: true, Keep: KeepName,
		Options: Options{Editing: "-w", Values: "-local -srcdir -memrate", Writes: "-cpuprofile -memprofile -trace"},
	},
	{
		Names: "golangci-lint", Syntax: NoAbbreviations, Inherited: true, ShortValue: DropsEquals,
		Options: Options{Flags: "-v --verbose", Values: "--color", Skipped: "-v --verbose --color"},
		Subcommands: []Program{
			{
				Names: "fmt", Keep: KeepName, Operands: EditedFiles, Folders: true, Options: golangciOptions,
				Examples: `
					always   golangci-lint fmt
					asks     golangci-lint fmt /w/other`,
			},
			{
				Names: "run", Keep: KeepName, Folders: true, Options: golangciOptions,
				Examples: `
					always   golangci-lint run ./...
					covers   golangci-lint run --timeout 5m ./cart
					asks     golangci-lint run --fix /w/other/...
					asks     golangci-lint run -c /tmp/lint.yml
					asks     golangci-lint run --output.json.path /etc/lint.json
					asks     golangci-lint cache clean`,
			},
			{Names: "formatters help linters version", Keep: KeepName, Options: Options{Risky: "-c --config"}},
		},
	},
	{
		Names: "staticcheck", Syntax: SingleDash, Keep: KeepName,
		Options: Options{
			Values: "-checks -explain -f -fail -go -tags",
			Writes: "-debug.cpuprofile -debug.measure-analyzers -debug.memprofile -debug.trace -debug.unused-graph",
		},
	},
	{Names: "govulncheck", Syntax: SingleDash, Keep: KeepName, Options: Options{Chdir: "-C", Risky: "-db"}},
}

var goVetOptions = Options{Values: goBuildValues, Writes: goBuildWrites, Runs: "-fixtool -toolexec -vettool", Risky: goBuildRisky}

var golangciOptions = Options{
	Editing: "--fix",
	Values:  "-D -E -j --disable --enable --enable-only --concurrency --build-tags --timeout --new-from-rev",
	Reads:   "--new-from-patch",
	Writes: "--output.text.path --output.json.path --output.tab.path --output.html.path --output.checkstyle.path " +
		"--output.code-climate.path --output.junit-xml.path --output.teamcity.path --output.sarif.path " +
		"--cpu-profile-path --mem-profile-path --trace-path",
	// In version 1, a file could follow the format: --out-format json:FILE.
	Risky: "-c --config --out-format",
}
