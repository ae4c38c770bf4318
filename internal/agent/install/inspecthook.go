package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/rule/duration"
)

// inspectFile returns the problems of a hook that its own file shows.
func inspectFile(path string, kind agent.Kind) []string {
	in := &inspector{Inspection: Inspection{Kind: kind, Path: path}, program: kind.Program(), getenv: os.Getenv}
	in.checkFile()
	in.checkSwitches()
	return in.Problems
}

// checkFile finds our handlers in the agent's file, checks them and the file, and returns them.
func (in *inspector) checkFile() []entry {
	data, err := readFile(in.Path)
	if err != nil {
		in.report("The settings of %s cannot be read: %v. Mend that, and run %s.", in.program.Name, err, in.reinstall())
		return nil
	}
	if in.program.Install.Plugin != "" {
		in.checkPlugin(&plugin{path: in.Path, text: string(data)})
		return nil
	}
	doc, err := parseDocument(in.Path, data)
	if err != nil {
		// Without the hook, the file is none of our business.
		if in.IsInstalled = strings.Contains(strings.ReplaceAll(string(data), "\x00", ""), "grantbook"); in.IsInstalled {
			in.report("%s cannot read its settings, so the hook is off: %v. Mend the file.", in.program.Name, cause(err))
		}
		return nil
	}
	ours := slices.DeleteFunc(doc.entries(in.program.Events...), func(e entry) bool {
		_, runsHook := parseLine(e.line(), in.Kind, in.getenv)
		return !runsHook && !isOurs(e.line(), in.Kind)
	})
	if in.IsInstalled = len(ours) > 0; !in.IsInstalled {
		return nil
	}
	for _, e := range ours {
		in.lines = append(in.lines, e.line())
	}
	in.checkSyntax(doc)
	in.checkShape(doc)
	for _, event := range in.program.Events {
		in.checkEvent(event, slices.DeleteFunc(slices.Clone(ours), func(e entry) bool { return e.event != event }))
	}
	return ours
}

// checkSyntax reports what we can parse, but the agent cannot.
func (in *inspector) checkSyntax(doc *document) {
	p := in.program.Install
	if !p.ReadsComments && hasComments(&doc.root) {
		in.reportUnread("a comment")
	}
	if !p.ReadsTrailingCommas && hasTrailingComma(&doc.root) {
		in.reportUnread("a comma before a closing bracket")
	}
	if !p.ReadsByteOrderMark && doc.hasByteOrderMark {
		in.reportUnread("a byte order mark")
	}
}

// checkShape reports the keys and the types of handlers for which the agent ignores the whole file.
func (in *inspector) checkShape(doc *document) {
	p := in.program.Install
	for _, member := range members(&doc.root) {
		if p.OnlyKeys != nil && !slices.Contains(p.OnlyKeys, nameOf(member)) {
			in.reportUnread("the key " + strconv.Quote(nameOf(member)))
		}
	}
	for _, event := range members(doc.root.Find("/hooks")) {
		for _, e := range doc.entries(agent.Event(nameOf(event))) {
			if kind := textAt(e.value, "/type"); p.OnlyTypes != nil && !slices.Contains(p.OnlyTypes, kind) {
				in.reportUnread("a hook of the type " + strconv.Quote(kind))
			}
		}
	}
}

func (in *inspector) reportUnread(what string) {
	in.report("%s does not read %s while it has %s, so the hook is off. Remove that.", in.program.Name, in.Path, what)
}

// checkEvent checks our handlers for one event.
func (in *inspector) checkEvent(event agent.Event, ours []entry) {
	forAll := slices.DeleteFunc(slices.Clone(ours), func(e entry) bool { return !matchesAll(e.matcher) })
	switch {
	case len(ours) == 0:
		in.report("%s has no hook for %s in %s. Run %s.", in.program.Name, event, in.Path, in.reinstall())
	case len(forAll) == 0:
		in.reportHandler(ours[0], "has a matcher, so it misses some tools")
	case len(ours) > 1:
		in.report("%s has more than one hook that runs grantbook, so a call is judged twice. Remove all but one.", in.Path)
	}
	for _, e := range forAll {
		in.checkHandler(e)
	}
}

func (in *inspector) checkHandler(e entry) {
	p := in.program.Install
	timeout := p.DefaultTimeout
	if units, err := strconv.ParseFloat(cmp.Or(textAt(e.value, "/timeoutSec"), textAt(e.value, "/timeout")), 64); err == nil {
		timeout = time.Duration(min(units*float64(p.TimeoutUnit), 1<<62))
	}
	hook, _ := parseLine(e.line(), in.Kind, in.getenv)
	blocksOnFailure := strings.Contains(e.line(), "exit 2") || p.OnFailure != "" && textAt(e.value, "/onFailure") == p.OnFailure
	switch {
	case textAt(e.value, "/type") != "command":
		in.reportHandler(e, `does not have the type "command"`)
	case textAt(e.value, "/async") == "true", textAt(e.value, "/asyncRewake") == "true":
		in.reportHandler(e, "runs in the background, so it cannot stop a call")
	case textAt(e.value, "/if") != "":
		in.reportHandler(e, `has an "if", so it misses some calls`)
	case timeout < hook.longestRun():
		in.reportHandler(e, "times out after "+timeout.String()+", and a call that still waits may then run")
	case p.TimeoutUnit == time.Millisecond && timeout >= 1<<31*time.Millisecond:
		in.reportHandler(e, "has a timeout so long that it overflows, which ends the hook at once")
	case !blocksOnFailure:
		in.reportHandler(e, "lets a call run if grantbook crashes or is missing")
	}
}

// longestRun returns how long the hook may take before it refuses a call by itself.
func (h Hook) longestRun() time.Duration {
	const margin = 15 * time.Second // for a server to start, and to answer
	wait, _ := duration.Parse(h.Wait)
	if h.Wait == "" {
		wait = agent.DefaultWait
	}
	return min(wait, agent.MaxWait) + margin
}

func (in *inspector) reportHandler(e entry, fault string) {
	remedy := "Run " + in.reinstall()
	if !isOurs(e.line(), in.Kind) { // Install leaves a hook that the user wrote alone.
		remedy = "Remove it, and run " + in.reinstall()
	}
	in.report("The hook in %s %s. %s.", in.Path, fault, remedy)
}

// checkLine checks the program and the folder that a hook's line names.
func (in *inspector) checkLine(line string) {
	hook, ok := parseLine(line, in.Kind, in.getenv)
	if !ok {
		return // The user has made more of our line than one command.
	}
	switch {
	case in.lookPath(hook.Program) != "":
	case filepath.IsAbs(hook.Program) && exists(hook.Program):
		in.report("The hook of %s runs %s, which is not executable. Mend its mode, or run %s.", in.program.Name, hook.Program, in.reinstall())
	default:
		in.report("The hook of %s runs %s, which is not there. Run %s.", in.program.Name, hook.Program, in.reinstall())
	}
	if dir := cmp.Or(hook.Dir, defaultDir(in.getenv)); !isSamePath(dir, in.dir) {
		in.report("The hook of %s uses the folder %s, and not %s. To change that, run `grantbook install %s --dir %s`.",
			in.program.Name, dir, in.dir, in.Kind, Quote(in.dir))
	}
}
