package argv

import (
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// markFiles adds to the command's Files what its entry says about all of them.
func (c *Command) markFiles() {
	entry := c.usage.Entry
	namesOnly := entry.NamesOnly || c.usage.has(entry.NamesOnlyWith)
	for i := range c.Files {
		f := &c.Files[i]
		// Git reads a repository's own files, whatever else is in its folder.
		f.NameOnly = namesOnly && !c.isOptionValue(f.Word) || f.IsWorkingDir() && entry.Operands == catalog.Revisions
		f.StaysInRepository = entry.Operands == catalog.Revisions && entry.Effect == catalog.Runs && f.Effect == catalog.Reads
		f.MayBeField = c.mayBeField(f.Word)
		f.IsInHistory = entry.ReadsHistory && f.Effect == catalog.Reads && !c.isOptionValue(f.Word)
		f.FollowsLinks = f.Effect == catalog.Reads && c.usage.hasOption(func(o option) bool { return o.FollowsLinks })
		f.Folder = f.Folder || f.Effect == catalog.Reads && c.usage.hasOption(func(o option) bool { return o.Recursive }) && !c.isOptionValue(f.Word)
		// Editing includes deleting the files that are named one by one, but not what a
		// pattern or a search happens to find.
		deletesByPattern := f.Glob && f.Removed && entry.Operands == catalog.RemovedFiles
		if deletesByPattern || f.Effect == catalog.Edits && f.Search != paths.ShellGlob {
			c.Effect = catalog.Runs
		}
	}
}

func (c *Command) isOptionValue(w Word) bool {
	return c.usage.hasOption(func(o option) bool { return o.HasValue && o.Value == w })
}

// fieldStart matches the start of .a.b, .[0] or "." alone, but not that of a path such as ../a.
var fieldStart = lazyRegexp(`^\.([\w\[ ]|$)`)

// mayBeField reports whether a word may select a field of a document, as in "yq .env a.yaml".
func (c *Command) mayBeField(word Word) bool {
	return c.usage.Entry.MayTakeField && c.IsGenuine() && word.Readable() && !word.IsValue && fieldStart().MatchString(word.Text)
}
