package home

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/gate/team"
	"github.com/grantbook/grantbook/internal/home/store"
)

// Options say how a folder is opened. With none, nothing in it is created or changed.
type Options struct {
	// PolicyFile and Book, if set, are used in place of the folder's own.
	PolicyFile string
	Book       store.Location
	// Writable creates the book if it is missing, and saves changes to it.
	Writable bool
}

// Opened is a folder that is ready to judge calls.
type Opened struct {
	PolicyFile PolicyFile
	Policy     *grantbook.PolicyOptions // what that file says
	// Protected are the absolute paths of the files in use, which no call may touch.
	Protected []string
	Book      *grantbook.Book
	Close     func()

	dir Folder
}

// GateOptions returns what a gate needs, besides the book and the policy, to judge as the folder's hooks do.
func (o *Opened) GateOptions() gate.Options {
	return gate.Options{Protected: o.Protected, Teams: team.NewCache(o.dir.Policy()), OpenCommand: o.dir.Command("open")}
}

// Open reads the folder's policy and book. The server, "why" and
// "check --dir" all give what it returns to a gate.Gate, so they cannot disagree.
func (f Folder) Open(ctx context.Context, opts Options) (*Opened, error) {
	file, err := f.readPolicy(opts.PolicyFile)
	if err != nil {
		return nil, exit.BadInput(err)
	}
	policy, err := file.Parse()
	if err != nil {
		return nil, exit.BadInput(err)
	}
	// The folder's own files are named too, because they may be links that lead out of it.
	protected := append(opts.Book.Files(), string(f), f.Book(), f.Policy(), file.Path)
	for i, name := range protected {
		if protected[i], err = filepath.Abs(name); err != nil {
			return nil, err
		}
	}
	book, closeBook, err := f.openBook(ctx, opts)
	if err != nil {
		return nil, err
	}
	return &Opened{PolicyFile: file, Policy: policy, Protected: protected, Book: book, Close: closeBook, dir: f}, nil
}

// readPolicy returns the named policy, or else the folder's. Only the folder's own may be
// missing, since a mistyped name must not quietly become the default.
func (f Folder) readPolicy(name string) (PolicyFile, error) {
	if name == "" && !Exists(f.Policy()) {
		return PolicyFile{Path: f.Policy(), Text: defaultPolicy, isFoldersOwn: true}, nil
	}
	path, err := filepath.Abs(cmp.Or(name, f.Policy()))
	if err != nil {
		return PolicyFile{}, err
	}
	return PolicyFile{Path: path, isFoldersOwn: name == ""}.Reread()
}

func (f Folder) openBook(ctx context.Context, opts Options) (*grantbook.Book, func(), error) {
	location := opts.Book // With no name, it is an empty book in memory.
	if location.Name == "" && (opts.Writable || Exists(f.Book())) {
		location.Name = f.Book()
	}
	if opts.Writable {
		return location.Open(ctx, store.Create)
	}
	return location.Open(ctx, store.ReadOnly)
}
