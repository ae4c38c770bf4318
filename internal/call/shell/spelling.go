package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// An allow with args covers any further words, apart from those that change what runs:
// further tasks, and the options that the table calls spelled.

// MayLeaveOut reports whether an allow need not spell out the last count arguments.
// One that ends at a program's name is about any use of it, unless strict is set and the
// name is all that "always" remembers of the program.
func (c *Command) MayLeaveOut(count int, strict bool) bool {
	for ; c != nil && count <= len(c.Args()); c = c.Started {
		nameIsRemembered := c.Usage.Program != nil && c.Usage.Program.Keep == catalog.KeepName
		isAnyUse := count == len(c.Args()) && (!strict || !nameIsRemembered)
		if count > c.freeArgs && !isAnyUse {
			return false
		}
	}
	return true
}

// countFreeArgs returns how many of the last arguments an allow with args need not spell out.
func (u *Usage) countFreeArgs(args []Word) int {
	end := 0
	for _, o := range u.Options {
		if o.Kind == catalog.Spelled || o.Kind == catalog.SpelledFlag || o.Kind == catalog.Inline {
			end = o.Start + 1
		}
	}
	for prefix := range strings.FieldsSeq(cmp.Or(u.Entry.SpelledPrefixes, u.Program.SpelledPrefixes)) {
		for i, arg := range args {
			if !arg.IsValue && strings.HasPrefix(strings.ToLower(arg.Text), prefix) {
				end = max(end, i+1)
			}
		}
	}
	if separator := u.Entry.TaskSeparator; separator != "" {
		if slices.ContainsFunc(args, func(arg Word) bool { return arg.mayBe(Want([]string{separator}, false)[0]) }) {
			return 0
		}
	}
	if u.Entry.Operands != catalog.Tasks {
		return len(args) - end
	}
	if slices.ContainsFunc(args, func(arg Word) bool { return arg.Splits }) {
		return 0 // Any word may turn into a further task.
	}
	for _, operand := range u.Operands {
		if !isParameter(operand.Word) {
			end = max(end, operand.Index+1)
		}
	}
	return len(args) - end
}

// isParameter reports whether an operand of a task runner is an assignment that
// neither chooses a program nor carries shell syntax into a recipe.
func isParameter(operand Word) bool {
	name, value, isAssignment := strings.Cut(operand.Text, "=")
	if !isAssignment || !operand.Readable() || strings.ContainsAny(name, "!:+?$") {
		return false
	}
	choosesProgram := catalog.Has(catalog.MakeProgramVariables, name) || strings.HasSuffix(name, "FLAGS")
	return !choosesProgram && !strings.ContainsAny(value, "$`;&|<>()'\"\\ \t\n")
}
