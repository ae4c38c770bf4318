// Package manual holds the tests of README.md, CHANGELOG.md and the pages in docs.
//
//   - A block of Go compiles, as a file or as the body of a function that returns an error.
//   - A block of JSON parses, and its rules, policies and settings are valid.
//   - The blocks of sh on a page run as one script, and must succeed. They get the built command,
//     a fresh home with an empty ~/.claude, a fresh git repository, and no browser. The line
//     "<!-- not run: REASON -->" just above a block leaves it out.
//   - Every use of the command, in a block or in a span of code, names a subcommand and flags that exist.
//   - No link is dead, and nor is the path of a page in the source.
package manual
