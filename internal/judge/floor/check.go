package floor

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// A subject is what a row examines: one action, the call that it is part of,
// and the policy's protected paths.
type subject struct {
	call      *call.Call
	action    *call.Action
	protected []paths.Dir
	changes   []change // what it changes, apart from ordinary paths
}

// Check returns the first row that fires on an action, or nil.
func Check(c *call.Call, a *call.Action, protected []paths.Dir) *Row {
	if a.Continues {
		return nil // The command was examined as a whole with its first action.
	}
	s := subject{call: c, action: a, protected: protected}
	s.changes = s.findChanges()
	if a.Shell == nil && len(s.changes) == 0 && len(protected) == 0 {
		return nil // The rows for plain calls look at nothing else.
	}
	for _, row := range rowsFor(a) {
		if row.fires(s) {
			return row
		}
	}
	return nil
}

// The table is divided up once, so that an action meets only the rows that can
// apply to it. Each list keeps the order of the table.
var (
	plainCallRows = selectRows(func(row *Row) bool { return row.plainCalls })
	generalRows   = selectRows(func(row *Row) bool { return row.programs == "" })
	rowsByProgram = indexRows()
)

// rowsFor returns the rows that apply to an action.
func rowsFor(a *call.Action) []*Row {
	if a.Shell == nil {
		return plainCallRows
	}
	if rows, ok := rowsByProgram[a.Shell.Name]; ok {
		return rows
	}
	return generalRows
}

// indexRows returns the rows for each program that the table names.
func indexRows() map[string][]*Row {
	index := map[string][]*Row{}
	for _, row := range table {
		for program := range strings.FieldsSeq(row.programs) {
			index[program] = selectRows(func(row *Row) bool { return row.programs == "" || catalog.Has(row.programs, program) })
		}
	}
	return index
}

func selectRows(keep func(*Row) bool) []*Row {
	return slices.DeleteFunc(slices.Clone(table), func(row *Row) bool { return !keep(row) })
}
