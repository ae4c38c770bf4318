// Package grantbook is one book of grants that many AI agents share. The human
// says "always allow" or "always deny" once, and every agent, waiting now or
// started later, is bound at once.
//
// A [Book] holds the grants. A [Policy] judges an agent's calls: by the danger
// floor and its static rules first, then by the book, and then by asking the
// human. [Guard] puts a Policy in front of any tool provider. [Policy.NewChild]
// narrows a Policy for another agent, and [Policy.SetRules] and
// [Policy.SetPlanMode] change it live.
//
// A grant never overrules a deny rule or the floor. Grants are consulted only
// where the static rules would ask, so a static allow also beats a deny grant.
// This is consent, not containment: it judges what a call says, and does not
// see what a program then does.
//
// # Writing a policy
//
// A call is read into actions: one for each command, redirect or listed path. Each needs
// an allow, and one deny stops the call. These rules let an agent read its project, run
// its tests, and never touch one folder:
//
//	{Tool: "*", Decision: Allow, Does: Reads, Under: "."}
//	{Tool: "*", Decision: Allow, Does: Runs, Command: "go", Args: []string{"test"}}
//	{Tool: "*", Decision: Deny, Under: "secrets"}
//
// A relative Under is measured from [PolicyOptions.Roots], so set that. Test a policy
// with [Policy.Evaluate], which never asks.
//
// The tools of Claude Code, Codex, Gemini CLI, opencode, Crush, Cline and the reference MCP
// servers are known by their names, such as Bash, Read, Write, Edit, Grep, WebFetch,
// read_file and apply_patch. Describe every other tool in [PolicyOptions.Params]. Until you
// do, the first two rules above do not cover it, and only the default keys that [Params]
// lists are read. A shell whose line is under another key would meet neither a deny of a
// command nor the floor.
//
// # The floor
//
// The floor holds for every tool, and no allow overrules it. It denies:
//
//   - rm -r of /, of home, or of a directory above home;
//   - any call that names a [PolicyOptions.Protected] path, or removes a directory above one;
//   - the grantbook command, where that could change a book or a hook.
//
// It asks each time, so that "always" allows only once, about:
//
//   - rm -r of the root, of what lies outside the root and the temporary folder, or of a
//     word that cannot be read, and the like with find -delete and rsync --delete;
//   - git commands that lose work, such as push --force, reset --hard and clean, and git
//     config of a key that runs a program;
//   - sudo and its like, dd, mkfs, shutdown, and a recursive chmod or chown of / or home;
//   - a delete with aws, gcloud or az that cannot be undone;
//   - a command that cannot be read, such as a shell fed by a pipe, or to which a deny may apply;
//   - a change to a disk device, a shell's start-up file, .git, or an agent's settings and hooks;
//   - an agent program that is started with its hooks off.
//
// It is no list of all that does harm. An allow of a whole shell covers terraform destroy
// and kubectl delete, so allow commands one by one, or write denies of your own.
//
// The floor also guards some things against wide allows. They are asked about unless an
// allow names them: a file by Name or by an Under of its own, and a command by Exact.
//
//   - Secret files, such as .env, *.pem and id_rsa, but not templates such as .env.example.
//   - Credentials in home, such as ~/.ssh, ~/.aws and ~/.netrc.
//   - Changes to files that run later by themselves, such as .husky and .vscode/tasks.json.
//   - Printing the environment, or a variable whose name suggests a secret.
//   - Reading a service's secrets, as kubectl get secret and gh auth token do.
//
// # Where a rule falls short
//
//   - An allow of a command that has no Does covers whatever its script or an unknown word
//     does. One of sed covers a script that runs commands, and one of git show covers "git show $X".
//   - The words that a runner hands on, as in "npm test -- …", and the files that an archive
//     unpacks to are not seen.
//   - A deny of a Host with the tool "*" sees http and https URLs, and misses a form such as
//     git@example.org:a. With a shell's own name as its Tool it fires on every command.
//   - A path with a backslash, with "~name", or with ".." after a link cannot be read. Nor can a
//     URL with a user, or with a host that is not plain ASCII. No narrow allow covers those.
//
// # Ordering
//
// Every method is safe for concurrent use. One goroutine owns a Book's grants,
// so all operations on it are linearizable: once a change has taken effect,
// every decision that starts afterwards sees it.
//
// One question at a time is with OnAsk for each Book, oldest first. It blocks
// nothing but the calls that wait behind it, and [Book.Answer] can answer any of
// those from the [Book.Inbox]. The first answer wins. A change to the book releases exactly the
// waiting calls that it decides, and only then are subscribers told.
//
// Subscribers hear changes in order. One that falls far behind delays nobody:
// its next [Event] is a Reset.
//
// # Failing closed
//
// A refusal is a Deny [Verdict] with a nil error. With an error the Verdict is
// zero, which allows nothing. Nothing that goes in or comes out shares memory
// with the book.
package grantbook
