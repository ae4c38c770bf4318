package install

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/grantbook/grantbook/internal/agent"
)

// A hookFile is the text of a file that holds a hook, as it is being edited.
type hookFile interface {
	lines(agent.Kind) []string
	setHook(Hook) error
	removeHook(agent.Kind) error
	bytes() []byte
}

func readHookFile(path string, kind agent.Kind) (hookFile, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parseHookFile(path, data, kind)
}

func parseHookFile(path string, data []byte, kind agent.Kind) (hookFile, error) {
	if kind.Program().Install.Plugin != "" {
		return &plugin{path: path, text: string(data)}, nil
	}
	return parseDocument(path, data)
}

// A plugin is a program of ours that the agent loads, and that runs the hook's line.
type plugin struct{ path, text string }

// lineInPlugin matches the statement that holds the line, as a JSON string.
var lineInPlugin = regexp.MustCompile(`const hookLine =\s*("(?:[^"\\]|\\.)*");`)

func pluginText(kind agent.Kind, line string) string {
	quoted := hujson.Value{Value: layout{newline: "\n"}.format(line, 0)}.String()
	return lineInPlugin.ReplaceAllLiteralString(kind.Program().Install.Plugin, fmt.Sprintf("const hookLine = %s;", quoted))
}

func (p *plugin) lines(agent.Kind) []string {
	var line string
	if match := lineInPlugin.FindStringSubmatch(p.text); match == nil || json.Unmarshal([]byte(match[1]), &line) != nil {
		return nil
	}
	return []string{line}
}

// isOurs knows even a plugin that has been damaged.
func (p *plugin) isOurs() bool {
	return strings.Contains(p.text, "grantbook install") || strings.Contains(p.text, guardStart)
}

func (p *plugin) setHook(hook Hook) error {
	if strings.TrimSpace(p.text) != "" && !p.isOurs() {
		return &FormatError{fmt.Errorf("%s is not grantbook's plugin; give it another name", p.path)}
	}
	p.text = pluginText(hook.Kind, hook.Line())
	return nil
}

func (p *plugin) removeHook(agent.Kind) error {
	if p.isOurs() {
		p.text = ""
	}
	return nil
}

func (p *plugin) bytes() []byte { return []byte(p.text) }

// checkPlugin compares the plugin with ours, since the agent skips one that it cannot load without a word.
func (in *inspector) checkPlugin(p *plugin) {
	if in.IsInstalled = p.isOurs(); !in.IsInstalled {
		return
	}
	in.lines = p.lines(in.Kind)
	unixText := strings.ReplaceAll(strings.TrimPrefix(p.text, byteOrderMark), "\r\n", "\n")
	if len(in.lines) == 0 || unixText != pluginText(in.Kind, in.lines[0]) {
		in.report("%s is not the plugin that this grantbook writes, and %s skips one that it cannot load. Run %s.", in.Path, in.program.Name, in.reinstall())
	}
}
