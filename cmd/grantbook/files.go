package main

import (
	"io"
	"os"
	"slices"

	"github.com/grantbook/grantbook"
)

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
		return nil, badInput{err}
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
	defer closeQuietly(in)
	result, err := parse(in)
	if err != nil {
		return zero, badInput{err}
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
		return badInputf("only one input can be standard input; name a file for the others")
	}
	return nil
}

// closeQuietly closes c and ignores the error. Use it where no data can be lost,
// because c was only read or all its writes have been acknowledged.
func closeQuietly(c io.Closer) { _ = c.Close() }
