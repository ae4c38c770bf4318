package main

import (
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
)

func asksForHelp(word string) bool {
	return slices.Contains([]string{"help", "-h", "-help", "--help"}, word)
}

func asksForVersion(word string) bool {
	return slices.Contains([]string{"version", "-version", "--version"}, word)
}

// usage returns the help for grantbook as a whole.
func usage() string {
	var b strings.Builder
	b.WriteString("grantbook is one book of grants that many AI agents share.\n\n")
	b.WriteString("Usage: grantbook COMMAND [flags]\n\n")
	for _, cmd := range commands {
		fmt.Fprintf(&b, "  %-8s%s\n", cmd.name, cmd.summary)
	}
	b.WriteString("\ngrantbook COMMAND --help lists a command's flags, and grantbook --version the version.\n")
	b.WriteString("Exit status: 0 for success, 1 for a failure, 2 for bad usage or bad input.\n")
	return b.String()
}

// usage returns the help for one command.
func (cmd command) usage(flags *flag.FlagSet) string {
	var b strings.Builder
	synopsis := strings.TrimSpace(cmd.name + " [flags] " + cmd.operands)
	fmt.Fprintf(&b, "Usage: grantbook %s\n\n%s.\n\n", synopsis, cmd.summary)
	flags.VisitAll(func(f *flag.Flag) {
		placeholder, help := flag.UnquoteUsage(f)
		// Package flag falls back to "value". Only our boolean flags name no placeholder.
		if placeholder == "value" {
			placeholder = ""
		}
		fmt.Fprintf(&b, "  %-22s%s\n", "--"+f.Name+" "+placeholder, help)
	})
	return b.String()
}

// defaultVersion is reported by a build that the Go tools did not stamp with a version.
const defaultVersion = "v0.2.0"

func version() string {
	info, ok := debug.ReadBuildInfo()
	if ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return defaultVersion
}
