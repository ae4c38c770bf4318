package paths

import (
	"sync"
	"time"
)

// An Alias is a second name of a file or a folder, such as ~/.ssh for ~/dotfiles/ssh.
type Alias struct{ Name, Real Path }

// Apply returns the name that p has through the alias, or else p itself. A folder that is
// moved or read with all below it takes the alias's target with it.
func (a Alias) Apply(p Path) Path {
	if !p.TakesAllBelow() || p.Glob || p.In(a.Real) || !a.Real.In(p) {
		return p.Rebase(a.Real, a.Name)
	}
	if p.Moved {
		return p.renamed(a.Name)
	}
	// The alias lies below its own parent as its target lies below p.
	parent := p.renamed(a.Name.Parent())
	parent.Use = ReadsBelow
	return parent
}

// Watchlist holds the directories of denies, and finds out which of them are symbolic
// links or lie behind one. A deny of ~/.ssh must also hold for the folder that ~/.ssh
// leads to. The zero value is empty, and any goroutine may use it.
//
// It decides nothing: a directory whose rule is gone only yields a name that no rule has.
type Watchlist struct {
	// WithEntries says to look for links directly inside each directory too, as a
	// manager of dotfiles makes them. Set it before any other use.
	WithEntries bool

	mu      sync.Mutex
	dirs    []Dir
	has     map[Dir]bool
	byFrame map[Frame]watched
	sweptAt time.Time
}

// watched is what was found for one root and home.
type watched struct {
	at      time.Time
	count   int // how many of the directories were looked at
	aliases []Alias
}

// linkLifetime is how long a changed link in a rule's directory can go unnoticed.
const linkLifetime = time.Second

// Add adds directories.
func (w *Watchlist) Add(dirs ...Dir) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.has == nil {
		w.has, w.byFrame = map[Dir]bool{}, map[Frame]watched{}
	}
	for _, d := range dirs {
		if !w.has[d] {
			w.has[d], w.dirs = true, append(w.dirs, d)
		}
	}
}

// Aliases returns the directories that lead elsewhere, as measured from a frame. It
// reads the disk. The result must not be changed.
func (w *Watchlist) Aliases(f *Frame) []Alias {
	w.mu.Lock()
	dirs, found := w.dirs, w.byFrame[*f]
	w.mu.Unlock()
	if len(dirs) == 0 {
		return nil
	}
	now := time.Now()
	if now.Sub(found.at) >= linkLifetime {
		found = watched{at: now}
	}
	if found.count == len(dirs) {
		return found.aliases
	}
	var links Resolver
	aliases := append([]Alias(nil), found.aliases...)
	for _, d := range dirs[found.count:] {
		aliases = w.appendAliases(aliases, d.In(f), &links)
	}
	w.remember(f, watched{found.at, len(dirs), aliases})
	return aliases
}

func (w *Watchlist) appendAliases(aliases []Alias, dir Path, links *Resolver) []Alias {
	names := []Path{dir}
	if w.WithEntries && links.exists(dir) {
		entries, _ := new(Expander).Expand(dir, "*", FindAll) // With an error there is nothing to add.
		for _, entry := range entries {
			if entry.ViaLink {
				names = append(names, entry.Path)
			}
		}
	}
	for _, name := range names {
		if target := links.Resolve(name); target != name && target.Kind != Unreadable {
			aliases = append(aliases, Alias{name, target})
		}
	}
	return aliases
}

func (w *Watchlist) remember(f *Frame, found watched) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if found.at.Sub(w.sweptAt) > time.Minute {
		clear(w.byFrame) // Worktrees come and go.
		w.sweptAt = found.at
	}
	w.byFrame[*f] = found
}
