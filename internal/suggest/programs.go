package suggest

import "github.com/grantbook/grantbook/internal/shell"

// readOnlyUtilities only read or print, whatever their arguments. That leaves
// out sort (-o), uniq (its second operand), rg (--pre), tree, find, sed and awk.
var readOnlyUtilities = shell.NewSet("ls cat grep egrep fgrep head tail wc echo printf cd pushd popd pwd diff cmp comm jq sleep " +
	"test [ true false : read exit which type basename dirname realpath readlink stat du df uname whoami id nproc ps " +
	"cut tr nl tac rev seq paste column fold od md5sum sha1sum sha256sum")

// A suite is a program whose first argument says what it does.
type suite struct {
	groups    shell.Set // subcommands whose next word names what runs
	unbounded shell.Set // subcommands that can run or rewrite anything
}

func newSuite(groups, unbounded string) suite {
	return suite{shell.NewSet(groups), shell.NewSet(unbounded)}
}

var suites = map[string]suite{
	"git": newSuite("stash remote worktree submodule lfs notes reflog sparse-checkout",
		"config branch checkout restore rebase bisect difftool mergetool filter-branch filter-repo update-ref hook"),
	"go":      newSuite("mod tool work", "run env"),
	"cargo":   newSuite("", "run r rustc"),
	"npm":     newSuite("run run-script config", "x explore init create"),
	"pnpm":    newSuite("run config", "dlx create node"),
	"yarn":    newSuite("run config", "dlx create node workspace workspaces"),
	"pip":     newSuite("config", ""),
	"pip3":    newSuite("config", ""),
	"uv":      newSuite("pip tool python", "run"),
	"make":    newSuite("", ""),
	"docker":  newSuite("compose container image volume network system buildx builder context", "run create cp"),
	"kubectl": newSuite("config rollout", "run debug cp attach"),
	"helm":    newSuite("repo plugin dependency", ""),
	"gh": newSuite("pr issue repo run release workflow auth gist label project search secret variable cache config",
		"api alias extension codespace"),
}

// unboundedWords can run anything as the second word of a subcommand.
var unboundedWords = shell.NewSet("exec run foreach")

// The sets below leave out digits at the end of a name, as in sqlite3 and base64.

// interpreters run a script from standard input unless they are given another.
var interpreters = shell.NewSet("python pypy node nodejs deno bun ruby perl php lua luajit tclsh osascript rscript " +
	"julia fish csh tcsh pwsh powershell")

// scriptOptions give an interpreter something else to do.
var scriptOptions = shell.NewSet("-c -e -E -m -p -r -v -V -h --eval --print --test --version --help")

// sessions take commands on standard input whatever their arguments.
var sessions = shell.NewSet("psql mysql mariadb sqlite duckdb mongo mongosh redis-cli ssh sftp ftp ed ex gdb at batch crontab su")

// filters take a here-document as data. For any other program it may be a script.
var filters = shell.NewSet("tee sort uniq rg base")
