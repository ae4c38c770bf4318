package shell

import (
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// appendFile is AppendNamed for a file, and marks what is removed with all below it.
func (c *Command) appendFile(names []paths.Path, f file) []paths.Path {
	for _, word := range f.alternatives() {
		first := len(names)
		names = c.AppendNamed(names, word)
		if !f.removed {
			continue
		}
		// Removing all that is in a directory counts as removing the directory. Any other
		// glob leaves some of it, and removes only what it spells.
		_, rest := word.Split()
		for i := first; i < len(names); i++ {
			names[i].Moved = rest == "" || word.IsEverything() || names[i].Glob
		}
	}
	return names
}

// Removed returns the paths that a word would name if the command removed it. Those
// that would go with all below them are marked as Moved.
func (c *Command) Removed(word Word) []paths.Path {
	return c.appendFile(nil, file{Word: word, removed: true})
}

// Changed returns the paths that the command is known to write or remove, as a deny
// reads them. maybe holds those that it writes only if its destination is a folder, or if
// a word is a file and not a branch.
func (c *Command) Changed() (sure, maybe []paths.Path) {
	for _, f := range c.files {
		if f.effect == catalog.Edits {
			sure = c.appendFile(sure, f)
		}
	}
	copies, intoFolder := c.copiesInFolder()
	if entry := c.Usage.Entry; entry != nil && entry.MayChangeOperands {
		copies = operandWords(c.Usage.Operands)
	}
	for _, word := range copies {
		maybe = c.AppendNamed(maybe, word)
	}
	if intoFolder {
		return append(sure, maybe...), nil
	}
	return sure, maybe
}
