package main

import (
	"io"
	"os"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/safe"
)

// console holds the standard streams, so that tests can replace them.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// print writes text, which must be escaped already, to standard output.
func (c console) print(text string) error {
	_, err := io.WriteString(c.out, text)
	return err
}

// printJSON writes v as one line of JSON that is safe to show on a terminal.
func (c console) printJSON(v any) error {
	line, err := safe.Marshal(v)
	if err != nil {
		return err
	}
	return c.print(string(line) + "\n")
}

// notify prints a line for the human. If that fails, there is nowhere left to report it.
func (c console) notify(line string) { _, _ = io.WriteString(c.err, safe.Text(line)+"\n") }

func (c console) warn(line string) { c.notify("grantbook: warning: " + line) }

// stdinPath is the file name that stands for standard input.
const stdinPath = "-"

// An input is an open file or standard input. The library puts its Name in errors.
type input interface {
	io.ReadCloser
	Name() string
}

type standardInput struct{ io.ReadCloser }

func (standardInput) Name() string { return "standard input" }

func (c console) openInput(path string) (input, error) {
	if path == stdinPath {
		return standardInput{io.NopCloser(c.in)}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, exit.BadInput(err)
	}
	return file, nil
}

// loadFile opens an input and parses it. Every error counts as bad input.
func loadFile[T any](c console, path string, parse func(io.Reader) (T, error)) (T, error) {
	var zero T
	in, err := c.openInput(path)
	if err != nil {
		return zero, err
	}
	defer func() { _ = in.Close() }() // It is only read.
	result, err := parse(in)
	if err != nil {
		return zero, exit.BadInput(err)
	}
	return result, nil
}

// loadPolicy reads a policy file, or returns the default policy if path is empty.
func loadPolicy(c console, path string) (*grantbook.PolicyOptions, error) {
	if path == "" {
		return &grantbook.PolicyOptions{}, nil
	}
	return loadFile(c, path, grantbook.ReadPolicy)
}

// checkStdinUsedOnce returns an error if two of the paths stand for standard
// input, because the second would find it empty.
func checkStdinUsedOnce(paths ...string) error {
	first := slices.Index(paths, stdinPath)
	if first >= 0 && slices.Contains(paths[first+1:], stdinPath) {
		return exit.BadInputf("only one input can be standard input; name a file for the others")
	}
	return nil
}
