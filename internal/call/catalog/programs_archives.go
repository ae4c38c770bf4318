package catalog

// rsyncDeletes are the options with which rsync removes what the source lacks.
const rsyncDeletes = "--del --delete --delete-after --delete-before --delete-delay --delete-during --delete-excluded " +
	"--delete-missing-args"

// archivePrograms copy, pack, unpack and patch many files at once. They do more than edit,
// and their files are named for the floor and for denies.
var archivePrograms = []Program{
	{
		Names: "rsync", Syntax: NoAbbreviations, Operands: CopiedFiles, VersionReads: true,
		Options: Options{
			Flags: "-0 -4 -6 -8 -A -a -b -C -c -D -d -E -F -g -H -h -I -i -J -K -k -L -l -m -N -n -O -o -P -p -q -R -r -S -s -t " +
				"-U -u -V -v -W -X -x -y -z --acls --append --append-verify --archive --backup --checksum --compress --copy-links " +
				"--cvs-exclude --delay-updates --dirs --dry-run --executability --existing --force --from0 --group --hard-links " +
				"--human-readable --ignore-errors --ignore-existing --ignore-times --inplace --itemize-changes --links " +
				"--list-only --mkpath --no-group --no-owner --no-perms --no-times --numeric-ids --omit-dir-times " +
				"--one-file-system --owner --partial --perms --progress --prune-empty-dirs --quiet --recursive --relative " +
				"--safe-links --size-only --sparse --stats --times --update --verbose --whole-file --xattrs" + helpAndVersion,
			RiskyFlags: rsyncDeletes + " --daemon --remove-sent-files --remove-source-files --write-devices",
			Values: "-@ -B -f --address --block-size --bwlimit --cc --checksum-choice --checksum-seed --chmod --chown " +
				"--compress-choice --compress-level --compress-threads --confine-root --contimeout --copy-as --debug --filter " +
				"--groupmap --iconv --include --info --max-alloc --max-delete --max-size --min-size --modify-window --outbuf " +
				"--port --protocol --skip-compress --sockopts --stderr --stop-after --stop-at --suffix --time-limit --timeout " +
				"--usermap --zc --zl --zt",
			Texts:  "--exclude --log-file-format --log-format --out-format",
			Reads:  "--compare-dest --copy-dest --early-input --exclude-from --include-from --link-dest --password-file",
			Writes: "-T --backup-dir --log-file --only-write-batch --partial-dir --temp-dir --write-batch",
			Runs:   "-e --rsh --rsync-path", Risky: "-M --config --dparam --files-from --read-batch --remote-option",
		},
		Dangers: []Danger{{Options: rsyncDeletes, Unless: "-n --dry-run", Target: VitalOrRoot, Reason: Reason{
			Note: "this deletes whatever the source lacks from the home directory, the project or the whole disk",
			Hint: "copy into a directory of its own, or use a dry run",
		}}},
		Examples: `
			run      rsync -a a/ b/
			danger   rsync -a --delete build/ ~`,
	},
	{
		// The mode decides whether the archive and the folder of -C are read or written,
		// so both count as written. --checkpoint-action can hide a command behind "exec=".
		Names: "tar gtar bsdtar", BareOptions: true, Operands: ReadFiles, VersionReads: true,
		Options: Options{
			Flags: "-A -a -B -c -d -G -H -h -i -J -j -k -L -l -M -m -n -O -o -p -q -R -r -S -s -t -u -v -W -w -y -Z -z --append " +
				"--auto-compress --bzip2 --compare --compress --create --dereference --diff --exclude-caches --exclude-vcs " +
				"--exclude-vcs-ignores --gunzip --gzip --keep-old-files --list --no-recursion --no-same-owner " +
				"--no-same-permissions --no-xattrs --null --numeric-owner --one-file-system --overwrite --preserve-permissions " +
				"--sparse --to-stdout --update --verbose --wildcards --xattrs --xz --zstd" + helpAndVersion,
			RiskyFlags: "-P -U --absolute-names --absolute-paths --delete --recursive-unlink --remove-files --unlink --unlink-first",
			WritesHere: "-x --extract --get",
			Values: "-b -K -N -V --after-date --blocking-factor --checkpoint --format --group --include --label --mode --mtime " +
				"--newer --newer-mtime --owner --sort --starting-file --strip-components --suffix --warning",
			Texts: "--exclude", Reads: "-X --add-file --exclude-from --group-map --owner-map",
			Writes: "-C -f -g --cd --directory --file --index-file --listed-incremental --one-top-level --volno-file",
			Runs:   "-F -I --info-script --new-volume-script --rmt-command --rsh-command --to-command --use-compress-program",
			Risky:  "-T --files-from --transform --xform", RunsUnseen: "--checkpoint-action", Attached: "--checkpoint --one-top-level",
		},
		Examples: `
			run      tar -tf a.tar
			run      tar xzf a.tgz
			danger   tar cf ~/.zshrc a`,
	},
	{
		// The option -TT, which gives a command, looks like a cluster of -T.
		Names: "zip", Operands: OutputThenInputs,
		Options: Options{
			Flags:      "-D -e -F -f -g -i -j -l -o -q -R -r -u -v -X -x -y --junk-paths --quiet --recurse-paths --symlinks --test" + digitOptions,
			RiskyFlags: "-@ -d --delete --names-stdin", Editing: "-m --move",
			Values: "-n -P -Z --compression-method --password --suffixes",
			Writes: "-b -O --logfile-path --out --output-file --temp-path", Runs: "--unzip-command", RunsUnseen: "-T",
		},
		Examples: `
			run      zip -r a.zip src
			guarded  zip -r a.zip ~
			danger   zip -m a.zip ~/.zshrc`,
	},
	{
		// With -: the names in an archive may leave the folder.
		Names: "unzip", Operands: ReadFiles,
		Options: Options{
			Flags:      "-a -C -c -f -j -K -L -l -n -o -p -q -t -U -u -V -v -X -x -Z -z",
			RiskyFlags: "-:", Values: "-I -O -P", Writes: "-d",
		},
		Examples: `
			run      unzip a.zip`,
	},
	{
		// Each replaces its operands by files with another suffix.
		Names: "gzip gunzip pigz bzip2 bunzip2 xz unxz", Operands: EditedFiles,
		Options: Options{
			Flags: "-c -d -e -f -k -l -N -n -q -r -t -v -z --best --decompress --fast --force --keep --list --no-name --quiet " +
				"--recursive --stdout --test --verbose" + digitOptions + helpAndVersion,
			RiskyFlags: "--files --files0", Values: "-S -T --suffix --threads", Attached: "--files --files0",
		},
		Examples: `
			run      gzip a`,
	},
	{
		Names: "zstd unzstd", Operands: EditedFiles,
		Options: Options{
			Flags:      "-c -d -f -k -l -q -r -t -v --decompress --force --keep --quiet --stdout --test --ultra" + digitOptions + helpAndVersion,
			RiskyFlags: "--rm", Values: "-T", Reads: "-D --patch-from", Risky: "--filelist",
			Writes: "-o --output-dir-flat --output-dir-mirror --trace", Attached: "-T",
		},
		Examples: `
			run      zstd a`,
	},
	{
		// The patch itself chooses the files, and with -e it is a script for ed.
		Names: "patch", Operands: EditedFiles,
		Options: Options{
			Flags: "-b -C -c -E -f -l -N -n -R -s -T -t -u -v -Z --backup --batch --binary --check --dry-run --force --forward " +
				"--ignore-whitespace --no-backup-if-mismatch --quiet --reverse --silent --unified --verbose" + helpAndVersion,
			RiskyFlags: "-e --ed",
			Values:     "-D -F -p -V --fuzz --ifdef --merge --quoting-style --read-only --reject-format --strip --version-control",
			Reads:      "-i --input", Writes: "-o -r --output --reject-file", Chdir: "-d --directory",
			Risky: "-B -g -Y -z --basename-prefix --get --prefix --suffix", Attached: "--merge",
		},
		Examples: `
			run      patch -p1 -i a.diff`,
	},
}
