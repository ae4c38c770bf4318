package web

import (
	"encoding/json"
	"hash/fnv"
	"strconv"
	"strings"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/present"
	"github.com/grantbook/grantbook/internal/safe"
)

// questionJSON is a question as the API shows it. Every string in it is escaped,
// apart from those inside Arguments.
type questionJSON struct {
	ID          string          `json:"id"`
	Revision    string          `json:"revision"`
	Agent       string          `json:"agent"`
	CallID      string          `json:"call_id"`
	Label       string          `json:"label"`
	Project     string          `json:"project"`
	ProjectName string          `json:"project_name"`
	Branch      string          `json:"branch"`
	Root        string          `json:"root"`
	Dir         string          `json:"dir"`
	Since       time.Time       `json:"since"`
	Tool        string          `json:"tool"`
	Arguments   json.RawMessage `json:"arguments"`
	Fields      []present.Field `json:"fields"`
	Losses      []present.Loss  `json:"losses"`
	Subject     string          `json:"subject"`
	Sandbox     []string        `json:"sandbox"`
	Danger      bool            `json:"danger"`
	Why         string          `json:"why"`
	Parts       []partJSON      `json:"parts"`
	Choices     []choiceJSON    `json:"choices"`
}

// partJSON is one command, redirect or path of a call.
type partJSON struct {
	Text     string             `json:"text"`
	Decision grantbook.Decision `json:"decision"`
	Danger   bool               `json:"danger"`
	Rule     string             `json:"rule"`
}

func showQuestion(q *grantbook.Question) questionJSON {
	return questionJSON{
		ID:          q.ID,
		Revision:    revisionOf(q),
		Agent:       safe.Text(q.Agent),
		CallID:      safe.Text(safe.Clip(q.Call.ID)),
		Label:       safe.Text(safe.Clip(q.Call.Label)),
		Project:     safe.Text(q.Project),
		ProjectName: safe.Text(present.ProjectName(q.Project)),
		Branch:      present.Branch(q),
		Root:        safe.Text(q.Root),
		Dir:         safe.Text(q.Call.Dir),
		Since:       q.Since,
		Tool:        safe.Word(q.Call.Tool),
		Arguments:   argumentsAsJSON(q.Call.Arguments),
		Fields:      present.Fields(q.Call, q.About),
		Losses:      present.Losses(q),
		Subject:     oneLine(subjectOf(q)),
		Sandbox:     present.SandboxRequests(q.About),
		Danger:      q.Verdict.OnceOnly,
		Why:         whyAsked(q),
		Parts:       showParts(q),
		Choices:     showChoices(q),
	}
}

// revisionOf sums up what may change while a question keeps its ID, such as which
// of its commands still need the answer.
func revisionOf(q *grantbook.Question) string {
	sum := fnv.New64a()
	// Plain strings always encode, and a hash never fails.
	_ = writeLine(sum, questionJSON{Why: whyAsked(q), Parts: showParts(q), Choices: showChoices(q)})
	return strconv.FormatUint(sum.Sum64(), 36)
}

// argumentsAsJSON returns the arguments as they came, or as a string if they are
// not JSON, as a bare patch is not.
func argumentsAsJSON(arguments []byte) json.RawMessage {
	if len(arguments) == 0 {
		return json.RawMessage("{}")
	}
	if json.Valid(arguments) {
		return arguments
	}
	quoted, _ := json.Marshal(string(arguments)) // A string always encodes.
	return quoted
}

func showParts(q *grantbook.Question) []partJSON {
	parts := []partJSON{}
	for _, v := range q.Parts {
		text := partText(present.FromRoot(v.Part, q.Root))
		parts = append(parts, partJSON{Text: text, Decision: v.Decision, Danger: v.OnceOnly, Rule: ruleText(v)})
	}
	return parts
}

// partText shortens `the command "ls -l"` to `ls -l`, and leaves any other part
// as the book words it.
func partText(part string) string {
	if command, isCommand := commandOf(part); isCommand {
		return safe.Text(command)
	}
	return safe.Text(part)
}

func commandOf(part string) (string, bool) {
	quoted, isCommand := strings.CutPrefix(part, "the command ")
	command, err := strconv.Unquote(quoted)
	return command, isCommand && err == nil
}

// ruleText describes the rule, the grant or the row of the floor behind a verdict.
func ruleText(v grantbook.Verdict) string {
	switch {
	case v.Rule == nil:
		return ""
	case v.Source == grantbook.SourceFloor:
		return safe.Text(v.Rule.Note)
	default:
		return present.Sentence(*v.Rule)
	}
}

// whyAsked says why a call needs an answer, as a sentence of its own.
func whyAsked(q *grantbook.Question) string {
	v := q.Verdict
	v.Part = present.FromRoot(v.Part, q.Root)
	reason := present.WithProjectName(present.Reason(v), q.Project)
	return strings.ToUpper(reason[:1]) + reason[1:]
}
