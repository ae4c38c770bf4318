package argv

import (
	"slices"
	"strings"
)

var (
	// printfConversion finds a conversion such as %-8s. Its flags and width are group 1, and its letter group 2.
	printfConversion = lazyRegexp(`%([-+ #'*$.0-9hlLjzt]*)(?s:(.))`)
	// printfNumber is a number, or a quote and a character whose code is meant.
	printfNumber = lazyRegexp(`^([-+ ]*(0[xX][0-9a-fA-F]+|[0-9.]*([eE][-+]?[0-9]+)?)|['"].)$`)
)

// readPrintf reports whether a printf command only prints. With %n it assigns to the variable
// that an argument names. And zsh evaluates a number as arithmetic, which can assign and run commands.
func (c *Command) readPrintf() bool {
	args := c.Args()
	if len(args) >= 2 && args[0].Text == "-v" {
		args = args[2:]
	}
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	if len(args) == 0 || len(args) == 1 && !args[0].MayBeSeveral() {
		return true
	}
	format, values := args[0], args[1:]
	if !format.Readable() {
		return false
	}
	// takesNumber has an element for each value that one pass over the format takes.
	var takesNumber []bool
	isInOrder := !slices.ContainsFunc(values, Word.MayBeSeveral)
	for _, conversion := range printfConversion().FindAllStringSubmatch(format.Text, -1) {
		width, letter := conversion[1], conversion[2]
		if letter == "n" {
			c.addUnreadable("its %n assigns to a variable")
			return false
		}
		isInOrder = isInOrder && !strings.Contains(width, "$") // %2$d takes the second value.
		takesNumber = append(takesNumber, slices.Repeat([]bool{true}, strings.Count(width, "*"))...)
		if letter != "%" {
			takesNumber = append(takesNumber, !strings.Contains("sbqQc", letter))
		}
	}
	if !slices.Contains(takesNumber, true) {
		return true
	}
	for i, value := range values {
		isNumber := value.expandsToNumber() || value.Readable() && printfNumber().MatchString(value.Text)
		if !isNumber && (!isInOrder || takesNumber[i%len(takesNumber)]) {
			return false
		}
	}
	return true
}
