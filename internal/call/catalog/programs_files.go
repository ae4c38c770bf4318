package catalog

// modeLetters can start a mode that chmod takes in an option's place, as in "chmod -x FILE".
const modeLetters = "-a -g -o -r -s -t -u -w -X -x" + digitOptions

var changesVitalTree = []Danger{{Options: "-R --recursive", Target: Vital, Reason: Reason{
	Note: "this changes every file in the home directory or on the whole disk", Hint: "name the very directory to change",
}}}

// filePrograms make, move and remove files. Where GNU and BSD disagree about an option,
// they are read as in textPrograms.
var filePrograms = []Program{
	// These change only the files that they name.
	{
		// With -p it also makes a folder that the path leaves again by "..".
		Names: "mkdir", Effect: Edits, Operands: EditedFiles, VersionReads: true,
		UnsafeValues: []UnsafeValue{{Pattern: `[^./][^/]*/+(\./+)*\.\.(/|$)`}},
		Options:      Options{Flags: "-p -v --parents --verbose" + helpAndVersion, Values: "-m --mode"},
		Examples: `
			edit     mkdir -p a/b
			edit     mkdir -m 700 a
			outside  mkdir /etc/a
			outside  mkdir -p a ../b
			run      mkdir -p ../other/../app/a`,
	},
	{
		Names: "touch", Effect: Edits, Operands: EditedFiles, VersionReads: true,
		Options: Options{
			Flags:  "-a -c -f -h -m --no-create --no-dereference" + helpAndVersion,
			Values: "-A -d -t --date --time", Reads: "-r --reference",
		},
		Examples: `
			edit     touch a b
			edit     touch -d yesterday a
			edit     touch -r a b
			outside  touch ~/a
			outside  touch -m /etc/a
			run      touch --ref=/etc/passwd a`,
	},
	{
		Names: "tee", Effect: Edits, Operands: EditedFiles, VersionReads: true,
		Options: Options{Flags: "-a -i -p --append --ignore-interrupts" + helpAndVersion, Values: "--output-error", Attached: "--output-error"},
		Examples: `
			edit     tee a
			outside  tee a /etc/a
			outside  tee --output-error /etc/a`,
	},
	{
		// With no template it names no file, and makes a new one in the temporary folder.
		Names: "mktemp", Effect: Edits, Operands: EditedFiles,
		Options: Options{
			Flags:  "-d -q -t -u --directory --dry-run --quiet" + helpAndVersion,
			Values: "--suffix", Writes: "-p --tmpdir", Attached: "--tmpdir",
		},
		Examples: `
			edit     mktemp a.XXXXXX
			edit     mktemp -d -p build
			outside  mktemp /tmp/a.XXXXXX
			outside  mktemp -p /etc
			outside  mktemp --tmpdir=/etc a.XXXXXX`,
	},
	{
		// A link lets a later edit reach the source. A backup and --parents write files
		// that the command does not name.
		Names: "cp", Effect: Edits, Operands: CopiedFiles, VersionReads: true,
		Options: Options{
			Flags: "-a -c -d -f -H -i -L -n -P -p -R -r -T -u -v -X -x --archive --dereference --force --interactive --no-clobber " +
				"--no-dereference --no-target-directory --one-file-system --recursive --remove-destination " +
				"--strip-trailing-slashes --verbose" + helpAndVersion,
			Values: "--no-preserve --preserve --reflink --sparse --update", Target: "-t --target-directory",
			Unsafe: "-b -l -s --backup --link --parents --symbolic-link", Risky: "-S --suffix",
			Attached: "--backup --preserve --reflink --update", Recursive: "-a -R -r --archive --recursive", FollowLinks: "-L --dereference",
		},
		Examples: `
			edit     cp a b
			edit     cp -r src copy
			edit     cp -t dir a b
			outside  cp /etc/passwd a
			outside  cp a /etc/a
			outside  cp -t /etc a
			outside  cp -vt/etc a
			run      cp --target=/etc a
			outside  cp -t dir a /etc/passwd
			outside  cp --preserve /etc/passwd a
			run      cp -s a b
			run      cp -l a b
			run      cp -al a b
			run      cp --sym a b
			run      cp --li a b
			run      cp --parents a/b c
			run      cp -b a b
			run      cp -S .go a b
			read     cp a /dev/null
			outside  cp -P link /dev/null`,
	},
	{
		Names: "mv", Effect: Edits, Operands: MovedFiles, VersionReads: true,
		Options: Options{
			Flags: "-f -h -i -n -T -u -v --force --interactive --no-clobber --no-target-directory --strip-trailing-slashes " +
				"--verbose" + helpAndVersion,
			Values: "--update", Target: "-t --target-directory",
			Unsafe: "-b --backup --exchange", Risky: "-S --suffix", Attached: "--backup --update",
		},
		Examples: `
			edit     mv a b
			edit     mv -f a b dir
			edit     mv -t dir a
			outside  mv a ~/a
			outside  mv /etc/a b
			outside  mv -t/etc a
			run      mv --t /etc a
			outside  mv --update /etc/a b
			run      mv --backup=numbered a b
			run      mv -S .go a b
			run      mv --exchange a b
			outside  mv a /dev/null`,
	},
	{
		Names: "rm", Effect: Edits, Operands: RemovedFiles, VersionReads: true,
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
		Examples: `
			edit     rm a
			edit     rm -f a b
			edit     rm -- -r
			outside  rm /etc/a
			outside  rm -f a ../b
			outside  rm --interactive /etc/a
			run      rm -r a
			run      rm -fR a
			run      rm a -r
			run      rm --recursive a
			run      rm --r a
			deny     rm -rf ~
			danger   rm -rf *`,
	},
	{
		// With -p it also removes the folders above the one that it names.
		Names: "rmdir", Effect: Edits, Operands: RemovedFiles, VersionReads: true,
		Options: Options{Flags: "-v --ignore-fail-on-non-empty --verbose" + helpAndVersion, Unsafe: "-p --parents"},
		Examples: `
			edit     rmdir a
			outside  rmdir /etc/a
			run      rmdir -p a/b`,
	},
	{
		Names: "unlink", Effect: Edits, Operands: RemovedFiles, Options: Options{Flags: helpAndVersion},
		Examples: `
			edit     unlink a
			outside  unlink /etc/a`,
	},
	{
		// It takes whole folders without -r, but as with mv, nothing is lost.
		Names: "trash trash-put", Effect: Edits, Operands: RemovedFiles, ShortValue: DropsEquals,
		Options: Options{
			Flags:  "-d -f -i -v --directory --force --interactive --verbose" + helpAndVersion,
			Unsafe: "-R -r --recursive", Writes: "--trash-dir",
		},
		Examples: `
			edit     trash a
			edit     trash-put a
			outside  trash ~/a
			outside  trash-put --trash-dir /etc a
			run      trash -r a
			run      trash -e`,
	},

	// These do more than edit. Their files are named for the floor and for denies.
	{
		Names: "ln link", Operands: CopiedFiles,
		Options: Options{
			Flags: "-b -d -F -f -h -i -L -n -P -r -s -T -v -w --directory --force --interactive --logical --no-dereference " +
				"--no-target-directory --physical --relative --symbolic --verbose" + helpAndVersion,
			Values: "-S --backup --suffix", Target: "-t --target-directory", Attached: "--backup",
		},
		Examples: `
			run      ln -s /etc/passwd a
			run      ln a b`,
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
		Examples: `
			run      install -m 755 a b`,
	},
	{
		Names: "truncate", Operands: EditedFiles,
		Options: Options{Flags: "-c -o --io-blocks --no-create" + helpAndVersion, Values: "-s --size", Reads: "-r --reference"},
		Examples: `
			run      truncate -s 0 a`,
	},
	{
		Names: "shred", Operands: RemovedFiles,
		Options: Options{
			Flags:  "-f -u -v -x -z --exact --force --verbose --zero" + helpAndVersion,
			Values: "-n -s --iterations --remove --size", Reads: "--random-source", Attached: "--remove",
		},
		Examples: `
			run      shred -u a`,
	},
	{
		// Where an option gives the mode, the first operand is already a file. On macOS
		// that is also so for -C, -E, -I, -i and -N, which work on access lists.
		Names: "chmod", Operands: ModeThenFiles, Dangers: changesVitalTree,
		Options: Options{
			Flags: "-C -c -E -f -H -h -I -i -L -N -P -v --changes --dereference --no-dereference --no-preserve-root " +
				"--preserve-root --quiet --silent --verbose" + helpAndVersion,
			RiskyFlags: "-R --recursive", Values: modeLetters, Reads: "--reference",
			Attached: modeLetters, GivesPattern: modeLetters + " -C -E -I -i -N --reference",
		},
		Examples: `
			run      chmod +x a
			run      chmod -x a
			danger   chmod -R 777 ~`,
	},
	{
		Names: "chown chgrp", Operands: ModeThenFiles, Dangers: changesVitalTree,
		Options: Options{
			Flags: "-c -f -H -h -L -n -P -v -x --changes --dereference --no-dereference --no-preserve-root --preserve-root " +
				"--quiet --silent --verbose" + helpAndVersion,
			RiskyFlags: "-R --recursive", Values: "--from", Reads: "--reference", GivesPattern: "--reference",
		},
		Examples: `
			run      chown me a
			run      chgrp -R staff a
			danger   chown -R me /`,
	},
}
