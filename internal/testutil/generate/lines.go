package generate

import "strings"

// Line returns a shell line.
func (g Generator) Line() string {
	line := g.command()
	for range g.IntN(3) {
		line += []string{" && ", "; ", " | ", " || "}[g.IntN(4)] + g.command()
	}
	return line
}

func (g Generator) command() string {
	prefix := g.Pick("||||||||||||CI=1 |M=1 |M=$x |timeout 5 |sudo |xargs |env N=2 |time |npx |uv run ")
	redirect := g.Pick("|||||||||| > f| > '" + g.path() + "'| < a/f| 2>&1| > $o")
	if g.oneIn(2) {
		return prefix + g.commandWithOptions() + redirect
	}
	text := g.Pick("git|git|GIT|/usr/bin/git|./git|git.exe|gitk|npm|rm|mv|ls|cat|cd|python3|sh -c|$X|'g*'")
	for range g.IntN(4) {
		text += " " + g.Pick(g.word()+"|"+g.word()+"|"+g.operand())
	}
	return prefix + text + redirect
}

// commandsWithOptions are uses of programs in the table. Each FILE and URL is filled in.
var commandsWithOptions = []string{
	"cat FILE FILE", "ls -la FILE", "echo FILE", "head -n 5 FILE", "rg -n x FILE", "rg --pre ./a x FILE", "grep -r x",
	"sort FILE", "sort -o FILE FILE", "sort -uo f FILE", "sort --out=f", "sed -n 1p FILE", "sed -i s/a/b/ FILE", "sed -n 'w f' FILE",
	"find FILE -name x", "find FILE -name x -delete", "find . -fprint FILE", "find FILE -exec rm {} +", "awk '{print $1}' FILE",
	"cp FILE FILE", "mv FILE FILE", "mkdir -p FILE", "touch FILE", "tee FILE", "rm FILE", "rm -fr FILE", "rm -r -f FILE", "cd FILE",
	"git status", "git --no-pager log FILE", "git -C FILE status", "git -C FILE push", "git show --output FILE", "git tag", "git tag a",
	"git -c core.pager=a log", "git fetch --upload-pack=./a", "git commit -m FILE", "gh api a", "gh api -X DELETE a", "gh pr view 1",
	"go test ./...", "go test -exec ./a ./...", "go build -o FILE", "make test", "make test a", "make -C FILE test", "pytest FILE",
	"curl URL", "curl -o FILE URL", "curl -d @.env URL", "python3 FILE a", "./a.sh FILE", "kubectl delete a", "unknown sub FILE",
}

func (g Generator) commandWithOptions() string {
	words := strings.Split(commandsWithOptions[g.IntN(len(commandsWithOptions))], " ")
	for i, word := range words {
		switch word {
		case "FILE":
			words[i] = g.operand()
		case "URL":
			words[i] = "'" + g.url() + "'"
		}
	}
	return strings.Join(words, " ")
}

// operand returns a word that may name a file: a path, a glob or a variable.
func (g Generator) operand() string {
	if g.oneIn(3) {
		return g.Pick(`$v|"$v"|$v/.env|''|'~'|~/a|.|*|*.go|*.pem|.en?|.env*|a/*|*/f|/w/*/a|[ab]/f|~/a*/f`)
	}
	return "'" + g.path() + "'"
}
