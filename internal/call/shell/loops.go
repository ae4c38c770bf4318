package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// maxRounds is the most items for which a loop's body is read one by one.
const maxRounds = 64

// forLoop walks a for loop. One over words and globs is read once for each of them, so
// "for f in a *.md; do cat $f; done" is "cat a; cat *.md".
func (w *walker) forLoop(loop *syntax.ForClause) {
	switch head := loop.Loop.(type) {
	case *syntax.WordIter:
		items := w.loopItems(head)
		name := head.Name.Value
		if w.canReadEachRound(loop, name, items) {
			for _, item := range items {
				w.round(name, item, loop.Do)
			}
			return
		}
		w.define(name, anyOf(name, items))
	case *syntax.CStyleLoop:
		w.arithmetic(head.Init, head.Cond)
		w.conditionally(func() { w.arithmetic(head.Post) })
	default:
		w.unsupported(head)
	}
	w.loopBody(func() { w.stmts(loop.Do) })
}

// loopItems walks the words after "in", and records the assignment to the loop's variable.
func (w *walker) loopItems(head *syntax.WordIter) []argv.Word {
	var items []argv.Word
	name, allNumbers := head.Name.Value, len(head.Items) > 0
	for _, node := range head.Items {
		w.asValue(node, func() { items = w.appendWords(items, node) })
		allNumbers = w.isNumericValue(node) && allNumbers
	}
	if last := len(items) - 1; last == 0 && w.printer != nil && isOneSubstitution(head.Items[0]) && w.printer.Prints() == catalog.Numbers {
		items[last], _ = w.valueOfOutput("$"+name, true)
	}
	_, isInner := w.definitionOf(name)
	w.recordAssignment(assignment{name: name, text: name, node: head, isNumber: allNumbers, isOuterLoop: !isInner}, false)
	w.noteSecret(name, items...)
	return items
}

func (w *walker) canReadEachRound(loop *syntax.ForClause, name string, items []argv.Word) bool {
	isUnknown := func(item argv.Word) bool {
		return item.Text == "" || item.Text[0] == '=' || item.Plain < len(item.Text) && item.Tail == ""
	}
	if loop.Select || w.distrustAll || slices.Contains(w.distrusted, name) || len(items) == 0 || len(items) > maxRounds ||
		slices.ContainsFunc(items, isUnknown) {
		return false
	}
	// Loops inside each other would otherwise multiply the work.
	const maxLoopBytes = 32 << 10
	w.loopBytes += (len(items) - 1) * len(w.source(loop))
	return w.loopBytes <= maxLoopBytes
}

// round walks a loop's body for one of its items.
func (w *walker) round(name string, item argv.Word, body []*syntax.Stmt) {
	walk := func() {
		w.define(name, &item)
		w.stmts(body)
	}
	if item.Plain == len(item.Text) {
		w.nested(walk)
		return
	}
	item.Expanded, item.IsNoOption = true, !item.MayBeOption()
	w.loopGlobs = append(w.loopGlobs, loopGlob{item, w.dir})
	w.loopBody(walk) // The item stands for many.
}

// anyOf returns what is known of a variable that takes each of the items in turn: that
// it is no option. It returns nil if even that is not known.
func anyOf(name string, items []argv.Word) *argv.Word {
	if len(items) == 0 || slices.ContainsFunc(items, func(item argv.Word) bool { return item.MayBeOption() || item.IsOption() }) {
		return nil
	}
	return &argv.Word{Text: "$" + name, Expanded: true, IsNoOption: true, Splits: true}
}
