package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/safe/atomicfile"
)

// A record is what Install did to one file of settings. The records are kept in grantbook's
// folder, by that file's path. A nil record means that it did nothing.
type record struct {
	Changes      install.Changes `json:"changes"`
	Repositories []repository    `json:"repositories"`
	// Folders are the empty ones that it made.
	Folders []string `json:"folders,omitempty"`
}

func (r *record) changes() install.Changes {
	if r == nil {
		return install.Changes{}
	}
	return r.Changes
}

func (r *record) projects() (projects []string) {
	if r != nil {
		for _, each := range r.Repositories {
			projects = append(projects, each.Project)
		}
	}
	return projects
}

func (s Sandbox) readRecords() (map[string]*record, error) {
	records := map[string]*record{}
	data, err := os.ReadFile(s.Dir.Sandboxes())
	if errors.Is(err, fs.ErrNotExist) {
		return records, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &records)
	}
	if err != nil || records == nil {
		return nil, fmt.Errorf("%s does not say what grantbook wrote in the agents' settings; mend it, or remove it and those settings by hand", s.Dir.Sandboxes())
	}
	return records, nil
}

// readRecord returns the agent's file of settings, and its record.
func (s Sandbox) readRecord() (path string, _ *record, err error) {
	if path, err = install.UserSettings(s.Kind, s.Getenv); err != nil {
		return "", nil, err
	}
	records, err := s.readRecords()
	return path, records[path], err
}

func (s Sandbox) writeRecord(path string, r *record) error {
	records, err := s.readRecords()
	if err != nil {
		return err
	}
	if records[path] = r; r == nil {
		delete(records, path)
	}
	if len(records) == 0 {
		return os.Remove(s.Dir.Sandboxes())
	}
	data, err := json.Marshal(records)
	if err != nil {
		return err
	}
	return atomicfile.Replace(s.Dir.Sandboxes(), append(data, '\n'))
}
