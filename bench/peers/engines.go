package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path"

	"github.com/casbin/casbin/v2"
	"github.com/casbin/casbin/v2/model"
	"github.com/cedar-policy/cedar-go"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/grantbook/grantbook"
	m "github.com/grantbook/grantbook/bench/internal/measure"
)

// allows says whether a call may run. Every engine starts from the raw JSON.
type allows func(grantbook.Call) bool

// An engine is built from directory grants, where a deny overrides an allow.
type engine struct {
	name  string
	build func([]grantbook.Rule) allows
}

const (
	ours        = "grantbook"
	scanDesign  = "Lock, copy and scan"
	mutexDesign = "A mutex around our index"
)

var peers = []engine{
	{"Casbin, one line a grant", casbinLines},
	{"Casbin, directories as role members", casbinRoles},
	{"cedar-go, one policy a grant", cedarPolicies},
	{"cedar-go, directories as group members", cedarGroups},
	{"OPA, prepared, data keyed by directory", opaPrepared},
}

var engines = append([]engine{
	{ours, func(rules []grantbook.Rule) allows {
		policy := m.Must(grantbook.NewPolicy(m.Book(rules), &grantbook.PolicyOptions{NoSymlinks: true}))
		return func(c grantbook.Call) bool { return m.Must(policy.Decide(context.Background(), c)).Allowed() }
	}},
	{mutexDesign, func(rules []grantbook.Rule) allows { return newBaseline(&lockedIndex{}, rules).allows }},
	{scanDesign, func(rules []grantbook.Rule) allows { return newBaseline(&copiedList{}, rules).allows }},
}, peers...)

func pathOf(c grantbook.Call) string {
	var arguments struct{ Path string }
	m.Check(json.Unmarshal(c.Arguments, &arguments))
	return path.Clean(arguments.Path)
}

// ancestors returns the call's path and the directories above it.
func ancestors(c grantbook.Call) []string {
	dirs := make([]string, 0, 8)
	for dir := pathOf(c); len(dir) > 1; dir = path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

func enforcer(matcher string) *casbin.Enforcer {
	return m.Must(casbin.NewEnforcer(m.Must(model.NewModelFromString(`
[request_definition]
r = tool, path
[policy_definition]
p = tool, path, eft
[role_definition]
g = _, _
[policy_effect]
e = some(where (p.eft == allow)) && !some(where (p.eft == deny))
[matchers]
m = r.tool == p.tool && ` + matcher))))
}

func casbinLines(rules []grantbook.Rule) allows {
	e := enforcer("keyMatch(r.path, p.path)")
	var lines [][]string
	for _, r := range rules {
		lines = append(lines, []string{r.Tool, r.Under + "/*", string(r.Decision)})
	}
	m.Must(e.AddPolicies(lines))
	return func(c grantbook.Call) bool { return m.Must(e.Enforce(c.Tool, pathOf(c)+"/")) }
}

// casbinRoles keeps one line for each tool and decision, and asks the role
// graph about each ancestor.
func casbinRoles(rules []grantbook.Rule) allows {
	e := enforcer("anyIn(r.path, p.path)")
	var links [][]string
	for _, r := range rules {
		role := string(r.Decision) + " " + r.Tool
		m.Must(e.AddPolicy(r.Tool, role, string(r.Decision)))
		links = append(links, []string{r.Under, role})
	}
	m.Must(e.AddGroupingPolicies(links))
	roles := e.GetRoleManager()
	e.AddFunction("anyIn", func(args ...any) (any, error) {
		for dir := args[0].(string); len(dir) > 1; dir = path.Dir(dir) {
			if in, err := roles.HasLink(dir, args[1].(string)); in || err != nil {
				return in, err
			}
		}
		return false, nil
	})
	return func(c grantbook.Call) bool { return m.Must(e.Enforce(c.Tool, pathOf(c))) }
}

func cedarPolicy(r grantbook.Rule, resource string) *cedar.Policy {
	effect := map[grantbook.Decision]string{grantbook.Allow: "permit", grantbook.Deny: "forbid"}[r.Decision]
	var p cedar.Policy
	m.Check(p.UnmarshalCedar(fmt.Appendf(nil, `%s(principal, action == Action::%q, %s;`, effect, r.Tool, resource)))
	return &p
}

func cedarRequest(c grantbook.Call) cedar.Request {
	return cedar.Request{
		Principal: cedar.NewEntityUID("Agent", "a"), Action: cedar.NewEntityUID("Action", cedar.String(c.Tool)),
		Resource: cedar.NewEntityUID("File", "f"),
	}
}

func cedarPolicies(rules []grantbook.Rule) allows {
	policies := cedar.NewPolicySet()
	for i, r := range rules {
		policies.Add(cedar.PolicyID(fmt.Sprint(i)), cedarPolicy(r, fmt.Sprintf(`resource) when { context.path like "%s/*" }`, r.Under)))
	}
	return func(c grantbook.Call) bool {
		request := cedarRequest(c)
		request.Context = cedar.NewRecord(cedar.RecordMap{"path": cedar.String(pathOf(c) + "/")})
		decision, _ := cedar.Authorize(policies, nil, request)
		return decision == cedar.Allow
	}
}

// fileAmong adds the file of one request to the stored entities.
type fileAmong struct {
	cedar.EntityMap
	file cedar.Entity
}

func (f *fileAmong) Get(uid cedar.EntityUID) (cedar.Entity, bool) {
	if uid == f.file.UID {
		return f.file, true
	}
	return f.EntityMap.Get(uid)
}

// cedarGroups keeps one policy for each tool and decision, and makes each
// granted directory a member of its group.
func cedarGroups(rules []grantbook.Rule) allows {
	policies, entities := cedar.NewPolicySet(), cedar.EntityMap{}
	for _, r := range rules {
		group := string(r.Decision) + " " + r.Tool
		if policies.Get(cedar.PolicyID(group)) == nil {
			policies.Add(cedar.PolicyID(group), cedarPolicy(r, fmt.Sprintf("resource in Group::%q)", group)))
		}
		uid := cedar.NewEntityUID("Dir", cedar.String(r.Under))
		groups := append(entities[uid].Parents.Slice(), cedar.NewEntityUID("Group", cedar.String(group)))
		entities[uid] = cedar.Entity{UID: uid, Parents: cedar.NewEntityUIDSet(groups...)}
	}
	return func(c grantbook.Call) bool {
		request, dirs := cedarRequest(c), make([]cedar.EntityUID, 0, 8)
		for _, dir := range ancestors(c) {
			dirs = append(dirs, cedar.NewEntityUID("Dir", cedar.String(dir)))
		}
		file := cedar.Entity{UID: request.Resource, Parents: cedar.NewEntityUIDSet(dirs...)}
		decision, _ := cedar.Authorize(policies, &fileAmong{entities, file}, request)
		return decision == cedar.Allow
	}
}

const regoModule = `package grants

default allow := false

allow if {
	data.book.allow[input.tool][input.dirs[_]]
	not deny
}

deny if data.book.deny[input.tool][input.dirs[_]]
`

func opaPrepared(rules []grantbook.Rule) allows {
	book := map[grantbook.Decision]map[string]map[string]bool{grantbook.Allow: {}, grantbook.Deny: {}}
	for _, r := range rules {
		if book[r.Decision][r.Tool] == nil {
			book[r.Decision][r.Tool] = map[string]bool{}
		}
		book[r.Decision][r.Tool][r.Under] = true
	}
	store := inmem.NewFromObjectWithOpts(map[string]any{"book": book}, inmem.OptReturnASTValuesOnRead(true))
	query := m.Must(rego.New(rego.Query("data.grants.allow"), rego.Module("grants.rego", regoModule), rego.Store(store)).
		PrepareForEval(context.Background()))
	return func(c grantbook.Call) bool {
		var dirs []*ast.Term
		for _, dir := range ancestors(c) {
			dirs = append(dirs, ast.StringTerm(dir))
		}
		input := ast.NewObject(ast.Item(ast.StringTerm("tool"), ast.StringTerm(c.Tool)), ast.Item(ast.StringTerm("dirs"), ast.ArrayTerm(dirs...)))
		return m.Must(query.Eval(context.Background(), rego.EvalParsedInput(input), rego.EvalMetrics(metrics.NoOp()))).Allowed()
	}
}

// agree checks that every engine gives the same, right decisions.
func agree() error {
	const grants = 200
	rules := m.Workload(m.Paths).Rules(grants)
	for i := 0; i < grants; i += 3 {
		rules = append(rules, grantbook.Rule{Tool: "write_file", Decision: grantbook.Deny, Under: m.Dir(i) + "/keys"})
	}
	for _, e := range engines {
		allows := e.build(rules)
		for i := range grants + 20 {
			granted := i < grants
			for file, want := range map[string]bool{
				"": granted, "/a/b.go": granted, "//./b.go": granted, "/keys2/a": granted, "/keys/a": granted && i%3 != 0, "0/a": false,
			} {
				c := m.Write(m.Dir(i) + file)
				if allows(c) != want || allows(grantbook.Call{Tool: "other", Arguments: c.Arguments}) {
					return fmt.Errorf("%s decides %s wrongly", e.name, c.Arguments)
				}
			}
		}
	}
	return nil
}
