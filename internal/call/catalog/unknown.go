package catalog

// What is assumed about scripts and programs that the table does not have.
const (
	// ScriptExtensions, ScriptFolders and ScriptNames mark a path as that of a script.
	ScriptExtensions = ".sh .bash .zsh .py .rb .pl .js .mjs .cjs .ts .php .lua"
	ScriptFolders    = "scripts script tools hack ci .ci"
	ScriptNames      = "test tests runtests run-tests run_tests lint check build"
	// TaskScripts do nothing without a task, and can do anything with one.
	TaskScripts = "manage.py setup.py artisan console rails"
	// DeletingWords and RunningWords are the subcommands and tasks that usually mean deleting or running something.
	DeletingWords = "delete del remove rm rmi destroy drop purge prune clean reset wipe erase truncate kill terminate uninstall down nuke flush"
	RunningWords  = "tinker dbshell runner run exec execute eval x shell sh ssh call invoke spawn launch sql query"
	// ReadingVerbs are subcommands that have no others below them.
	ReadingVerbs = "list ls show search status info describe inspect view wait watch capture logs tail"
	// These make a command only say what it could do, or what it would do.
	HelpOptions   = "--help -h"
	DryRunOptions = "--dry-run --dryrun"
)

// Options that interpreters share.
const (
	// InteractiveOptions make one read more code from standard input.
	InteractiveOptions = "-i --interactive"
	// IdleOptions make one print something and end.
	IdleOptions = "--version -V -v --help -h"
)

// InstalledFolders hold packages and skills that were installed, and none of a person's own
// files. Whoever may read one of these packages may read the others.
const InstalledFolders = "node_modules site-packages go/pkg/mod .cargo/registry " +
	".agents/skills .claude/skills .codex/skills .gemini/skills .claude/plugins/cache .codex/plugins/cache"
