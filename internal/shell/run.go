package shell

import (
	"cmp"
	"slices"
	"strings"
)

// addProgram adds a command whose first word is readable.
func (w *walker) addProgram(words []Word) *Command {
	c := w.add(Run, words)
	c.Name = BaseName(words[0].Text)
	c.Bare = bareName(words[0].Text)
	return c
}

// run lists an argv, and whatever it runs in turn.
func (w *walker) run(words, inputFiles []Word) {
	if !words[0].Readable() {
		c := w.add(Unreadable, words)
		c.Why = "its program is not a literal word"
		c.inputFiles = inputFiles
		return
	}
	c := w.addProgram(words)
	c.inputFiles = inputFiles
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
		w.assignByBuiltin(c)
	case setsOptions:
		options := c.Args()
		if end := slices.IndexFunc(options, func(w Word) bool { return w.Text == "--" }); end >= 0 {
			options = options[:end]
		}
		w.recordShellOptions(options)
	case testsVariables:
		if slices.ContainsFunc(c.Args(), func(w Word) bool { return hasCodeInSubscript(w.Text) }) {
			w.unreadable(c.String(), whyQuotedCode)
		}
	case hidesCode:
		if _, operands := SplitOptions(c.Args()); len(operands) > 0 {
			w.unreadable(c.String(), "it can assign or run code unseen")
		}
	}
}

// markWrapper makes c a wrapper, if it surely is the program that its name says.
func (w *walker) markWrapper(c *Command) {
	if c.Bare == c.Name {
		c.Kind = Wrapper
		w.mention(c.inputFiles)
	}
}

// launch lists the command that a launcher such as env or sudo starts.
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
			w.recordAssignment(name, rest[0].Text, true)
		}
		rest = rest[1:]
	}
	isWrapper := !l.runner
	elsewhere := false
	placeholder := ""
	for _, o := range options {
		if l.idle[o.name] {
			return
		}
		isWrapper = isWrapper && !l.files[o.name]
		elsewhere = elsewhere || l.chdir[o.name]
		if l.replace[o.name] {
			placeholder = cmp.Or(o.value, "{}")
		}
	}
	switch {
	case len(rest) == 0:
		return
	case placeholder != "":
		rest = markPlaceholders(rest, placeholder)
	case l.addsWords:
		rest = append(slices.Clip(rest), Unknown("…"))
	}
	if isWrapper {
		w.markWrapper(c)
	}
	w.innerCommand(rest, elsewhere)
}

// innerCommand lists a command that another one starts. elsewhere says that it
// runs in some other directory.
func (w *walker) innerCommand(words []Word, elsewhere bool) {
	dir := w.dir
	if elsewhere {
		w.dir = unknownDir
	}
	w.nested(func() { w.run(words, nil) })
	if elsewhere {
		w.dir = dir
	}
}

// markPlaceholders returns a copy of words in which each word is unreadable from
// the placeholder on, because xargs or find puts unknown text there.
func markPlaceholders(words []Word, placeholder string) []Word {
	words = slices.Clone(words)
	for i, word := range words {
		if at := strings.Index(word.Text, placeholder); at >= 0 {
			words[i].Plain = min(word.Plain, at)
			words[i].Expanded = true
		}
	}
	return words
}

// find lists the commands that find starts with -exec and similar actions.
func (w *walker) find(c *Command) {
	for args := c.Args(); len(args) > 0; {
		action := args[0].Text
		args = args[1:]
		if !findActions[action] {
			continue
		}
		end := 0
		for end < len(args) && args[end].Text != ";" && (end == 0 || args[end].Text != "+" || args[end-1].Text != "{}") {
			end++
		}
		if end > 0 {
			w.innerCommand(markPlaceholders(args[:end], "{}"), strings.HasSuffix(action, "dir"))
		}
		args = args[end:]
	}
}

// shell finds where a shell such as sh gets its script.
func (w *walker) shell(c *Command) {
	args := c.Args()
	letters := "" // which of the options -c and -s are given
	isWrapper := true
	for len(args) > 0 && args[0].Readable() && (args[0].IsOption() || strings.HasPrefix(args[0].Text, "+")) {
		text := args[0].Text
		args = args[1:]
		if text == "--" {
			break
		}
		values := 0 // how many of the next words belong to this option
		switch {
		case shellIdleOptions[text]:
			return
		case shellFileOptions[text]:
			values = 1
			isWrapper = false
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
	w.recordShellOptions(c.Words[1 : len(c.Words)-len(args)])
	switch {
	case len(args) == 0:
		c.ScriptUnseen = true
	case !strings.Contains(letters, "c"):
		c.ScriptUnseen = letters != "" || !args[0].Readable() || IsStandardInput(args[0].Text)
	case !args[0].Readable() || args[0].Text == "-":
		w.unreadable(c.String(), "its script is not literal text")
	default:
		c.ScriptUnseen = letters != "c"
		if isWrapper && !c.ScriptUnseen {
			w.markWrapper(c)
		}
		w.mention(args[1:])
		w.nested(func() { w.script(scriptText(args[0])) })
	}
}

// scriptText returns a word as the text that a shell is given to run. That shell
// expands a leading "~" even if it was quoted here.
func scriptText(word Word) string {
	if strings.HasPrefix(word.Text, "./~") {
		return word.Text[2:]
	}
	return word.Text
}

// eval walks the arguments of eval, joined into one script.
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
		texts[i] = scriptText(arg)
	}
	w.markWrapper(c)
	w.nested(func() { w.script(strings.Join(texts, " ")) })
}

// trap walks the script that trap sets to run on a signal.
func (w *walker) trap(c *Command) {
	_, operands := SplitOptions(c.Args())
	switch {
	case len(operands) > 0 && !operands[0].Readable():
		w.unreadable(c.String(), "its script is not literal text")
	case len(operands) > 1 && operands[0].Text != "-":
		w.deferredBody(func() { w.script(scriptText(operands[0])) })
	}
}
