// Package generate makes random rules, calls and settings for property tests.
// They come from few enough words that they often meet.
package generate

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"

	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/spec"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// Generator is a seeded source of test input.
type Generator struct{ *rand.Rand }

// New returns the Generator for a seed.
func New(seed uint64) Generator { return Generator{rand.New(rand.NewPCG(seed, 0))} }

// Pick returns one of the alternatives, which "|" separates.
func (g Generator) Pick(words string) string {
	list := strings.Split(words, "|")
	return list[g.IntN(len(list))]
}

func (g Generator) some(most int, one func() string) (list []string) {
	for range g.IntN(most + 1) {
		list = append(list, one())
	}
	return list
}

func (g Generator) dir() string {
	return g.Pick("/|/|/w/app/|/w/|/home/u/|./|./|~/|D:/|d:/app/") +
		strings.Join(g.some(2, func() string { return g.Pick("a|a|b|A|app|caf\u00e9|cafe\u0301|\u212a|k|x.|s p ") }), "/")
}

func (g Generator) path() string {
	if g.IntN(8) == 0 {
		return g.Pick(`../a|a\b|~x/a||$a/b|a*/b|/|~|D:\app\a|.git/config|/w/app/a/`)
	}
	return g.dir() + g.Pick("|/f|/f|/a/f")
}

func (g Generator) word() string { return g.Pick("push|run|log|a|-f|-uf|--force|--force=x|-C|b") }

// Line returns a shell line.
func (g Generator) Line() string {
	command := func() string {
		text := g.Pick("|||||CI=1 |M=1 |M=$x |timeout 5 |sudo |xargs |env N=2 |time ") +
			g.Pick("git|git|GIT|/usr/bin/git|./git|git.exe|gitk|npm|rm|mv|ls|cat|cd|python3|sh -c|$X|'g*'")
		for range g.IntN(4) {
			text += " " + g.Pick(g.word()+"|"+g.word()+"|"+g.word()+"|$v|*.go|''|'~'|'"+g.path()+"'")
		}
		return text + g.Pick("|||||| > f| > '"+g.path()+"'| < a/f| 2>&1| > $o")
	}
	line := command()
	for range g.IntN(3) {
		line += []string{" && ", "; ", " | ", " || "}[g.IntN(4)] + command()
	}
	return line
}

// Call is a tool's name and its arguments.
type Call struct {
	Tool      string
	Arguments []byte
}

// Call returns a call of any kind.
func (g Generator) Call() Call {
	args := map[string]any{}
	switch g.IntN(9) {
	case 0, 1:
		args["path"] = g.path()
	case 2:
		args["source"], args["destination"] = g.path(), g.path()
	case 3:
		args["paths"] = g.some(3, g.path)
	case 4, 5, 6:
		args["command"] = g.Line()
	case 7:
		args["command"], args["args"] = g.Pick("git|npm|git log"), g.some(3, g.word)
	}
	if g.IntN(4) == 0 {
		args["url"] = g.Pick("https://|https://|HTTP://|ftp://|https://u@") + g.Pick("a.org|x.a.org|Y.x.A.org.|b.org|[::1]|192.0.2.7:80|0xc0.1")
	}
	if g.IntN(8) == 0 {
		args["cwd"] = g.path()
	}
	return Call{g.Pick("fs|fs|fs_read|sh|memory|none"), Must(json.Marshal(args))}
}

// Rule returns a valid rule.
func (g Generator) Rule() spec.Rule {
	for {
		r := spec.Rule{Tool: g.Pick("*|*|fs|fs*|f*|fs_read|sh|none"), Decision: g.Pick("allow|allow|allow|deny|ask")}
		if g.IntN(5) < 3 {
			r.Under = g.dir()
		}
		if g.IntN(5) == 0 {
			r.Host = g.Pick("a.org|*.a.org|x.a.org|*.org|::1|192.0.2.7")
		}
		if g.IntN(5) < 2 {
			r.Command, r.Args = g.Pick("git|git|g*|git.e*|*|./git|npm|rm|ls|timeout|git.exe"), g.some(2, g.word)
			r.ArgsAny, r.Env = g.some(g.IntN(2), g.word), g.some(g.IntN(2), func() string { return "M=1" })
		}
		r.Exact = g.IntN(6) == 0
		if g.IntN(8) == 0 {
			r.Severity = spec.Danger
		}
		if _, problem := match.Compile(spec.Grant{Rule: r}); problem == nil {
			return r
		}
	}
}

// Rules returns up to most valid rules.
func (g Generator) Rules(most int) []spec.Rule {
	rules := make([]spec.Rule, g.IntN(most+1))
	for i := range rules {
		rules[i] = g.Rule()
	}
	return rules
}

// Settings returns valid settings for a policy.
func (g Generator) Settings() spec.Settings {
	settings := spec.Settings{Home: g.Pick(`/home/u|/home/u|D:\app`), NoFloor: g.IntN(2) == 0}
	settings.Params = map[string]spec.Params{"none": {Paths: []string{}, URLs: []string{}}}
	if root := g.Pick(`/w/app|/w/app|/home/u|D:\app|`); root != "" {
		settings.Roots = map[string]string{"": root}
	}
	return settings
}

var lastID atomic.Int64

// Compile compiles valid rules, and gives each an ID of its own.
func Compile(rules ...spec.Rule) []*match.Rule {
	compiled := make([]*match.Rule, len(rules))
	for i, r := range rules {
		grant, problem := match.Compile(spec.Grant{Rule: r, ID: fmt.Sprint(lastID.Add(1))})
		if problem != nil {
			panic(problem)
		}
		compiled[i] = grant
	}
	return compiled
}
