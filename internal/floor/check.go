package floor

import (
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

// A subject is what a row examines: one action, the call that it is part of,
// and the policy's protected paths.
type subject struct {
	call      *call.Call
	action    *call.Action
	protected []paths.Dir
}

// Check returns the first row that fires on an action, or nil.
func Check(c *call.Call, a *call.Action, protected []paths.Dir) *Row {
	s := subject{call: c, action: a, protected: protected}
	for _, row := range rowsFor(a) {
		if row.fires == nil || row.fires(s) {
			return row
		}
	}
	return nil
}

// The table is divided up once, so that an action meets only the rows that can
// apply to it. Each list keeps the order of the table.
var (
	generalRows   = selectRows("")
	rowsByProgram = indexRows()
)

// rowsFor returns the rows that apply to an action.
func rowsFor(a *call.Action) []*Row {
	if a.Shell == nil {
		return generalRows
	}
	program := a.Shell.Name
	if strings.HasPrefix(program, "mkfs") { // such as mkfs.ext4
		program = "mkfs"
	}
	if rows, ok := rowsByProgram[program]; ok {
		return rows
	}
	return generalRows
}

// indexRows returns the rows for each program that the table names.
func indexRows() map[string][]*Row {
	index := map[string][]*Row{}
	for _, row := range table {
		for program := range strings.FieldsSeq(row.programs) {
			index[program] = selectRows(program)
		}
	}
	return index
}

// selectRows returns the rows that name the program, and those that name none.
func selectRows(program string) []*Row {
	var rows []*Row
	for _, row := range table {
		if row.programs == "" || shell.NewSet(row.programs)[program] {
			rows = append(rows, row)
		}
	}
	return rows
}
