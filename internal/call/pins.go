package call

import (
	"regexp"
	"strings"
	"sync"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/jsonx"
)

// isPinned reports whether an argument belongs in the call's Pinned.
func (r *reader) isPinned(a argument) bool {
	isSearch := a.kinds&topicKind != 0 // A web search may well start with "create" or "update".
	isSQL := a.kinds&queryKind != 0 && !isSearch && mayBeSQL(r.call.Tool, a.value)
	isRecipient := a.name == "to" && r.keys.pinsEndpoint && r.endpointsAreNoPaths
	return a.kinds&pinKind != 0 || isSQL || isRecipient
}

// sqlStatement matches the start of a statement, after any comments, or of a later one.
var sqlStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)(^|;)(\s|\(|--[^\n]*|#[^\n]*|/\*.*?\*/)*(` + strings.ReplaceAll(catalog.SQLVerbs, " ", "|") + `)\b`)
})

// mayBeSQL reports whether a "query" is SQL, and not the words of a search.
func mayBeSQL(tool string, query []byte) bool {
	text, isText := jsonx.String(query)
	return !isText || strings.Contains(strings.ToLower(tool), "sql") || sqlStatement().MatchString(text)
}
