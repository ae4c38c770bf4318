package agent

import (
	"slices"
	"strings"
)

// Getenv returns os.Getenv for a list of NAME=value. Of two values, the later one counts.
func Getenv(env []string) func(name string) string {
	return func(name string) string {
		for _, variable := range slices.Backward(env) {
			if value, isNamed := strings.CutPrefix(variable, name+"="); isNamed {
				return value
			}
		}
		return ""
	}
}
