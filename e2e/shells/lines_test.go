package shells

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// grammar gives the ways to write each symbol. In those, «name» stands for another symbol,
// and ‹name› for one in single quotes. Nothing in it lets a function call itself.
var grammar = map[string][]string{
	"line": {
		"«simple»", "«loop»", "«search»", "«list»", "«list»", "«list»", "«assign»; «list»", "«assign»\n«list»", "«setting»; «list»", "«cd»; «list»",
		"f() { «list»; }; «statement»; f", "f() { «simple»; }; «cd» && f; f", "f() («cd»; «simple»); «cd»; f",
		"x=«value»; f() { local x; «use»; }; f", "trap ‹list› EXIT; «list»", "«shadow»; «list»", "«sum»", "«shadow»; «sum»",
	},
	"list": {
		"«simple»", "«statement»", "«statement»", "«statement»; «list»", "«statement»\n«list»", "«statement» && «list»",
		"«statement» || «list»", "«statement» | «list»", "«statement» & «list»", "«cd» && «list»", "«cd»; «list»",
		"«assign»; «use»", "«assign» && «use»", "«assign»; «statement»; «use»", "«loop»", "«search»", "«statement» «joiner» «assign» «joiner» «use»",
	},
	"joiner": {";", "\n", "&&", "||", "|", "&"},
	"statement": {
		"«simple»", "«simple»", "«simple»", "«simple»", "«use»", "«cd»", "«assign»", "«loop»", "«loop»", "«search»", "«search»",
		"(«list»)", "{ «list»; }", "{ «list»; } «redirect»", "! «simple»", "if «statement»; then «list»; else «list»; fi",
		"case «word» in a*) «list»;; *) «list»;; esac", "eval ‹list›", "sh -c ‹list›", "bash -c ‹list›", "zsh -c ‹list›",
		"env «simple»", "env -u HOME sh -c ‹list›", "env -C «dir» sh -c ‹list›", "command «simple»", "time «simple»", "«document»", "«comment»", "«dialect»",
	},
	"simple": {
		"«program» «word»", "«program» «word» «word»", "«program» «word» «redirect»", "«filer» «file»", "«filer» «file»",
		"cp «file» «file»", "cat <«file»", "one >«file»", "fail", "y=«value» «program» «word»", "«program» \\\n«word»",
	},
	"use":      {"«filer» «variable»", "one «variable»", "«filer» «variable»«suffix»", "one >«variable»«suffix»", "cat «dir»/«variable»", "cd «variable» && «simple»"},
	"program":  {"one", "one", "two", "fail", `o"n"e`, `\one`, "'two'", "o\\\nne"},
	"filer":    {"cat", "cat", "rm", "touch"},
	"redirect": {">«file»", ">>«file»", "<«file»", "2>«file»", "2>&1", ">|«file»", "&>«file»", "<>«file»", ">&«name»", ">/dev/null", "<<<«word»", ">!«name»", "<nothing"},
	"cd":       {"cd «dir»", "cd «dir»", "cd «dir»", "cd «dir»", "cd", "cd -", "cd -P «dir»", "pushd «dir»", "popd", "command cd «dir»", "chdir «dir»", "cd «dir» 2>/dev/null"},
	"dir":      {"sub", "sub", "sub/deep", "..", "link", "link/..", "sub/..", "'my dir'", "odd", "nothing", ".", "~", `"$PWD"/sub`, project + "/sub", scratch + "/work/outside", "$TMPDIR"},
	"name":     {"a.txt", "b.txt", ".env", "new", "sub", "out.txt", "C.md", "'x y.txt'"},
	"file": {
		"«name»", "«name»", "«dir»/«name»", "«dir»/«name»", "«glob»", "«glob»", "«dir»/«glob»", "«braces»", "«variable»", "«variable»«suffix»",
		"«known»/«name»", "«name».«number»", "«number»/«name»", ".«number»env", "«tilde»",
	},
	"glob": {
		"*", "*.txt", "?.txt", ".e*", ".*", "*/a.txt", "*/", "**/a.txt", "***/a.txt", "s*/*", "[ab].txt", "[!a].txt", "[^a].txt", ".[!E]nv",
		"[!c].md", `["!"a].txt`, "[[:alpha:]].txt", "[Z-b].txt", "[]a].txt", "*.nothing", `"*"*`, "l*/../a.txt", "odd/*", "quoted/*",
	},
	"braces": {
		"{a,b}.txt", "{1..3}", "{a..c}.txt", "{,sub/}a.txt", "{a.txt,}", "{sub,link}/{a,b}.txt", "{a,{b,c}}.txt", "{01..3}", "{3..1..2}", "{1..4..-2}", "{a..e..2}", "{-01..1}",
		`{"a b",c}`, `{a\,b,c}`, "{a}", "{~,sub}/a.txt", "{«variable»,b}", "{*.txt,.e*}", "{$,}x", "{«part»,«part»}",
	},
	"tilde":  {"~", "~/a.txt", "'~'/a.txt", `~"/a.txt"`, `\~`, "~+/a.txt", "$HOME/a.txt", `"${HOME}"/sub`, `""~/a.txt`},
	"known":  {"$PWD", `"$PWD"`, "$(pwd)", "\"`pwd`\"", "$TMPDIR", "${TMPDIR:-/tmp}", "$(cd «dir» && pwd)", "$(cd «dir»; pwd)", "$(pwd <nothing)", "$OLDPWD"},
	"number": {"$$", "$?", "$#", "$!", "$RANDOM", "$EPOCHSECONDS", "${#x}", "$((1 + 2))", "$((1 - 2))", "$((1 / 0))", `"$(wc -l <«name»)"`, `"$(seq 1 0)"`, `"$(grep -c a «file»)"`},
	"sum":    {"one $(($(«count») + 1))", "n=$(«count»); one $((n + 1))"},
	// Where arithmetic gets the text in "code", Bash runs a stub.
	"count": {
		"«counter»", "«counter»", "«counter» || true", "«counter» || echo 0", "«counter» | tr -d ' '", "«counter» |& tr -d ' '", "«code» | «counter»",
		"«counter» || «code»", "«code» && «counter»", "«code» | tr -d ' '", "«counter»; «code»",
	},
	"counter":  {"wc -l <«name»", "grep -c a «name»", "grep -ci a «file»", "«code» | grep -c a", "«code» | grep -cH --label='a[$(two)]' a", "«code» | grep -e -c -e a"},
	"code":     {"echo 'a[$(two)]'"},
	"variable": {"$x", "$x", `"$x"`, `"$x"`, "${x}", `"${x}"`, "$y", "${x:-a.txt}", "${x%.txt}", "${x:+b.txt}", `"${x/a/b}"`, "$x:h", `"$x:r"`, "$x[1]", "$#x"},
	"suffix":   {".bak", "/a.txt", "/new", "/../a.txt", "./a.txt", "*", "/*"},
	"word":     {"«part»", "«part»", "«part»«part»", "«file»", "«file»"},
	"part": {
		"a", "-n", "'a b'", `"a b"`, `a\ b`, `"a\"b"`, `"a\b"`, `'a\'`, `\$x`, `"\$x"`, "''", `$'a\tb'`, "$'a'", `$"a"`, "a#b", "a\\\nb", "\"a\\\nb\"", "'a\\\nb'", "=", "!", "[", "]", "$", "%", "^",
		"«variable»", "«number»", "«known»", "«braces»", "$(«list»)", `"$(«list»)"`, "`«simple»`", "\"`«simple»`\"", "`one \\`two\\``", "<(«list»)", ">(«simple»)", "${y:-$(«simple»)}", `"${y:-'$(two)'}"`, `"$@"`,
	},
	"value": {"«name»", "«name»", "«dir»", "«dir»/«name»", "«word»", "''", "'*'", "'a.txt b.txt'", "-n", "']'", `'\.'`, "=one"},
	"assign": {
		"x=«value»", "x=«value»", "x=«value»", "x=«value»", "x=«value»", "y=«value»", "x=«value» y=$x", "x+=«value»", "x=«value» «redirect»", "export x=«value»",
		"readonly x", "unset x", "read x <«name»", "printf -v x «name»", "print -v x «name»", "getopts a x -a", ": $((x = 1))", "x=(«name» «name»)", "set -A x «name»",
	},
	"setting": {
		"set -e", "set -eu", "set -f", "set -P", "set +B", "set -o pipefail", "set -o globdots", "set -o extendedglob", "shopt -s dotglob", "shopt -s globstar", "setopt globdots",
		"GLOBIGNORE=a", "CDPATH=" + home, "cdpath=" + home, "HOME=«dir»", "unset HOME", "TMPDIR=«dir»", "unset TMPDIR", "PWD=«dir»", "IFS=.", "IFS=2", "exec <«name»",
	},
	"shadow": {"pwd() { echo sub; }", "cd() { :; }", "find() { echo .env; }", "seq() { echo .env; }", "read() { :; }", "true() { «code»; }", "tr() { «code»; }"},
	"loop": {
		"for x in «file» «file»; do «use»; done", "for x in «glob»; do «use»; done", "for x in «glob»; do «body»; done", "for x in «file» «name»; do «body»; done; «use»",
		"for y in 1 2; do «list»; done", "for y in $(seq 2); do «list»; done", "for x in $(seq 2); do «use»; done", "for ((i = 0; i < 2; i++)); do «list»; done",
		"while «statement»; do «list»; break; done", "until fail; do «list»; break; done", "for y in $(seq 2); do («cd»; «simple»); «cd»; done",
		"for y in $(seq 2); do «cd» && «simple»; «shadow»; done",
	},
	"body": {"«use»", "«use»", "«list»; «use»", "(«cd» && «use»)", "«cd»; «use»", "fail || continue; «use»", "«use»; break", "y=$x; cat \"$y\""},
	"search": {
		"«find» | xargs «filer»", "«find» -print0 | xargs -0 «filer»", "«find» | xargs -I{} cat {}", "«find» | «filter» | xargs cat", "«find» |& xargs cat",
		"«find» -exec «filer» {} +", `«find» -exec cat {} \;`, `«find» -execdir cat {} \;`, "cat $(«find»)", "for x in $(«find»); do «use»; done",
		"«find» | while read x; do «body»; done", "«find» | while IFS= read -r x; do «body»; done", "«find» | { read x; «use»; }",
		"«find» | while read -r x; do «use»; «filter» >/dev/null; done", "«find» | { «filter» >/dev/null; xargs cat; }", "«find» | («cd» && xargs cat)",
	},
	"find":   {"find «dir»", "find «dir» «test»", "find «dir» «test»", "find «test»", "find sub odd «test»", "find quoted", "find «glob»", "find link/", "find -H link", "find -L sub"},
	"test":   {"-name '*.txt'", "-type f", "-name '.*'", "-iname 'c*'", "! -name '*.txt'", "-name '.[!E]nv'", "-name nothing", "«test» -o «test»", `\( «test» \)`, "«test» «test»", "-name sub -prune", "-print", "-fprint /dev/stdout"},
	"filter": {"sort", "sort -r", "head -n 2", "tail -n 1", "head -c 4", "tail -6c", "head -5c"},
	"document": {
		"{ one <<E\n$(two) $x\nE\n}", "{ one <<'E'\n$(two)\nE\n}", "{ one <<-E\n\t`two`\n\tE\n}", "{ one <<E\na\\\nE\ntwo\nE\n}", "{ one <<\\E\na\\\nE\n}",
		"{ one <<E; «simple»\n«word»\nE\n}", "one \"$(two <<E\n) «word»\nE\n)\"",
	},
	"comment": {"{ one # «simple»\n}", "{ one # a \\\ntwo; }", "{ one #'\ntwo #'\n}", "one a#b", "one $(two # )\n)"},
	"dialect": {"{one}", "{one a}", "- one", "noglob one «glob»", "repeat 2 one", "one =two", "cat a<1-2>b", "[[ -f «file» ]]", "((1 + 1))", "one &! two", "coproc one"},
}

var symbol = regexp.MustCompile(`«\w+»|‹\w+›`)

// A generator makes up lines.
type generator struct{ *rand.Rand }

// line returns a line of the grammar, of which one in three is then damaged a little.
func (g generator) line() string {
	line := g.expand("line", 1+g.IntN(3))
	if g.IntN(3) == 0 {
		for range 1 + g.IntN(2) {
			line = g.mutate(line)
		}
	}
	return line
}

// expand writes a symbol in one of its ways. Far enough down, the symbols that can lead
// back to themselves take their first way, which does not.
func (g generator) expand(name string, depth int) string {
	ways := grammar[name]
	way := ways[g.IntN(len(ways))]
	if name == "list" || name == "part" || name == "test" || name == "statement" && depth < 0 {
		if depth--; depth < 0 {
			way = ways[0]
		}
	}
	return symbol.ReplaceAllStringFunc(way, func(inner string) string {
		text := g.expand(strings.Trim(inner, "«»‹›"), depth)
		if strings.HasPrefix(inner, "‹") {
			return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
		}
		return text
	})
}

var insertions = append(strings.Split("\\'\"`$#;&|(){}[]<>*?~!=,.:- \t\n", ""), "\\\n", "''", `""`)

// mutate adds, drops or replaces a character.
func (g generator) mutate(line string) string {
	at := g.IntN(len(line))
	insertion := insertions[g.IntN(len(insertions))]
	switch g.IntN(4) {
	case 0:
		return line[:at] + line[at+1:]
	case 1:
		return line[:at] + insertion + line[at+1:]
	}
	return line[:at] + insertion + line[at:]
}
