package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
)

// Copilot CLI runs its PermissionRequest hook before it looks at its own rules. So it does that
// even for a call that it would run without a prompt, and an allow passes its own denies. No
// payload shows those rules. The hook reads them from the agent's command line and settings,
// and leaves to the agent each call that they decide.

// copilotRules are patterns as its options take them, such as "shell(git push)" or "write".
type copilotRules struct {
	Denies []string `json:"denies,omitempty"`
	Allows []string `json:"allows,omitempty"`
}

const (
	// everyCall is the pattern for a rule that covers all, or that cannot be read.
	everyCall = "*"
	// copilotRulesVariable takes the rules from the hook to the server.
	copilotRulesVariable = "GRANTBOOK_COPILOT_RULES"
)

// copilotEnvironment returns the rules as a variable, if Copilot CLI has started this process as a hook.
func copilotEnvironment() []string {
	if os.Getenv("COPILOT_CLI") == "" || os.Getenv("COPILOT_PROJECT_DIR") == "" {
		return nil
	}
	commandLine, isFound := commandLineOfCopilot()
	rules := readCopilotRules(commandLine, os.Getenv)
	if !isFound {
		rules.Denies = append(rules.Denies, everyCall)
	}
	text, _ := json.Marshal(rules) // Strings can always be encoded.
	return []string{copilotRulesVariable + "=" + string(text)}
}

func copilotRulesIn(env []string) (rules copilotRules) {
	_ = json.Unmarshal([]byte(Getenv(env)(copilotRulesVariable)), &rules) // It is absent, or as we wrote it.
	return rules
}

// commandLineOfCopilot looks for the agent among the nearest ancestors of this process.
func commandLineOfCopilot() (commandLine string, isFound bool) {
	pid := os.Getppid()
	for range 4 {
		program, commandLine, parent := describeProcess(pid)
		if strings.HasPrefix(filepath.Base(program), "copilot") {
			return commandLine, true
		}
		pid = parent
	}
	return "", false
}

var parentInStatus = regexp.MustCompile(`\nPPid:\s*(\d+)`)

// describeProcess returns nothing for a process that it cannot see.
func describeProcess(pid int) (program, commandLine string, parent int) {
	if runtime.GOOS != "linux" {
		column := func(name string) string {
			output, _ := exec.Command("/bin/ps", "-ww", "-o", name+"=", "-p", strconv.Itoa(pid)).Output()
			return strings.TrimSpace(string(output))
		}
		parent, _ = strconv.Atoi(column("ppid"))
		return column("comm"), column("args"), parent
	}
	words, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if match := parentInStatus.FindSubmatch(status); match != nil {
		parent, _ = strconv.Atoi(string(match[1]))
	}
	program, _, _ = strings.Cut(string(words), "\x00")
	return program, strings.ReplaceAll(string(words), "\x00", " "), parent
}

// Not every system shows where the words of a command line end, so these read it as one text.
// Text in a prompt that looks like an option only leaves more calls to the agent.
var (
	copilotPattern  = regexp.MustCompile(`[^\s,(]+(\([^)]*\)?)?`)
	copilotAllowAll = regexp.MustCompile(`(^| )--(allow-all|allow-all-tools|yolo)( |$)`)
)

// valuesOf returns the patterns after each use of an option.
func valuesOf(option, commandLine string) []string {
	var values []string
	for _, rest := range strings.Split(commandLine, option)[1:] {
		for _, value := range copilotPattern.FindAllString(strings.TrimPrefix(rest, "="), -1) {
			if strings.HasPrefix(value, "-") {
				break
			}
			values = append(values, value)
		}
	}
	return values
}

func urlPatterns(urls []string) []string {
	patterns := make([]string, len(urls))
	for i, url := range urls {
		patterns[i] = "url(" + url + ")"
	}
	return patterns
}

// copilotSettings are the keys that hold rules, in any of its files.
type copilotSettings struct {
	DeniedURLs  []string `json:"deniedUrls"`
	AllowedURLs []string `json:"allowedUrls"`
	Mode        string   `json:"defaultPermissionMode"`
	// Permissions are an administrator's, in a language of their own.
	Permissions struct{ Deny, Ask []string }
	// Locations hold what the user has approved for good, by main checkout.
	Locations map[string]struct {
		Approvals []struct {
			Kind, ServerName, ToolName string
			CommandIdentifiers         []string
		} `json:"tool_approvals"`
	}
}

func readCopilotRules(commandLine string, getenv func(string) string) copilotRules {
	rules := copilotRules{
		Denies: slices.Concat(valuesOf("--deny-tool", commandLine), urlPatterns(valuesOf("--deny-url", commandLine))),
		Allows: slices.Concat(valuesOf("--allow-tool", commandLine), urlPatterns(valuesOf("--allow-url", commandLine))),
	}
	allowAll := strings.ToLower(strings.TrimSpace(getenv("COPILOT_ALLOW_ALL")))
	if copilotAllowAll.MatchString(commandLine) || slices.Contains([]string{"1", "true", "yes", "on", "y"}, allowAll) {
		rules.Allows = append(rules.Allows, everyCall)
	}
	folder := cmp.Or(getenv("COPILOT_HOME"), filepath.Join(getenv("HOME"), ".copilot"))
	project := checkout.Find(getenv("COPILOT_PROJECT_DIR"))
	for _, path := range []string{
		folder + "/settings.json", folder + "/config.json", folder + "/permissions-config.json",
		project.Root + "/.github/copilot/settings.json", project.Root + "/.github/copilot/settings.local.json",
		"/etc/github-copilot/managed-settings.json", "/Library/Application Support/GitHubCopilot/managed-settings.json",
	} {
		settings, err := readCopilotSettings(path)
		if err != nil || len(settings.Permissions.Deny)+len(settings.Permissions.Ask) > 0 {
			rules.Denies = append(rules.Denies, everyCall)
		}
		rules.Denies = append(rules.Denies, urlPatterns(settings.DeniedURLs)...)
		rules.Allows = append(rules.Allows, settings.allowsIn(project.Project)...)
	}
	return rules
}

func readCopilotSettings(path string) (settings copilotSettings, err error) {
	const maxSize = 1 << 20
	data, err := textfile.ReadRegular(path, maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	if err != nil || textfile.IsBlank(data) {
		return settings, err
	}
	if data, err = hujson.Standardize(textfile.Decode(data)); err != nil {
		return settings, err
	}
	return settings, json.Unmarshal(data, &settings)
}

func (s *copilotSettings) allowsIn(project string) []string {
	allows := urlPatterns(s.AllowedURLs)
	if s.Mode == "allow-all" {
		allows = append(allows, everyCall)
	}
	for _, approval := range s.Locations[project].Approvals {
		switch approval.Kind {
		case "write":
			allows = append(allows, "write")
		case "mcp":
			allows = append(allows, approval.ServerName+"("+approval.ToolName+")")
		}
		for _, command := range approval.CommandIdentifiers {
			allows = append(allows, "shell("+command+")")
		}
	}
	return allows
}

func splitPattern(pattern string) (kind, argument string) {
	kind, argument, _ = strings.Cut(strings.TrimSuffix(pattern, ")"), "(")
	return kind, argument
}

// mayBeDeniedByCopilot errs towards yes. It asks only whether the words of a deny are in the call.
func mayBeDeniedByCopilot(p *Payload, env []string) bool {
	return slices.ContainsFunc(copilotRulesIn(env).Denies, func(pattern string) bool {
		switch kind, argument := splitPattern(pattern); strings.ToLower(kind) {
		case everyCall:
			return true
		case "shell":
			return p.Tool == "Bash" && p.hasWordsOf(argument)
		case "url":
			_, host, _ := strings.Cut(argument, "://")
			host, _, _ = strings.Cut(cmp.Or(host, argument), "/")
			host, _, _ = strings.Cut(host, ":")
			return (p.Tool == "Bash" || p.Tool == "WebFetch") && p.hasWordsOf(host)
		case "write": // A link may lead to any path that the rule names.
			return p.entry().Effect == catalog.Edits || p.Tool == "Bash" && strings.Contains(p.target(), ">")
		default:
			return strings.HasPrefix(strings.ToLower(p.Tool), strings.ToLower(mcpName(kind, "")))
		}
	})
}

// target returns the command or the URL of a call, in lower case and without a shell's quoting.
func (p *Payload) target() string {
	command, _ := p.arguments().text("command")
	url, _ := p.arguments().text("url")
	return strings.ToLower(strings.NewReplacer("\\\n", "", `\`, "", `"`, "", `'`, "").Replace(command + url))
}

// hasWordsOf reports whether each run of letters and digits in a text is in the call's target.
func (p *Payload) hasWordsOf(text string) bool {
	target := p.target()
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(target, word) })
}

// isDecidedByCopilot reports whether a PermissionRequest is no question for us: the agent would
// show no prompt, or no allow may answer it. A mistake here costs a prompt, and allows nothing.
func isDecidedByCopilot(p *Payload) bool {
	if p.Event != PermissionRequest {
		return false
	}
	allows := copilotRulesIn(p.Env).Allows
	leavesSandbox, _ := p.arguments().only("requestSandboxBypass") // It always asks about that by itself.
	if mayBeDeniedByCopilot(p, p.Env) || slices.Contains(allows, everyCall) || string(leavesSandbox) == "true" {
		return true
	}
	isAllowed := func(wantedKind string, covers func(argument string) bool) bool {
		return slices.ContainsFunc(allows, func(pattern string) bool {
			kind, argument := splitPattern(pattern)
			return kind == wantedKind && (argument == "" || covers(argument))
		})
	}
	switch p.Tool {
	case "Bash":
		return p.everyCommand(func(c *shell.Command) bool {
			return onlyReadsNearby(c) || isAllowed("shell", func(start string) bool { return startsWith(c, start) })
		})
	case "Write", "Edit", "Delete":
		file, _ := p.arguments().text("file_path")
		return strings.HasPrefix(file, p.Dir+"/") && isAllowed("write", func(end string) bool { return strings.HasSuffix(file, end) })
	case "WebFetch":
		return isAllowed("url", p.hasWordsOf)
	}
	return !p.isMCP() || slices.ContainsFunc(allows, func(pattern string) bool {
		server, tool := splitPattern(pattern)
		return p.Tool == mcpName(server, tool) || tool == "" && strings.HasPrefix(p.Tool, mcpName(server, ""))
	})
}

func (p *Payload) everyCommand(holds func(*shell.Command) bool) bool {
	line, _ := p.arguments().text("command")
	commands := shell.ReadLine(line, shell.Start{Frame: &paths.Frame{Root: paths.Unrooted}}).Commands
	return !slices.ContainsFunc(commands, func(c *shell.Command) bool { return !holds(c) })
}

// onlyReadsNearby reports whether a command is one that Copilot CLI runs unasked, such as "git status".
func onlyReadsNearby(c *shell.Command) bool {
	leadsAway := func(w argv.Word) bool {
		return w.Expanded || strings.HasPrefix(w.Text, "/") || strings.HasPrefix(w.Text, "~") || strings.HasPrefix(w.Text, "..")
	}
	return c.Effect == catalog.Reads && !c.ReadsService && len(c.Fetches) == 0 && !slices.ContainsFunc(c.Words, leadsAway)
}

// startsWith reports whether a command begins with the words of a rule such as "git push" or "git:*".
func startsWith(c *shell.Command, start string) bool {
	words := strings.Fields(strings.TrimSuffix(start, ":*"))
	return len(words) <= len(c.Words) && slices.EqualFunc(words, c.Words[:len(words)], func(a string, b argv.Word) bool { return a == b.Text })
}
