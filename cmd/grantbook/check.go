package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/callsfile"
	"github.com/grantbook/grantbook/internal/safe"
)

type checker struct {
	policyFile, grantsFile string
	book                   *bookFlags
	json                   bool
}

func checkCommand(flags *flag.FlagSet) action {
	k := &checker{book: declareBook(flags)}
	flags.StringVar(&k.policyFile, "policy", "", "a policy `FILE`; the default is the danger floor alone")
	flags.StringVar(&k.grantsFile, "grants", "", "a grants `FILE`, used together with any --book")
	flags.BoolVar(&k.json, "json", false, "print one line of JSON a call")
	return k.run
}

func (k *checker) run(ctx context.Context, c console, operands []string) error {
	callsFile := append(operands, "-")[0]
	if err := oneStandardInput(k.policyFile, k.grantsFile, callsFile); err != nil {
		return err
	}
	opts, err := loadPolicy(c, k.policyFile)
	if err != nil {
		return err
	}
	if err := protect(opts, k.policyFile, k.grantsFile, k.book.place); err != nil {
		return err
	}
	book, closeBook, err := k.openBook(ctx, c)
	if err != nil {
		return err
	}
	defer closeBook()
	policy, err := grantbook.NewPolicy(book, opts)
	if err != nil {
		return badInput{err}
	}
	in, err := c.open(callsFile)
	if err != nil {
		return err
	}
	defer closeQuietly(in)
	for call, err := range callsfile.Read(in, in.Name()) {
		if err != nil {
			return badInput{err}
		}
		// Adding nothing reads the journal to its end, so a change that another
		// process has just made is never missed.
		if _, err := book.Add(ctx); err != nil {
			return err
		}
		if err := k.judge(ctx, c.out, policy, call); err != nil {
			return err
		}
	}
	return nil
}

func (k *checker) openBook(ctx context.Context, c console) (*grantbook.Book, func(), error) {
	var seed grantbook.Options
	if k.grantsFile != "" {
		var err error
		if seed.Grants, err = load(c, k.grantsFile, grantbook.ReadGrants); err != nil {
			return nil, nil, err
		}
	}
	if *k.book == (bookFlags{}) {
		book, err := grantbook.New(&seed)
		return book, func() { closeQuietly(book) }, err
	}
	book, closeBook, err := k.book.openThrough(ctx, true, func(j grantbook.Journal) grantbook.Journal { return &overlay{base: j} })
	if err != nil {
		return nil, nil, err
	}
	if _, err := book.Import(ctx, seed.Grants...); err != nil {
		closeBook()
		return nil, nil, err
	}
	return book, closeBook, nil
}

func (k *checker) judge(ctx context.Context, out io.Writer, policy *grantbook.Policy, call grantbook.Call) error {
	v, err := policy.Evaluate(ctx, call)
	if err != nil {
		return err
	}
	if k.json {
		return writeJSON(out, struct {
			Decision  grantbook.Decision `json:"decision"`
			Source    grantbook.Source   `json:"source"`
			Rule      *grantbook.Rule    `json:"rule"`
			Suggested []grantbook.Rule   `json:"suggested"`
			OnceOnly  bool               `json:"once_only"`
			Message   string             `json:"message"`
		}{v.Decision, v.Source, v.Rule, append([]grantbook.Rule{}, v.Suggested...), v.OnceOnly, v.String()})
	}
	actions, err := policy.Explain(ctx, call)
	if err != nil {
		return err
	}
	return write(out, explain(call, v, actions))
}

// explain tells a person the verdict, and then each action's.
func explain(call grantbook.Call, v grantbook.Verdict, actions []grantbook.Verdict) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s\n", strings.ToUpper(label(v)), safe.Word(safe.Clip(call.Tool)))
	for _, a := range actions {
		part := a.Part
		if part == "" {
			part = "the call"
		}
		fmt.Fprintf(&b, "  %-9s %s: %s\n", label(a), part, reason(a))
		if a.Hint != "" {
			fmt.Fprintf(&b, "  %-9s %s\n", "", a.Hint)
		}
	}
	if v.Decision == grantbook.Ask && !v.OnceOnly {
		for _, rule := range v.Suggested {
			fmt.Fprintf(&b, "  \"always\" would keep: %s\n", rule)
		}
		if len(v.Suggested) == 0 {
			b.WriteString("  \"always\" would keep nothing: no narrow rule covers this call\n")
		}
	}
	return b.String()
}

func label(v grantbook.Verdict) string {
	if v.OnceOnly {
		return "ask-once"
	}
	return string(v.Decision)
}

func reason(v grantbook.Verdict) string {
	var text string
	switch {
	case v.Source == grantbook.SourceMalformed:
		return "it is malformed: " + safe.Text(v.Message)
	case v.Rule == nil:
		return "no rule or grant covers it"
	case v.Source == grantbook.SourceFloor:
		text = "the danger floor"
	default:
		text = fmt.Sprintf(`the %s "%s"`, v.Source, v.Rule)
	}
	if v.Rule.Note != "" {
		text += " (" + safe.Text(v.Rule.Note) + ")"
	}
	return text
}
