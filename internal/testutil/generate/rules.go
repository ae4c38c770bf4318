package generate

import (
	"fmt"
	"sync/atomic"

	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
)

// Rule returns a valid rule.
func (g Generator) Rule() rule.Rule {
	for {
		r := rule.Rule{
			Tool:     g.Pick("*|*|*|*|*|fs|fs*|f*|fs_read|sh|none|Bash|Bash|sql|apply_patch|Read"),
			Decision: rule.Decision(g.Pick("allow|allow|allow|deny|ask")),
			Does:     rule.Effect(g.Pick("|||||read|edit|run")),
			Project:  g.Pick("|||||app|app|lib"),
			Exact:    g.oneIn(8),
		}
		if g.IntN(5) < 2 {
			r.Under = g.dir()
		}
		if g.oneIn(5) {
			r.Name = g.Pick(`f|F|a|.env|.env*|*.pem|*.PEM|k.*|*|?|[a-f]|[^a]*|*.p?m|.e*v|\f|k|app|` + "caf\u00e9|cafe*")
		}
		if g.oneIn(6) {
			r.Host = g.Pick("a.org|*.a.org|x.a.org|*.org|::1|192.0.2.7")
		}
		if g.oneIn(3) {
			g.addCommand(&r)
		}
		if g.oneIn(4) {
			r.Where = g.where()
		}
		if g.oneIn(8) {
			r.Severity = rule.Danger
		}
		if _, problem := match.Compile(rule.Grant{Rule: r}); problem == nil {
			return r
		}
	}
}

func (g Generator) addCommand(r *rule.Rule) {
	r.Command = g.Pick("git|git|git|g*|git.e*|*|./git|npm|rm|ls|timeout|git.exe|sort|sed|go|curl|make")
	r.Args = g.some(2, func() string { return g.Pick(g.word() + "|" + g.word() + "|test|-o|-rf|pu*|*.pem|status") })
	r.ArgsAny = g.some(g.IntN(2), g.word)
	r.Env = g.some(g.IntN(2), func() string { return "M=1" })
}

func (g Generator) where() map[string]string {
	where := map[string]string{}
	for range 1 + g.IntN(3)/2 {
		key := g.Pick("repo|repo|repo|Repo|owner|owner|to|meta.namespace|items[].id|path|dangerouslyDisableSandbox")
		where[key] = g.Pick(`a|a|b|b|A|ab|*|a*|*b|a*b|*a*|a\*|1|true||` + "\u212a|caf\u00e9|cafe*")
	}
	return where
}

// Rules returns up to most valid rules.
func (g Generator) Rules(most int) []rule.Rule {
	rules := make([]rule.Rule, g.IntN(most+1))
	for i := range rules {
		rules[i] = g.Rule()
	}
	return rules
}

// Settings returns valid settings for a policy. Half of them have a project.
func (g Generator) Settings() rule.Settings {
	settings := rule.Settings{Home: g.Pick(`/home/u|/home/u|D:\app`), Project: g.Pick("|||app|app|lib"), NoFloor: g.oneIn(2)}
	settings.Params = map[string]rule.Params{
		"none":   {Paths: []string{}, URLs: []string{}},
		"nested": {Paths: []string{"edits[].file_path"}, URLs: []string{"ws.url"}, Pin: []string{"meta.namespace", "items[].id"}},
		"term":   {Like: "Bash"},
	}
	if root := g.Pick(`/w/app|/w/app|/w/app|/home/u|D:\app|`); root != "" {
		settings.Roots = map[string]string{"": root}
	}
	return settings
}

var lastID atomic.Int64

// Compile compiles valid rules, and gives each an ID of its own.
func Compile(rules ...rule.Rule) []*match.Rule {
	compiled := make([]*match.Rule, len(rules))
	for i, r := range rules {
		grant, problem := match.Compile(rule.Grant{Rule: r, ID: fmt.Sprint(lastID.Add(1))})
		if problem != nil {
			panic(problem)
		}
		compiled[i] = grant
	}
	return compiled
}
