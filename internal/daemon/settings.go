package daemon

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/home"
)

// settings keeps the policy file and config.jsonc in force. It reads both before each call, which
// costs a few microseconds. Watching them instead would miss a call that follows a save at once,
// and a link that was changed anywhere on the way to the file.
type settings struct {
	dir    home.Folder
	apply  func(*grantbook.PolicyOptions) error
	status *status

	mu     sync.Mutex
	policy home.PolicyFile // as it was last read, with or without a mistake
	config home.Config
}

// reload puts any valid edit in force. After a mistake, what held before still holds.
func (s *settings) reload() home.Config {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reloadPolicy()
	config, err := s.dir.Config()
	if err != nil {
		s.status.setProblem(configProblem, "The settings were not reloaded, and the old ones still hold: "+err.Error())
		return s.config
	}
	s.status.setProblem(configProblem, "")
	s.config = config
	return config
}

func (s *settings) current() home.Config {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.config
}

func (s *settings) reloadPolicy() {
	file, err := s.policy.Reread()
	if err == nil && s.policy.Text != nil && bytes.Equal(file.Text, s.policy.Text) {
		return
	}
	s.policy.Text = file.Text
	if err == nil {
		err = s.applyPolicy(file)
	}
	if err != nil {
		s.status.setProblem(policyProblem, "The policy was not reloaded, and the old rules still hold: "+err.Error())
		return
	}
	s.status.setProblem(policyProblem, "")
	s.status.announce("Reloaded " + file.Path)
}

func (s *settings) applyPolicy(file home.PolicyFile) error {
	options, err := file.Parse()
	if err != nil {
		return err
	}
	if err := s.apply(options); err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	return nil
}
