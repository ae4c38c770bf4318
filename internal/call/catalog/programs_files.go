package catalog

// modeLetters can start a mode that chmod takes in an option's place, as in "chmod -x FILE".
const modeLetters = "-a -g -o -r -s -t -u -w -X -x" + digitOptions

var changesVitalTree = []Danger{{Options: "-R --recursive", Target: Vital, Reason: Reason{
	Note: "this changes every file in the home directory or on the whole disk", Hint: "name the very directory to change",
}}}

// rsyncDeletes are the options with which rsync removes what the source lacks.
const rsyncDeletes = "--del --delete --delete-after --delete-before --delete-delay --delete-during --delete-excluded " +
	"--delete-missing-args"

// filePrograms list, make, move, remove and pack files. Where GNU and BSD disagree
// about an option, they are read as in textPrograms.
var filePrograms = []Program{
	// These only read or print, whatever their arguments.
	{Names: "basename dirname", Effect: Reads, AnyOption: true, Operands: Words, Keep: KeepName},
	{Names: "readlink zipinfo", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName},
	{
		Names: "realpath", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "--relative-base --relative-to"},
	},
	{
		Names: "ls", Effect: Reads, AnyOption: true, Operands: ReadFiles, Dir: DefaultDir, Folders: true, Keep: KeepName,
		Options: Options{
			Values: "-D -T -w --block-size --format --indicator-style --quoting-style --sort --tabsize --time --time-style --width",
			Texts:  "-I --hide --ignore", Attached: "-D -I -T -w",
		},
	},
	{
		Names: "stat", Effect: Reads, AnyOption: true, Operands: ReadFiles, Keep: KeepName,
		Options: Options{Values: "--cached", Texts: "-c -f -t --format --printf", Attached: "-f -t"},
	},
	{
		Names: "du", Effect: Reads, AnyOption: true, Operands: ReadFiles, Dir: DefaultDir, Folders: true, Keep: KeepName,
		Options: Options{
			Values: "-B -d -t --block-size --max-depth --threshold --time --time-style", Texts: "-I --exclude",
			Reads: "-X --exclude-from", Unsafe: "--files0-from", Attached: "--files0-from --time",
		},
	},
	{
		Names: "df", Effect: Reads, AnyOption: true, Operands: ReadFiles, Folders: true, Keep: KeepName,
		Options: Options{Values: "-B -T -t -x --block-size --exclude-type --output --type", Attached: "-T -t --output"},
	},

	// These read, but can also write or run something.
	{
		// Each letter of a cluster takes its value from the next word, so "tree -Lo 2 FILE"
		// writes FILE. Only the usual clusters are therefore known. --info and --sort are
		// left out, since with one dash they are clusters that hold -o.
		Names: "tree", Effect: Reads, Syntax: SingleDash, Operands: ReadFiles, Dir: DefaultDir, Folders: true,
		Options: Options{
			Flags: "-A -a -C -c -D -d -F -f -g -h -i -J -l -N -n -p -Q -q -r -S -s -t -U -u -v -X -x -aC -ad -aF -af -afi -ah " +
				"-da -fi -if -sh -device -dirsfirst -du -filesfirst -gitignore -help -ignore-case -inodes -matchdirs " +
				"-noreport -prune -si -version",
			Values: "-L -P -aL -dL -charset -filelimit", Texts: "-H -I -T -aI -timefmt",
			Reads: "-gitfile", Writes: "-o", Unsafe: "-R -fromfile",
		},
	},
	{
		// The command of -x is several words and is filled in with each file's name, so
		// it cannot be read as an option's value.
		Names: "fd fdfind", Effect: Reads, Syntax: NoAbbreviations, Operands: PatternThenFiles, Dir: DefaultDir, Folders: true,
		Options: Options{
			Flags: "-0 -1 -a -F -g -H -h -I -i -L -l -p -q -s -u -V --absolute-path --case-sensitive --fixed-strings --follow " +
				"--full-path --glob --hidden --ignore-case --list-details --no-ignore --no-ignore-parent --no-ignore-vcs " +
				"--no-require-git --one-file-system --print0 --prune --quiet --regex --show-errors --unrestricted" + helpAndVersion,
			Values: "-c -d -e -j -o -S -t --batch-size --changed-before --changed-within --color --exact-depth --extension " +
				"--hyperlink --max-depth --max-results --min-depth --newer --older --owner --size --strip-cwd-prefix --threads --type",
			Texts: "-E --and --exclude --format --ignore-contain --path-separator",
			Reads: "--ignore-file --search-path", Chdir: "-C --base-directory", RunsUnseen: "-X -x --exec --exec-batch",
			Attached: "--hyperlink --strip-cwd-prefix",
		},
	},
	{
		// The value of -m is a list of files, with colons between them.
		Names: "file", Effect: Reads, Operands: ReadFiles,
		Options: Options{
			Flags: "-0 -b -E -h -I -i -k -L -N -n -r -s -v -Z -z --brief --dereference --extension --keep-going --mime " +
				"--mime-encoding --mime-type --no-buffer --no-dereference --no-pad --print0 --raw --special-files --uncompress" + helpAndVersion,
			Values: "-e -P --exclude --exclude-quiet --parameter", Texts: "-F --separator",
			Unsafe: "-f --files-from", Spelled: "-M -m --magic-file", WritesHere: "-C --compile", Attached: "-f --files-from",
		},
	},

	// These change only the files that they name.
	{
		Names: "mkdir", Effect: Edits, Operands: EditedFiles,
		Options: Options{Flags: "-p -v --parents --verbose" + helpAndVersion, Values: "-m --mode"},
	},
	{
		Names: "touch", Effect: Edits, Operands: EditedFiles,
		Options: Options{
			Flags:  "-a -c -f -h -m --no-create --no-dereference" + helpAndVersion,
			Values: "-A -d -t --date --time", Reads: "-r --reference",
		},
	},
	{
		Names: "tee", Effect: Edits, Operands: EditedFiles,
		Options: Options{Flags: "-a -i -p --append --ignore-interrupts" + helpAndVersion, Values: "--output-error", Attached: "--output-error"},
	},
	{
		// With no template it names no file, and makes a new one in the temporary folder.
		Names: "mktemp", Effect: Edits, Operands: EditedFiles,
		Options: Options{
			Flags:  "-d -q -t -u --directory --dry-run --quiet" + helpAndVersion,
			Values: "--suffix", Writes: "-p --tmpdir", Attached: "--tmpdir",
		},
	},
	{
		// A link lets a later edit reach the source. A backup and --parents write files
		// that the command does not name.
		Names: "cp", Effect: Edits, Operands: CopiedFiles,
		Options: Options{
			Flags: "-a -c -d -f -H -i -L -n -P -p -R -r -T -u -v -X -x --archive --dereference --force --interactive --no-clobber " +
				"--no-dereference --no-target-directory --one-file-system --recursive --remove-destination " +
				"--strip-trailing-slashes --verbose" + helpAndVersion,
			Values: "--no-preserve --preserve --reflink --sparse --update", Target: "-t --target-directory",
			Unsafe: "-b -l -s --backup --link --parents --symbolic-link", Spelled: "-S --suffix",
			Attached: "--backup --preserve --reflink --update",
		},
	},
	{
		Names: "mv", Effect: Edits, Operands: MovedFiles,
		Options: Options{
			Flags: "-f -h -i -n -T -u -v --force --interactive --no-clobber --no-target-directory --strip-trailing-slashes " +
				"--verbose" + helpAndVersion,
			Values: "--update", Target: "-t --target-directory",
			Unsafe: "-b --backup --exchange", Spelled: "-S --suffix", Attached: "--backup --update",
		},
	},
	{
		Names: "rm", Effect: Edits, Operands: RemovedFiles,
		Options: Options{
			Flags:  "-d -f -I -i -P -v -x --dir --force --one-file-system --verbose" + helpAndVersion,
			Values: "--interactive --preserve-root", Unsafe: "-R -r --no-preserve-root --recursive",
			Attached: "--interactive --preserve-root",
		},
		Dangers: []Danger{
			{Options: "-R -r --recursive", Target: Vital, Reason: Reason{
				Deny: true, Note: "this would delete the home directory or the whole disk", Hint: "name the very files to remove",
			}},
			{Options: "-R -r --recursive", Target: Broad, Reason: Reason{
				Note: "this recursive delete may take far more than was meant",
				Hint: "name each directory to remove, without variables or globs",
			}},
		},
	},
	{
		// With -p it also removes the folders above the one that it names.
		Names: "rmdir", Effect: Edits, Operands: RemovedFiles,
		Options: Options{Flags: "-v --ignore-fail-on-non-empty --verbose" + helpAndVersion, Unsafe: "-p --parents"},
	},
	{Names: "unlink", Effect: Edits, Operands: RemovedFiles, Options: Options{Flags: helpAndVersion}},
	{
		// It takes whole folders without -r, but as with mv, nothing is lost.
		Names: "trash trash-put", Effect: Edits, Operands: RemovedFiles,
		Options: Options{
			Flags:  "-d -f -i -v --directory --force --interactive --verbose" + helpAndVersion,
			Unsafe: "-R -r --recursive", Writes: "--trash-dir",
		},
	},

	// These do more than edit. Their files are named for the floor and for denies.
	{
		Names: "ln link", Operands: CopiedFiles,
		Options: Options{
			Flags: "-b -d -F -f -h -i -L -n -P -r -s -T -v -w --directory --force --interactive --logical --no-dereference " +
				"--no-target-directory --physical --relative --symbolic --verbose" + helpAndVersion,
			Values: "-S --backup --suffix", Target: "-t --target-directory", Attached: "--backup",
		},
	},
	{
		Names: "install", Operands: CopiedFiles,
		Options: Options{
			Flags: "-b -C -c -D -p -s -T -U -v -Z --compare --no-target-directory --preserve-context --preserve-timestamps " +
				"--strip --verbose" + helpAndVersion,
			Values:  "-B -f -g -h -l -m -N -o -S --backup --context --group --mode --owner --suffix",
			Editing: "-d --directory", Target: "-t --target-directory", Writes: "-M", Runs: "--strip-program",
			Attached: "-M --backup --context",
		},
	},
	{
		Names: "truncate", Operands: EditedFiles,
		Options: Options{Flags: "-c -o --io-blocks --no-create" + helpAndVersion, Values: "-s --size", Reads: "-r --reference"},
	},
	{
		Names: "shred", Operands: RemovedFiles,
		Options: Options{
			Flags:  "-f -u -v -x -z --exact --force --verbose --zero" + helpAndVersion,
			Values: "-n -s --iterations --remove --size", Reads: "--random-source", Attached: "--remove",
		},
	},
	{
		// Where an option gives the mode, the first operand is already a file. On macOS
		// that is also so for -C, -E, -I, -i and -N, which work on access lists.
		Names: "chmod", Operands: ModeThenFiles, Dangers: changesVitalTree,
		Options: Options{
			Flags: "-C -c -E -f -H -h -I -i -L -N -P -v --changes --dereference --no-dereference --no-preserve-root " +
				"--preserve-root --quiet --silent --verbose" + helpAndVersion,
			SpelledFlags: "-R --recursive", Values: modeLetters, Reads: "--reference",
			Attached: modeLetters, GivesPattern: modeLetters + " -C -E -I -i -N --reference",
		},
	},
	{
		Names: "chown chgrp", Operands: ModeThenFiles, Dangers: changesVitalTree,
		Options: Options{
			Flags: "-c -f -H -h -L -n -P -v -x --changes --dereference --no-dereference --no-preserve-root --preserve-root " +
				"--quiet --silent --verbose" + helpAndVersion,
			SpelledFlags: "-R --recursive", Values: "--from", Reads: "--reference", GivesPattern: "--reference",
		},
	},
	{
		Names: "rsync", Syntax: NoAbbreviations, Operands: CopiedFiles,
		Options: Options{
			Flags: "-0 -4 -6 -8 -A -a -b -C -c -D -d -E -F -g -H -h -I -i -J -K -k -L -l -m -N -n -O -o -P -p -q -R -r -S -s -t " +
				"-U -u -V -v -W -X -x -y -z --acls --append --append-verify --archive --backup --checksum --compress --copy-links " +
				"--cvs-exclude --delay-updates --dirs --dry-run --executability --existing --force --from0 --group --hard-links " +
				"--human-readable --ignore-errors --ignore-existing --ignore-times --inplace --itemize-changes --links " +
				"--list-only --mkpath --no-group --no-owner --no-perms --no-times --numeric-ids --omit-dir-times " +
				"--one-file-system --owner --partial --perms --progress --prune-empty-dirs --quiet --recursive --relative " +
				"--safe-links --size-only --sparse --stats --times --update --verbose --whole-file --xattrs" + helpAndVersion,
			SpelledFlags: rsyncDeletes + " --daemon --remove-sent-files --remove-source-files --write-devices",
			Values: "-@ -B -f --address --block-size --bwlimit --cc --checksum-choice --checksum-seed --chmod --chown " +
				"--compress-choice --compress-level --compress-threads --confine-root --contimeout --copy-as --debug --filter " +
				"--groupmap --iconv --include --info --max-alloc --max-delete --max-size --min-size --modify-window --outbuf " +
				"--port --protocol --skip-compress --sockopts --stderr --stop-after --stop-at --suffix --time-limit --timeout " +
				"--usermap --zc --zl --zt",
			Texts:  "--exclude --log-file-format --log-format --out-format",
			Reads:  "--compare-dest --copy-dest --early-input --exclude-from --include-from --link-dest --password-file",
			Writes: "-T --backup-dir --log-file --only-write-batch --partial-dir --temp-dir --write-batch",
			Runs:   "-e --rsh --rsync-path", Spelled: "-M --config --dparam --files-from --read-batch --remote-option",
		},
		Dangers: []Danger{{Options: rsyncDeletes, Unless: "-n --dry-run", Target: VitalOrRoot, Reason: Reason{
			Note: "this deletes whatever the source lacks from the home directory, the project or the whole disk",
			Hint: "copy into a directory of its own, or use a dry run",
		}}},
	},
	{
		// The mode decides whether the archive and the folder of -C are read or written,
		// so both count as written. --checkpoint-action can hide a command behind "exec=".
		Names: "tar gtar bsdtar", Operands: ReadFiles,
		Options: Options{
			Flags: "-A -a -B -c -d -G -H -h -i -J -j -k -L -l -M -m -n -O -o -p -q -R -r -S -s -t -u -v -W -w -y -Z -z --append " +
				"--auto-compress --bzip2 --compare --compress --create --dereference --diff --exclude-caches --exclude-vcs " +
				"--exclude-vcs-ignores --gunzip --gzip --keep-old-files --list --no-recursion --no-same-owner " +
				"--no-same-permissions --no-xattrs --null --numeric-owner --one-file-system --overwrite --preserve-permissions " +
				"--sparse --to-stdout --update --verbose --wildcards --xattrs --xz --zstd" + helpAndVersion,
			SpelledFlags: "-P -U --absolute-names --absolute-paths --delete --recursive-unlink --remove-files --unlink --unlink-first",
			WritesHere:   "-x --extract --get",
			Values: "-b -K -N -V --after-date --blocking-factor --checkpoint --format --group --include --label --mode --mtime " +
				"--newer --newer-mtime --owner --sort --starting-file --strip-components --suffix --warning",
			Texts: "--exclude", Reads: "-X --add-file --exclude-from --group-map --owner-map",
			Writes:  "-C -f -g --cd --directory --file --index-file --listed-incremental --one-top-level --volno-file",
			Runs:    "-F -I --info-script --new-volume-script --rmt-command --rsh-command --to-command --use-compress-program",
			Spelled: "-T --files-from --transform --xform", RunsUnseen: "--checkpoint-action", Attached: "--checkpoint --one-top-level",
		},
	},
	{
		// The first operand is written and -m removes the others, so all count as edited.
		// The option -TT, which gives a command, looks like a cluster of -T.
		Names: "zip", Operands: EditedFiles,
		Options: Options{
			Flags:        "-D -e -F -f -g -i -j -l -o -q -R -r -u -v -X -x -y --junk-paths --quiet --recurse-paths --symlinks --test" + digitOptions,
			SpelledFlags: "-@ -d -m --delete --move --names-stdin",
			Values:       "-n -P -Z --compression-method --password --suffixes",
			Writes:       "-b -O --logfile-path --out --output-file --temp-path", Runs: "--unzip-command", RunsUnseen: "-T",
		},
	},
	{
		// With -: the names in an archive may leave the folder.
		Names: "unzip", Operands: ReadFiles,
		Options: Options{
			Flags:        "-a -C -c -f -j -K -L -l -n -o -p -q -t -U -u -V -v -X -x -Z -z",
			SpelledFlags: "-:", Values: "-I -O -P", Writes: "-d",
		},
	},
	{
		// Each replaces its operands by files with another suffix.
		Names: "gzip gunzip pigz bzip2 bunzip2 xz unxz", Operands: EditedFiles,
		Options: Options{
			Flags: "-c -d -e -f -k -l -N -n -q -r -t -v -z --best --decompress --fast --force --keep --list --no-name --quiet " +
				"--recursive --stdout --test --verbose" + digitOptions + helpAndVersion,
			SpelledFlags: "--files --files0", Values: "-S -T --suffix --threads", Attached: "--files --files0",
		},
	},
	{
		Names: "zstd unzstd", Operands: EditedFiles,
		Options: Options{
			Flags:        "-c -d -f -k -l -q -r -t -v --decompress --force --keep --quiet --stdout --test --ultra" + digitOptions + helpAndVersion,
			SpelledFlags: "--rm", Values: "-T", Reads: "-D --patch-from", Spelled: "--filelist",
			Writes: "-o --output-dir-flat --output-dir-mirror --trace", Attached: "-T",
		},
	},
	{
		// The patch itself chooses the files, and with -e it is a script for ed.
		Names: "patch", Operands: EditedFiles,
		Options: Options{
			Flags: "-b -C -c -E -f -l -N -n -R -s -T -t -u -v -Z --backup --batch --binary --check --dry-run --force --forward " +
				"--ignore-whitespace --no-backup-if-mismatch --quiet --reverse --silent --unified --verbose" + helpAndVersion,
			SpelledFlags: "-e --ed",
			Values:       "-D -F -p -V --fuzz --ifdef --merge --quoting-style --read-only --reject-format --strip --version-control",
			Reads:        "-i --input", Writes: "-o -r --output --reject-file", Chdir: "-d --directory",
			Spelled: "-B -g -Y -z --basename-prefix --get --prefix --suffix", Attached: "--merge",
		},
	},
}
