package argv

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// Some commands are repeated with other details, and no first words tell the harmless ones
// from the rest. Such a command has a shape: its arguments with placeholders for the
// details. An exact allow of the shape covers every command that has it.
//
//	git branch topic/a HEAD~2                  branch {names}
//	acme db migrate --help                     {subcommands} --help
//	gh api repos/a/b/issues/7 -X PATCH -f x=1  api -X PATCH repos/a/b/issues/{number} -f x={value}
//	gh pr edit 7 -R a/b --title x              pr edit --repo a/b {arguments}

// readShape sets the command's Shape, if it has one.
func (c *Command) readShape() {
	u := &c.usage
	switch {
	case u.Entry == nil:
		c.Shape = c.helpShape()
	case c.Started != nil && c.Started.Shape != nil && !u.Entry.Launch.Feeds:
		if launcher := c.Args()[:len(c.Args())-len(c.Started.Args())]; AllReadable(launcher) {
			c.Shape = slices.Concat(launcher, c.Started.Shape)
		}
	case c.Effect != catalog.Runs || u.hasDoubtfulOption():
	case u.Entry.Language == catalog.GitHubAPI:
		c.Shape = githubShape(u)
	case u.Entry.Keep == catalog.KeepWithoutOptions && len(u.Operands) > 0 && len(u.Operands) == len(c.Args())-u.NameEnd:
		if name := c.firstMainArgs(u.NameEnd); AllReadable(name) {
			c.Shape = append(slices.Clip(name), Literal("{names}"))
		}
	}
}

// helpShape returns the shape of a request for help from a program that the catalog lacks.
func (c *Command) helpShape() []Word {
	args := c.Args()
	last := len(args) - 1
	if last < 0 || !AllReadable(args) || args[last].Text != "--help" || c.Bare == "" && isScriptPath(c.Words[0].Text) {
		return nil
	}
	for i, arg := range args[:last] {
		// In "acme run deploy --help", the option may go to a task that ignores it.
		handsOn := i < last-1 && catalog.Has(catalog.RunningWords, arg.Text)
		if handsOn || !subcommandWord().MatchString(arg.Text) {
			return nil
		}
	}
	return []Word{Literal("{subcommands}"), Literal("--help")}
}

var (
	digitsOnly = lazyRegexp(`^[0-9]+$`)
	// plainEndpoint matches an endpoint with no query, no other host and no "..".
	plainEndpoint = lazyRegexp(`^/?[\w{][\w{}.-]*(/\.?[\w{][\w{}.-]*)*$`)
)

// githubShape returns the shape of a write through gh api.
func githubShape(u *usage) []Word {
	if len(u.Operands) != 1 || !u.Operands[0].Readable() || !plainEndpoint().MatchString(u.Operands[0].Text) {
		return nil
	}
	segments := strings.Split(strings.TrimPrefix(u.Operands[0].Text, "/"), "/")
	// The segments up to here say whose repository it is, and a name may be all digits.
	const owner = 3
	for i := owner; i < len(segments); i++ {
		segments[i] = digitsOnly().ReplaceAllString(segments[i], "{number}")
	}
	method := "POST"
	var fields []string
	for _, o := range u.Options {
		key, value, hasKey := strings.Cut(o.Value.PlainPrefix(), "=")
		mayBeFile := value == "" && !o.Value.Readable() || strings.HasPrefix(value, "@")
		switch {
		case o.Value.MayBeSeveral() || o.Value.HasSecret:
			return nil
		case catalog.Has("-X --method", o.Name) && o.Value.Readable():
			method = strings.ToUpper(o.Value.Text)
		case catalog.Has("-f --raw-field", o.Name) && hasKey, catalog.Has("-F --field", o.Name) && hasKey && !mayBeFile:
			if segments[0] == "graphql" && key == "query" {
				return nil // The query says what is done, as the endpoint does elsewhere.
			}
			fields = append(fields, key+"={value}")
		case catalog.Has("-H --header", o.Name) && o.Value.Readable() && strings.HasPrefix(strings.ToLower(o.Value.Text), "accept:"):
		case o.HasValue && o.Kind != catalog.Text:
			return nil
		}
	}
	shape := []Word{Literal("api"), Literal("-X"), Literal(method), Literal(strings.Join(segments, "/"))}
	slices.Sort(fields)
	for _, field := range slices.Compact(fields) {
		shape = append(shape, Literal("-f"), Literal(field))
	}
	return shape
}
