package argv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// Most questions about arguments come in pairs. An allow asks what is surely so
// (Begins, Has), and a deny asks what may be so (MayBegin, MayHave).

// Begins reports whether args surely begin with want and, if exact, end there.
func Begins(args []Word, want []string, exact bool) bool {
	if len(args) < len(want) || (exact && len(args) > len(want)) {
		return false
	}
	for i, text := range want {
		if !args[i].Readable() && (!exact || !args[i].IsRepeatable()) || args[i].Text != text {
			return false
		}
	}
	return true
}

// Has reports whether one of want is surely among args.
func Has(args []Word, want []string) bool {
	return slices.ContainsFunc(Known(args), func(w Word) bool { return slices.Contains(want, w.Text) })
}

// MayLeaveOut reports whether an allow need not name the last count arguments.
// It must name those that change what runs: an allow of "make test" covers neither "make
// test deploy" nor "make test -f other.mk". An allow of "make" alone is about any use of
// make. With strict, that is not so for a program such as pytest, of which "always"
// remembers only the name.
func (c *Command) MayLeaveOut(count int, strict bool) bool {
	for ; c != nil && count <= len(c.Args()); c = c.Started {
		nameIsRemembered := c.usage.Program != nil && c.usage.Program.Keep == catalog.KeepName
		isAnyUse := count == len(c.Args()) && (!strict || !nameIsRemembered)
		if count > c.optionalArgs && !isAnyUse {
			return false
		}
		// In "git fetch $(…)", the last word may be an option that runs a program.
		if strict && count > len(c.Args())-c.usage.HiddenEnd && c.usage.Entry != nil && c.usage.Entry.CanStartPrograms() {
			return false
		}
	}
	return true
}

// countOptionalArgs returns how many of the last arguments an allow with args need not name.
func (u *usage) countOptionalArgs(args []Word) int {
	end := max(u.UnsafeEnd, u.overrideEnd())
	for _, o := range u.Options {
		if o.Kind == catalog.Risky || o.Kind == catalog.RiskyFlag || o.Kind == catalog.Inline {
			end = max(end, o.Start+1)
		}
	}
	for prefix := range strings.FieldsSeq(cmp.Or(u.Entry.RiskyPrefixes, u.Program.RiskyPrefixes)) {
		for i, arg := range args {
			if !arg.IsValue && strings.HasPrefix(strings.ToLower(arg.Text), prefix) {
				end = max(end, i+1)
			}
		}
	}
	if separator := u.Entry.TaskSeparator; separator != "" {
		if slices.ContainsFunc(args, func(arg Word) bool { return arg.mayBe(Want([]string{separator}, Verbatim)[0]) }) {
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

// overrideEnd finds the last option that was already given before the subcommand, and returns
// the index after it, or 0. An allow of "kubectl --context dev get" must not cover
// "kubectl --context dev get --context prod", where the second value wins.
func (u *usage) overrideEnd() (end int) {
	var inName []*catalog.Option
	for _, o := range u.Options {
		isRepeated := slices.Contains(inName, o.Option)
		switch {
		case !o.HasValue || o.Skipped:
		case o.Start < u.NameEnd && !isRepeated:
			inName = append(inName, o.Option)
		case o.Start >= u.NameEnd && isRepeated:
			end = o.End
		}
	}
	return end
}

// isParameter reports whether an operand of a task runner is an assignment that chooses no
// program, environment or outside folder, and carries no shell syntax into a recipe.
func isParameter(operand Word) bool {
	name, value, isAssignment := strings.Cut(operand.Text, "=")
	if !isAssignment || !operand.Readable() || strings.ContainsAny(name, "!:+?$") {
		return false
	}
	choosesProgram := catalog.Has(catalog.MakeProgramVariables, name) || strings.HasSuffix(name, "FLAGS")
	choosesPlace := strings.HasSuffix(name, "_ENV") || Literal(value).mayLeaveDir()
	return !choosesProgram && !choosesPlace && !strings.ContainsAny(value, "$`;&|<>()'\"\\ \t\n")
}
