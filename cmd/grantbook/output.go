package main

import (
	"io"

	"github.com/grantbook/grantbook/internal/safe"
)

func write(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}

// writeJSON writes v as one line of JSON that is safe to show on a terminal.
func writeJSON(w io.Writer, v any) error {
	line, err := safe.Marshal(v)
	if err != nil {
		return err
	}
	return write(w, string(line)+"\n")
}
