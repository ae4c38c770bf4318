package fleet

import (
	"bytes"
	"maps"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/hook"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/state"
)

// A parsedCall is a call that one worker makes for one agent after another.
type parsedCall struct {
	judge.ParsedCall
	arguments []byte
	results   []judge.ActionResult // of each action, for the present agent

	// question is the last one about this call, and askedWith the results it was made from.
	question  grantbook.Question
	askedWith []judge.ActionResult
}

// parseCalls reads calls as a policy would. It leaves out the malformed ones, which are
// denied without a prompt.
func parseCalls(opts grantbook.PolicyOptions, calls []grantbook.Call) ([]*parsedCall, error) {
	static, err := hook.CompileOptions(&opts)
	if err != nil {
		return nil, err
	}
	parsed := make([]*parsedCall, 0, len(calls))
	for _, call := range calls {
		c := new(parsedCall)
		if static.Parse(&c.ParsedCall, call.Tool, call.Arguments) == nil {
			c.arguments, c.results = c.Detach(), c.StaticResults()
			parsed = append(parsed, c)
		}
	}
	return parsed, nil
}

// questionFor returns the question about the call as it was last judged. Suggestions
// are slow to make, so it reuses the last question if the same actions ask for the same
// reasons. The caller must not change what the question refers to.
func (c *parsedCall) questionFor(w *state.Waiter) grantbook.Question {
	askAlike := func(a, b judge.ActionResult) bool { return a == b || !a.Asks() && !b.Asks() }
	if !slices.EqualFunc(c.results, c.askedWith, askAlike) {
		c.question = hook.QuestionOf(w, c.results).(grantbook.Question)
		c.askedWith = slices.Clone(c.results)
	}
	c.question.Agent = w.Agent
	return c.question
}

// cloneQuestion returns a copy that the human is free to change.
func cloneQuestion(q grantbook.Question) grantbook.Question {
	q.Call.Arguments = bytes.Clone(q.Call.Arguments)
	if q.Verdict.Rule != nil {
		q.Verdict.Rule = new(cloneRule(*q.Verdict.Rule))
	}
	q.Verdict.Suggested = cloneRules(q.Verdict.Suggested)
	q.SuggestedDeny, q.SuggestedWider = cloneRules(q.SuggestedDeny), cloneRules(q.SuggestedWider)
	return q
}

func cloneRules(rules []grantbook.Rule) []grantbook.Rule {
	rules = slices.Clone(rules)
	for i, r := range rules {
		rules[i] = cloneRule(r)
	}
	return rules
}

func cloneRule(r grantbook.Rule) grantbook.Rule {
	r.Args, r.ArgsAny, r.Env, r.Where = slices.Clone(r.Args), slices.Clone(r.ArgsAny), slices.Clone(r.Env), maps.Clone(r.Where)
	return r
}
