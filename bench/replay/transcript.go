package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/jsonx/textfile"
)

const maxCallSize = 128 << 20

// A recordedCall is one line of a transcript.
type recordedCall struct {
	Agent     string          `json:"agent"`
	Project   string          `json:"project"`
	Cwd       string          `json:"cwd"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

// A project is the calls that share a home, a repository and a book.
type project []hookCall

// A hookCall is a recorded call as its agent hands it to a hook.
type hookCall struct {
	agent    string // the argument of "grantbook hook"
	session  string
	startDir string // where the agent started
	dir      string // where the call runs
	tool     string
	input    string // JSON
}

// readProjects reads a transcript. Unless first is 0, it keeps only that many calls of each project.
func readProjects(name string, first int) ([]project, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // It is only read.
	var projects []project
	places := map[string]int{}
	for values := textfile.NewReader(file, name, maxCallSize); ; {
		value, err := values.Next()
		switch {
		case errors.Is(err, io.EOF) && len(projects) == 0:
			return nil, fmt.Errorf("%s has no calls; write one JSON object a line", name)
		case errors.Is(err, io.EOF):
			return projects, nil
		case err != nil:
			return nil, err
		}
		projectName, call, err := decodeCall(value.JSON)
		if err != nil {
			return nil, value.Fault(0, err)
		}
		if call.tool == "write_stdin" {
			continue // Codex shows it to no hook.
		}
		if _, isKnown := places[projectName]; !isKnown {
			places[projectName], projects = len(projects), append(projects, nil)
		}
		if i := places[projectName]; first == 0 || len(projects[i]) < first {
			projects[i] = append(projects[i], call)
		}
	}
}

func decodeCall(object []byte) (projectName string, call hookCall, err error) {
	r := recordedCall{Arguments: []byte("{}")}
	switch err := json.Unmarshal(object, &r); {
	case err != nil:
		return "", call, err
	case r.Tool == "":
		return "", call, errors.New(`the call has no "tool"`)
	case !path.IsAbs(r.Cwd) || path.Clean(r.Cwd) == "/":
		return "", call, errors.New(`the call's "cwd" must be the absolute path of the agent's folder, such as /home/me/app`)
	}
	r.Cwd = path.Clean(r.Cwd)
	call, err = r.forHook()
	return cmp.Or(r.Project, r.Cwd), call, err
}

// forHook rewrites the calls that a hook sees in another form than the model made them.
func (r recordedCall) forHook() (hookCall, error) {
	call := hookCall{agent: "claude", session: r.Agent, startDir: r.Cwd, dir: r.Cwd, tool: r.Tool, input: string(r.Arguments)}
	switch r.Tool {
	case "bash": // mini-swe-agent has no hook of its own.
		call.tool = "Bash"
	case "exec_command", "apply_patch":
		var arguments struct{ Cmd, Input, Workdir string }
		if err := json.Unmarshal(r.Arguments, &arguments); err != nil {
			return call, fmt.Errorf("the arguments of %s: %w", r.Tool, err)
		}
		input, _ := json.Marshal(map[string]string{"command": cmp.Or(arguments.Cmd, arguments.Input)}) // Strings always encode.
		call.agent, call.dir, call.input = "codex", cmp.Or(arguments.Workdir, r.Cwd), string(input)
		if r.Tool == "exec_command" {
			call.tool = "Bash"
		}
	}
	return call, nil
}

var usualHome = regexp.MustCompile(`^/(home|Users)/[^/]+`)

// movedTo returns the calls as they would have been for a user with another home. A
// project that was in no home, such as /testbed, moves into that one.
func (p project) movedTo(home string) project {
	from, to := usualHome.FindString(p[0].startDir), home
	if from == "" {
		from, to = p[0].startDir, home+"/project"
	}
	moved := slices.Clone(p)
	for i := range moved {
		for _, text := range []*string{&moved[i].startDir, &moved[i].dir, &moved[i].input} {
			*text = strings.ReplaceAll(*text, from, to)
		}
	}
	return moved
}

// checkouts returns the folders in home that were checkouts, the main one first. A
// transcript does not say which they were. They are taken to be those in which an agent
// started, and those like app.worktrees/fix, beside the main one, in which a call ran.
func (p project) checkouts(home string) []string {
	var folders []string
	for _, call := range p {
		if strings.HasPrefix(call.startDir+"/", home+"/") && !slices.Contains(folders, call.startDir) {
			folders = append(folders, call.startDir)
		}
	}
	// A folder must be made before those inside it.
	slices.SortFunc(folders, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	worktree := regexp.MustCompile(`^` + regexp.QuoteMeta(folders[0]) + `[._]+worktrees/\w[^/]*$`)
	for _, call := range p {
		if worktree.MatchString(call.dir) && strings.HasPrefix(call.dir, home+"/") && !slices.Contains(folders, call.dir) {
			folders = append(folders, call.dir)
		}
	}
	return folders
}
