// Package agents runs the real Claude Code, Codex, Gemini CLI, Copilot CLI and opencode
// behind a real "grantbook serve", against a scripted model. It has only tests.
//
// They are skipped unless GRANTBOOK_AGENTS lists the folders that hold the five programs
// and Node, as PATH would. The script .ci/agents installs those and runs the tests.
//
// The programs get an empty environment, a fresh home, a dummy key and no network but
// loopback. For that the tests start themselves again in new namespaces, which needs
// Linux, and the programs unshare, setpriv and ip.
package agents
