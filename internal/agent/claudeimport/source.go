package claudeimport

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// Source is where a settings file is on this machine, which decides what its paths mean.
type Source struct {
	Path       string // "" for standard input
	ProjectDir string // a folder of the one project that the grants are for, or ""
}

// Options looks at the disk to find the options for [Convert]. It fails if ProjectDir is no folder.
func (s Source) Options() (Options, error) {
	opts := Options{Windows: runtime.GOOS == "windows", RealPath: realPath}
	if s.ProjectDir != "" {
		info, err := os.Stat(s.ProjectDir)
		if err != nil {
			return Options{}, err
		}
		if !info.IsDir() {
			return Options{}, fmt.Errorf("%s is not a folder", s.ProjectDir)
		}
		opts.Project = checkout.Find(absolute(s.ProjectDir)).Project
	}
	switch {
	case s.isOfUser():
		opts.SourceDirs = []string{filepath.ToSlash(s.dir())}
	case s.IsOfProject():
		opts.WorkDir = inCheckout(filepath.Dir(s.dir()))
	default:
		// This may be a copy of a project's settings, or a file for "claude --settings".
		if s.ProjectDir != "" {
			opts.WorkDir = inCheckout(absolute(s.ProjectDir))
		}
		opts.SourceDirs = []string{opts.workDir()}
		if s.Path != "" {
			opts.SourceDirs = append(opts.SourceDirs, filepath.ToSlash(s.dir()))
		}
	}
	return opts, nil
}

// IsOfProject reports whether the file is in the .claude folder of a project.
func (s Source) IsOfProject() bool {
	return s.Path != "" && filepath.Base(s.dir()) == ".claude" && !s.isOfUser()
}

// isOfUser reports whether the file is the user's own settings, by whatever path it was named.
func (s Source) isOfUser() bool {
	userPath, err := install.Path(agent.Claude)
	return s.Path != "" && err == nil && checkout.RealPath(userPath) == checkout.RealPath(absolute(s.Path))
}

// dir returns the folder in which Claude Code finds the file.
func (s Source) dir() string {
	if userPath, err := install.Path(agent.Claude); err == nil && s.isOfUser() {
		return checkout.RealPath(filepath.Dir(userPath))
	}
	return filepath.Dir(absolute(s.Path))
}

// absolute fails only if the working directory is gone, and then a relative file cannot be read either.
func absolute(path string) string {
	abs, _ := filepath.Abs(path)
	return abs
}

// inCheckout returns a folder relative to the root of its checkout.
func inCheckout(dir string) string {
	relative, _ := filepath.Rel(checkout.Find(dir).Root, checkout.RealPath(dir)) // Both are absolute.
	return filepath.ToSlash(relative)
}

// realPath resolves the links in an "under" that is absolute or starts at home. It
// returns the text as it is if there are none.
func realPath(under string) string {
	path := filepath.FromSlash(under)
	if home, err := os.UserHomeDir(); err == nil && (under == "~" || strings.HasPrefix(under, "~/")) {
		path = filepath.Join(home, path[1:])
	}
	if !filepath.IsAbs(path) || checkout.RealPath(path) == filepath.Clean(path) {
		return under
	}
	return filepath.ToSlash(checkout.RealPath(path))
}
