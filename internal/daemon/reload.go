package daemon

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/home"
)

// settleTime is how long the policy file must be left alone before it is read. An
// editor may take several steps to save it.
const settleTime = 50 * time.Millisecond

// A policyWatcher puts each valid edit of the policy file in force.
type policyWatcher struct {
	inForce  home.PolicyFile
	apply    func(*grantbook.PolicyOptions) error
	status   *status
	notifier *fsnotify.Watcher
	// path is the file's path in its real folder, and target is where that leads. They
	// differ if the file is a symbolic link, as to a repository of dotfiles.
	path, target string
	isBroken     bool
}

func watchPolicy(inForce home.PolicyFile, apply func(*grantbook.PolicyOptions) error, status *status) (*policyWatcher, error) {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &policyWatcher{inForce: inForce, apply: apply, status: status, notifier: notifier}
	w.path = filepath.Join(checkout.RealPath(filepath.Dir(inForce.Path)), filepath.Base(inForce.Path))
	if err := w.watchFolders(); err != nil {
		_ = notifier.Close() // The other error says more.
		return nil, err
	}
	return w, nil
}

// watchFolders watches the folders and not the file, which many editors replace.
func (w *policyWatcher) watchFolders() error {
	w.target = checkout.RealPath(w.path)
	if err := w.notifier.Add(filepath.Dir(w.path)); err != nil {
		return err
	}
	return w.notifier.Add(filepath.Dir(w.target))
}

func (w *policyWatcher) run(ctx context.Context) {
	defer func() { _ = w.notifier.Close() }() // Nothing is lost if this fails.
	// The timer starts running, in case the file changed before it was watched.
	settled := time.NewTimer(settleTime)
	defer settled.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-w.notifier.Events:
			if event.Name == w.path || event.Name == w.target {
				settled.Reset(settleTime)
			}
		case err := <-w.notifier.Errors:
			w.status.announce("Watching the policy failed for a moment: " + err.Error())
			settled.Reset(settleTime) // Events may have been lost.
		case <-settled.C:
			w.reloadAndReport()
		}
	}
}

func (w *policyWatcher) reloadAndReport() {
	changed, err := w.reload()
	if err != nil {
		w.isBroken = true
		w.status.setProblem(policyProblem, "The policy was not reloaded, and the old rules still hold: "+err.Error())
		return
	}
	w.status.setProblem(policyProblem, "")
	if changed || w.isBroken {
		w.status.announce("Reloaded " + w.inForce.Path)
	}
	w.isBroken = false
}

func (w *policyWatcher) reload() (changed bool, err error) {
	if err := w.watchFolders(); err != nil {
		return false, err
	}
	file, err := w.inForce.Reread()
	if err != nil || bytes.Equal(file.Text, w.inForce.Text) {
		return false, err
	}
	options, err := file.Parse()
	if err != nil {
		return false, err
	}
	if err := w.apply(options); err != nil {
		return false, fmt.Errorf("%s: %w", file.Path, err)
	}
	w.inForce = file
	return true, nil
}
