package grantbook

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func rootedAt(dir string) map[string]string { return map[string]string{"": dir} }

func TestPromise15ChildrenOnlyNarrow(t *testing.T) {
	reading := []Rule{{Tool: "*", Decision: Allow, Does: Reads}}
	elsewhere := ChildOptions{Roots: rootedAt("/w/fix")}
	withProtected, inShop := project(), project(Rule{Tool: "write", Decision: Deny, Project: "shop"})
	withProtected.Protected, inShop.Project = []string{"book"}, "shop"

	for name, tc := range map[string]struct {
		lead     *PolicyOptions
		children []ChildOptions // each is the child of the one before
		calls    map[Decision][]Call
	}{
		"a child's deny beats the lead's allow": {
			project(allowAll), []ChildOptions{{Rules: []Rule{under(Deny, "/a")}}, {}},
			map[Decision][]Call{Deny: {write("/a/x")}, Allow: {write("/b/x")}},
		},
		"Only holds for descendants": {
			project(allowAll), []ChildOptions{{Only: reading}, {Only: []Rule{allowAll}}},
			map[Decision][]Call{Deny: {write("/a/x"), bash("git commit"), bash("cat a > b"), bash("$X")}, Allow: {bash("git log | head")}},
		},
		"an empty Only denies everything": {project(), []ChildOptions{{Only: []Rule{}}}, map[Decision][]Call{Deny: {bash("ls")}}},
		"a relative deny holds in both roots": {
			project(under(Deny, "keys")), []ChildOptions{elsewhere},
			map[Decision][]Call{Deny: {write("keys/x"), write("/w/fix/keys/x"), write("/w/app/keys/x")}, Allow: {write("x")}},
		},
		"a root inside a denied folder": {
			project(under(Deny, "keys")), []ChildOptions{{Roots: rootedAt("/w/app/keys")}}, map[Decision][]Call{Deny: {write("x")}},
		},
		"a deny holds in the root of every policy in between": {
			project(under(Deny, "keys")), []ChildOptions{elsewhere, {Roots: rootedAt("/w/third")}},
			map[Decision][]Call{Deny: {write("/w/fix/keys/x")}},
		},
		"new roots do not move an ancestor's Only": {
			project(), []ChildOptions{{Only: []Rule{under(Allow, ".")}}, {Roots: rootedAt("/w")}},
			map[Decision][]Call{Deny: {write("x")}, Allow: {write("app/x")}},
		},
		"a protected path holds in both roots": {
			withProtected, []ChildOptions{elsewhere},
			map[Decision][]Call{Deny: {write("book"), write("/w/app/book"), write("../app/book"), bash("cat ../app/book")}},
		},
		"the floor guards both roots": {
			project(), []ChildOptions{elsewhere}, map[Decision][]Call{Ask: {bash("rm -rf /w/app"), bash("rm -rf /w/fix")}, Allow: {bash("rm /w/app/out")}},
		},
		"another project does not lift a deny": {inShop, []ChildOptions{{Project: "blog"}}, map[Decision][]Call{Deny: {write("x")}}},
		"a lead with no root measures from the child's": {
			&PolicyOptions{Rules: []Rule{under(Deny, "keys")}}, []ChildOptions{elsewhere},
			map[Decision][]Call{Deny: {write("keys/x")}, Allow: {write("x")}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			// The book allows everything, so only the policies can refuse.
			p := Must(NewPolicy(testBook(t, allowAll), tc.lead))
			for _, opts := range tc.children {
				p = Must(p.NewChild(&opts))
			}
			for want, calls := range tc.calls {
				for _, c := range calls {
					Same(t, string(c.Arguments), Must(p.Evaluate(t.Context(), c)).Decision, want)
					Same(t, "allowed by an answer", Must(p.Resolve(t.Context(), c, Answer{Action: AlwaysAllow})).Allowed(), want != Deny)
				}
			}
		})
	}
}

func TestWhatAChildDoesNotGain(t *testing.T) {
	lead := Must(NewPolicy(testBook(t), project(under(Allow, "."), under(Ask, "/w/app/docs"))))
	child := Must(lead.NewChild(&ChildOptions{Roots: rootedAt("/w/fix"), Only: []Rule{{Tool: "write", Decision: Allow}}}))
	for path, want := range map[string]Decision{"x": Allow, "/w/app/x": Ask, "/elsewhere/x": Ask} {
		Same(t, path, Must(child.Evaluate(t.Context(), write(path))).Decision, want)
	}
	WantText(t, Must(child.Decide(t.Context(), bash("make"))).String(), `"make"`, "this agent is limited to write")
	Same(t, "forbidden tools", []bool{child.Forbids("write"), child.Forbids("Bash"), lead.Forbids("Bash")}, []bool{false, true, false})
}

func TestBadChildOptions(t *testing.T) {
	lead := Must(NewPolicy(testBook(t), nil))
	for want, opts := range map[string]ChildOptions{
		`rule 2: decision "allow" would widen a child`:  {Rules: []Rule{under(Deny, "/a"), allowAll}},
		`in Only, rule 1: decision "deny" has no place`: {Only: []Rule{under(Deny, "/a")}},
		`in Only, rule 1: under`:                        {Only: []Rule{under(Allow, "..")}},
		`"work" is not absolute`:                        {Roots: rootedAt("work")},
	} {
		_, err := lead.NewChild(&opts)
		WantFailure(t, err, want)
		Same(t, want+" is a RuleError", errors.As(err, new(*RuleError)), opts.Roots == nil)
	}
}

func TestPromise16RulesAreLive(t *testing.T) {
	pause := Rule{Tool: "*", Decision: Ask, Severity: Danger}
	runInMemory(t, "waiting calls of descendants are judged again", func(d *driver) {
		lead, stranger := d.inboxPolicy(project()), d.inboxPolicy(project())
		grandchild := Must(lead.Child("child").NewChild(&ChildOptions{Roots: rootedAt("/w/fix")}))
		denied, allowed := decideInBackground(d.Context(), grandchild, write("/a/1")), decideInBackground(d.Context(), lead, write("/b/1"))
		unrelated := decideInBackground(d.Context(), stranger, write("/a/2"))
		Check(d, lead.SetRules(under(Deny, "/a"), under(Allow, "/b")))
		d.want("deny by rule", denied, decideInBackground(d.Context(), grandchild, write("/a/3")))
		d.want("allow by rule", allowed)
		d.want("waiting", unrelated)
	})
	runInMemory(t, "a child replaces only its own rules", func(d *driver) {
		lead := d.inboxPolicy(project(allowAll, under(Deny, "/a")))
		child := lead.Child("child")
		Check(d, child.SetRules(under(Deny, "/b")))
		WantFailure(d, child.SetRules(allowAll), "would widen a child")
		WantFailure(d, lead.SetRules(under(Deny, "..")), "rule 1")
		d.want("deny by rule", decideInBackground(d.Context(), child, write("/a/1")), decideInBackground(d.Context(), child, write("/b/1")))
		d.want("allow by rule", decideInBackground(d.Context(), lead, write("/b/1")))
		Check(d, child.SetRules())
		d.want("allow by rule", decideInBackground(d.Context(), child, write("/b/1")))
	})
	runInMemory(t, "a pause holds calls back from a new grant", func(d *driver) {
		p := d.inboxPolicy(project())
		f := decideInBackground(d.Context(), p, write("/a/1"))
		before := d.questionFor(write("/a/1"))
		Check(d, p.SetRules(pause))
		d.add(under(Allow, "/a"))
		WantErr(d, d.book.Answer(d.Context(), before.ID, Answer{Action: AlwaysAllow}), ErrUnknownQuestion)
		d.want("waiting", f)
		Check(d, p.SetRules())
		d.want("allow by grant", f)
	})
	runInMemory(t, "an open question is asked again only if it has changed", func(d *driver) {
		Check(d, d.policy.SetRules(under(Ask, "/a")))
		f := d.start(write("/a/1"))
		q := d.asked()
		Check(d, d.policy.SetRules(under(Ask, "/a"), under(Deny, "/b")))
		Check(d, q.ctx.Err())
		Check(d, d.policy.SetRules(pause))
		q.giveUp()
		q = d.asked()
		Same(d, "once-only", q.Verdict.OnceOnly, true)
		Check(d, d.policy.SetRules(under(Deny, "/a")))
		WantErr(d, context.Cause(q.ctx), ErrSettled)
		q.say(AllowOnce)
		d.want("deny by rule", f)
	})
	t.Run("during a fault of the journal", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			j := NewMemoryJournal()
			d := newDriver(t, Must(Open(t.Context(), j)))
			defer func() { Check(t, d.book.Close()) }()
			p := d.inboxPolicy(project())
			paused, denied := decideInBackground(d.Context(), p, write("/a/1")), decideInBackground(d.Context(), p, write("/b/1"))
			before := d.questionFor(write("/a/1"))
			j.Set(func() { j.ReadErr = errors.New("the disk has gone") })
			time.Sleep(time.Minute)
			WantFailure(d, d.answer(write("/a/1"), AllowOnce), "the disk has gone")
			Same(d, "the ID after a failed answer", d.questionFor(write("/a/1")).ID, before.ID)
			Check(d, p.SetRules(pause, under(Deny, "/b")))
			d.want("deny by rule", denied)
			WantErr(d, d.book.Answer(d.Context(), before.ID, Answer{Action: AlwaysAllow}), ErrUnknownQuestion)
			Same(d, "once-only", d.questionFor(write("/a/1")).Verdict.OnceOnly, true)
			Check(d, d.answer(write("/a/1"), DenyOnce))
			d.want("deny by answer", paused)
		})
	})
	runInMemory(t, "rules that expire", func(d *driver) {
		soon := time.Now().Add(time.Minute)
		lead := d.inboxPolicy(project(under(Allow, "/a")))
		Check(d, lead.SetRules(under(Allow, "/a"), Rule{Tool: "write", Decision: Ask, Expires: soon}))
		limited := Must(lead.NewChild(&ChildOptions{Only: []Rule{{Tool: "Bash", Decision: Allow, Expires: soon}}}))
		held, cutOff := decideInBackground(d.Context(), lead, write("/a/1")), decideInBackground(d.Context(), limited, bash("make"))
		d.want("waiting", held, cutOff)
		time.Sleep(time.Minute)
		d.want("allow by rule", held)
		d.want("deny by rule", cutOff)
	})
}

func TestAChildCanHaveItsOwnOnDecision(t *testing.T) {
	var heard []string
	listener := func(name string) func(Outcome) {
		return func(o Outcome) { heard = append(heard, name+" hears of "+o.Agent) }
	}
	book := Must(New(nil))
	defer func() { Check(t, book.Close()) }()
	lead := Must(NewPolicy(book, &PolicyOptions{Agent: "lead", OnDecision: listener("first")}))
	child := Must(lead.NewChild(&ChildOptions{Agent: "child", OnDecision: listener("second")}))
	for _, p := range []*Policy{lead, child, child.Child("grandchild")} {
		Must(p.Decide(t.Context(), bash("make")))
	}
	Same(t, "who heard", heard, []string{"first hears of lead", "second hears of child", "second hears of grandchild"})
	Same(t, "the description", child.Describe(bash("make")), Description{Subject: "make", CommandKeys: []string{"command"}})
}
