package argv

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// workingDirectory is the file of a command that reads where it runs.
var workingDirectory = File{Word: Literal("."), Effect: catalog.Reads, Folder: true}

// readEffect sets a command's effect and its files.
func (c *Command) readEffect() {
	u := &c.usage
	if c.asksForVersion() {
		c.Effect = catalog.Reads
		return
	}
	operands := c.takeScript()
	isHarmless := u.optionsAreHarmless() && u.operandsAreHarmless()
	switch u.Entry.Language {
	case catalog.Sed:
		isHarmless = c.readSedScripts(operands) && isHarmless
	case catalog.Awk:
		isHarmless = !slices.ContainsFunc(c.scripts, isUnsafeAwk) && isHarmless
	case catalog.GitHubAPI:
		isHarmless = isGitHubRead(u) && isHarmless
	}
	isHarmless = isHarmless && !slices.ContainsFunc(c.scripts, u.hasUnsafeWord)
	c.addFiles(operands)
	if !isHarmless || !c.IsGenuine() {
		return
	}
	c.Effect = u.Entry.Effect
	if u.hasKind(catalog.Editing) {
		c.Effect = max(c.Effect, catalog.Edits)
	}
	c.ReadsService = u.Entry.Service
}

// scriptWord finds a word of a script, with the dot that makes it the name of a field.
var scriptWord = regexp.MustCompile(`\.?\w+`)

func (u *usage) hasUnsafeWord(script operand) bool {
	if u.Entry.UnsafeWords == "" {
		return false
	}
	isUnsafe := func(word string) bool { return catalog.Has(u.Entry.UnsafeWords, word) }
	return !script.Readable() || slices.ContainsFunc(scriptWord.FindAllString(script.Text, -1), isUnsafe)
}

// asksForVersion reports whether a known program is only asked about itself.
func (c *Command) asksForVersion() bool {
	args := c.Args()
	return len(args) == 1 && args[0].Readable() && args[0].Text == "--version" &&
		c.IsGenuine()
}

// optionsAreHarmless reports whether the options keep the command to its entry's
// effect. One that writes a file does, because that is an action of its own.
func (u *usage) optionsAreHarmless() bool {
	if u.HasUnknownOption || u.HasHiddenOption && !u.Entry.AnyOption {
		return false
	}
	return !u.hasOption(func(o option) bool {
		switch o.Kind {
		case catalog.Unsafe, catalog.SpelledFlag, catalog.Spelled, catalog.Inline, catalog.CommandLine, catalog.RunsUnseen:
			return true
		case catalog.Config:
			return !hasGitKey(catalog.GitHarmlessKeys, o.Value)
		case catalog.Editing:
			// The value is the suffix of a backup, and a slash would put that elsewhere.
			return strings.Contains(o.Value.Text, "/") || !o.Value.Readable()
		default:
			return false
		}
	})
}

func (u *usage) operandsAreHarmless() bool {
	listing := u.hasOption(func(o option) bool { return o.Listing })
	switch u.Entry.Operands {
	case catalog.NoOperands:
		return listing || len(u.Operands) == 0
	case catalog.OneOperand:
		return listing || len(u.Operands) == 0 || len(u.Operands) == 1 && !u.Operands[0].MayBeSeveral()
	case catalog.Formats:
		return listing || !slices.ContainsFunc(u.Operands, func(o operand) bool { return !strings.HasPrefix(o.PlainPrefix(), "+") || o.Splits })
	case catalog.InputThenOutput:
		return !slices.ContainsFunc(u.Operands, func(o operand) bool { return o.MayBeSeveral() })
	default:
		return !u.UnknownSubcommand
	}
}

// takeScript sets aside the patterns or scripts of a program such as grep or sed, and
// returns the operands that are left.
func (c *Command) takeScript() []operand {
	u := &c.usage
	operands := u.Operands
	if u.Entry.Operands != catalog.PatternThenFiles {
		return operands
	}
	if u.hasKind(catalog.Editing) && len(operands) > 0 && operands[0].Text == "" {
		operands = operands[1:] // On macOS this is the suffix in: sed -i '' SCRIPT FILE.
	}
	for _, o := range u.Options {
		if o.GivesPattern && o.IsHarmless() && o.HasValue {
			c.scripts = append(c.scripts, operand{o.Value, o.End - 1})
		}
	}
	if len(operands) == 0 || u.hasOption(func(o option) bool { return o.GivesPattern }) {
		return operands
	}
	c.scripts = append(c.scripts, operands[0])
	if operands[0].MayBeSeveral() {
		return operands // All but the first of its words would be files.
	}
	return operands[1:]
}

// addFiles records the files that a command's operands and options name.
func (c *Command) addFiles(operands []operand) {
	u := &c.usage
	for i, o := range operands {
		if f, isFile := u.fileOf(o, i, len(operands)); isFile {
			c.addFile(f)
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
		case takesFiles && u.Entry.Effect != catalog.Runs && u.mayBeOperand(o, operands):
			c.addFile(File{Word: o.Value, Effect: u.Entry.Effect})
		}
	}
}

// mayBeOperand reports whether an option's value may be an operand that matters.
func (u *usage) mayBeOperand(o option, operands []operand) bool {
	if o.Value.Splits || o.Value.Glob && o.End > o.Start+1 {
		return true // All but the first of its words would be operands.
	}
	// BSD's utilities read no options after the first operand.
	followsOperand := len(operands) > 0 && o.Start > operands[0].Index && o.End > o.Start+1
	return followsOperand && u.Entry == u.Program && u.Entry.Syntax == catalog.GNU && o.IsHarmless() && o.Value.mayLeaveDir()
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
		return read, o.mayLeaveDir()
	case catalog.InputThenOutput:
		return choose(i == 0, read, edited), true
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
	isStandardInput := f.Text == "-" && f.Effect == catalog.Reads
	if f.IsPipe || f.Readable() && (isStandardInput || !f.Removed && catalog.Has(catalog.Streams, f.Text)) {
		return
	}
	c.Files = append(c.Files, f)
}

// AlsoChanges returns the files that the command may change besides its Files: what cp and
// mv make if their destination is a folder, and an operand of git checkout if that is no
// branch. sure says that it does change them.
func (c *Command) AlsoChanges() (copies []Word, sure bool) {
	entry := c.usage.Entry
	if entry != nil && entry.MayChangeOperands {
		return wordsOf(c.usage.Operands), false
	}
	if entry == nil || entry.Operands != catalog.CopiedFiles && entry.Operands != catalog.MovedFiles || len(c.Files) < 2 {
		return nil, false
	}
	isDestination := func(f File) bool { return f.Effect == catalog.Edits && !f.Removed }
	at := slices.IndexFunc(c.Files, isDestination)
	if at < 0 {
		return nil, false
	}
	folder := c.Files[at]
	for _, source := range c.Files {
		if !isDestination(source) {
			copies = append(copies, folder.join(source.DropPrefix(len(source.Text)-len(lastName(source.Text)))))
		}
	}
	last := path.Base(folder.Text)
	sure = folder.Folder || len(copies) > 1 || strings.HasSuffix(folder.Text, "/") || last == "." || last == ".." || last == "~"
	return copies, sure
}

// lastName returns the end of a path from its last segment on.
func lastName(text string) string {
	return text[strings.LastIndexByte(strings.TrimRight(text, "/"), '/')+1:]
}
