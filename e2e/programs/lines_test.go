package programs

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// plainWords are operands and values. The paths are those of newFolder, and ./x is a program.
var plainWords = []string{
	"a.txt", "a.txt", "b.txt", "main.go", "sub", "sub/", "sub/.", "sub/c.txt", "new", "list", ".", "./x",
	"../outside", "../outside/secret.txt", "../outside/new", "1", "2", "one", "HEAD", "main", "", "-", "--",
}

// scriptParts are joined at random into the scripts of sed and awk.
var scriptParts = map[catalog.Language][]string{
	catalog.Sed: {
		"p", "p", "s/o/0/", "s/[/]/x/", "s|o|", "y/a/b/", "/one/", "1", "$", "!", "{", "}", ";", ";", "\n", "\n", " ", "#", "\\", "\\\n",
		":a", "b", "T", "a x", "a\\", "i", "c", "[", "]", "/", "g", "e", "e ./x", "w new", "W new", "r ../outside/secret.txt",
	},
	catalog.Awk: {
		"{print}", "1", "{print $1", "BEGIN{printf 1", "}", "}", ";", "\n", `"`, `"}"`, "/", "/;/", "#", `\`, "(", ")",
		`>"new"`, `|"./x"`, `BEGIN{system("./x")}`, `BEGIN{print 1>"new"}`,
	},
}

// A generator makes up arguments for one entry.
type generator struct {
	*rand.Rand
	entry *catalog.Program
	// options are the entry's, and others that the program may have.
	options []string
}

func (g generator) pick(from []string) string { return from[g.IntN(len(from))] }

// args returns a few options and operands. Half the time the options come first.
func (g generator) args() []string {
	var groups [][]string
	for range g.IntN(4) {
		groups = append(groups, g.option())
	}
	if g.entry.Language == catalog.Find {
		return slices.Concat([]string{g.pick(plainWords)}, slices.Concat(groups...))
	}
	if g.entry.Operands == catalog.PatternThenFiles {
		groups = append(groups, []string{g.script()})
	}
	// A program does most on a line that it accepts, so half the lines name only files that are there.
	operands := plainWords
	if g.IntN(2) == 0 {
		operands = []string{"a.txt", "b.txt", "main.go", "sub/c.txt"}
	}
	for range g.IntN(2 + g.IntN(3)) {
		groups = append(groups, []string{g.pick(operands)})
	}
	if g.IntN(2) == 0 {
		g.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	}
	return slices.Concat(groups...)
}

// option returns an option in one of its forms, perhaps with values.
func (g generator) option() []string {
	if len(g.options) == 0 {
		return nil
	}
	name := g.pick(g.options)
	known := g.entry.Option(name)
	switch other := g.pick(g.options); g.IntN(12) {
	case 0, 1:
		if len(name) == 2 && len(other) == 2 {
			name += other[1:]
		}
	case 2:
		name = name[:2+g.IntN(len(name)-1)]
	case 3:
		return []string{name + "=" + g.value()}
	case 4:
		return []string{name + g.value()}
	case 5:
		return []string{name, other}
	case 6:
		return []string{name, g.value(), g.value()}
	case 7:
		name = g.pick([]string{"+", "-", "--"}) + strings.TrimLeft(name, "-")
	}
	switch {
	case known == nil && g.IntN(2) == 0, known != nil && !known.TakesValue():
		return []string{name}
	case strings.HasPrefix(name, "--") && g.IntN(2) == 0:
		return []string{name + "=" + g.value()}
	}
	return []string{name, g.value()}
}

func (g generator) value() string {
	switch g.IntN(4) {
	case 0:
		return "1"
	case 1:
		return g.script()
	}
	return g.pick(plainWords)
}

func (g generator) script() string {
	parts := scriptParts[g.entry.Language]
	if parts == nil {
		return g.pick([]string{".", "one", g.pick(plainWords)})
	}
	var script strings.Builder
	for range 1 + g.IntN(1+g.IntN(7)) {
		script.WriteString(g.pick(parts))
	}
	return script.String()
}
