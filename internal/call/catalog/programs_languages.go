package catalog

// languagePrograms take a small language of their own, which package argv has a reader for.
var languagePrograms = []Program{
	{Names: "apply_patch applypatch", Role: ApplyPatch},
	{
		Names: "sed gsed", Effect: Reads, Operands: PatternThenFiles, Language: Sed,
		Options: Options{
			Flags: "-n -E -r -s -u -z -b --quiet --silent --regexp-extended --separate --unbuffered --null-data " +
				"--zero-terminated --binary --posix --debug --sandbox",
			Editing: "-i -I --in-place", Texts: "-e --expression", Values: "--line-length", Spelled: "-f --file",
			Attached: "-i -I --in-place", GivesPattern: "-e --expression -f --file",
		},
		Examples: `
			always   sed -n 1p a
			asks     sed -n 'w b' a
			asks     sed '1e id' a`,
	},
	{
		Names: "awk gawk mawk nawk", Effect: Reads, Operands: PatternThenFiles, Language: Awk,
		Options: Options{
			Flags: "-b -c -P -S --characters-as-bytes --traditional --posix --sandbox --csv",
			Texts: "-F -v -e --field-separator --assign --source", Spelled: "-f -E -i -l --file --exec --include --load",
			Writes:   "-o -p -d --pretty-print --profile --dump-variables",
			Attached: "-o -p -d --pretty-print --profile --dump-variables", GivesPattern: "-e -f -E --source --file --exec",
		},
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
		Examples: `
			danger   find . -delete`,
	},
}

// FindFilters are the tests of find that pick some files out of a tree. -type is not
// among them, because -type f picks every file that there is to lose.
const FindFilters = "-name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -size -perm -user -group " +
	"-uid -gid -links -inum -amin -atime -cmin -ctime -mmin -mtime -Bmin -Btime -newer -anewer -cnewer -samefile -newermt " +
	"-newerat -newerct -newerBt -newermm -empty -nouser -nogroup -executable -xtype -used"
