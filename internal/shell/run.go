package shell

import (
	"slices"
	"strings"
)

const whyProgram = "its program is not a literal word"

func (w *walker) program(words []Word) *Command {
	c := w.add(Run, words)
	c.Name, c.Bare = BaseName(words[0].Text), bareName(words[0].Text)
	return c
}

// run lists an argv, and whatever it runs in turn.
func (w *walker) run(words, inputs []Word) {
	if !words[0].Readable() {
		c := w.add(Unreadable, words)
		c.Why, c.inputs = whyProgram, inputs
		return
	}
	c := w.program(words)
	c.inputs = inputs
	switch roles[c.Name] {
	case plain:
	case launches:
		w.launch(c, launchers[c.Name])
	case finds:
		w.find(c)
	case isShell:
		w.shell(c)
	case sources:
		_, operands := SplitOptions(c.Args())
		c.ScriptUnseen = len(operands) == 0 || !operands[0].Readable() || IsStandardInput(operands[0].Text)
	case evals:
		w.eval(c)
	case traps:
		w.trap(c)
	case changesDir:
		w.changeDir(c)
	case setsVariables:
		w.setBy(c)
	case setsOptions:
		options := c.Args()
		if end := slices.IndexFunc(options, func(w Word) bool { return w.Text == "--" }); end >= 0 {
			options = options[:end]
		}
		w.exportAll = w.exportAll || exportsAll(options)
	case testsVariables:
		if slices.ContainsFunc(c.Args(), func(w Word) bool { return runsInSubscript(w.Text) }) {
			w.unreadable(c.String(), whyQuoted)
		}
	case hidesCode:
		if _, operands := SplitOptions(c.Args()); len(operands) > 0 {
			w.unreadable(c.String(), "it can assign or run code unseen")
		}
	}
}

// seeThrough makes c a wrapper, if it surely is the program that its name says.
func (w *walker) seeThrough(c *Command) {
	if c.Bare == c.Name {
		c.Kind = Wrapper
		w.mention(c.inputs)
	}
}

func (w *walker) launch(c *Command, l *launcher) {
	options, rest, ok := l.parse(c.Args())
	if ok && len(rest) <= l.operands && len(Known(rest)) == len(rest) {
		return // it is given no command
	}
	if !ok || len(Known(rest)) < l.operands {
		w.unreadable(c.String(), "its options cannot be read, so neither can the command that it runs")
		return
	}
	rest = rest[l.operands:]
	for l.assigns && len(rest) > 0 && rest[0].Readable() && (rest[0].Text == "-" || strings.Contains(rest[0].Text, "=")) {
		if name, _, ok := strings.Cut(rest[0].Text, "="); ok {
			w.set(name, rest[0].Text, true)
		}
		rest = rest[1:]
	}
	transparent, elsewhere, marker := !l.runner, false, ""
	for _, o := range options {
		if l.idle[o.name] {
			return
		}
		transparent = transparent && !l.files[o.name]
		elsewhere = elsewhere || l.chdir[o.name]
		if l.replace[o.name] {
			if marker = o.value; marker == "" {
				marker = "{}"
			}
		}
	}
	switch {
	case len(rest) == 0:
		return
	case marker != "":
		rest = fed(rest, marker)
	case l.feeds:
		rest = append(slices.Clip(rest), Unknown("…"))
	}
	if transparent {
		w.seeThrough(c)
	}
	w.inner(rest, elsewhere)
}

// inner lists a command that another one starts.
func (w *walker) inner(words []Word, elsewhere bool) {
	dir := w.dir
	if elsewhere {
		w.dir = lostDir
	}
	w.nested(func() { w.run(words, nil) })
	if elsewhere {
		w.dir = dir
	}
}

// fed returns words with each that holds marker made unreadable from there on.
func fed(words []Word, marker string) []Word {
	words = slices.Clone(words)
	for i, word := range words {
		if at := strings.Index(word.Text, marker); at >= 0 {
			words[i].Plain, words[i].Expanded = min(word.Plain, at), true
		}
	}
	return words
}

func (w *walker) find(c *Command) {
	for args := c.Args(); len(args) > 0; {
		action := args[0].Text
		if args = args[1:]; !findActions[action] {
			continue
		}
		end := 0
		for end < len(args) && args[end].Text != ";" && (end == 0 || args[end].Text != "+" || args[end-1].Text != "{}") {
			end++
		}
		if end > 0 {
			w.inner(fed(args[:end], "{}"), strings.HasSuffix(action, "dir"))
		}
		args = args[end:]
	}
}

// shell finds where sh or its kin gets its script.
func (w *walker) shell(c *Command) {
	args, letters, transparent := c.Args(), "", true
	for len(args) > 0 && args[0].Readable() && (args[0].IsOption() || strings.HasPrefix(args[0].Text, "+")) {
		text, values := args[0].Text, 0
		if args = args[1:]; text == "--" {
			break
		}
		switch {
		case shellIdleOptions[text]:
			return
		case shellFileOptions[text]:
			values, transparent = 1, false
		case strings.HasPrefix(text, "--"):
			if !shellLongFlags[text] {
				w.unreadable(c.String(), "its options cannot be read, so neither can its script")
				return
			}
		default:
			values = strings.Count(text, "o") + strings.Count(text, "O")
			for _, letter := range [...]string{"c", "s"} {
				if strings.Contains(text, letter) && !strings.Contains(letters, letter) {
					letters += letter
				}
			}
		}
		args = args[len(Known(args[:min(values, len(args))])):]
	}
	w.exportAll = w.exportAll || exportsAll(c.Words[1:len(c.Words)-len(args)])
	switch {
	case len(args) == 0:
		c.ScriptUnseen = true
	case !strings.Contains(letters, "c"):
		c.ScriptUnseen = letters != "" || !args[0].Readable() || IsStandardInput(args[0].Text)
	case !args[0].Readable() || args[0].Text == "-":
		w.unreadable(c.String(), "its script is not literal text")
	default:
		if c.ScriptUnseen = letters != "c"; transparent && !c.ScriptUnseen {
			w.seeThrough(c)
		}
		w.mention(args[1:])
		w.nested(func() { w.script(code(args[0])) })
	}
}

// code returns a word as the text that a shell is given to run. That shell
// expands a leading "~" even if it was quoted here.
func code(word Word) string {
	if strings.HasPrefix(word.Text, "./~") {
		return word.Text[2:]
	}
	return word.Text
}

func (w *walker) eval(c *Command) {
	args := c.Args()
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	if len(Known(args)) < len(args) {
		w.unreadable(c.String(), "its script is not literal text")
		return
	}
	if len(args) == 0 {
		return
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = code(arg)
	}
	w.seeThrough(c)
	w.nested(func() { w.script(strings.Join(texts, " ")) })
}

func (w *walker) trap(c *Command) {
	_, operands := SplitOptions(c.Args())
	switch {
	case len(operands) > 0 && !operands[0].Readable():
		w.unreadable(c.String(), "its script is not literal text")
	case len(operands) > 1 && operands[0].Text != "-":
		w.postponed(func() { w.script(code(operands[0])) })
	}
}
