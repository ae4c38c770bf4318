package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
)

// warnings lists what in the file stands in the hook's way.
func (d *document) warnings(kind agent.Kind) []string {
	p := profiles[kind]
	var warnings []string
	unread := func(what string) {
		warnings = append(warnings, fmt.Sprintf("%s does not read a file with %s, so the hook is off until you remove that", p.name, what))
	}
	if !p.readsComments && hasComments(&d.root) {
		unread("a comment")
	}
	if !p.readsTrailingCommas && hasTrailingComma(&d.root) {
		unread("a comma before a closing bracket")
	}
	if !p.readsByteOrderMark && d.hasByteOrderMark {
		unread("a byte order mark")
	}
	if p.offSwitch != "" && textAt(&d.root, p.offSwitch) == p.offValue {
		key := strings.ReplaceAll(p.offSwitch[1:], "/", ".")
		warnings = append(warnings, fmt.Sprintf("%q is %s, so the hook is off until you remove that setting", key, p.offValue))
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
