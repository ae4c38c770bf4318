package argv

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/patch"
	"github.com/grantbook/grantbook/internal/call/wildcard"
)

// A Step is something that a command does besides its own work.
type Step struct {
	// Exactly one of these four is set.
	Command    *Command // a command that it starts
	Script     *Script  // text that it gives to a new shell
	Write      *File    // a file that it writes or removes
	Unreadable string   // why it may run anything

	// OptionEnd is set if the step comes from an option, and counts the arguments up to
	// the end of that. The step needs its own allow, or one that names the option.
	OptionEnd int
	// Launched says that the allow for a launcher such as npx covers the step too.
	Launched bool
	// Remote says that the step runs in a container, among other files.
	Remote bool
	// SharesWords says that the step's Command ends in the same words as the outer one.
	SharesWords bool
	// Elsewhere says that the step runs in a directory that is not known.
	Elsewhere bool
	// DeletesBelow says that the Write deletes files in a folder without naming them.
	DeletesBelow bool
}

// A Script is text for a shell.
type Script struct {
	Text    string
	Args    []Word // its $0, $1 and so on
	IsPOSIX bool   // the shell is sh, which may lack Bash's extensions
}

func (c *Command) addStep(step Step) { c.Steps = append(c.Steps, step) }

func (c *Command) addUnreadable(why string) { c.addStep(Step{Unreadable: why}) }

// readOptionSteps adds what the options write and run, and where they move the command.
func (c *Command) readOptionSteps() {
	for _, o := range c.usage.Options {
		switch {
		case o.Kind == catalog.Chdir && o.HasValue:
			c.Chdirs = append(c.Chdirs, o.Value)
		case o.Kind == catalog.Chdir || o.Elsewhere:
			c.Chdirs = append(c.Chdirs, Unknown("…"))
		case o.Kind == catalog.WritesHere && c.usage.Entry.Operands == catalog.URLs:
			c.addDownloads(o.End)
		case o.Kind == catalog.WritesHere, o.Kind == catalog.WrittenFile && !o.HasValue:
			c.addWrite(o.End, File{Word: Literal(".")})
		case o.Piped && (o.Value.Plain == 0 || strings.ContainsAny(o.Value.Text[:1], "|!")):
			c.addOptionScript(o.End, o.Value.DropPrefix(min(1, o.Value.Plain)))
		case o.Kind == catalog.WrittenFile && o.Value.Text == "-" && c.usage.Entry.Effect == catalog.Runs:
			// To curl this is standard output. To sort and gofmt it is a file, so they are not spared.
		case o.Kind == catalog.WrittenFile:
			c.addWrite(o.End, File{Word: o.Value})
		case o.Kind == catalog.CommandLine && o.HasValue && !o.Line:
			c.addOptionScript(o.End, o.Value)
		case o.Kind == catalog.CommandLine && !o.HasValue && o.Attached:
			c.addStep(Step{OptionEnd: o.End, Unreadable: "its option " + o.Name + " runs a program that the line does not name"})
		case o.Kind == catalog.Config:
			c.addGitSetting(o.End, o.Value)
		case o.Kind == catalog.RunsUnseen:
			c.addStep(Step{OptionEnd: o.End, Unreadable: "its option " + o.Name + " runs code that cannot be read"})
		}
	}
}

// addWrite adds the writing of a file by the option that ends at an argument.
func (c *Command) addWrite(optionEnd int, f File) {
	f.Effect = catalog.Edits
	if !f.isOnlyStream() {
		c.addStep(Step{OptionEnd: optionEnd, Write: &f})
	}
}

// addOptionScript adds the command line in an option's value.
func (c *Command) addOptionScript(optionEnd int, line Word) {
	switch {
	case !line.Readable():
		c.addStep(Step{OptionEnd: optionEnd, Unreadable: "what its option runs is not literal text"})
	case line.Text != "":
		// The program adds words of its own, such as the name of a file.
		c.addStep(Step{OptionEnd: optionEnd, Script: &Script{Text: JoinScript(line) + ` "$@"`, IsPOSIX: true}})
	}
}

// addGitSetting adds what the key=value of git -c runs.
func (c *Command) addGitSetting(optionEnd int, setting Word) {
	key, _, _ := strings.Cut(setting.Text, "=")
	value := setting.DropPrefix(min(len(key)+1, len(setting.Text)))
	switch {
	case hasGitKey(catalog.GitHarmlessKeys, setting):
	case hasGitKey(catalog.GitPagerKeys, setting) && value.Readable() && value.Text != "":
		// A pager reads its standard input, so unlike an editor it is given no file's name.
		c.addStep(Step{OptionEnd: optionEnd, Script: &Script{Text: JoinScript(value), IsPOSIX: true}})
	case hasGitKey(catalog.GitProgramKeys, setting):
		c.addOptionScript(optionEnd, value)
	default:
		c.addStep(Step{OptionEnd: optionEnd, Unreadable: "its setting may make git do anything"})
	}
}

// hasGitKey reports whether a word surely starts with one of a list of keys.
func hasGitKey(patterns string, setting Word) bool {
	key, _, _ := strings.Cut(setting.Text, "=")
	if len(key) > setting.Plain || setting.MayBeSeveral() {
		return false
	}
	key = strings.ToLower(key)
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool { return wildcard.Parse(pattern).Matches(key) })
}

// readRole does what a program needs beyond a look at its options.
func (c *Command) readRole() {
	switch c.usage.Entry.Role {
	case catalog.NoRole:
		c.launchFromProgram()
	case catalog.Wrapper, catalog.Delegator:
		c.wrap()
	case catalog.Launcher:
		c.launch()
	case catalog.Shell, catalog.POSIXShell:
		c.readShell()
	case catalog.ForeignShell:
		c.readForeignShell()
	case catalog.Source:
		operands := c.usage.Operands
		c.ScriptUnseen = len(operands) == 0 || !operands[0].Readable() || isStandardInput(operands[0].Text)
	case catalog.SetOptions:
		c.readShellSettings(beforeDashes(c.Args()))
	case catalog.HidesCode:
		if len(c.usage.Operands) > 0 {
			c.addUnreadable("it can assign or run code unseen")
		}
	case catalog.ApplyPatch:
		c.readPatch()
	}
}

// readPatch adds a write for each file of the patch in an argument or a here-document.
func (c *Command) readPatch() {
	text, end := c.Input.Text, max(1, len(c.Args()))
	if len(c.Args()) == 1 {
		text = &c.Args()[0]
	}
	var files []patch.File
	isPatch := false
	if text != nil && text.Readable() && len(c.Args()) <= 1 {
		files, isPatch = patch.Files(text.Text)
	}
	c.IsWrapper = isPatch && c.IsGenuine()
	if !isPatch {
		c.addUnreadable("it is not given a patch as literal text")
		files = append(files, patch.File{})
	}
	for _, f := range files {
		target := Literal(f.Path)
		if f.Path == "" {
			target = Unknown("…")
		}
		c.addWrite(end, File{Word: target, Removed: f.Removed})
	}
}

// readAssignedVariables finds the variables that a builtin such as read assigns.
func (c *Command) readAssignedVariables() {
	u, sets := &c.usage, c.usage.Entry.Sets
	if sets == (catalog.Variables{}) {
		return
	}
	firstMayBeOption := len(c.Args()) > 0 && c.Args()[0].MayBeOption()
	switch {
	case sets.End > 0 && u.hasDoubtfulOption():
		c.addUnreadable("its options cannot be read, and may assign or run code")
		return
	case c.Name == "printf" && firstMayBeOption:
		c.addUnreadable(`its format may be "-v", which assigns`)
		return
	}
	for _, o := range u.Options {
		// The options of a builtin end at its first operand.
		if o.Name == sets.Option && o.HasValue && (len(u.Operands) == 0 || o.Start < u.Operands[0].Index) {
			c.Assigns = append(c.Assigns, Assignment{Name: o.Value.Text})
		}
	}
	for _, variable := range u.Operands[min(sets.First, len(u.Operands)):min(sets.End, len(u.Operands))] {
		c.Assigns = append(c.Assigns, Assignment{Name: variable.Text})
	}
}
