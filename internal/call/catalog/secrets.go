package catalog

import (
	"slices"
	"strings"
)

// The guarded files. Only an allow that names one covers it. All names are in lower case.
const (
	// SecretFiles are patterns for the names of files that usually hold secrets.
	SecretFiles = ".env .env.* *.env .dev.vars .dev.vars.* " +
		"*.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk"
	// UsualSecretFiles are those that a project's root often has as links.
	UsualSecretFiles = ".env .env.local .dev.vars"
	// CommonNames are those of so many files that a rule for one does not mean ~/.kube/config.
	CommonNames = "config config.json config.toml config.yaml config.yml settings.json"
	// TemplateWords mark such a file as one with no real secret, as in .env.local.example.
	TemplateWords = "example sample template tmpl tpl dist"

	// CredentialPaths are files and folders in home.
	CredentialPaths = ".ssh .gnupg .aws .azure .config/gcloud .config/gh .kube .docker/config.json .password-store " +
		"Library/Keychains .netrc .git-credentials .pgpass .npmrc .pypirc .cargo/credentials.toml " +
		".claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .copilot/config.json " +
		".local/share/opencode/auth.json .local/share/opencode/mcp-auth.json"

	// RunLaterPaths hold what runs later by itself, in any folder. They are guarded against changes.
	RunLaterPaths = ".husky .githooks .vscode/tasks.json .claude/skills .claude/agents .claude/commands"
)

// A namePattern is a name, or the text on each side of a star.
type namePattern struct {
	start, end string
	hasStar    bool
}

func (p namePattern) matches(name string) bool {
	if !p.hasStar {
		return name == p.start
	}
	return strings.HasPrefix(name, p.start) && strings.HasSuffix(name, p.end)
}

// secretFiles holds SecretFiles by their first byte or, if that is a star, by their last. Any
// word of a command may be a file, and most then meet no pattern at all.
var secretFiles = func() (by struct{ first, last [256][]namePattern }) {
	for pattern := range strings.FieldsSeq(SecretFiles) {
		start, end, hasStar := strings.Cut(pattern, "*")
		list := &by.first[pattern[0]]
		if start == "" {
			list = &by.last[end[len(end)-1]]
		}
		*list = append(*list, namePattern{start, end, hasStar})
	}
	return by
}()

// IsSecretFile reports whether a file's name, in lower case, is among SecretFiles and is no template's.
func IsSecretFile(name string) bool {
	if name == "" {
		return false
	}
	matches := func(p namePattern) bool { return p.matches(name) }
	isListed := slices.ContainsFunc(secretFiles.first[name[0]], matches) || slices.ContainsFunc(secretFiles.last[name[len(name)-1]], matches)
	return isListed && !IsTemplate(name)
}

// IsTemplate reports whether the name of a secret file, in lower case, says that it is a template.
func IsTemplate(name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".-_", r) })
	// The key of example.com is in example.com.key, so a key file is a template only by its ending.
	if !slices.Contains(parts, "env") && !slices.Contains(parts, "vars") {
		return false
	}
	return slices.ContainsFunc(parts, func(part string) bool { return Has(TemplateWords, part) })
}

// The words in a variable's name, in lower case.
const (
	// secretTexts suggest a secret anywhere in the name, and secretWords between underscores.
	secretTexts = "secret token password passwd passphrase credential apikey _pwd " +
		"database_ur db_ur redis_ur mongo_ur mongodb_ur postgres_ur mysql_ur amqp_ur"
	secretWords = "key keys pass pat auth dsn cookie jwt webhook"
	// aboutASecret end the name of what holds a secret's place or a count, as in MAX_TOKENS.
	aboutASecret = "file path dir sock tokens"
)

// SuggestsSecret reports whether a variable's name suggests that it holds a secret.
func SuggestsSecret(name string) bool {
	name = strings.ToLower(name)
	words := strings.Split(name, "_")
	if len(words) > 1 && Has(aboutASecret, words[len(words)-1]) {
		return false
	}
	return slices.ContainsFunc(strings.Fields(secretTexts), func(text string) bool { return strings.Contains(name, text) }) ||
		slices.ContainsFunc(words, func(word string) bool { return Has(secretWords, word) })
}
