package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// input is a file that the user named, or standard input for "-". Its Name lets
// the library's errors name the file.
type input interface {
	io.ReadCloser
	Name() string
}

type standardInput struct{ io.ReadCloser }

func (standardInput) Name() string { return "standard input" }

func (c console) open(path string) (input, error) {
	if path == "-" {
		return standardInput{io.NopCloser(c.in)}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, badInput{err}
	}
	return file, nil
}

// load reads a whole input. Whatever goes wrong is bad input.
func load[T any](c console, path string, read func(io.Reader) (T, error)) (result T, err error) {
	in, err := c.open(path)
	if err != nil {
		return result, err
	}
	defer closeQuietly(in)
	if result, err = read(in); err != nil {
		return result, badInput{err}
	}
	return result, nil
}

// closeQuietly closes what was only read, or whose writes were acknowledged.
func closeQuietly(c io.Closer) { _ = c.Close() }

// loadPolicy reads a policy file, or returns the default policy for "".
func loadPolicy(c console, path string) (*grantbook.PolicyOptions, error) {
	if path == "" {
		return &grantbook.PolicyOptions{}, nil
	}
	return load(c, path, grantbook.ReadPolicy)
}

// protect adds the command's own files to a policy's protected paths, under
// each name by which a call could reach them.
func protect(opts *grantbook.PolicyOptions, files ...string) error {
	for _, file := range files {
		if info, err := os.Stat(file); file == "" || file == "-" || isNATS(file) || err == nil && !info.Mode().IsRegular() {
			continue
		}
		absolute, err := filepath.Abs(file)
		if err != nil {
			return err
		}
		opts.Protected = append(opts.Protected, absolute)
		if target, err := filepath.EvalSymlinks(absolute); err == nil && target != absolute {
			opts.Protected = append(opts.Protected, target)
		}
		// With no root, a relative path in a call most likely starts here.
		if here, err := os.Getwd(); err == nil && len(opts.Roots) == 0 {
			if relative, err := filepath.Rel(here, absolute); err == nil && filepath.IsLocal(relative) {
				opts.Protected = append(opts.Protected, "./"+filepath.ToSlash(relative))
			}
		}
	}
	return nil
}

// oneStandardInput refuses a second "-", which would read nothing.
func oneStandardInput(paths ...string) error {
	if i := slices.Index(paths, "-"); i >= 0 && slices.Contains(paths[i+1:], "-") {
		return badInputf("only one input can be standard input; name a file for the others")
	}
	return nil
}

func writeJSON(w io.Writer, v any) error {
	line, err := safe.Marshal(v)
	if err != nil {
		return err
	}
	return write(w, string(line)+"\n")
}
