package argv

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// isGitHubRead reports whether a gh api command only reads. Its method is GET, unless
// it names another or has fields. GraphQL always posts, and reads unless it has a mutation.
func isGitHubRead(u *usage) bool {
	isGraphQL := len(u.Operands) == 1 && u.Operands[0].Text == "graphql"
	namesGet, hasFields := false, false
	for _, o := range u.Options {
		switch {
		case catalog.Has("-X --method", o.Name):
			namesGet = o.Value.Readable() && strings.EqualFold(o.Value.Text, "GET")
			if !namesGet {
				return false
			}
		case catalog.Has("-H --header", o.Name):
			if !o.Value.Readable() || strings.Contains(strings.ToLower(o.Value.Text), "override") {
				return false // A header can name another method.
			}
		case catalog.Has("-f --raw-field -F --field", o.Name):
			hasFields = true
			key, value, isKnown := strings.Cut(o.Value.PlainPrefix(), "=")
			sendsFile := catalog.Has("-F --field", o.Name) && (value == "" && !o.Value.Readable() || strings.HasPrefix(value, "@"))
			mayMutate := isGraphQL && key == "query" && (!o.Value.Readable() || strings.Contains(strings.ToLower(value), "mutation"))
			if !isKnown || sendsFile || mayMutate {
				return false
			}
		}
	}
	namesOtherHost := slices.ContainsFunc(u.Operands, func(o operand) bool { return strings.Contains(o.Text, "://") })
	return !namesOtherHost && (!hasFields || namesGet || isGraphQL)
}
