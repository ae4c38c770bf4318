package argv

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// gh and glab work on the repository of the checkout, unless --repo or a URL names another.
// An allow of "gh issue create" does not cover "gh issue create --repo a/b". It must name a/b.

// itemURL finds the repository in the address of an issue or a pull request. It leaves out
// GitHub's host, as --repo does.
var itemURL = lazyRegexp(`^https://(?:github\.com/)?([\w.-]+(?:/[\w.-]+)+?)/(?:-/)?(?:issues|pull|merge_requests)/\d+$`)

// readRepository makes the arguments that name a repository ones that an allow cannot leave out.
// If they all name the same one, "always" keeps "issue create --repo a/b {arguments}".
func (c *Command) readRepository() {
	repositories, end := c.usage.namedRepositories()
	if len(repositories) == 0 {
		return
	}
	name, hasName := c.AllowName(true)
	c.optionalArgs = min(c.optionalArgs, len(c.Args())-end)

	first := repositories[0]
	isOther := func(w Word) bool { return !w.Readable() || w.Text != first.Text }
	if hasName && !slices.ContainsFunc(repositories, isOther) {
		c.Shape = append(slices.Clip(name), Literal("--repo"), first, Literal("{arguments}"))
	}
}

// namedRepositories returns the repositories in --repo options and in URLs. The last argument
// that names one is just before the index end.
func (u *usage) namedRepositories() (repositories []Word, end int) {
	if u.Entry.Option("--repo") == nil {
		return nil, 0
	}
	for _, o := range u.Options {
		if catalog.Has("-R --repo", o.Name) {
			repositories, end = append(repositories, o.Value), max(end, o.End)
		}
	}
	for _, o := range u.Operands {
		if !strings.Contains(o.Text, "://") {
			continue
		}
		repository := o.Word
		if found := itemURL().FindStringSubmatch(o.Text); found != nil && o.Readable() {
			repository = Literal(found[1])
		}
		repositories, end = append(repositories, repository), max(end, o.Index+1)
	}
	return repositories, end
}
