package secrets

import "strings"

// This file finds the secrets that only their program tells, as in "mysql -pX".

// Pieces of the patterns below.
const (
	laterWord = `\b(?:[^\n;|&]|\\\n|&\S)*?\s` // further on in the same command
	inQuotes  = `(\\?["']|)`                  // a quote around both the option and its value
	orEquals  = `(?:[ \t]+|=)`
	valueName = `(?i:key|token|secret|password|passwd)`
)

// leads match up to the start of a secret. A pattern's group, if it has one, is the quote in
// which the secret stands.
var leads = []shape{
	newShape("curl", `\bcurl\b(?:[^\n]|\\\n)*?\s(?:-[a-zA-Z]*[uU]|--user|--proxy-user)[ =]*`+inQuotes+`[^\s:"']*:`),
	newShape("curl", `\bcurl`+laterWord+`-b[ \t]+`+inQuotes+`[\w.-]+=`),
	newShape("mysql mariadb", `\b(?:mysql|mariadb)[a-z-]*`+laterWord+inQuotes+`-p`),
	newShape("7z", `\b7z[a-z]?`+laterWord+inQuotes+`-p`),
	newShape("mongo", `\bmongo(?:sh|dump|restore|export|import)?`+laterWord+`-p[ \t]+`),
	newShape("sshpass", `\bsshpass(?:[ \t]+-[a-oq-z])*[ \t]+-p[ \t]*`),
	newShape("login", `\b(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf)[ \t]+login`+laterWord+`-p[ \t=]*`),
	newShape("-cli", `\b(?:redis|valkey)-cli`+laterWord+`(?:-a|(?i:auth))[ \t]+`),
	newShape("sqlcmd zip", `\b(?:sqlcmd|zip|unzip)`+laterWord+`-P[ \t]*`),
	newShape("ldap", `\bldap[a-z]+`+laterWord+`-w[ \t]*`),
	newShape("pass:", `\s-pass(?:in|out)[ \t]+`+inQuotes+`pass:`),
	newShape("vault", `\bvault[ \t]+login[ \t]+`),
	newShape("secret", `\bgh[ \t]+secret[ \t]+set`+laterWord+`(?:-b|--body)`+orEquals),
	// A setting, as in "aws configure set aws_secret_access_key X".
	newShape("config", `\bconfig(?:ure)?(?:[ \t]+(?:set|--[a-z]+))*[ \t]+\S*`+valueName+`[ \t]+`),
	newShape("PASSWORD IDENTIFIED", `\b(?:PASSWORD|IDENTIFIED(?: WITH \w+)? BY) +(')`),
	newShape("password", `\b(?:with|encrypted|login) password +(')`),
	// A name and its value apart, as in {"name": "API_KEY", "value": "X"}.
	newShape(`value" Value"`, `"\w*`+valueName+`\\?",\s*\\?"[vV]alue\\?":\s*(\\?")`),
	newShape("-stdin with-token", `(?:-stdin|--with-token)\b[^\n;|&<]*<<<[ \t]*`),
}

func afterLeads(text string) []Span {
	var found []Span
	for _, lead := range leads {
		end := 0
		for _, match := range lead.matches(text) {
			start := match[1]
			if start < end || strings.HasPrefix(text[start:], "--") || isMasked(text[start:]) {
				continue
			}
			value := wordAt(text, start, "")
			if len(match) > 2 && match[3] > match[2] {
				value = restOfQuote(text, start, text[match[2]:match[3]])
			}
			if isSecret(text, value) {
				found, end = append(found, value), value.End
			}
		}
	}
	return found
}
