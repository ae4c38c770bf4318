package catalog

import (
	"slices"
	"strings"
	"testing"
)

func checkNamesAreUnique(t *testing.T, of string, entries []Program) {
	seen := map[string]bool{}
	for _, entry := range entries {
		for name := range strings.FieldsSeq(entry.Names) {
			if seen[name] {
				t.Errorf("%s has %q twice", of, name)
			}
			seen[name] = true
		}
	}
}

func TestTheTableOfProgramsIsWellFormed(t *testing.T) {
	checkNamesAreUnique(t, "the table", slices.Concat(tables...))
	for name, p := range Entries() {
		checkNamesAreUnique(t, name, p.Subcommands)
		listed := map[string]bool{}
		for _, list := range p.Options.byKind() {
			for option := range strings.FieldsSeq(list) {
				if listed[option] || !strings.HasPrefix(option, "-") {
					t.Errorf("%s: %q is listed twice, or is no option", name, option)
				}
				listed[option] = true
			}
		}
		for _, m := range p.marks() {
			for option := range strings.FieldsSeq(m.names) {
				if !listed[option] {
					t.Errorf("%s: %q is marked, but is in no list that says what it does", name, option)
				}
			}
		}
		startsAnother := p.Role == Wrapper || p.Role == Delegator || p.Role == Launcher
		if startsAnother != (p.Operands == Command) {
			t.Errorf("%s: its role and its operands disagree", name)
		}
		if p.Service && p.Operands.AreFiles() && !startsAnother {
			t.Errorf(`%s: it takes files, and "always" would let a service's reader have them in any folder`, name)
		}
		if p.Effect == Edits && p.Keep != KeepAll {
			t.Errorf("%s: it edits, so it must not be remembered with any arguments", name)
		}
	}
}

func TestAnAbbreviationStandsForTheMostHarmfulOption(t *testing.T) {
	p := Program{Options: Options{Flags: "--output-indicator --order", Values: "--other --width", Writes: "--output"}}.indexed(nil)
	for typed, want := range map[string]string{
		"--output-indicator": "--output-indicator", "--out": "--output", "--o": "--output", "--wid": "--width", "--x": "",
	} {
		got := ""
		if option := p.Option(typed); option != nil {
			got = option.Name
		}
		if got != want {
			t.Errorf("%s stands for %q, want %q", typed, got, want)
		}
	}
}

func TestHasFindsOnlyWholeNames(t *testing.T) {
	const list = "aab ab  -a\n\t--all b"
	for name, want := range map[string]bool{
		"aab": true, "ab": true, "-a": true, "--all": true, "b": true,
		"": false, " ": false, "a": false, "aa": false, "-all": false, "aab ab": false, "ab ": false, "--all b": false, "bb": false,
	} {
		if got := Has(list, name); got != want {
			t.Errorf("%q: got %t, want %t", name, got, want)
		}
	}
}

func TestEveryPatternOfASecretFileIsFound(t *testing.T) {
	for pattern := range strings.FieldsSeq(SecretFiles) {
		for _, star := range []string{"", "x"} {
			if name := strings.ReplaceAll(pattern, "*", star); !IsSecretFile(name) {
				t.Errorf("%q does not match %q", name, pattern)
			}
		}
	}
}
