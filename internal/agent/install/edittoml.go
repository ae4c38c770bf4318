package install

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/grantbook/grantbook/internal/jsonx/textfile"
)

// A tomlFile is an editor that changes the text itself, at the places that the parser names.
// It writes no lists.
type tomlFile struct {
	path             string
	text             string
	hasByteOrderMark bool
	newline          string
	statements       []statement
}

// A statement is a table's header, or a key with its value.
type statement struct {
	keys  []string // from the top of the file
	table []string // the keys of the header or the braces that it stands in

	isHeader, isInBraces, hasBraces bool
	// A header's place is that of its keys, without the brackets.
	start, valueStart, end int
}

func parseTOML(path string, data []byte) (*tomlFile, error) {
	f := &tomlFile{path: path, newline: "\n"}
	f.text, f.hasByteOrderMark = strings.CutPrefix(string(data), byteOrderMark)
	if strings.Contains(f.text, "\r\n") {
		f.newline = "\r\n"
	}
	if strings.Contains(f.text, "\x00") {
		return nil, &FormatError{fmt.Errorf("%s is not UTF-8 text, which the agent needs; save it as UTF-8", path)}
	}
	if _, err := f.values(); err != nil {
		return nil, err
	}
	return f, f.scan()
}

func (f *tomlFile) values() (settings, error) {
	s := settings{path: f.path}
	err := toml.Unmarshal([]byte(f.text), &s.values)
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := mistake.Position()
		return s, &FormatError{&textfile.Error{Name: f.path, Line: line, Err: err}}
	}
	if err != nil {
		return s, &FormatError{fmt.Errorf("%s: %w", f.path, err)}
	}
	return s, nil
}

func (f *tomlFile) bytes() []byte {
	if f.hasByteOrderMark {
		return []byte(byteOrderMark + f.text)
	}
	return []byte(f.text)
}

// scan finds the statements.
func (f *tomlFile) scan() error {
	var parser unstable.Parser
	parser.Reset([]byte(f.text))
	f.statements = nil
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			f.scanValue(node, statement{table: table})
			continue
		}
		header := statement{isHeader: true}
		table, header.start, header.end = keysOf(node)
		header.keys, header.table = table, table
		f.statements = append(f.statements, header)
	}
	return parser.Error()
}

func (f *tomlFile) scanValue(node *unstable.Node, s statement) {
	keys, start, keysEnd := keysOf(node)
	s.keys, s.start, s.end = slices.Concat(s.table, keys), start, int(node.Raw.Offset+node.Raw.Length)
	s.valueStart = len(f.text) - len(strings.TrimLeft(f.text[keysEnd:], " \t="))
	s.hasBraces = node.Value().Kind == unstable.InlineTable
	f.statements = append(f.statements, s)
	for members := node.Value().Children(); s.hasBraces && members.Next(); {
		f.scanValue(members.Node(), statement{table: s.keys, isInBraces: true})
	}
}

func keysOf(node *unstable.Node) (keys []string, start, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if keys == nil {
			start = int(part.Raw.Offset)
		}
		keys, end = append(keys, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return keys, start, end
}

// last returns the last statement that passes a test.
func (f *tomlFile) last(passes func(statement) bool) (statement, bool) {
	for _, s := range slices.Backward(f.statements) {
		if passes(s) {
			return s, true
		}
	}
	return statement{}, false
}

func (f *tomlFile) valueAt(keys []string) (statement, bool) {
	return f.last(func(s statement) bool { return !s.isHeader && slices.Equal(s.keys, keys) })
}

func startsWith(keys, prefix []string) bool {
	return len(keys) >= len(prefix) && slices.Equal(keys[:len(prefix)], prefix)
}

func (f *tomlFile) written(keys []string) string {
	s, _ := f.valueAt(keys)
	return f.text[s.valueStart:s.end]
}

// add puts a new key where TOML allows it: in its table's braces, or after its table's last
// line, or else below a new header at the end.
func (f *tomlFile) add(s Setting) (created [][]string, err error) {
	if old, exists := f.valueAt(s.Keys); exists {
		return nil, f.replace(old.valueStart, old.end, s.Value)
	}
	table := s.Keys[:len(s.Keys)-1]
	lineIn := func(outer []string) string { return dotted(s.Keys[len(outer):]) + " = " + s.Value }
	if braces, found := f.last(func(o statement) bool { return o.hasBraces && startsWith(table, o.keys) }); found {
		member := lineIn(braces.keys)
		if strings.TrimSpace(f.text[braces.valueStart+1:braces.end]) != "}" {
			member += ","
		}
		return nil, f.replace(braces.valueStart+1, braces.valueStart+1, member)
	}
	isInTable := func(o statement) bool {
		return !o.isInBraces && startsWith(table, o.table) && startsWith(o.keys, table)
	}
	if neighbour, found := f.last(isInTable); found {
		end := f.endOfLine(neighbour.end)
		return nil, f.replace(end, end, f.newline+lineIn(neighbour.table))
	}
	if len(table) == 0 {
		return nil, f.replace(0, 0, lineIn(nil)+f.newline)
	}
	end := len(strings.TrimSuffix(f.text, f.newline))
	return [][]string{table}, f.replace(end, end, f.newline+f.newline+"["+dotted(table)+"]"+f.newline+lineIn(table))
}

func (f *tomlFile) remove(s Setting) error {
	old, _ := f.valueAt(s.Keys)
	if !old.isInBraces {
		return f.removeLine(old.start, old.end, 1)
	}
	if rest, hasComma := strings.CutPrefix(strings.TrimLeft(f.text[old.end:], " \t"), ","); hasComma {
		return f.replace(old.start, len(f.text)-len(rest), "")
	}
	return f.replace(len(strings.TrimSuffix(strings.TrimRight(f.text[:old.start], " \t"), ",")), old.end, "")
}

func (f *tomlFile) removeIfEmpty(keys []string) error {
	header, _ := f.last(func(s statement) bool { return slices.Equal(s.table, keys) })
	if !header.isHeader {
		return nil
	}
	start, end := strings.LastIndexByte(f.text[:header.start], '['), header.end+strings.IndexByte(f.text[header.end:], ']')+1
	return f.removeLine(start, end, 2)
}

// removeLine removes a statement with the line endings that were added before it. A comment beside it stays.
func (f *tomlFile) removeLine(start, end, lineEndings int) error {
	endOfLine := f.endOfLine(end)
	if comment := strings.TrimLeft(f.text[end:endOfLine], " \t"); comment != "" {
		return f.replace(start, endOfLine, comment)
	}
	before := strings.TrimRight(f.text[:start], " \t")
	if strings.TrimSpace(before) == "" && strings.Count(before, "\n") < lineEndings { // It was added at the start, with a line ending after it.
		return f.replace(0, len(f.text)-len(strings.TrimPrefix(f.text[endOfLine:], f.newline)), "")
	}
	for range lineEndings {
		before = strings.TrimSuffix(before, f.newline)
	}
	return f.replace(len(before), endOfLine, "")
}

func (f *tomlFile) endOfLine(offset int) int {
	if length := strings.IndexAny(f.text[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return len(f.text)
}

func (f *tomlFile) replace(start, end int, text string) error {
	f.text = f.text[:start] + text + f.text[end:]
	if err := f.scan(); err != nil {
		return &FormatError{fmt.Errorf("%s is written in a way that grantbook cannot add to: %w", f.path, err)}
	}
	return nil
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func dotted(keys []string) string {
	parts := slices.Clone(keys)
	for i, key := range keys {
		if !bareKey.MatchString(key) {
			parts[i] = Literal(key)
		}
	}
	return strings.Join(parts, ".")
}
