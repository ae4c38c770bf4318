package booktest

import (
	"testing"

	. "github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// lines maps an outcome to the shell lines that want it. Nothing runs them.
type lines map[string][]string

func (l lines) judge(t *testing.T, opts *PolicyOptions) {
	t.Helper()
	p := Must(NewPolicy(newBook(t), opts))
	for want, list := range l {
		for _, line := range list {
			if v := Must(p.Evaluate(t.Context(), bash(line))); outcome(v) != want {
				t.Errorf("%q: want %s, got %s: %v", line, want, outcome(v), v)
			}
		}
	}
}

func TestNoCommandHidesBehindAnAllowedOne(t *testing.T) {
	opts := project()
	for _, program := range []string{"ls", "echo", "cat", "printf", "read", "test", "set", "cd", "trap", "unset", "wait", "mapfile"} {
		opts.Rules = append(opts.Rules, running(Allow, program))
	}
	lines{
		"allow": {
			"ls ${x:-a} ${#x} ${x%.go} ${x/a/b} ${a[@]} ${!a[@]} ${x:1:2}", "x=2; echo $((1 + x)) $((x == 1))", "ls ${a[i=1]}", "a=(1 2); ls",
			"[[ -f a && $? -eq 1 ]] && ls", "case $x in a) ls;; *) echo;; esac", "local n=1; ls", "export CI=1; ls",
			"read -r a b; ls", "printf -v out %s a; ls", "printf '--- %s\\n' a", "env -i -u X ls", "nice -10 ls", "timeout -k 1 --signal=KILL 5 ls",
			"stdbuf -oL ls", "command ls", "exec ls", "bash -euo pipefail -c ls", "/bin/sh -c 'sh -c ls'", "! ls", "ls 2>&- 3>&1",
			"cat <<'E'\n$(rm b)\nE", "echo 'a[$(x)]'", "trap - EXIT", "wait $pid", "x='[a](b) `c`'; ls", "ls |& cat", "ls {} a{b}",
		},
		"ask": {
			"ls ${x:-$(rm b)}", "ls ${x/a/$(rm b)}", "let x=1", "a=($(rm b)); ls", "[[ -n $(rm b) ]] && ls", "ls > >(rm b)",
			"case $(rm b) in a) ls;; esac", "case a in $(rm b)) ls;; esac", "for f in $(rm b); do ls; done", "cat <<< $(rm b)",
			"if ls; then ls; elif rm b; then ls; fi", "until ls; do rm b; done", "export CI=$(rm b); ls", "cat < $(rm b)",
			"echo \"`echo \\`rm b\\``\"", "trap 'rm b' EXIT", "coproc rm b", "time rm b", "cat <<E\n`rm b`\nE",
			"foo=1 ls", "foo=1; export foo; ls", "declare -x foo=1; ls", "set -a; foo=1; ls", "path=/x; ls", "https_proxy=a; ls",
			"printf -v PATH /x; ls", "printf -vPATH /x; ls", "read -a PATH; ls", "mapfile PATH; ls", "for PATH in /x; do ls; done",
			"ls {PATH}>/dev/null", "PATH+=:/x; ls", "export 'PATH=/x'; ls", "sh -c 'PATH=/x'; ls", "export PATH=/x", "", "# ls",
			"./timeout 5 ls", "TIMEOUT 5 ls", "env -C /etc ls", "ls >| f", "ls >& f", "ls <> f", "{ ls; } > f",
		},
		"once": {
			"ls ${x:=a}", "ls ${x@P}", "ls ${!x}", "echo $((PATH=1))", "echo $((i++))", "echo $((i<<=1))", "let 'x=1'",
			"bash --rcfile x -c ls", "echo $((1 + x))", "[[ -f a && $x -eq 1 ]] && ls", "echo $(($(rm b)))",
			"ls ${a['$(rm b)']}", "a['$(rm b)']=1; ls", "x='a[$(rm b)]'; echo $((x))", "x='PATH=1'; echo $((x)); ls", "[[ 'a[$(rm b)]' -eq 1 ]]",
			"[[ -v 'a[$(rm b)]' ]]", "[[ PATH=1 -eq 1 ]]; ls", "test -v 'a[$(rm b)]'", "read 'a[$(rm b)]'", "printf -v 'a[$(rm b)]' x",
			"unset 'a[$(rm b)]'", "declare -i x; ls", "declare -a x='($(rm b))'", "declare \"$x\"", "export $(cat .env); ls",
			"builtin export PATH=/x; ls", "\\declare -n p=PATH", "echo \"${x:-'$(rm b)'}\"", "ls ${x:-<(rm b)}", "ls @($(rm b))",
			"read $x; ls", "printf $x; ls", "mapfile -C rm a", "alias ls=rm", "hash -p /bin/rm ls", "ls\r# ; rm b", "ls\x00; ls",
			"$'\\x72m' b", "{rm,b}", "/bin/r? b", "eval \"$x\"", "sh -c \"$x\"", "env -S 'rm b'", "timeout $T ls", "env A=$x ls",
			"nice --made-up ls", "trap \"$x\" EXIT", "ls | xargs -I{} sh -c 'ls {}'", "ls | xargs env",
		},
	}.judge(t, opts)
}

// In each line that is not allowed, Bash would run the rm and the parser alone
// would not show it.
func TestWhereTheParserAndBashDiffer(t *testing.T) {
	lines{
		"ask": {"ls # a \\\nrm b", "ls \\\n# a \\\nrm b", "(ls;# a \\\nrm b)"},
		"once": {
			"(ls ''#$(rm b)\n)", "ls $(ls $x#$(rm b)\n)", "ls `ls $x#;rm b`", "x=($(ls)#$(rm b)\n); ls",
			"ls `ls <<'E'\n`\nrm b\nE\n`", "ls $(ls <<E\n\\\nE\nrm b\nE\n)", "ls $(ls <<'E'\nE)\nrm b\nE\n)",
			"ls <<E\n$$E\nls '$(rm b)'\n", "ls `ls <<\"E\"F\n${x:-)\nEF\nrm b\n}EF\n`",
		},
		"allow": {
			"ls \"a #1\" \\\n -l", "ls a#b ''#c $x#d ${#x} ${x#a} \\\n -l", "(ls # a\n)", "ls `ls \\`ls\\``", "ls <<E\nE", "ls <<\\E\na \\\nE",
			"ls <<-E\n\ta $x\n\tE\nls", "ls \"$(ls <<'EOF'\nEOF is near\n# a \\\nEOF\n)\"", "ls <<A <<B\na\nA\nb\nB\n", "ls <<E\n$x\nE\n# a",
		},
	}.judge(t, project(running(Allow, "ls")))
}

func TestTheWorkingDirectoryIsKnownOnlyWhereCertain(t *testing.T) {
	inApp := running(Allow, "make")
	inApp.Under = "/w/app"
	lines{
		"allow": {
			"make", "cd sub && make", "cd sub && make | cat > log && make", "make; cd /etc", "(cd sub && make)", "cd /etc; cd /w/app && make",
			"for i in 1 2; do make; done", "for i in 1 2; do cd /w/app && make; done", "sh -c 'cd sub && make'", "cat > log && cd /etc",
			"cd sub && cd sub && make", "cat && cd sub && make", "cd sub && cd .. && make", "(cd /etc); make",
		},
		"ask": {
			"cd sub; make", "cd sub || make", "cd sub && make || make", "cat || cd sub && make", "cat | cd sub && make", "! cd /w/app && make",
			"cd .. && make", "cd $X && make", "cd - && make", "cd && make", "pushd sub && make", "cd /etc; cd sub && make", "cd /etc && cat > log",
			"for i in 1 2; do make; cd /etc; done", "f() { make; }; cd /etc && f", "f() { cd /etc; }; cd /w/app && f && make",
			"cd() { cat; }; cd /w/app && make", "trap make EXIT; cd /etc", "eval 'cd /etc'; make", "command cd /etc; make",
			"env -C /etc make", "find . -execdir make ';'",
		},
	}.judge(t, project(inApp, Rule{Tool: "Bash", Decision: Allow, Under: "/w/app"}, running(Allow, "cd"), running(Allow, "pushd"),
		running(Allow, "cat"), running(Allow, "f"), running(Allow, "trap"), running(Allow, "env"), running(Allow, "find")))
}

func TestADenyFindsWhatACommandNames(t *testing.T) {
	lines{
		"deny": {
			"cat conf/keys/a", "cat ../app/CONF/keys", "cat < conf/keys/a", "tool --in=conf/keys/a", "tool --in=$HOME/.ssh/id", "cat \"${HOME}/.ssh/id\"",
			"cat conf/keys/$x", "cat conf/keys/{a,b}", "cd conf; cat keys/a", "cd; cat .ssh/id", "cd /home && cd u && cat .ssh/id", "cat ~u/.ssh/id",
			"rm -r conf", "mv conf old", "mv -t old conf", "git mv conf old", "rm -r conf/*", "echo \"$(< ~/.ssh/id)\"",
			"while read l; do ls; done < ~/.ssh/id", "sh -c 'cat \"$1\"' _ ~/.ssh/id", "timeout 5 cat < ~/.ssh/id", "$TOOL ~/.ssh/id",
		},
		"once":  {"ls > $OUT", "cat $X", "cd $X && cat a"},
		"allow": {"ls conf", "mv a conf", "cat conf/keys2", "cat '~/.ssh/id'", "cd $X && ls", "rm conf/*.bak", "cp -r conf/a b"},
	}.judge(t, project(allowAll, Rule{Tool: "*", Decision: Deny, Under: "conf/keys"}, Rule{Tool: "*", Decision: Deny, Under: "~/.ssh"}))
}

func TestADenyReadsArgumentsGenerously(t *testing.T) {
	exact := running(Deny, "make", "deploy")
	exact.Exact = true
	lines{
		"deny": {
			"npm --prefix web run -s deploy", "npm --prefix=web run deploy x", "npm.exe run deploy", "sudo -u a npm run deploy",
			"make -j4 deploy", "make deploy -k", "./tools/NPM run deploy",
		},
		"once":  {"npm run $X", "ls | xargs npm run", "npm run dep*", "$X"},
		"allow": {"npm --prefix=web x run deploy", "npm run test deploy", "npm run", "make deploy docs", "make", "command -v npm run deploy"},
	}.judge(t, project(allowAll, running(Deny, "npm", "run", "deploy"), exact))
}

func TestTheFloor(t *testing.T) {
	opts := project(allowAll)
	opts.Protected = []string{"/srv/book/grants.jsonl"}
	lines{
		"deny": {
			"rm / -r", "rm --rec -- /", "/bin/RM -rf //", "rm -rf /HOME/U/", "rm -rf ${HOME:?}/*", "rm -rf /home/*", "cd / && rm -rf *", "cd; rm -rf .",
			"rm -rf ../..", "rm -rf $X /", "env A=1 nice rm -rf ~", "f() { rm -rf ~; }", "find . -exec rm -rf / ';'", "eval rm -rf '~'",
			"cat /srv/book/grants.jsonl", "rm -r /srv/book", "mv /srv /old", "cd /srv; ls > book/grants.jsonl", "./grantbook revoke a",
		},
		"once": {
			"rm -rf ..", "rm -rf ./*", "rm -rf ~/*.log", "rm -rf /e*", "rm -rf $HOME/tmp", "rm -rf ~/tmp/x", "grantbook $X", "ls | xargs rm -rf", "rm $F ~",
			"find . -exec rm -r {} +", "git push --mirror", "git push -d origin a", "git push -uf", "git push --forc", "git push --prune", "git $X",
			"git -c alias.p='push -f' p", "git reset $X", "git reset --har", "git clean -fe -n", "git clean -fen", "git clean -n --no-dry-run",
			"git stash clear", "git stash $X", "doas ls", "su", "mkfs -t ext4 a", "wipefs a", "sh", "bash -s a", "bash - < a", "bash /dev/stdin",
			"bash <<< ls", "source <(ls)", ". $X", "bash $X", "tee -a ~/.zshrc", "sed -i.bak s/a/b/ ~/.profile", "ln -s a .git/hooks/x",
			"cd .git && cp a hooks/x", "ls > $X/.bashrc", "ls > ../.BASHRC", "install a /etc/profile.d/a.sh", "ls >> .git/config",
			"ls >> $XDG_CONFIG_HOME/fish/config.fish", "cp a /usr/local/etc/bash.bashrc",
		},
		"allow": {
			"rm -rf /tmp/no-such-build/*", "rm -rf \"$(pwd)/x\"", "rm -f *", "rm -- -r /etc", "rm -rf '$X' '*' '~'", "git push origin a:b", "git push --follow-tags",
			"git reset -- $X", "git clean -fdn", "git clean --dry-run a", "git stash push -m \"$X\"", "git log $X", "git commit -m 'reset --hard'",
			"bash --version", "bash a.sh $X", "source .venv/bin/activate", "sed s/a/b/ ~/.bashrc", "cp a .github/config", "ls /srv/book", "grantbook list",
		},
	}.judge(t, opts)

	p := Must(NewPolicy(newBook(t), opts))
	for _, tc := range []struct {
		call Call
		want string
	}{
		{write("../../srv/book/grants.jsonl"), "deny"},
		{callOf("move", "source", "/srv/book"), "deny"},
		{callOf("delete_directory", "path", "/srv"), "deny"},
		{callOf("list_directory", "path", "/srv"), "allow"},
		{write("$HOME/../../srv/book/grants.jsonl"), "deny"},
		{write("a/../.git/config"), "once"},
		{callOf("readFile", "path", "~/.bashrc"), "allow"},
		{callOf("thread_write", "path", "~/.bashrc"), "once"},
		{Call{Tool: "sh", Arguments: []byte(`{"command":"rm -rf /","args":[]}`)}, "deny"},
		{Call{Tool: "sh", Arguments: []byte(`{"command":"ls","cmd":"sudo ls"}`)}, "once"},
		{Call{Tool: "sh", Arguments: []byte(`{"command":{"a":1}}`)}, "once"},
		{Call{Tool: "sh", Arguments: []byte(`{"command":[]}`)}, "once"},
		{Call{Tool: "sh", Arguments: []byte(`{"command":"rm -rf ../..","workdir":null}`)}, "deny"},
	} {
		Same(t, tc.call.Tool+" "+string(tc.call.Arguments), outcome(Must(p.Evaluate(t.Context(), tc.call))), tc.want)
	}
}
