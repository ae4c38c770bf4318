package floor

import (
	"testing"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/shell"
)

func TestEveryAgentIsFoundByItsCommandsAndItsPackage(t *testing.T) {
	startedBy := func(words ...argv.Word) *agent.Guard {
		return agentStartedBy(&shell.Command{Command: argv.Read(words, argv.Input{})})
	}
	for _, guard := range agent.Guards() {
		for _, name := range guard.Commands {
			if startedBy(argv.Literal(name)) != guard {
				t.Errorf("the command %s is not found", name)
			}
		}
		if guard.Package != "" && startedBy(argv.Literal("node"), argv.Literal(guard.Package)) != guard {
			t.Errorf("the package %s is not found; it needs a slash", guard.Package)
		}
	}
}
