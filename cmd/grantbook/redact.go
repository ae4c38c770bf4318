package main

import (
	"strconv"
	"strings"

	"github.com/grantbook/grantbook/internal/safe"
)

// redactCredentials removes from an error message the user and password of every
// URL on the command line. Many errors quote an argument, and a book's URL can be
// typed in the place of any argument.
func redactCredentials(message string, args []string) string {
	for _, arg := range args {
		_, rest, isURL := strings.Cut(arg, "://")
		at := strings.LastIndexByte(rest, '@')
		if !isURL || at <= 0 {
			continue
		}
		credentials := rest[:at+1]
		for _, quoted := range []string{strconv.Quote(credentials), safe.Quote(credentials), `"` + credentials + `"`} {
			message = strings.ReplaceAll(message, quoted[1:len(quoted)-1], "…@")
		}
	}
	return message
}
