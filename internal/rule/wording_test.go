package rule

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestARuleReadsAtAGlance(t *testing.T) {
	for want, rule := range map[string]Rule{
		"allow reading in this project (shop)":                                           {Does: Read, Under: ".", Project: "shop"},
		"allow editing in this project (shop), which includes deleting files one by one": {Does: Edit, Under: ".", Project: "shop"},
		"allow go test in this project (shop)":                                           {Does: Run, Command: "go", Args: []string{"test"}, Under: ".", Project: "shop"},
		"allow any go command in this project (shop)":                                    {Does: Run, Command: "go", Under: ".", Project: "shop"},
		"allow exactly make":                                                             {Does: Run, Command: "make", Exact: true},
		"allow any command of the form git branch {names}":                               {Does: Run, Command: "git", Args: []string{"branch", "{names}"}, Exact: true},
		"allow reading with sed":                                                         {Does: Read, Command: "sed"},
		`allow "reading" files`:                                                          {Does: Run, Command: "reading", Args: []string{"files"}},
		"allow reading files named *.md":                                                 {Does: Read, Name: "*.md"},
		"deny any use of files named .env":                                               {Decision: Deny, Name: ".env"},
		"deny any use of the host a.org":                                                 {Decision: Deny, Host: "a.org"},
		"allow any tool on the host a.org":                                               {Host: "a.org"},
		"allow any tool running git":                                                     {Command: "git"},
		"allow reading /etc/hosts":                                                       {Does: Read, Under: "/etc/hosts"},
		"allow Edit on files named *.md in docs":                                         {Tool: "Edit", Name: "*.md", Under: "docs"},
		"deny editing or running a.go, for this project (shop)":                          {Decision: Deny, Does: Edit, Under: "a.go", Project: "shop"},
		"deny any git command":                                                           {Decision: Deny, Command: "git"},

		"deny git push in any folder, for this project (shop)":                                {Decision: Deny, Command: "git", Args: []string{"push"}, Project: "shop"},
		`allow sql where q is "a b", unless it plainly names a file, an address or a command`: {Tool: "sql", Exact: true, Where: map[string]string{"q": "a b"}},
	} {
		if rule.Tool == "" {
			rule.Tool = "*"
		}
		if rule.Decision == "" {
			rule.Decision = Allow
		}
		if diff := cmp.Diff(want, rule.String()); diff != "" {
			t.Error(diff)
		}
	}
}
