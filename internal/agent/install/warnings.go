package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
)

// warnings lists what in the file stands in the hook's way.
func (d *document) warnings(kind agent.Kind) []string {
	p := kind.Program().Install
	var warnings []string
	unread := func(what string) {
		warnings = append(warnings, fmt.Sprintf("%s does not read a file with %s, so the hook is off until you remove that", kind.Program().Name, what))
	}
	if !p.ReadsComments && hasComments(&d.root) {
		unread("a comment")
	}
	if !p.ReadsTrailingCommas && hasTrailingComma(&d.root) {
		unread("a comma before a closing bracket")
	}
	if !p.ReadsByteOrderMark && d.hasByteOrderMark {
		unread("a byte order mark")
	}
	for _, s := range p.OffSwitches {
		if !s.IsAdminOnly && textAt(&d.root, "/"+strings.ReplaceAll(s.Key, ".", "/")) == fmt.Sprint(s.Value) {
			warnings = append(warnings, fmt.Sprintf("%q is %t, so the hook is off until you remove that setting", s.Key, s.Value))
		}
	}
	if d.hasHookByHand(kind) {
		warnings = append(warnings, "another hook in the file also runs grantbook, so each call is judged twice; remove that one")
	}
	return warnings
}

func (d *document) hasHookByHand(kind agent.Kind) bool {
	return slices.ContainsFunc(d.hookLines(kind), func(line string) bool {
		return strings.Contains(line, "grantbook hook "+string(kind)) && !isOurs(line, kind)
	})
}
