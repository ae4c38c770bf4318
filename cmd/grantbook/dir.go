package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/grantbook/grantbook/internal/home"
)

// defaultDir is the folder for real agents when --dir is absent.
const defaultDir = "~/.grantbook"

// dirFlag is --dir, which names the folder that holds everything for real agents.
type dirFlag struct {
	text string // As the user typed it, or empty.
}

func declareDirFlag(flags *flag.FlagSet) *dirFlag {
	d := &dirFlag{}
	flags.StringVar(&d.text, "dir", "", "the `DIR` with the agents' book, policy and socket; the default is "+defaultDir)
	return d
}

// given reports whether the user gave the flag.
func (d *dirFlag) given() bool { return d.text != "" }

// path returns the folder's absolute path. The folder need not exist.
func (d *dirFlag) path() (string, error) {
	text := defaultDir
	if d.given() {
		text = d.text
	}
	// A shell leaves the "~" of --dir=~/agents alone.
	if text != "~" && !strings.HasPrefix(text, "~/") {
		return filepath.Abs(text)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find %s: %w; give a whole path with --dir", text, err)
	}
	return filepath.Abs(filepath.Join(home, text[1:]))
}

// create returns the folder, after making it if it is missing.
func (d *dirFlag) create() (home.Folder, error) {
	path, err := d.path()
	if err != nil {
		return "", err
	}
	dir := home.Folder(path)
	return dir, dir.Create()
}
