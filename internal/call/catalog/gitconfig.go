package catalog

// GitPagerKeys are those of GitProgramKeys whose command git runs with no further arguments.
const GitPagerKeys = "core.pager pager.*"

// What git's settings can do. Each list holds patterns for keys in lower case, in which
// "*" matches any text. A key that is in no list may do anything. No key is in two lists.
const (
	// GitProgramKeys have a value that is a command line, which git runs.
	GitProgramKeys = GitPagerKeys + " core.editor core.sshcommand core.askpass core.gitproxy core.fsmonitor core.alternaterefscommand " +
		"sequence.editor interactive.difffilter diff.external diff.*.command diff.*.textconv merge.*.driver " +
		"filter.*.clean filter.*.smudge filter.*.process difftool.*.cmd difftool.*.path mergetool.*.cmd mergetool.*.path " +
		"browser.*.cmd browser.*.path man.*.cmd man.*.path guitool.*.cmd gpg.program gpg.*.program gpg.ssh.defaultkeycommand " +
		"remote.*.uploadpack remote.*.receivepack uploadpack.packobjectshook gc.recentobjectshook hook.*.command " +
		"trailer.*.cmd trailer.*.command tar.*.command imap.tunnel instaweb.httpd " +
		"sendemail.*tocmd sendemail.*cccmd sendemail.*headercmd sendemail.*sendmailcmd"

	// GitCodeKeys make git run something in another way. They bring in hooks or more
	// settings, choose a helper or a tool by name, or hold a command only after a "!".
	GitCodeKeys = "alias.* core.hookspath init.templatedir hook.*.event hook.*.enabled include.path includeif.* " +
		"credential.helper credential.*.helper protocol.allow protocol.*.allow remote.*.vcs submodule.*.update " +
		"diff.tool diff.guitool merge.tool merge.guitool web.browser help.browser man.viewer instaweb.browser " +
		"instaweb.modulepath sendemail.*smtpserver lfs.customtransfer.* lfs.*standalonetransferagent lfs.extension.*"

	// GitHarmlessKeys change only what git shows or records. Keys that change what a
	// command destroys or where it connects, such as clean.requireforce, are left out.
	GitHarmlessKeys = "color.* advice.* column.* i18n.* user.name user.email user.useconfigonly author.name author.email " +
		"committer.name committer.email init.defaultbranch safe.directory commit.gpgsign commit.verbose commit.cleanup " +
		"tag.gpgsign tag.sort branch.sort versionsort.suffix core.quotepath core.abbrev core.autocrlf core.safecrlf core.eol " +
		"core.filemode core.longpaths core.whitespace core.commentchar core.precomposeunicode core.preloadindex " +
		"core.untrackedcache diff.algorithm diff.context diff.interhunkcontext diff.renames diff.renamelimit diff.noprefix " +
		"diff.mnemonicprefix diff.srcprefix diff.dstprefix diff.relative diff.colormoved diff.colormovedws " +
		"diff.indentheuristic diff.ignoresubmodules diff.submodule diff.suppressblankempty log.date log.decorate log.follow " +
		"log.abbrevcommit log.mailmap log.showroot log.showsignature format.pretty pretty.* blame.date blame.showemail " +
		"grep.linenumber grep.column grep.patterntype grep.extendedregexp grep.fullname status.short status.branch " +
		"status.relativepaths status.renames status.showstash status.submodulesummary merge.conflictstyle merge.ff " +
		"merge.renamelimit pull.ff pull.rebase rebase.autosquash rebase.autostash push.autosetupremote protocol.version"
)
