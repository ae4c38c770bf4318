package main

import (
	"cmp"
	"context"
	"flag"
	"net"
	"path/filepath"

	"github.com/grantbook/grantbook/internal/daemon"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/terminal"
)

// defaultListen is a free port on loopback. The link changes at each start in any case,
// because its token does.
const defaultListen = "127.0.0.1:0"

// serveCommand is "grantbook serve".
type serveCommand struct {
	dir        *dirFlag
	listen     string
	book       string
	credsFile  string
	policyFile string
	atTerminal bool
	asJSON     bool
}

func setupServe(flags *flag.FlagSet) runFunc {
	cmd := &serveCommand{dir: declareDirFlag(flags)}
	flags.StringVar(&cmd.listen, "listen", defaultListen, "the page's `ADDR`, as HOST:PORT; the default is a free port on loopback")
	flags.StringVar(&cmd.book, "book", "", "the `BOOK`, in place of the folder's: a journal file, or nats://HOST:PORT/NAME")
	flags.StringVar(&cmd.credsFile, "creds", "", "a NATS credentials `FILE`")
	flags.StringVar(&cmd.policyFile, "policy", "", "a policy `FILE`, in place of the folder's")
	flags.BoolVar(&cmd.atTerminal, "terminal", false, "ask at this terminal too; the first answer wins")
	flags.BoolVar(&cmd.asJSON, "json", false, "print one line of JSON with url, token and link")
	return cmd.run
}

func (cmd *serveCommand) run(ctx context.Context, c console, _ []string) error {
	host, port, err := net.SplitHostPort(cmd.listen)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil {
		return badInputf("--listen: %w; write HOST:PORT, such as 127.0.0.1:7788", err)
	}
	ctx, stop := cancelOnInterrupt(ctx)
	defer stop()
	config := daemon.Config{Notify: c.notify}
	if cmd.atTerminal {
		config.OnAsk = terminal.New(c.in, c.err).Ask
	}

	// The folder is taken first, so that a second server changes nothing in it.
	config.Dir, err = cmd.dir.create()
	if err != nil {
		return err
	}
	config.Hooks, err = hooksocket.Listen(ctx, config.Dir)
	if err != nil {
		return err
	}
	defer closeQuietly(config.Hooks)
	config.Policy, err = cmd.readPolicy(c, config.Dir)
	if err != nil {
		return err
	}
	bookFlags := &bookFlags{location: cmp.Or(cmd.book, config.Dir.Book()), credsFile: cmd.credsFile}
	book, closeBook, err := bookFlags.openBook(ctx, createIfMissing)
	if err != nil {
		return err
	}
	defer closeBook()
	config.Book = book
	// Either of these would let an agent write its own grants.
	for _, file := range []string{bookFlags.location, cmd.credsFile} {
		if file == "" || isURL(file) {
			continue
		}
		path, err := filepath.Abs(file)
		if err != nil {
			return err
		}
		config.Protected = append(config.Protected, path)
	}
	return cmd.serve(ctx, c, host, config)
}

// readPolicy returns a valid policy file. Only the folder's own is written if it is
// missing, since a mistyped --policy must not quietly become the default.
func (cmd *serveCommand) readPolicy(c console, dir home.Folder) (home.PolicyFile, error) {
	if cmd.policyFile == "" {
		wrote, err := dir.WriteDefaultPolicy()
		if err != nil {
			return home.PolicyFile{}, err
		}
		if wrote {
			c.notify("Wrote the default policy to " + dir.Policy())
		}
	}
	path, err := filepath.Abs(cmp.Or(cmd.policyFile, dir.Policy()))
	if err != nil {
		return home.PolicyFile{}, err
	}
	file, err := home.ReadPolicyFile(path)
	if err == nil {
		_, err = file.Parse()
	}
	if err != nil {
		return home.PolicyFile{}, badInput{err}
	}
	return file, nil
}

// serve opens the page's port, prints the link, and serves until ctx ends.
func (cmd *serveCommand) serve(ctx context.Context, c console, host string, config daemon.Config) error {
	listener, err := net.Listen("tcp", cmd.listen)
	if err != nil {
		return err
	}
	defer closeQuietly(listener)
	site, err := daemon.SiteOf(host, listener.Addr().(*net.TCPAddr))
	if err != nil {
		return err
	}
	config.Page, config.Hosts = listener, site.Hosts
	s, err := daemon.New(config)
	if err != nil {
		return err
	}
	if !site.IsLoopback {
		c.notify("Other machines can reach the page, and its token crosses the network unencrypted")
	}
	if cmd.book != "" || cmd.policyFile != "" {
		c.notify("While no server runs, hooks use the book and the policy in " + string(config.Dir))
	}
	if err := cmd.printLink(c, site.URL, s.Token()); err != nil {
		return err
	}
	return s.Run(ctx)
}

func (cmd *serveCommand) printLink(c console, pageURL, token string) error {
	link := pageURL + "#token=" + token
	if cmd.asJSON {
		return writeJSON(c.out, struct {
			URL   string `json:"url"`
			Token string `json:"token"`
			Link  string `json:"link"`
		}{pageURL, token, link})
	}
	return write(c.out, "Answer your agents at "+link+"\n")
}

// notify prints a line for the human. If that fails, there is nowhere left to report it.
func (c console) notify(line string) { _ = write(c.err, safe.Text(line)+"\n") }
