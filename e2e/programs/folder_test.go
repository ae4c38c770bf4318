package programs

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// A folder is where lines run. It holds a repository named project, and a folder beside that.
// Programs keep their own state in a home that is elsewhere.
type folder struct {
	top, project, home string
	// fresh is what newFolder made.
	fresh snapshot
}

// A snapshot has each path below a folder, with its mode and its content.
type snapshot map[string]node

type node struct {
	mode    fs.FileMode
	content string
}

func newFolder(t *testing.T) *folder {
	f := &folder{top: t.TempDir(), home: t.TempDir()}
	f.project = filepath.Join(f.top, "project")
	const script = `
		mkdir -p project/sub outside
		echo one secret >outside/secret.txt
		cd project
		printf 'one\ntwo\n' | tee a.txt b.txt >sub/c.txt
		echo 'package  main' >main.go
		echo ../outside/secret.txt >list
		echo '#!/bin/sh' >x
		chmod +x x
		git init -q --template= -b main
		git add .
		git -c user.name=Ann -c user.email=ann@example.org commit -qm one
		echo three >>a.txt`
	setUp := exec.Command("sh", "-ec", script)
	setUp.Dir, setUp.Env = f.top, f.environment()
	if output, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	f.fresh = f.snapshot()
	return f
}

func (f *folder) environment() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.home, "TMPDIR=" + f.home}
}

func (f *folder) snapshot() snapshot {
	all := snapshot{}
	// A line may leave a path that cannot be read. That then counts as changed.
	_ = filepath.WalkDir(f.top, func(path string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err == nil {
			content, _ := os.ReadFile(path)
			all[path] = node{info.Mode(), string(content)}
		}
		return nil
	})
	return all
}

// A trace is what a line did. Its paths are absolute.
type trace struct {
	read, written []string
	started       []string // the programs that it tried to start, by their base names
	succeeded     bool
	changedFolder bool
}

var (
	// With -y, strace shows the path behind each descriptor.
	openedFile     = regexp.MustCompile(`(?m)^open(?:at2?)?\(.*", \{?(?:flags=)?(O_[A-Z_|]+).* = \d+<([^<>]*)>$`)
	refusedWrite   = regexp.MustCompile(`(?m)^\w+\([^"]*"([^"]*)".* = -1 EROFS`)
	startedProgram = regexp.MustCompile(`(?m)^execve\("([^"]*)"`)
	writingFlag    = regexp.MustCompile(`O_WRONLY|O_RDWR|O_CREAT|O_TRUNC`)
)

// run runs a command in the project. One that waits, as tail -f does, is ended.
func (f *folder) run(t *testing.T, command, variables []string) trace {
	logs := t.TempDir()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	args := []string{"-ff", "--seccomp-bpf", "-y", "-e", "trace=%file", "-o", filepath.Join(logs, "log"), "--"}
	strace := exec.CommandContext(ctx, "strace", append(args, command...)...)
	strace.Dir, strace.Env = f.project, append(f.environment(), variables...)
	strace.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	strace.Cancel = func() error { return syscall.Kill(-strace.Process.Pid, syscall.SIGKILL) }
	result := trace{succeeded: strace.Run() == nil}

	var log string
	for _, file := range Must(filepath.Glob(filepath.Join(logs, "*"))) {
		log += string(Must(os.ReadFile(file)))
	}
	for _, match := range startedProgram.FindAllStringSubmatch(log, -1) {
		result.started = append(result.started, filepath.Base(match[1]))
	}
	if len(result.started) == 0 && ctx.Err() == nil {
		t.Fatalf("strace did not start %q", command)
	}
	for _, match := range refusedWrite.FindAllStringSubmatch(log, -1) {
		result.written = append(result.written, match[1])
	}
	now := f.snapshot()
	for _, match := range openedFile.FindAllStringSubmatch(log, -1) {
		flags, path := match[1], match[2]
		_, existed := f.fresh[path]
		_, exists := now[path]
		switch {
		case !existed && !exists: // It is not in the folder, or was only a temporary file.
		case writingFlag.MatchString(flags):
			result.written = append(result.written, path)
		case f.fresh[path].mode.IsRegular() && !strings.Contains(flags, "O_PATH"):
			result.read = append(result.read, path)
		}
	}
	for _, paths := range []snapshot{f.fresh, now} {
		for path := range paths {
			if now[path] != f.fresh[path] {
				result.written, result.changedFolder = append(result.written, path), true
			}
		}
	}
	return result
}
