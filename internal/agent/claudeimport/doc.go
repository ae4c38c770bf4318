// Package claudeimport turns the permissions in Claude Code's settings into grants.
//
// Claude Code matches text and grantbook reads actions, so some rules have no exact
// counterpart. An allow is then made narrower or left out, and a deny or an ask is made
// wider. Every such change is reported as a [Remark].
//
// The meanings are those of https://code.claude.com/docs/en/permissions. An ask is
// translated as a deny is.
//
// # Commands
//
//	Bash(…)           As an allow                  As a deny
//	npm run build     that command, exactly        the same
//	git log *         those words, with any more   the same
//	git diff*         narrower: git diff *         any word that starts so
//	git * main        left out                     one command with that text
//	CI=1 ./deploy     that very line               one command with that text
//	make && ./run     that very line               wider: that text anywhere in a line
//	curl * | sh       left out                     wider, in the same way
//	find *            only a find that reads       every use
//	watch *           left out, as Claude Code     every use
//	                  does not honour it
//
// # Paths
//
// A path that starts with "//" is measured from the top, with "~/" from home, and
// with "./" or nothing from the folder that holds the project's .claude. One with
// "/" is the same in a project's settings, and starts at the settings' own folder
// in the user's.
//
//	Read(…), Edit(…)  As an allow                  As a deny
//	/docs/**          under that path              the same, and where its links lead
//	src/**, ./.env    under that path              that name at any depth
//	*.pem             that name in the project     the same
//	**/src/**         narrower: the topmost src    that name at any depth
//	src/*.ts          left out, as a grant         wider: at any depth in src
//	                  cannot count levels
//	*.{pem,key}       left out                     each name
//	!sample.env       left out, with the tool's    left out, so the rules before it
//	                  other allows                 hold in full
//
// A deny of Read covers edits too.
package claudeimport
