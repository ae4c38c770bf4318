package shell

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/patch"
	"github.com/grantbook/grantbook/internal/call/wildcard"
)

// An option that writes a file or runs a program is an action of its own, which
// needs its own allow. Such a command is derived from the one that has the option,
// and an allow that spells the option out covers both.

// optionActions adds the commands that derive from c's options.
func (w *walker) optionActions(c *Command) {
	for _, o := range c.Usage.Options {
		switch o.Kind {
		case catalog.WrittenFile:
			if o.HasValue && o.Value.Text != "-" {
				w.derivedWrite(c, o.End, o.Value)
			} else if !o.HasValue {
				w.derivedWrite(c, o.End, Literal("."))
			}
		case catalog.WritesHere:
			w.derivedWrite(c, o.End, Literal("."))
		case catalog.CommandLine:
			if o.HasValue && !o.Line {
				w.derive(c, o.End, func() { w.optionCommand(c, o.Value) })
			} else if !o.HasValue && o.Attached {
				w.derive(c, o.End, func() { w.unreadable(c.String(), "its option "+o.Name+" runs a program that the line does not name") })
			}
		case catalog.Config:
			w.derive(c, o.End, func() { w.gitSetting(c, o.Value) })
		case catalog.RunsUnseen:
			w.derive(c, o.End, func() { w.unreadable(c.String(), "its option "+o.Name+" runs code that cannot be read") })
		default:
		}
	}
}

// derive calls walk to add the commands that come from c's arguments up to end. In
// "uv run pytest --junitxml=a" the write comes from pytest, which needs no allow because
// it is launched. The write does need one, so its origin is uv.
func (w *walker) derive(c *Command, end int, walk func()) {
	outer := w.callers
	if w.origin.Command == nil {
		w.origin = Origin{Command: c, ArgsAfter: len(c.Args()) - end}
		if w.launcher != nil {
			// The allow is for the launcher, whose last words these are.
			w.origin.Command = w.launcher
			w.launched, w.launcher = false, nil
		}
	}
	w.nested(walk)
	w.callers = outer
}

// derivedWrite adds the writing of a file, and returns it. It returns nil if the word
// names no file.
func (w *walker) derivedWrite(c *Command, end int, target Word) (write *Command) {
	if target.IsPipe || target.Readable() && catalog.Has(catalog.Streams, target.Text) {
		return nil
	}
	w.derive(c, end, func() { write = w.addRedirect(target) })
	return write
}

// optionCommand walks the command line in an option's value.
func (w *walker) optionCommand(c *Command, line Word) {
	if !line.Readable() {
		w.unreadable(c.String(), "what its option runs is not literal text")
		return
	}
	if line.Text != "" {
		// The program adds words of its own, such as the name of a file.
		w.childScript(scriptText(line) + ` "$@"`)
	}
}

// gitSetting walks the key=value of git -c.
func (w *walker) gitSetting(c *Command, setting Word) {
	switch {
	case hasGitKey(catalog.GitHarmlessKeys, setting):
	case hasGitKey(catalog.GitProgramKeys, setting):
		key, _, _ := strings.Cut(setting.Text, "=")
		w.optionCommand(c, setting.dropPrefix(min(len(key)+1, len(setting.Text))))
	default:
		w.unreadable(c.String(), "its setting may make git do anything")
	}
}

// hasGitKey reports whether a word surely starts with one of a list of keys.
func hasGitKey(patterns string, setting Word) bool {
	key, _, _ := strings.Cut(setting.Text, "=")
	if len(key) > setting.Plain || setting.mayBeSeveral() {
		return false
	}
	key = strings.ToLower(key)
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool { return wildcard.Parse(pattern).Matches(key) })
}

// MayRunLater reports whether a word may be a key of git's settings that makes git
// run a program.
func MayRunLater(key Word) bool {
	return !key.Readable() || hasGitKey(catalog.GitProgramKeys, key) || hasGitKey(catalog.GitCodeKeys, key)
}

// applyPatch adds a write for each file of the patch in an argument or a here-document.
func (w *walker) applyPatch(c *Command) {
	text, end := w.document, len(c.Args())
	if len(c.Args()) == 1 {
		text = &c.Args()[0]
	}
	var files []patch.File
	isPatch := false
	if text != nil && text.Readable() && len(c.Args()) <= 1 {
		files, isPatch = patch.Files(text.Text)
	}
	if isPatch {
		w.markWrapper(c)
	} else {
		w.unreadable(c.String(), "it is not given a patch as literal text")
		files = append(files, patch.File{})
	}
	for _, f := range files {
		target := Literal(f.Path)
		if f.Path == "" {
			target = Unknown("…")
		}
		if write := w.derivedWrite(c, end, target); write != nil {
			write.files[0].removed = f.Removed
		}
	}
}
