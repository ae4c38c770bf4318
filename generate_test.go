package grantbook

import (
	"encoding/json"
	"math/rand/v2"
	"strings"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// generator makes rules and calls from few enough words that they often meet.
type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 0))} }

func (g generator) pick(words string) string {
	list := strings.Split(words, "|")
	return list[g.IntN(len(list))]
}

func (g generator) some(most int, one func() string) (list []string) {
	for range g.IntN(most + 1) {
		list = append(list, one())
	}
	return list
}

func (g generator) dir() string {
	return g.pick("/|/|/w/app/|/w/|/home/u/|./|./|~/|D:/|d:/app/") +
		strings.Join(g.some(2, func() string { return g.pick("a|a|b|A|app|caf\u00e9|cafe\u0301|\u212a|k|x.|s p ") }), "/")
}

func (g generator) path() string {
	if g.IntN(8) == 0 {
		return g.pick(`../a|a\b|~x/a||$a/b|a*/b|/|~|D:\app\a|.git/config|/w/app/a/`)
	}
	return g.dir() + g.pick("|/f|/f|/a/f")
}

func (g generator) word() string { return g.pick("push|run|log|a|-f|-uf|--force|--force=x|-C|b") }

func (g generator) line() string {
	command := func() string {
		text := g.pick("|||||CI=1 |M=1 |M=$x |timeout 5 |sudo |xargs |env N=2 |time ") +
			g.pick("git|git|GIT|/usr/bin/git|./git|git.exe|gitk|npm|rm|mv|ls|cat|cd|python3|sh -c|$X|'g*'")
		for range g.IntN(4) {
			text += " " + g.pick(g.word()+"|"+g.word()+"|"+g.word()+"|$v|*.go|''|'~'|'"+g.path()+"'")
		}
		return text + g.pick("|||||| > f| > '"+g.path()+"'| < a/f| 2>&1| > $o")
	}
	line := command()
	for range g.IntN(3) {
		line += []string{" && ", "; ", " | ", " || "}[g.IntN(4)] + command()
	}
	return line
}

func (g generator) call() Call {
	args := map[string]any{}
	switch g.IntN(9) {
	case 0, 1:
		args["path"] = g.path()
	case 2:
		args["source"], args["destination"] = g.path(), g.path()
	case 3:
		args["paths"] = g.some(3, g.path)
	case 4, 5, 6:
		args["command"] = g.line()
	case 7:
		args["command"], args["args"] = g.pick("git|npm|git log"), g.some(3, g.word)
	}
	if g.IntN(4) == 0 {
		args["url"] = g.pick("https://|https://|HTTP://|ftp://|https://u@") + g.pick("a.org|x.a.org|Y.x.A.org.|b.org|[::1]|192.0.2.7:80|0xc0.1")
	}
	if g.IntN(8) == 0 {
		args["cwd"] = g.path()
	}
	return Call{g.pick("fs|fs|fs_read|sh|memory|none"), Must(json.Marshal(args))}
}

func (g generator) rule() Rule {
	for {
		r := Rule{Tool: g.pick("*|*|fs|fs*|f*|fs_read|sh|none"), Decision: Decision(g.pick("allow|allow|allow|deny|ask"))}
		if g.IntN(5) < 3 {
			r.Under = g.dir()
		}
		if g.IntN(5) == 0 {
			r.Host = g.pick("a.org|*.a.org|x.a.org|*.org|::1|192.0.2.7")
		}
		if g.IntN(5) < 2 {
			r.Command, r.Args = g.pick("git|git|g*|git.e*|*|./git|npm|rm|ls|timeout|git.exe"), g.some(2, g.word)
			r.ArgsAny, r.Env = g.some(g.IntN(2), g.word), g.some(g.IntN(2), func() string { return "M=1" })
		}
		if r.Exact = g.IntN(6) == 0; g.IntN(8) == 0 {
			r.Severity = Danger
		}
		if r.Validate() == nil {
			return r
		}
	}
}

func (g generator) rules(most int) []Rule {
	rules := make([]Rule, g.IntN(most+1))
	for i := range rules {
		rules[i] = g.rule()
	}
	return rules
}

func (g generator) options() *PolicyOptions {
	opts := &PolicyOptions{Home: g.pick(`/home/u|/home/u|D:\app`), NoFloor: g.IntN(2) == 0}
	opts.Params = map[string]Params{"none": {Paths: []string{}, URLs: []string{}}}
	if root := g.pick(`/w/app|/w/app|/home/u|D:\app|`); root != "" {
		opts.Roots = map[string]string{"": root}
	}
	return opts
}
