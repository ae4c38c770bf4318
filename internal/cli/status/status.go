// Package status is "grantbook status": it says whether grantbook is on, and if not, what to do.
package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/checkup"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/daemon/launch"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/history/database"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/home/store"
)

// Report is what the command finds. Its JSON is what "status --json" prints.
type Report struct {
	Dir    home.Folder `json:"dir"`
	Ask    home.Asking `json:"ask"`
	Server Server      `json:"server"`
	// Waiting is how many calls wait for the human, and they make so many Questions.
	Waiting   int      `json:"waiting"`
	Questions int      `json:"questions"`
	Agents    []Agent  `json:"agents"`
	Problems  []string `json:"problems"`
	Hints     []string `json:"hints"`
}

// Server is the folder's server. The other fields are zero unless it runs and responds.
type Server struct {
	IsRunning    bool   `json:"running"`
	PID          int    `json:"pid,omitempty"`
	Version      string `json:"version,omitempty"`
	URL          string `json:"url,omitempty"`
	InForeground bool   `json:"foreground"`
	IsWatched    bool   `json:"watched"`
}

// Agent is one kind of agent.
type Agent struct {
	Kind     agent.Kind `json:"agent"`
	IsFound  bool       `json:"found"`
	IsHooked bool       `json:"hooked"`
	// Settings is the file that holds the hook, or would.
	Settings  string    `json:"settings"`
	LastHeard time.Time `json:"last_heard,omitzero"`
}

// Find looks at a folder, its server, the agents, and the project of the working directory.
// It starts no server.
func Find(ctx context.Context, dir home.Folder) Report {
	config, _ := dir.Config() // The server or the checkup reports a mistake.
	r := Report{Dir: dir, Ask: config.Ask, Problems: []string{}}
	lastHeard := r.askServer(ctx)
	stored, _ := database.ReadOnly(dir).LastHeard(ctx) // The same goes for the history.

	setup := checkup.OfSetup(dir, os.Getenv, workingDirs(), grantsIn(ctx, dir))
	r.Problems, r.Hints = append(r.Problems, setup.Problems...), append([]string{}, setup.Hints...)
	for _, found := range setup.Agents {
		heard := cmp.Or(lastHeard[found.Kind], stored[string(found.Kind)])
		r.Agents = append(r.Agents, Agent{Kind: found.Kind, IsFound: found.IsFound, IsHooked: found.IsInstalled, Settings: found.Path, LastHeard: heard})
	}
	return r
}

// askServer fills in what a server knows, or looks at the folder if none runs.
func (r *Report) askServer(ctx context.Context) (lastHeard map[agent.Kind]time.Time) {
	response, err := hooksocket.Ask(ctx, string(r.Dir), hooksocket.Request{Command: hooksocket.GetState})
	state := response.State
	switch {
	case errors.Is(err, hooksocket.ErrSuspended):
		r.Server.IsRunning = true
		r.Problems = append(r.Problems, fmt.Sprintf("Every call is refused, because %v.", err))
	case err != nil || response.AskAgain:
		r.Problems = append(r.Problems, checkup.OfFolder(ctx, r.Dir)...)
	case state == nil:
		r.Server.IsRunning = true
		r.Problems = append(r.Problems, "The folder is held by "+launch.OtherServer+".")
	default:
		r.Server = Server{true, state.PID, state.Version, state.URL, state.InForeground, state.IsWatched}
		r.Waiting, r.Questions = state.Calls, state.Questions
		r.Problems = append(r.Problems, state.Problems...)
		return state.LastHeard
	}
	return nil
}

// workingDirs returns the directories from which an agent that is started here reads settings.
func workingDirs() []string {
	dir, err := os.Getwd()
	if err != nil {
		return nil
	}
	return slices.Compact([]string{checkout.RealPath(dir), checkout.Find(dir).Root})
}

// grantsIn returns nothing for a book that cannot be read, which is reported elsewhere.
func grantsIn(ctx context.Context, dir home.Folder) []grantbook.Grant {
	book, closeBook, err := store.Location{Name: dir.Book()}.Open(ctx, store.ReadOnly)
	if err != nil {
		return nil
	}
	defer closeBook()
	grants, _ := book.List(ctx)
	return grants
}
