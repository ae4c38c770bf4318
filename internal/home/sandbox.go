package home

import (
	"path/filepath"

	"github.com/grantbook/grantbook"
)

// Sandboxes returns the path of the list of what "install --sandbox" wrote in the agents' settings.
func (f Folder) Sandboxes() string { return filepath.Join(string(f), "sandboxes.json") }

// ReadPolicy returns the folder's policy, or the default if it has none.
func (f Folder) ReadPolicy() (*grantbook.PolicyOptions, error) {
	file, err := f.readPolicy("")
	if err != nil {
		return nil, err
	}
	return file.Parse()
}
