package reference

import (
	"maps"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// Programs returns the page of the known tools and programs.
func Programs() string {
	p := newPage("Known tools and programs", "internal/call/catalog")
	p.add("Each has an effect, which a [rule](../rules.md) names with `does`. Whatever is not known has the effect `run`. So has a\n" +
		"command with an option, a script or an assignment that is not known to be harmless. `grantbook why` says how one line is\n" +
		"read, and [the catalog](../../internal/call/catalog/doc.go) how to add an entry.")
	p.addTools()
	p.addPrograms()
	p.addSubcommands()
	p.add("## Assignments and paths",
		"These variables, and those that start with `LC_`, may be set for any command: "+codeList(catalog.HarmlessVariables)+".",
		"An allow knows a program by its bare name, or by that name in "+codeList(catalog.SystemDirs)+".")
	return p.String()
}

// The kinds of tools and programs, in the order of their rows.
const (
	readsFiles   = "`read`"
	readsService = "`read` of a service, which is in no folder"
	readsNothing = "`read` of nothing, such as a to-do list"
	edits        = "`edit`"
	runs         = "`run`"
	shells       = "That of their commands"
	unreadable   = "Their commands cannot be read"
	wrappers     = "That of the command that they start"
	delegators   = "They need an allow, and so does what they start"
	launchers    = "They need an allow, and what they start meets only denies and the floor"
)

var kinds = []string{readsFiles, readsService, readsNothing, edits, shells, unreadable, wrappers, delegators, launchers, runs}

func (p *page) addKinds(heading string, names map[string][]string) {
	rows := [][]string{{"Effect", heading}}
	for _, kind := range kinds {
		if len(names[kind]) > 0 {
			rows = append(rows, []string{kind, code(slices.Sorted(slices.Values(names[kind]))...)})
		}
	}
	p.addTable(rows)
}

func kindOfEffect(effect catalog.Effect, isService bool) string {
	switch {
	case effect == catalog.Reads && isService:
		return readsService
	case effect == catalog.Reads:
		return readsFiles
	case effect == catalog.Edits:
		return edits
	}
	return runs
}

func (p *page) addTools() {
	names := map[string][]string{}
	var prefixed []string
	for _, tool := range catalog.Tools() {
		kind := kindOfEffect(tool.Effect, tool.Reach == catalog.Service)
		switch {
		case tool.IsForeignShell || tool.Typed != "":
			kind = unreadable
		case tool.IsShell || tool.Calls != "":
			kind = shells
		case kind == readsFiles && tool.Reach == catalog.NoFile:
			kind = readsNothing
		}
		names[kind] = append(names[kind], strings.Fields(tool.Names)...)
		if tool.BehindPrefix {
			prefixed = append(prefixed, strings.Fields(tool.Names)...)
		}
	}
	p.add("## Tools")
	p.addKinds("Tools", names)
	p.add("These are also known after a prefix, as in `fs_read_file`, though an allow with `does` and the tool `*` does not cover\n" +
		"them there: " + code(prefixed...) + ".")
	p.add("These keys are read in every tool's arguments, in any letter case. A policy's `params` names others.")
	p.addTable([][]string{
		{"Holds", "Keys"},
		{"Paths", codeList(catalog.DefaultPaths)},
		{"Paths, beside another path or if the tool's name suggests files", codeList(catalog.EndpointKeys)},
		{"A URL", codeList(catalog.DefaultURLs)},
		{"A command, and further words of it", codeList(catalog.DefaultCommand + " " + catalog.DefaultArgs)},
		{"A request to leave the sandbox", codeList(catalog.EscapeKeys)},
		{`A value that "always" keeps`, codeList(catalog.DefaultPins) + ", and `query` if it is SQL"},
	})
}

// programs returns the entry of each program, in the order of their first names.
func programs() (all []*catalog.Program) {
	entries := catalog.Entries()
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if !strings.Contains(name, " ") {
			all = append(all, entries[name])
		}
	}
	return all
}

func kindOfProgram(program *catalog.Program) string {
	if program.Builtin == catalog.Eval || program.Builtin == catalog.Trap {
		return wrappers
	}
	switch program.Role {
	case catalog.ApplyPatch:
		return edits
	case catalog.HidesCode:
		return "" // These are the shell's own syntax, and have no one effect.
	case catalog.Wrapper, catalog.Shell, catalog.POSIXShell:
		return wrappers
	case catalog.Delegator:
		return delegators
	case catalog.Launcher:
		return launchers
	case catalog.ForeignShell:
		return unreadable
	}
	return kindOfEffect(program.Effect, program.Service)
}

func (p *page) addPrograms() {
	names := map[string][]string{}
	for _, program := range programs() {
		if len(harmlessSubcommands(program, catalog.Reads, catalog.Edits)) == 0 {
			kind := kindOfProgram(program)
			names[kind] = append(names[kind], strings.Fields(program.Names)...)
		}
	}
	p.add("## Programs", "This is the effect of a plain use. An option can raise it, as in `sed -i` and `rm -r`.")
	p.addKinds("Programs", names)
}

func (p *page) addSubcommands() {
	rows := [][]string{{"Program", "Subcommands that only read"}}
	for _, program := range programs() {
		reading, editing := harmlessSubcommands(program, catalog.Reads), harmlessSubcommands(program, catalog.Edits)
		cell := code(reading...)
		if hasManyServices(program) {
			cell = "In some of its services: " + code(readingVerbs(program)...)
		}
		if len(editing) > 0 {
			cell = strings.TrimPrefix(cell+". These edit: "+code(editing...), ". ")
		}
		if cell != "" {
			rows = append(rows, []string{codeList(program.Names), cell})
		}
	}
	p.add("## Programs with subcommands", "The other subcommands have the effect `run`. So have some of these in a use that changes something, as `git branch a` does.")
	p.addTable(rows)
}

// harmlessSubcommands returns those with one of the effects, as "log" or "stash {list,show}".
func harmlessSubcommands(program *catalog.Program, effects ...catalog.Effect) (found []string) {
	for i := range program.Subcommands {
		subcommand := &program.Subcommands[i]
		names := strings.Fields(subcommand.Names)
		if below := harmlessSubcommands(subcommand, effects...); len(below) > 0 {
			found = append(found, oneOf(names)+" "+oneOf(below))
		} else if slices.Contains(effects, subcommand.Effect) {
			found = append(found, names...)
		}
	}
	return found
}

// hasManyServices reports whether a program's subcommands are too many to list.
func hasManyServices(program *catalog.Program) bool {
	return catalog.Has("aws az gcloud", program.Names)
}

// readingVerbs returns the last word of each subcommand that only reads.
func readingVerbs(program *catalog.Program) (verbs []string) {
	for i := range program.Subcommands {
		subcommand := &program.Subcommands[i]
		if subcommand.Effect == catalog.Reads && subcommand.Subcommands == nil {
			verbs = append(verbs, strings.Fields(subcommand.Names)...)
		}
		verbs = append(verbs, readingVerbs(subcommand)...)
	}
	slices.Sort(verbs)
	return slices.Compact(verbs)
}

// oneOf writes a choice of words.
func oneOf(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	return "{" + strings.Join(words, ", ") + "}"
}
