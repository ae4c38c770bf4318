package catalog

import (
	"maps"
	"slices"
	"strings"
)

// Option is one option of a program, gathered from the lists in its entry.
type Option struct {
	Name string
	Kind OptionKind

	Attached, Numeric, Skipped, GivesPattern, Listing, Recursive bool
	FollowsLinks, Pair, NextInBSD, Dashed, Piped                 bool
	Line, Module, Placeholder, Idle, Elsewhere                   bool
}

// OptionKind says which list of [Options] an option is in.
type OptionKind uint8

// The kinds of option. The harmless ones come first.
const (
	Flag OptionKind = iota
	Value
	Text
	ReadFile
	Chdir
	TargetFolder
	Editing
	Unsafe
	RiskyFlag
	Risky
	Inline
	WritesHere
	WrittenFile
	Config
	CommandLine
	RunsUnseen
)

// IsHarmless reports whether the option names no file and changes nothing.
func (o *Option) IsHarmless() bool { return o.Kind <= Text }

// TakesValue reports whether the option has a value, perhaps only when attached.
func (o *Option) TakesValue() bool {
	switch o.Kind {
	case Flag, Editing, Unsafe, RiskyFlag, WritesHere, RunsUnseen:
		return o.Attached
	default:
		return true
	}
}

// byKind returns the lists that give an option its kind.
func (o *Options) byKind() map[OptionKind]string {
	return map[OptionKind]string{
		Flag: o.Flags, Value: o.Values, Text: o.Texts, ReadFile: o.Reads, Chdir: o.Chdir, TargetFolder: o.Target,
		Editing: o.Editing, Unsafe: o.Unsafe, RiskyFlag: o.RiskyFlags, Risky: o.Risky, Inline: o.Inline,
		WritesHere: o.WritesHere, WrittenFile: o.Writes, Config: o.Config, CommandLine: o.Runs, RunsUnseen: o.RunsUnseen,
	}
}

// A mark is a list that says more about options, with the field that it sets.
type mark struct {
	names string
	field func(*Option) *bool
}

func (p *Program) marks() []mark {
	return []mark{
		{p.Options.Attached, func(o *Option) *bool { return &o.Attached }},
		{p.Options.Numeric, func(o *Option) *bool { return &o.Numeric }},
		{p.Options.Skipped, func(o *Option) *bool { return &o.Skipped }},
		{p.Options.GivesPattern, func(o *Option) *bool { return &o.GivesPattern }},
		{p.Options.Listing, func(o *Option) *bool { return &o.Listing }},
		{p.Options.Recursive, func(o *Option) *bool { return &o.Recursive }},
		{p.Options.FollowLinks, func(o *Option) *bool { return &o.FollowsLinks }},
		{p.Options.Pairs, func(o *Option) *bool { return &o.Pair }},
		{p.Options.NextInBSD, func(o *Option) *bool { return &o.NextInBSD }},
		{p.Options.Dashed, func(o *Option) *bool { return &o.Dashed }},
		{p.Options.Piped, func(o *Option) *bool { return &o.Piped }},
		{p.Launch.Line, func(o *Option) *bool { return &o.Line }},
		{p.Launch.Module, func(o *Option) *bool { return &o.Module }},
		{p.Launch.Placeholder, func(o *Option) *bool { return &o.Placeholder }},
		{p.Launch.Idle, func(o *Option) *bool { return &o.Idle }},
		{p.Launch.Elsewhere, func(o *Option) *bool { return &o.Elsewhere }},
	}
}

// indexOptions gathers the entry's options by name, after those that it inherits.
func (p *Program) indexOptions() {
	p.options = map[string]*Option{}
	for kind, names := range p.Options.byKind() {
		for name := range strings.FieldsSeq(names) {
			p.options[name] = &Option{Name: name, Kind: kind}
		}
	}
	for _, m := range p.marks() {
		for name := range strings.FieldsSeq(m.names) {
			if option := p.options[name]; option != nil {
				*m.field(option) = true
			}
		}
	}
	for ancestor := p.parent; ancestor != nil; ancestor = ancestor.parent {
		if !ancestor.Inherited {
			continue
		}
		for name, option := range ancestor.options {
			if p.options[name] == nil {
				p.options[name] = option
			}
		}
	}
}

// OptionNames returns the names of the entry's options, with those that it inherits, in order.
func (p *Program) OptionNames() []string { return slices.Sorted(maps.Keys(p.options)) }

// Option returns the option that a name stands for, or nil if the entry does not
// know it. An abbreviation that fits several options stands for the most harmful.
func (p *Program) Option(name string) *Option {
	if p.Syntax == SingleDash && strings.HasPrefix(name, "--") {
		name = name[1:]
	}
	if option := p.options[name]; option != nil {
		return option
	}
	if p.Syntax != GNU || len(name) <= 2 || !strings.HasPrefix(name, "--") {
		return nil
	}
	var worst *Option
	fits := 0
	for full, option := range p.options {
		if !strings.HasPrefix(full, name) {
			continue
		}
		fits++
		if worst == nil || option.Kind > worst.Kind || option.Kind == worst.Kind && full < worst.Name {
			worst = option
		}
	}
	if fits > 1 && worst.IsHarmless() {
		return nil
	}
	return worst
}

// CanStartPrograms reports whether one of the entry's options runs a command.
func (p *Program) CanStartPrograms() bool { return p.Options.Runs != "" }
