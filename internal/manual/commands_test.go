package manual

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"mvdan.cc/sh/v3/syntax"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestTheManualsCommands(t *testing.T) {
	SkipUnlessLong(t, "builds the command")
	if runtime.GOOS == "windows" {
		t.Skip("the manual's commands are for a POSIX shell")
	}
	t.Parallel()
	bin := t.TempDir()
	Check(t, BuildCommand(bin))
	for _, browser := range []string{"xdg-open", "open"} {
		Check(t, os.WriteFile(filepath.Join(bin, browser), []byte("#!/bin/sh\n"), 0o700))
	}

	t.Run("exist", func(t *testing.T) {
		known := readUsage(t, bin)
		for _, p := range pages() {
			for _, err := range known.checkPage(p) {
				t.Errorf("%s: %v", p.path, err)
			}
		}
		wrong := parsePage("a.md", "`grantbook lst`, `log --jsno`, `npm install -g`\n```sh\nx=$(grantbook add --tol a)\n```")
		Same(t, "the mistakes that are noticed", len(known.checkPage(wrong)), 3)
	})
	t.Run("a failure is noticed", func(t *testing.T) {
		WantFailure(t, runPage(t, bin, parsePage("a.md", "```sh\ngrantbook list\n```\n```sh\ngrantbook revoke a | cat\ntrue\n```")), "a.md:4")
	})
	for _, p := range pages() {
		t.Run(p.path, func(t *testing.T) {
			t.Parallel()
			Check(t, runPage(t, bin, p))
		})
	}
}

// runPage runs a page's blocks as a new user would, with the programs in bin first on PATH.
func runPage(t *testing.T, bin string, p page) error {
	var script strings.Builder
	for _, b := range p.blocksIn("sh") {
		if !b.isNotRun {
			fmt.Fprintf(&script, "echo '== %s:%d'\n%s", p.path, b.line, b.code)
		}
	}
	if script.Len() == 0 {
		return nil
	}
	home := RealTempDir(t)
	Check(t, os.Mkdir(filepath.Join(home, ".claude"), 0o700))
	dir := Repository(t, filepath.Join(home, "shop"))
	run := func(script string) ([]byte, error) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", script)
		cmd.Dir, cmd.WaitDelay = dir, 30*time.Second
		cmd.Env = []string{"HOME=" + home, "PATH=" + bin + ":" + os.Getenv("PATH")}
		return cmd.CombinedOutput()
	}
	out, err := run(script.String())
	if out, err := run("grantbook stop"); err != nil {
		t.Errorf("stopping the server: %v: %s", err, out)
	}
	if err != nil {
		lastBlock := out[max(0, strings.LastIndex(string(out), "== "+p.path)):]
		return fmt.Errorf("%w; mend the block, or put <!-- not run: REASON --> above it\n%s", err, lastBlock)
	}
	return nil
}

// usage has the flags of each subcommand, and under "" those of the command itself.
type usage map[string][]string

var (
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	listedFlag    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`)
	usedFlag      = regexp.MustCompile(`^\[?(--[\w-]+)`)
	plainWord     = regexp.MustCompile(`^[a-z]+$`)
)

// readUsage asks the built command for its help.
func readUsage(t *testing.T, bin string) usage {
	known := usage{}
	read := func(name string) string {
		cmd := exec.CommandContext(t.Context(), filepath.Join(bin, "grantbook"), strings.Fields("help "+name)...)
		_, help, _ := strings.Cut(string(Must(cmd.Output())), "\nUsage:\n")
		for _, match := range listedFlag.FindAllStringSubmatch(help, -1) {
			known[name] = append(known[name], match[1])
		}
		return help
	}
	for _, match := range listedCommand.FindAllStringSubmatch(read(""), -1) {
		read(match[1])
	}
	return known
}

func (u usage) checkPage(p page) (errs []error) {
	for _, b := range p.blocksIn("sh") {
		errs = append(errs, u.checkScript(b.code)...)
	}
	for _, span := range p.spans() {
		// Prose often leaves out the program's name, as in "log --json".
		if first, rest, _ := strings.Cut(span, " "); first != "" && u[first] != nil && strings.Contains(rest, "--") {
			span = "grantbook " + span
		}
		if strings.HasPrefix(span, "grantbook ") {
			errs = append(errs, u.checkScript(span)...)
		}
	}
	return errs
}

func (u usage) checkScript(script string) (errs []error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return []error{fmt.Errorf("%w in: %s", err, script)}
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 1 && call.Args[0].Lit() == "grantbook" {
			if err := u.checkWords(call.Args[1:]); err != nil {
				errs = append(errs, fmt.Errorf("%w: %s", err, script[call.Pos().Offset():call.End().Offset()]))
			}
		}
	}
	return errs
}

// checkWords passes over a placeholder, such as COMMAND.
func (u usage) checkWords(words []*syntax.Word) error {
	name := words[0].Lit()
	if !plainWord.MatchString(name) {
		name = ""
	}
	if u[name] == nil {
		return fmt.Errorf("there is no command %s", name)
	}
	for _, word := range words {
		if start, ok := word.Parts[0].(*syntax.Lit); ok {
			if match := usedFlag.FindStringSubmatch(start.Value); match != nil && !slices.Contains(u[name], match[1]) {
				return fmt.Errorf("there is no flag %s", match[1])
			}
		}
	}
	return nil
}
