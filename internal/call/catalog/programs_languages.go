package catalog

// languagePrograms take a small language of their own, which package argv has a reader for.
var languagePrograms = []Program{
	{Names: "apply_patch applypatch", Role: ApplyPatch},
	{
		Names: "sed gsed", Effect: Reads, Operands: PatternThenFiles, Language: Sed, VersionReads: true,
		Options: Options{
			Flags: "-n -E -r -s -u -z -b --quiet --silent --regexp-extended --separate --unbuffered --null-data " +
				"--zero-terminated --binary --posix --debug --sandbox",
			Editing: "-i -I --in-place", Texts: "-e --expression", Values: "--line-length", Risky: "-f --file",
			Attached: "-i -I --in-place", NextInBSD: "-i -I", GivesPattern: "-e --expression -f --file",
		},
		Examples: `
			always   sed -n 1p a
			asks     sed -n 'w b' a
			asks     sed '1e id' a
			read     sed ':a;N;$!ba;s/\n/ /g' a
			read     sed 1p a -n
			edit     sed -i s/a/b/ web/app.js readme.md examples/a.py
			edit     sed -i.bak s/a/b/ a
			edit     sed -i -e s/a/b/ -e /debug/d a
			edit     sed -i '' '/^import /d' a
			edit     sed -i '' -e s/a/b/ a
			run      sed -i'*x' s/a/b/ a
			run      sed 'e ./x' -e p a
			outside  sed -i p /dev/null
			# To GNU's sed the empty word is the script, and the next is a file.
			outside  sed -n -i '' /home/ann/notes a
			outside  sed -n -i '' /tmp/p a
			# To BSD's the word after -i is a suffix, and options end at the script.
			outside  sed -i -e p -e /home/ann/notes a
			outside  sed -i p 'w /etc/hosts'
			run      sed -i p 'r /etc/passwd' a`,
	},
	{
		// The awk of macOS passes over an option that it does not know, and over the rest of a
		// cluster. The value would then be its program, so gawk's own options are Risky.
		Names: "awk gawk mawk nawk", Effect: Reads, Operands: PatternThenFiles, Language: Awk, Order: OptionsFirst, VersionReads: true,
		Options: Options{
			Flags: "--characters-as-bytes --traditional --posix --sandbox --csv", Texts: "-F -v",
			Risky:    "-e -f -E -i -l --assign --exec --field-separator --file --include --load --source",
			Writes:   "-o -p -d --pretty-print --profile --dump-variables",
			Attached: "-o -p -d --pretty-print --profile --dump-variables", GivesPattern: "-e -f -E --source --file --exec",
		},
		Dangers: printsEnvironment(ReadsEnvironment),
		Examples: `
			read     awk -F, -v n=1 '{print $n}' a
			run      awk 'BEGIN{system("./x")}' -e 1
			run      awk --source=1 'BEGIN{system("./x")}'
			run      awk -bF 'BEGIN{system("./x")}' 1
			outside  awk 1 -F /etc/passwd
			guarded  awk 'BEGIN { print ENVIRON["API_KEY"] }'`,
	},
	{
		// What find starts is judged by itself. Each option that is not listed makes it Runs.
		Names: "find gfind", Effect: Reads, Syntax: SingleDash, Language: Find, Operands: ReadFiles, Dir: DefaultDir, Folders: true,
		Options: Options{
			Flags: "-H -L -P -E -X -s -x -a -and -o -or -not -d -depth -daystart -follow -mount -xdev -noleaf -warn -nowarn " +
				"-ignore_readdir_race -noignore_readdir_race -empty -executable -readable -writable -nouser -nogroup -true -false " +
				"-print -print0 -ls -prune -quit",
			Values: "-maxdepth -mindepth -name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -regextype " +
				"-type -xtype -size -perm -user -group -uid -gid -links -inum -fstype -context -used -amin -atime -cmin -ctime " +
				"-mmin -mtime -Bmin -Btime -newer -anewer -cnewer -samefile -newermt -newerat -newerct -newerBt -newermm",
			Texts: "-printf", Writes: "-fprint -fprint0 -fprintf -fls", Runs: "-exec -execdir -ok -okdir", Unsafe: "-delete",
		},
		Dangers: []Danger{{
			Check:  DeletesAll,
			Reason: Reason{Note: "this deletes every file that it finds", Hint: "put a test such as -name before -delete"},
		}},
		NamesOnly: true, Lists: &Listing{},
		Examples: `
			danger   find . -delete
			run      find . -exec echo ';x' -delete -name ';'
			run      find . -ok cat {} + -name /etc/passwd -name ';'
			read     find src -name '*.go' | sort | head -5 | xargs wc -l
			read     find src -name '*.go' -exec wc -l {} +
			read     wc -l $(find src -name '*.go')
			outside  find -L src | xargs wc -l
			run      find src -name '*.go' -exec sed -i s/a/b/ {} +`,
	},
}

// FindFilters are the tests of find that pick some files out of a tree. -type is not
// among them, because -type f picks every file that there is to lose.
const FindFilters = "-name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -size -perm -user -group " +
	"-uid -gid -links -inum -amin -atime -cmin -ctime -mmin -mtime -Bmin -Btime -newer -anewer -cnewer -samefile -newermt " +
	"-newerat -newerct -newerBt -newermm -empty -nouser -nogroup -executable -xtype -used"
