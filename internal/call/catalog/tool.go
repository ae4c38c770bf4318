package catalog

import (
	"strings"
	"sync"
	"unicode"
)

// Tool is the entry for a tool of a real agent or server. Its keys are read as well
// as the default ones. A key may be nested: "ws.url", "files[].path".
type Tool struct {
	Names string
	// BehindPrefix says that it is also recognised after a prefix, as in fs_read_file.
	BehindPrefix bool

	// Effect is what a call does. For a shell, the commands say that.
	Effect Effect
	// Reach is what a call touches besides its paths.
	Reach Reach
	// Folders says that its paths are usually folders.
	Folders bool
	// IsShell says that a call does nothing but run its commands.
	IsShell bool
	// IsForeignShell says that those commands are not Bash.
	IsForeignShell bool
	// IsPatch says that a call holds a patch, under any key or as its whole text.
	IsPatch bool
	// CommandIsVerb says that the default key "command" holds no command.
	CommandIsVerb bool
	// EndpointsAreNoPaths says that the EndpointKeys are no paths, even beside one.
	EndpointsAreNoPaths bool
	// ReadingVerb is the value of "command" with which a tool that edits only reads.
	ReadingVerb string
	// HasNoDefaults says that an argument which a call lacks is surely absent, so a
	// deny does not fire on that.
	HasNoDefaults bool
	// HasOtherKeys says that any argument may hold a path or a URL, as in an unknown tool.
	HasOtherKeys bool
	// IsGeminis says that Gemini CLI has a tool of this name, and so may rewrite its paths
	// or its command.
	IsGeminis bool
	// FindsMissingFile says that for a relative path that does not exist, it takes a file of
	// that name from another folder.
	FindsMissingFile bool

	Paths    string
	Base     string // the path that its other paths start from
	WorkDirs string // the default paths that it obeys as the folder to work in
	Globs    string // patterns for the files that it opens
	Searches string // patterns that are a path if they leave the folder that is searched
	Filters  string // the same, and they choose the files that it opens
	URIs     string // a path if they start with "file:", and a URL if with "http"
	URLs     string
	Sockets  string // the URLs of WebSockets
	Prompts  string // text, in which it fetches every URL
	Commands string // with "[]", each entry is a line of its own
	Typed    string // text that is typed into a running program
	Escapes  string // arguments that widen the agent's sandbox
	Pins     string // arguments that "always" remembers
	Calls    string // a list of other calls, each with "tool" and "parameters"

	// These two describe a call to the human.
	Topic  string // what it looks for, if that is no path; a "query" here is no SQL
	Access string // what it asks its agent to open to later calls
}

// ListsNames reports whether the tool shows what is in a folder, and opens none of it.
func (t *Tool) ListsNames() bool {
	return t.Effect == Reads && t.Folders && t.Filters == "" && t.Globs == ""
}

// Reach says what an action touches.
type Reach uint8

// The kinds of reach.
const (
	ItsPaths Reach = iota // the paths that it is given
	ItsRoot               // those, or else the tool's root
	NoFile                // nothing, so every directory holds it
	Service               // something that no directory holds
)

// The keys that are read for every tool, unless a policy's params say otherwise.
const (
	DefaultPaths = "path paths file_path filePath notebook_path dir_path workdir working_dir cwd file filename"
	// EndpointKeys are paths only beside another path, or if the tool's name has a FileWord.
	EndpointKeys = "from to source destination"
	// MovedKeys hold the path that a move takes away.
	MovedKeys      = "from source"
	DefaultURLs    = "url"
	DefaultCommand = "command cmd"
	DefaultArgs    = "args"
	// ShellKey names the shell that runs the command.
	ShellKey = "shell"
	// EscapeKeys ask to leave the agent's sandbox, unless they have a value of NoEscape.
	EscapeKeys = "dangerouslyDisableSandbox sandbox_permissions with_escalated_permissions additional_permissions"
	NoEscape   = `null false "" [] {} "use_default"`
	// DefaultPins say what a call is aimed at, or hold text that is run. "to" is pinned
	// too where it is no path, and "query" if it starts with one of the SQLVerbs.
	DefaultPins = "owner repo org namespace cluster database bucket channel method sql statement script code action skill " +
		"owner_id ownerId repo_id repoId org_id orgId cluster_id clusterId database_id databaseId " +
		"channel_id channelId project_id projectId projectKey team_id teamId repo_path repoPath relative_path cli_command"
	SQLVerbs = "select insert update delete drop create alter truncate with merge replace upsert grant revoke call exec " +
		"execute explain show describe pragma vacuum copy attach begin set use do table values analyze"
	// PatchKeys must hold a patch, if a tool that takes one has them.
	PatchKeys = "input patch patchText command"
)

// The words in the name of an unknown tool that say what it does with paths.
const (
	FileWords     = "fs file files filesystem dir dirs directory directories folder move mv copy cp rename link symlink"
	ReadingWords  = "read view"
	RemovingWords = "delete remove rm rmdir trash"
)

var toolsByName = sync.OnceValue(func() map[string]*Tool {
	byName := map[string]*Tool{}
	for i := range tools {
		for name := range strings.FieldsSeq(tools[i].Names) {
			byName[name] = &tools[i]
		}
	}
	return byName
})

// Tools returns the entry of every tool, for the manual. The result must not be changed.
func Tools() []Tool { return tools }

// LookupTool returns the entry for a tool, or nil. exact is false if it was recognised
// behind a prefix.
func LookupTool(name string) (entry *Tool, exact bool) {
	byName := toolsByName()
	if entry := byName[name]; entry != nil {
		return entry, true
	}
	const longestName = 40
	for rest := name[max(0, len(name)-longestName):]; ; {
		separator := strings.IndexAny(rest, "_-.:/")
		if separator < 0 {
			return nil, false
		}
		rest = rest[separator+1:]
		if entry := byName[rest]; entry != nil && entry.BehindPrefix {
			return entry, false
		}
	}
}

// NameHasWord reports whether a tool's name has one of the words, parted by
// punctuation or by a change of case.
func NameHasWord(tool, words string) bool {
	name, start := []rune(tool), 0
	for end := 1; end <= len(name); end++ {
		if end < len(name) && !startsNewWord(name, end) {
			continue
		}
		if Has(words, strings.ToLower(string(name[start:end]))) {
			return true
		}
		start = end
	}
	return false
}

// startsNewWord reports whether a name is parted before an index, as it is before "File" in
// "readFile", "XMLFile" and "read_File". What is no letter counts as a word of its own.
func startsNewWord(name []rune, i int) bool {
	previous, current := name[i-1], name[i]
	if !unicode.IsLetter(previous) || !unicode.IsLetter(current) {
		return true
	}
	nextIsLower := i+1 < len(name) && unicode.IsLower(name[i+1])
	return unicode.IsUpper(current) && (unicode.IsLower(previous) || unicode.IsUpper(previous) && nextIsLower)
}
