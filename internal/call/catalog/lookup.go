package catalog

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// tables holds every entry, by the file that it is in.
var tables = [][]Program{
	shellPrograms, secretPrograms, wrapperPrograms, launcherPrograms, privilegedPrograms, languagePrograms,
	textPrograms, searchPrograms, listingPrograms, filePrograms, archivePrograms,
	systemPrograms, sessionPrograms, packagePrograms, networkPrograms,
	gitPrograms, githubPrograms,
	goPrograms, rustPrograms, jvmPrograms, dotnetPrograms, rubyPrograms, buildPrograms, interpreterPrograms,
	javaScriptPrograms, javaScriptPackagePrograms, javaScriptToolPrograms, pythonPrograms, pythonPackagePrograms,
	dockerPrograms, kubernetesPrograms, terraformPrograms, awsPrograms, gcloudPrograms, azurePrograms,
}

// programsByName indexes each entry when it is first used, so that a command which
// judges one call does not pay for the whole table.
var programsByName = sync.OnceValue(func() map[string]func() *Program {
	byName := map[string]func() *Program{}
	for _, table := range tables {
		for i := range table {
			indexed := sync.OnceValue(func() *Program { return table[i].indexed(nil) })
			for name := range strings.FieldsSeq(table[i].Names) {
				byName[name] = indexed
			}
		}
	}
	return byName
})

// Entries returns the entry of every program and subcommand, for the tests that go through
// them all. The key is the words that lead to it, with each entry's first name: "git stash drop".
func Entries() map[string]*Program {
	entries := map[string]*Program{}
	var add func(prefix string, p *Program)
	add = func(prefix string, p *Program) {
		name := prefix + strings.Fields(p.Names)[0]
		entries[name] = p
		for _, subcommand := range p.subcommands {
			add(name+" ", subcommand)
		}
	}
	for _, entry := range programsByName() {
		add("", entry())
	}
	return entries
}

// indexed returns a copy of an entry that is ready for lookups.
func (p Program) indexed(parent *Program) *Program {
	p.parent = parent
	if p.Effect == 0 {
		p.Effect = Runs
	}
	p.UnsafeValues = slices.Clone(p.UnsafeValues)
	for i, value := range p.UnsafeValues {
		p.UnsafeValues[i].compiled = regexp.MustCompile(value.Pattern)
	}
	if parent != nil {
		p.Syntax, p.Order, p.ShortValue = parent.Syntax, parent.Order, parent.ShortValue
		p.UnsafeValues = append(p.UnsafeValues, parent.UnsafeValues...)
	}
	p.indexOptions()
	p.subcommands = map[string]*Program{}
	for _, entry := range p.Subcommands {
		subcommand := entry.indexed(&p)
		for name := range strings.FieldsSeq(entry.Names) {
			p.subcommands[name] = subcommand
		}
	}
	return &p
}

// LookupProgram returns the entry for a program's base name in lower case, or nil.
func LookupProgram(name string) *Program {
	if entry := programsByName()[name]; entry != nil {
		return entry()
	}
	// A version follows the name in python3.12, and a variant in mkfs.ext4.
	family, _, _ := strings.Cut(name, ".")
	entry := programsByName()[strings.TrimRight(family, "0123456789")]
	if entry == nil || !entry().Versioned {
		return nil
	}
	if isVersion := strings.Trim(name[len(family):], ".0123456789") == ""; !isVersion && len(entry().Dangers) == 0 {
		return nil // This is a script such as python.sh.
	}
	return entry()
}

// Subcommand returns the entry for one of the program's subcommands, or nil.
func (p *Program) Subcommand(name string) *Program {
	if subcommand := p.subcommands[name]; subcommand != nil {
		return subcommand
	}
	for pattern, subcommand := range p.EachSubcommand() {
		if prefix, isPattern := strings.CutSuffix(pattern, "*"); isPattern && strings.HasPrefix(name, prefix) {
			return subcommand
		}
	}
	return nil
}

// EachSubcommand yields each name of a subcommand with its entry, in the order of the table.
func (p *Program) EachSubcommand() iter.Seq2[string, *Program] {
	return func(yield func(string, *Program) bool) {
		for i := range p.Subcommands {
			for name := range strings.FieldsSeq(p.Subcommands[i].Names) {
				if !yield(name, p.subcommands[name]) {
					return
				}
			}
		}
	}
}

// Has reports whether a list with spaces between its names has a name.
// It searches the text, which is several times as fast as splitting it.
func Has(list, name string) bool {
	isGap := func(i int) bool { return i < 0 || i == len(list) || list[i] <= ' ' }
	for from := 0; name != ""; {
		at := strings.Index(list[from:], name)
		if at < 0 {
			break
		}
		if at += from; isGap(at-1) && isGap(at+len(name)) {
			return !strings.ContainsFunc(name, unicode.IsSpace)
		}
		from = at + 1
	}
	return false
}
