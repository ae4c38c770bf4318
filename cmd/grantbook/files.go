package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// input is a file that the user named, or standard input for "-".
type input struct {
	io.ReadCloser
	name string
}

// Name lets the library's errors name the file.
func (in input) Name() string { return in.name }

func (c console) open(path string) (input, error) {
	if path == "-" {
		return input{io.NopCloser(c.in), "standard input"}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return input{}, badInput{err}
	}
	return input{file, path}, nil
}

// load reads a whole input. Whatever goes wrong is bad input.
func load[T any](c console, path string, read func(io.Reader) (T, error)) (result T, err error) {
	in, err := c.open(path)
	if err != nil {
		return result, err
	}
	defer closeQuietly(in)
	var r io.Reader = in
	if file, ok := in.ReadCloser.(*os.File); ok {
		r = file // so that its size is seen before it is read
	}
	if result, err = read(r); err != nil {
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

// jsonLine returns v as one line of JSON that is fit for a terminal.
func jsonLine(v any) (string, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return string(safe.JSON(b.Bytes())), err
}

func writeJSON(w io.Writer, v any) error {
	line, err := jsonLine(v)
	if err != nil {
		return err
	}
	return write(w, line)
}
