package home

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"

	"github.com/grantbook/grantbook"
)

//go:embed policy.jsonc
var defaultPolicy []byte

// WriteDefaultPolicy gives the folder its policy file, unless it has one, and reports
// whether it did. Only the holder of the folder's lock may call it.
func (f Folder) WriteDefaultPolicy() (wrote bool, err error) {
	if Exists(f.Policy()) {
		return false, nil
	}
	// The file is renamed into place, so that a full disk cannot leave half a policy.
	unfinished := f.Policy() + ".new"
	if err := os.WriteFile(unfinished, defaultPolicy, 0o600); err != nil {
		return false, err
	}
	if err := os.Rename(unfinished, f.Policy()); err != nil {
		return false, err
	}
	return true, nil
}

// PolicyFile is the content of a policy file at one moment.
type PolicyFile struct {
	Path string
	Text []byte
}

// ReadPolicyFile reads a regular file. A pipe could not be read again, and could block.
func ReadPolicyFile(path string) (PolicyFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return PolicyFile{}, err
	}
	if !info.Mode().IsRegular() {
		return PolicyFile{}, fmt.Errorf("the policy %s is not a regular file", path)
	}
	text, err := os.ReadFile(path)
	return PolicyFile{path, text}, err
}

// Parse returns the policy. An error names the file and the line.
func (f PolicyFile) Parse() (*grantbook.PolicyOptions, error) {
	// An empty file is a valid policy with no denies, but more likely a save that is slow or has failed.
	if len(f.Text) == 0 {
		return nil, fmt.Errorf(`%s is empty; write "[]" for a policy with no rules`, f.Path)
	}
	return grantbook.ReadPolicy(namedReader{bytes.NewReader(f.Text), f.Path})
}

// namedReader has the Name that grantbook.ReadPolicy puts in its errors.
type namedReader struct {
	*bytes.Reader
	name string
}

func (r namedReader) Name() string { return r.name }
