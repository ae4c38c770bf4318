package argv

import (
	"path"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// findReader reads the arguments of find: its starting points, and then an expression.
type findReader struct {
	command *Command
	args    []Word
	next    int

	onlyReads bool
	// filtered says that a test since the last -o picks some files out of the tree.
	filtered bool
	negated  bool // the word before was "!" or -not
	deletes  bool // a -delete has been read
}

// readFind reads a find command, and adds what its expression runs, writes and deletes.
func (c *Command) readFind(program *catalog.Program) {
	c.usage = usage{Program: program, Entry: program}
	r := findReader{command: c, args: c.Args(), onlyReads: true}
	r.readStartingPoints()
	for r.next < len(r.args) {
		r.readPrimary()
	}
	if r.onlyReads && c.IsGenuine() {
		c.Effect = catalog.Reads
	}
}

func (r *findReader) readStartingPoints() {
	for r.next < len(r.args) && catalog.Has("-H -L -P -E -X -s -x -d", r.args[r.next].Text) {
		r.next++
	}
	for ; r.next < len(r.args); r.next++ {
		word := r.args[r.next]
		if word.IsOption() || word.Text == "(" || word.Text == "!" {
			break
		}
		if word.MayBeOption() {
			r.onlyReads = false
		}
		r.command.Files = append(r.command.Files, File{Word: word, Effect: catalog.Reads, Folder: true})
	}
	if len(r.command.Files) == 0 {
		r.command.Files = append(r.command.Files, workingDirectory)
	}
}

// readPrimary reads one operator, test or action, with its values.
func (r *findReader) readPrimary() {
	word, negated := r.args[r.next], r.negated
	r.next++
	r.negated = word.Text == "!" || word.Text == "-not"
	if catalog.Has("-o -or ,", word.Text) {
		r.filtered = false
	}
	option := r.command.usage.Entry.Option(word.Text)
	switch {
	case word.Readable() && catalog.Has("( ) ! ,", word.Text):
	case !word.Readable() || option == nil:
		r.onlyReads = false
	case option.Kind == catalog.CommandLine:
		r.readExec(option.Name)
	case option.Name == "-delete":
		r.addDeletion()
	case option.TakesValue() && r.next < len(r.args):
		value := r.readValue(option)
		if catalog.Has(catalog.FindFilters, option.Name) && !negated && strings.Trim(value.Text, ".*/") != "" {
			// A filter that picks out .git spares nothing that matters.
			r.filtered = r.filtered || !strings.EqualFold(path.Base(strings.TrimSuffix(value.Text, "/*")), ".git")
		}
	}
}

func (r *findReader) readValue(option *catalog.Option) Word {
	value := r.args[r.next]
	if value.Splits {
		r.onlyReads = false
	} else {
		r.args[r.next].IsValue = true
	}
	r.next++
	if option.Name == "-fprintf" { // Its second value is the format.
		r.next = min(r.next+1, len(r.args))
	}
	if option.Kind == catalog.WrittenFile {
		r.command.addWrite(r.next, File{Word: value})
	}
	return value
}

// commandLength counts the words of the command after -exec or its kin, which ends at ";".
// Except with -ok, it also ends at "{} +".
func commandLength(action string, words []Word) int {
	for i, w := range words {
		if w.Text == ";" || w.Text == "+" && i > 0 && words[i-1].Text == "{}" && !strings.HasPrefix(action, "-ok") {
			return i
		}
	}
	return len(words)
}

// readExec adds that command.
func (r *findReader) readExec(name string) {
	rest := r.args[r.next:]
	end := commandLength(name, rest)
	for i, word := range rest[:end] {
		// BSD's find looks only at the first character. If the command ends here, the
		// words after it are find's own.
		endsInBSD := strings.HasPrefix(word.Text, ";") || strings.HasPrefix(word.Text, "+") && i > 0 && rest[i-1].Text == "{}"
		if endsInBSD || word.Expanded && word.Plain < len(word.Text) {
			r.onlyReads = false
		}
	}
	r.next = min(r.next+end+1, len(r.args))
	if end == 0 {
		return
	}
	words, inOtherDir := rest[:end], strings.HasSuffix(name, "dir")
	if r.onlyReads && !inOtherDir {
		words = fillPlaceholders(words, "{}", r.command.below(r.command.foundNames(), paths.FindAll))
	}
	step := r.command.readInner(markPlaceholders(words, "{}", true), false)
	step.OptionEnd, step.Elsewhere = r.next, inOtherDir
	r.command.addStep(step)
}

// addDeletion adds a step for each starting point.
func (r *findReader) addDeletion() {
	c := r.command
	r.onlyReads = false
	if len(c.Dangers) > 0 || r.deletes && r.filtered {
		return // The steps are there already.
	}
	r.deletes = true
	if !r.filtered {
		c.addDangersOf(c.usage.Entry)
	}
	for _, start := range c.Files {
		deleted := &File{Word: start.Word, Effect: catalog.Edits, Removed: !r.filtered}
		c.addStep(Step{OptionEnd: r.next, Write: deleted, DeletesBelow: true})
	}
}
