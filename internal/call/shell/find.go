package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// findReader reads the arguments of find: its starting points, and then an expression.
type findReader struct {
	*walker
	command *Command
	args    []Word
	next    int

	vouched bool
	// filtered says that a test since the last -o picks some files out of the tree.
	filtered bool
	negated  bool // the word before was "!" or -not
}

// find describes a find command, and adds what its expression runs, writes and deletes.
func (w *walker) find(c *Command, program *catalog.Program) {
	c.Usage = Usage{Program: program, Entry: program}
	r := findReader{walker: w, command: c, args: c.Args(), vouched: true}
	r.readStartingPoints()
	for r.next < len(r.args) {
		r.readPrimary()
	}
	if r.vouched && c.Bare == c.Name {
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
		if word.mayBeOption() {
			r.vouched = false
		}
		r.command.files = append(r.command.files, file{Word: word, effect: catalog.Reads, folder: true})
	}
	if len(r.command.files) == 0 {
		r.command.files = append(r.command.files, workingDirectory)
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
	option := r.command.Usage.Entry.Option(word.Text)
	switch {
	case word.Readable() && catalog.Has("( ) ! ,", word.Text):
	case !word.Readable() || option == nil:
		r.vouched = false
	case option.Kind == catalog.CommandLine:
		r.readExec(strings.HasSuffix(option.Name, "dir"))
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
		r.vouched = false
	} else {
		r.args[r.next].IsValue = true
	}
	r.next++
	if option.Name == "-fprintf" { // Its second value is the format.
		r.next = min(r.next+1, len(r.args))
	}
	if option.Kind == catalog.WrittenFile {
		r.derivedWrite(r.command, r.next, value)
	}
	return value
}

// readExec lists the command of -exec and its kin, which ends at ";" or at "{} +".
func (r *findReader) readExec(inOtherDir bool) {
	rest := r.args[r.next:]
	end := 0
	for end < len(rest) && rest[end].Text != ";" && (end == 0 || rest[end].Text != "+" || rest[end-1].Text != "{}") {
		end++
	}
	r.next = min(r.next+end+1, len(r.args))
	if slices.ContainsFunc(rest[:end], func(word Word) bool { return word.Expanded && word.Plain < len(word.Text) }) {
		r.vouched = false // The word may be ";", and then the words after it are find's own.
	}
	if end == 0 {
		return
	}
	dirBefore := r.dir
	r.derive(r.command, r.next, func() {
		if inOtherDir {
			r.dir = lostDir
			r.movedByOption++
		}
		r.start(markPlaceholders(rest[:end], "{}", true))
	})
	r.dir = dirBefore
}

// addDeletion adds an action for each starting point. It is like a redirect there,
// except that it changes files which it does not name.
func (r *findReader) addDeletion() {
	r.vouched = false
	if r.command.DeletesTree || r.command.Deletes && r.filtered {
		return // The actions are there already.
	}
	r.command.Deletes, r.command.DeletesTree = true, !r.filtered
	for _, start := range r.command.files {
		if deletion := r.derivedWrite(r.command, r.next, start.Word); deletion != nil {
			deletion.Effect, deletion.Deletes = catalog.Runs, true
			deletion.files[0].removed = !r.filtered
		}
	}
}
