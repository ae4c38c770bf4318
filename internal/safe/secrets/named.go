package secrets

import (
	"strings"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// This file finds the values whose names suggest a secret.

var (
	// afterKey is what follows the name in `"token": "x"`, whose quotes may be escaped.
	afterKey = lazily(`^\\?["']\]?[ \t]*[:=]\s*`)
	// afterVariable is what follows the name in "TOKEN=x" and in "token = x".
	afterVariable = lazily(`^(?:[ \t]+:?=[ \t]+|\+?=)`)
	afterHeader   = lazily(`^:[ \t]*`)
	// afterOption is what follows the name in "--token x" and in `"--token", "x"`.
	afterOption = lazily(`^(?:["'],\s*|["']?(?:[ \t]|\\\n)+)`)

	caseChange = lazily(`([a-z0-9])([A-Z])`)
	// reference is a value that only says where the secret is: a variable, a command that
	// fetches it, or a template's {name}.
	reference = lazily(`^(?:(?:Bearer|Basic|token) )?(?:\$[A-Za-z_]\w*|\$?\{\w+\}|\$\([\w ./~:=@-]+\))$`)

	// quotedOption is what stands before the name in "--set=password=two words".
	quotedOption = lazily(`\s(\\?["'])-[\w-]+=$`)
	headerOption = lazily(`(?:-H|--header)[ =]*\\?["']?$`)
	// messageOption comes before a sentence, and plainWord starts one.
	messageOption = lazily(`(?:\s-[a-z]*m|--message|--title|--subject)[ =]*\\?["']?$`)
	plainWord     = lazily(`^[A-Z]?[a-z]{1,12}(?:$|[\s,"'])`)
)

// requestWords suggest a secret in the name of a header or a URL's parameter, and are
// not usual in that of a variable.
const requestWords = "authorization signature sig"

// suggestsSecret is catalog.SuggestsSecret for a name in any style: --api-key, X-Api-Key, apiKey.
func suggestsSecret(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(caseChange().ReplaceAllString(name, "${1}_$2")), func(r rune) bool {
		return strings.ContainsRune("_.-", r)
	})
	return len(words) > 0 && (catalog.SuggestsSecret(strings.Join(words, "_")) || catalog.Has(requestWords, words[len(words)-1]))
}

func namedValues(text string) []Span {
	var found []Span
	for at := 0; ; {
		name := nextName(text, at)
		if name.Start == len(text) {
			return found
		}
		at = name.End
		if !mayHaveValue(text, name) || !suggestsSecret(text[name.Start:name.End]) || isMasked(text[name.End:]) {
			continue
		}
		if value := valueOf(text, name); isSecret(text, value) {
			found, at = append(found, value), value.End
		}
	}
}

// nextName returns the next run of letters, digits and "_.-".
func nextName(text string, at int) Span {
	isInName := func(c byte) bool {
		return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c == '-'
	}
	for at < len(text) && !isInName(text[at]) {
		at++
	}
	end := at
	for end < len(text) && isInName(text[end]) {
		end++
	}
	return Span{at, end}
}

// mayHaveValue is a quick test that most words fail.
func mayHaveValue(text string, name Span) bool {
	rest := strings.TrimLeft(text[name.End:], " \t")
	return rest != "" && (text[name.Start] == '-' || strings.ContainsRune(`=:+"'\`, rune(rest[0])))
}

// valueOf returns the value that a name is given. It is empty if there is none.
func valueOf(text string, name Span) Span {
	const lookBack = 64
	before, after := text[max(0, name.Start-lookBack):name.Start], text[name.End:]
	quote := trailingQuote(before)
	if gap := afterKey().FindString(after); gap != "" && quote != "" {
		return wordAt(text, name.End+len(gap), ",}")
	}
	if gap := afterVariable().FindString(after); gap != "" {
		start := name.End + len(gap)
		if option := quotedOption().FindStringSubmatch(before); option != nil {
			quote = option[1]
		}
		if quote != "" { // -e "PASSWORD=two words"
			return restOfQuote(text, start, quote)
		}
		return wordAt(text, start, "")
	}
	if gap := afterHeader().FindString(after); gap != "" {
		start := name.End + len(gap)
		switch isHeader := headerOption().MatchString(before); {
		case isHeader && quote == "" && gap == ":": // -H Token:x
			return wordAt(text, start, "")
		case !isHeader && isSentence(before, text[name.Start:name.End], text[start:]):
			return Span{}
		}
		return headerAt(text, start, quote, gap != ":")
	}
	gap := afterOption().FindString(after)
	if gap != "" && takesValue(text[name.Start:name.End]) && !strings.HasPrefix(after[len(gap):], "--") {
		if strings.Contains(gap, ",") { // in a list
			return wordAt(text, name.End+len(gap), ",]")
		}
		return wordAt(text, name.End+len(gap), "")
	}
	return Span{}
}

// topics are names that more often start a sentence than name a secret.
const topics = "auth key keys pass signature webhook secrets credentials"

// isSentence reports whether "name: rest" is prose, as in git commit -m "auth: fix the form".
func isSentence(before, name, rest string) bool {
	return plainWord().MatchString(rest) && !strings.HasPrefix(rest, "Bearer ") && !strings.HasPrefix(rest, "Basic ") &&
		(messageOption().MatchString(before) || catalog.Has(topics, strings.ToLower(name)) && hasSeveralWords(rest))
}

func hasSeveralWords(rest string) bool {
	end := strings.IndexAny(rest, " \n\"'")
	return end >= 0 && rest[end] == ' '
}

// takesValue reports whether a name is an option, and no switch such as --no-auth or --password-stdin.
func takesValue(name string) bool {
	return name[0] == '-' && !strings.HasPrefix(name, "--no-") && !strings.HasSuffix(name, "-stdin")
}

// headerAt returns the value after "Name:". quote is the one before the name, if any. Without
// that, looksLikeHeader tells "Token: x" from a host and port such as "auth:8080".
func headerAt(text string, start int, quote string, looksLikeHeader bool) Span {
	switch {
	case quote != "":
		return restOfQuote(text, start, quote)
	case !looksLikeHeader:
		return Span{}
	case leadingQuote(text[start:]) != "":
		return wordAt(text, start, "")
	}
	line, _, _ := strings.Cut(text[start:], "\n")
	return Span{start, start + len(line)}
}

// restOfQuote returns the value in a quoted string that began with the value's name.
func restOfQuote(text string, start int, quote string) Span {
	end := closingQuote(text, start, quote)
	next := min(end+len(quote), len(text))
	outer := leadingQuote(text[next:])
	closesOuter := outer != "" && outer != quote && isOpen(text[:start], outer)
	if next < len(text) && !isWordEnd(text[next], ",}]") && !closesOuter { // 'Token: '"x"
		end = wordEnd(text, next, "")
	}
	return Span{start, end}
}

// wordAt returns the shell word that starts at an offset, without any quotes around all
// of it. The characters in alsoEnds end it too.
func wordAt(text string, start int, alsoEnds string) Span {
	end := wordEnd(text, start, alsoEnds)
	quote := leadingQuote(text[start:end])
	if quote != "" && closingQuote(text, start+len(quote), quote)+len(quote) == end {
		return Span{start + len(quote), end - len(quote)}
	}
	return Span{start, end}
}

func wordEnd(text string, start int, alsoEnds string) int {
	depth := 0 // of brackets, as in $(cat file)
	for i := start; i < len(text); i++ {
		c, quote := text[i], leadingQuote(text[i:])
		next := i + len(quote)
		mayClose := quote != "" && i > start && depth == 0 && (next == len(text) || isWordEnd(text[next], ",}]"))
		switch {
		case mayClose && isOpen(text[:start], quote):
			return i // This closes a string that began before the name.
		case quote != "":
			i = closingQuote(text, next, quote) + len(quote) - 1
		case c == '\\':
			i++
		case strings.ContainsRune("([{", rune(c)):
			depth++
		case strings.ContainsRune(")]}", rune(c)) && depth > 0:
			depth--
		case depth == 0 && isWordEnd(c, alsoEnds):
			return i
		}
	}
	return len(text)
}

// isOpen reports whether a text seems to end inside a string. It looks only so far back,
// which keeps a text with many values from taking quadratic time.
func isOpen(text, quote string) bool {
	const lookBack = 4 << 10
	return strings.Count(text[max(0, len(text)-lookBack):], quote)%2 == 1
}

func isWordEnd(c byte, alsoEnds string) bool {
	return strings.IndexByte(" \t\r\n;&|<>)", c) >= 0 || strings.IndexByte(alsoEnds, c) >= 0
}

// quotes start and end a string. The first is that of JSON inside double quotes.
var quotes = [...]string{`\"`, `"`, `'`, "`"}

func leadingQuote(text string) string  { return findQuote(text, strings.HasPrefix) }
func trailingQuote(text string) string { return findQuote(text, strings.HasSuffix) }

func findQuote(text string, has func(text, quote string) bool) string {
	for _, quote := range quotes {
		if has(text, quote) {
			return quote
		}
	}
	return ""
}

// closingQuote returns where a quoted string ends, or the end of the text if it does not.
func closingQuote(text string, start int, quote string) int {
	for i := start; i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i
		}
		if text[i] == '\\' && quote != "'" {
			i++
		}
	}
	return len(text)
}

// isSecret reports whether a value is one, and is not empty, masked already, or a reference
// such as "Bearer $TOKEN". In single quotes, that would be the value itself.
func isSecret(text string, span Span) bool {
	value := text[span.Start:span.End]
	if value == "" || isMasked(value) {
		return false
	}
	isLiteral := strings.HasPrefix(text[span.End:], "'") || strings.Contains(value, "$(echo") || strings.Contains(value, "$(printf")
	return isLiteral || !reference().MatchString(value)
}

// isMasked reports whether the value with which a text starts has been masked before. What
// follows the placeholder is then no part of it, so a sentence can be masked twice.
func isMasked(text string) bool {
	rest, found := strings.CutPrefix(strings.TrimLeft(text, "\\\"' \t:="), Placeholder)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && (rest == "" || strings.ContainsRune(" \t\r\n,;:\"'\\)…", next))
}
