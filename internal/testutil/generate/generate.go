// Package generate makes random rules, calls and settings for property tests.
// They come from few enough words that they often meet.
package generate

import (
	"math/rand/v2"
	"strings"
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

// oneIn reports true once in n times.
func (g Generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g Generator) dir() string {
	return g.Pick("/|/|/w/app/|/w/|/home/u/|./|./|~/|D:/|d:/app/") +
		strings.Join(g.some(2, func() string { return g.Pick("a|a|b|A|app|caf\u00e9|cafe\u0301|\u212a|k|x.|s p ") }), "/")
}

func (g Generator) path() string {
	switch g.IntN(8) {
	case 0:
		return g.Pick(`../a|a\b|~x/a||$a/b|a*/b|/|~|D:\app\a|.git/config|/w/app/a/|file:///w/app/a`)
	case 1, 2:
		return g.Pick("f|a/f|.env|a/.ENV|k.pem|a/b/k.pem|.env/f|./~|c:d")
	}
	return g.dir() + g.Pick("|/f|/f|/a/f|/.env|/k.pem")
}

func (g Generator) url() string {
	return g.Pick("https://|https://|HTTP://|ftp://|https://u@") + g.Pick("a.org|x.a.org|Y.x.A.org.|b.org|[::1]|192.0.2.7:80|0xc0.1")
}

func (g Generator) word() string { return g.Pick("push|run|log|a|-f|-uf|--force|--force=x|-C|b") }
