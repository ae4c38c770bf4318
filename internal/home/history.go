package home

import "path/filepath"

// History returns the path of the database of decisions.
func (f Folder) History() string { return filepath.Join(string(f), "history.db") }
