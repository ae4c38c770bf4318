package display

import (
	"fmt"
	"regexp"
	"strings"
)

// maxSubject bounds the memory that a list of decisions holds.
const maxSubject = 8 << 10

// Subject says what a call was about, for a list of calls that are already
// decided: its command, its files or its URL, or else its arguments as JSON.
func Subject(tool string, arguments []byte) string {
	subject := rawSubject(tool, arguments)
	if len(subject) > maxSubject {
		subject = fmt.Sprintf("%s ‹and %d more bytes›", strings.ToValidUTF8(subject[:maxSubject], ""), len(subject)-maxSubject)
	}
	return escapeBetween(countBlanks(subject), "\n")
}

func rawSubject(tool string, arguments []byte) string {
	if takesPatch(tool) {
		var files []string
		for _, field := range Fields(tool, arguments) {
			if field.Kind == Change && field.Text != "" {
				files = append(files, field.Text)
			}
		}
		if len(files) > 0 {
			return strings.Join(files, "\n")
		}
	}
	members, _ := membersOf(arguments)
	for _, key := range []*regexp.Regexp{commandKey, fileKey, targetKey} {
		if i := findString(members, key); i >= 0 {
			text, _ := stringOf(members[i].value)
			return text
		}
	}
	return compact(arguments)
}
