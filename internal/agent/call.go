package agent

import (
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// addedDirKey is the argument that is added to say where a command or a patch runs.
const addedDirKey = "cwd"

// Call returns the payload's call for a policy with the given root. A policy measures
// relative paths from its root, but the agent from its working directory, so where the
// two differ the arguments are changed to say what the agent will do.
//
// respell may give an absolute path another name, such as one without a symbolic link.
func (p *Payload) Call(root string, respell func(path string) string) grantbook.Call {
	entry, traits := p.entry(), traitsOf[p.Kind]
	at := locator{dir: p.Dir, root: root, respell: respell}
	args := p.inputWithEscape()
	if p.isMCP() {
		// The server has a working directory of its own, which no payload shows.
		return grantbook.Call{Tool: p.Tool, Arguments: args.marshal()}
	}
	args = args.mapTexts(strings.Fields(catalog.DefaultPaths+" "+entry.Paths), at.path)
	args = args.mapTexts(strings.Fields(entry.Globs), at.pattern)
	// A policy reads the command of a tool that it does not know as a shell line.
	mayBeShell := entry.IsShell || entry.Names == ""
	hasCommand := !args.lacks("command") || !args.lacks("cmd")
	switch {
	case entry.IsPatch:
		args = args.mapTexts(strings.Fields(catalog.PatchKeys), at.patch)
		args = at.addDir(args, "")
	case mayBeShell && hasCommand:
		args = at.addDir(args, traits.shellDirKey)
		if runtime.GOOS == "windows" && traits.powerShellOnWindows {
			args = args.with(catalog.ShellKey, "powershell")
		}
	case entry.Reach == catalog.ItsRoot:
		args = at.addDir(args, traits.searchDirKey)
	}
	return grantbook.Call{Tool: p.Tool, Arguments: args.marshal()}
}

// WorkDir returns the directory that the call runs in. It is Dir, unless the call is a
// command for which the model chose another.
func (p *Payload) WorkDir() string {
	key := traitsOf[p.Kind].shellDirKey
	if key == "" || !p.entry().IsShell {
		return p.Dir
	}
	dir, isCertain := join(p.Dir, p.input.text(key))
	if !isCertain {
		return p.Dir
	}
	return dir
}

// addDir adds the working directory to a call, unless the policy would assume it anyway.
// ownKey is the argument, if any, with which the tool lets the model choose a directory.
func (l locator) addDir(args arguments, ownKey string) arguments {
	if ownKey != "" && !args.lacks(ownKey) {
		return args
	}
	// A policy takes any path argument for the directory, even one that the tool ignores.
	hasPath := slices.ContainsFunc(args, func(m member) bool {
		return catalog.Has(call.FoldKey(catalog.DefaultPaths), call.FoldKey(m.name))
	})
	dir := l.workingDir()
	switch {
	case dir == l.root && !hasPath:
		return args
	case ownKey != "":
		return args.with(ownKey, dir)
	case args.text(addedDirKey) == dir:
		return args
	}
	// If the model sent this key with another value, it now occurs twice, and the call is refused.
	return append(slices.Clip(args), newMember(addedDirKey, jsonString(dir)))
}

// patchHeader matches a line of a patch that names a file.
var patchHeader = regexp.MustCompile(`(?m)^(\*\*\* (?:Add File|Update File|Delete File|Move to): )(\S(?:.*\S)?)(\r?)$`)

// patch returns a patch whose files are named in a way that the policy can read.
func (l locator) patch(text string) string {
	return patchHeader.ReplaceAllStringFunc(text, func(line string) string {
		parts := patchHeader.FindStringSubmatch(line)
		label, file, carriageReturn := parts[1], parts[2], parts[3]
		located := l.path(file)
		// Other relative names are measured from the directory that addDir adds.
		if isPlainRelative(file) || !fitsInHeader(located) {
			return line
		}
		return label + located + carriageReturn
	})
}

// fitsInHeader reports whether a path would be read back unchanged from a patch's header.
func fitsInHeader(path string) bool {
	return !strings.ContainsAny(path, "\r\n") && strings.TrimSpace(path) == path
}
