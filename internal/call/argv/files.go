package argv

import (
	"path"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// workingDirectory is the file of a command that reads where it runs.
var workingDirectory = File{Word: Literal("."), Effect: catalog.Reads, Folder: true}

// addFiles records the files that a command's operands and options name.
func (c *Command) addFiles(operands []operand) {
	u := &c.usage
	for i, o := range operands {
		if f, isFile := u.fileOf(o, i, len(operands)); isFile {
			c.addFile(f)
			c.addBackup(f)
		}
	}
	if u.Entry.Dir == catalog.AlwaysDir || len(operands) == 0 && u.readsDirByDefault() {
		c.addFile(workingDirectory)
	}
	takesFiles := u.Entry.Operands.AreFiles()
	for _, o := range u.Options {
		switch {
		case o.Kind == catalog.ReadFile && o.HasValue:
			c.addFile(File{Word: o.Value, Effect: catalog.Reads})
		case o.Kind == catalog.TargetFolder && o.HasValue:
			c.addFile(File{Word: o.Value, Effect: catalog.Edits, Folder: true})
		case takesFiles && u.Entry.Effect != catalog.Runs && o.spillsIntoOperands():
			c.addFile(File{Word: o.Value, Effect: u.Entry.Effect})
		}
	}
	if u.Entry.Operands == catalog.CopiedFiles || u.Entry.Operands == catalog.MovedFiles {
		c.findCopies()
	}
}

// spillsIntoOperands reports whether the value may be several words, of which all but the
// first would be operands.
func (o option) spillsIntoOperands() bool {
	return o.Value.Splits || o.Value.Glob && o.End > o.Start+1
}

// addBackup adds the copy of an edited file that a suffix asks for, as in "sed -i.bak".
func (c *Command) addBackup(f File) {
	for _, o := range c.usage.Options {
		if o.Kind == catalog.Editing && o.Attached && o.Value.Text != "" {
			c.addFile(File{Word: f.followedBy(o.Value), Effect: catalog.Edits})
		}
	}
}

func (u *usage) readsDirByDefault() bool {
	return u.Entry.Dir == catalog.DefaultDir || u.hasOption(func(o option) bool { return o.Recursive })
}

// fileOf returns the file that the i-th of a command's count operands names, if any.
func (u *usage) fileOf(o operand, i, count int) (File, bool) {
	read := File{Word: o.Word, Effect: catalog.Reads, Folder: u.Entry.Folders}
	edited, removed := read, read
	edited.Effect = catalog.Edits
	removed.Effect, removed.Removed = catalog.Edits, true
	if u.hasKind(catalog.Editing) {
		// The first operand of an interpreter is its script, unless an option gives that.
		return edited, u.Entry.Operands != catalog.Script || i > 0 || u.hasKind(catalog.Inline)
	}
	isDestination := i == count-1 && !u.hasKind(catalog.TargetFolder)
	switch u.Entry.Operands {
	case catalog.ReadFiles, catalog.PatternThenFiles:
		return read, true
	case catalog.Revisions:
		return read, o.mayLeaveDir() || u.has("--no-index") // With that, git diff opens them as files.
	case catalog.InputThenOutput:
		return choose(i == 0, read, edited), true
	case catalog.OutputThenInputs:
		return choose(i == 0, edited, read), true
	case catalog.EditedFiles:
		return edited, true
	case catalog.ModeThenFiles:
		// A mode such as -w passes for an option, so the last operand always counts.
		return edited, i > 0 || count == 1 || u.hasOption(func(o option) bool { return o.GivesPattern })
	case catalog.RemovedFiles:
		return removed, true
	case catalog.CopiedFiles:
		return choose(isDestination, edited, read), true
	case catalog.MovedFiles:
		return choose(isDestination && !o.MayBeSeveral(), edited, removed), true
	default:
		return File{}, false
	}
}

func choose(condition bool, ifTrue, ifFalse File) File {
	if condition {
		return ifTrue
	}
	return ifFalse
}

func (c *Command) addFile(f File) {
	// To a program that reads, "-" is standard input. To rm it is a file.
	isStandardInput := f.Readable() && f.Text == "-" && f.Effect == catalog.Reads
	if isStandardInput || f.IsPipe || f.isOnlyStream() && (f.Effect == catalog.Reads || c.usage.writesIntoFiles()) {
		return
	}
	c.Files = append(c.Files, f)
}

// isOnlyStream reports whether the file is a stream such as /dev/null. To write to
// /dev/stdin is to write to the file that the input comes from.
func (f File) isOnlyStream() bool {
	return f.IsStream() && (f.Effect == catalog.Reads || f.Text != "/dev/stdin")
}

// writesIntoFiles reports whether the command opens what it changes, and does not remove or
// replace it. "cp a /dev/null" does, but "mv a /dev/null" and "cp -P link /dev/null" do not.
func (u *usage) writesIntoFiles() bool {
	switch u.Entry.Operands {
	case catalog.RemovedFiles, catalog.MovedFiles:
		return false
	case catalog.CopiedFiles:
		return len(u.Options) == 0
	default:
		return !u.hasKind(catalog.Editing)
	}
}

func (f File) isSameAs(other File) bool {
	return f.Text == other.Text && f.Effect == other.Effect && f.Removed == other.Removed
}

func (f File) isDestination() bool { return f.Effect == catalog.Edits && !f.Removed }

// findCopies notes what cp or mv makes in its destination if that is a folder.
func (c *Command) findCopies() {
	u := &c.usage
	at := slices.IndexFunc(c.Files, File.isDestination)
	if at < 0 {
		return
	}
	folder := &c.Files[at]
	takesTrees := u.Entry.Operands == catalog.MovedFiles || u.hasOption(func(o option) bool { return o.Recursive })
	if u.has("-T --no-target-directory") {
		folder.Copies = []File{{Word: folder.Word, Effect: catalog.Edits, Removed: takesTrees}}
		return
	}
	for _, source := range c.Files {
		if source.isDestination() {
			continue
		}
		name := source.DropPrefix(len(source.Text) - len(lastName(source.Text)))
		made := File{Word: folder.followedBy(Literal("/")).followedBy(name), Effect: catalog.Edits, Removed: takesTrees && name.Readable()}
		// BSD's cp takes "stage/" as every cp takes "stage/.": for what is in that folder.
		copiesContent := name.Text == "." || name.Text == ".." || u.Entry.Operands == catalog.CopiedFiles && strings.HasSuffix(name.Text, "/")
		if made.Removed && copiesContent {
			made.Word = folder.Word
		}
		folder.Copies = append(folder.Copies, made)
	}
}

// IsSurelyFolder reports whether the words show that a destination is a folder.
func (f File) IsSurelyFolder() bool {
	last := path.Base(f.Text)
	return f.Folder || len(f.Copies) > 1 || strings.HasSuffix(f.Text, "/") || last == "." || last == ".." || last == "~"
}

// LooksLikeFile reports whether a destination is named like a file, as in "cp a.pem b.txt".
func (f File) LooksLikeFile() bool {
	return !f.IsSurelyFolder() && strings.Contains(strings.TrimLeft(path.Base(f.Text), "."), ".") && !strings.HasSuffix(f.Text, ".d")
}

// MayChange returns the words that the command changes if they are files: an operand of
// git checkout may as well be a branch.
func (c *Command) MayChange() []Word {
	if entry := c.usage.Entry; entry != nil && entry.MayChangeOperands {
		return wordsOf(c.usage.Operands)
	}
	return nil
}

// lastName returns the end of a path from its last segment on.
func lastName(text string) string {
	return text[strings.LastIndexByte(strings.TrimRight(text, "/"), '/')+1:]
}
