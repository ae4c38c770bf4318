package format_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/rule/format"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/journaltest"
	"github.com/grantbook/grantbook/journal"
)

const sampleProject = "/home/dev/app"

func sample(name string) []byte { return Must(os.ReadFile("../../../testdata/" + name)) }

func TestTheJournalAndGrantsOfFormat2OpenWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "book.jsonl")
	Check(t, os.WriteFile(path, sample("format2/journal.jsonl"), 0o600))
	listed := Must(journaltest.OpenBook(t, Must(journal.Open(path, nil))).List(t.Context()))
	Same(t, "the grants file", Must(grantbook.ReadGrants(bytes.NewReader(sample("format2/grants.json")))), listed)

	// The two files share a decoder, so a key that it dropped would be missing from both.
	var rules []grantbook.Rule
	for _, grant := range listed {
		rules = append(rules, grant.Rule)
	}
	Same(t, "the rules", rules, []grantbook.Rule{
		{Tool: "Bash", Decision: grantbook.Allow, Command: "git", Args: []string{"status"}},
		{Tool: "*", Decision: grantbook.Deny, Name: "*.pem"},
		{Tool: "create_issue", Decision: grantbook.Allow, Where: map[string]string{"owner": "café", "meta.labels": "bug-*", "title": `a \* b`}},
		{Tool: "*", Decision: grantbook.Allow, Under: ".", Does: grantbook.Edits, Project: sampleProject},
		{
			Tool: "*", Decision: grantbook.Allow, Under: ".", Command: "go", Args: []string{"test"}, Does: grantbook.Runs,
			Project: sampleProject, Expires: time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC),
		},
		{Tool: "web_*", Decision: grantbook.Deny, Host: "*.example.org"},
		{Tool: "Bash", Decision: grantbook.Deny, Command: "curl"},
	})
	Same(t, "who granted the last", listed[len(listed)-1].By, "on-call")
}

func TestThePolicyOfFormat2OpensWhole(t *testing.T) {
	Same(t, "the policy", Must(grantbook.ReadPolicy(bytes.NewReader(sample("format2/policy.json")))), &grantbook.PolicyOptions{
		Project: sampleProject,
		Home:    "/home/dev",
		Roots:   map[string]string{"": "~/app"},
		Params: map[string]grantbook.Params{
			"term":   {Like: "Bash"},
			"bulk_*": {Paths: []string{"edits[].file_path"}, URLs: []string{"ws.url"}, Pin: []string{"meta.namespace"}},
			"sql":    {Pin: []string{}},
		},
		Rules: []grantbook.Rule{
			{Tool: "*", Decision: grantbook.Deny, Name: ".env*"},
			{Tool: "deploy", Decision: grantbook.Ask, Where: map[string]string{"meta.namespace": "prod*"}},
			{Tool: "*", Decision: grantbook.Allow, Under: ".", Does: grantbook.Reads, Project: sampleProject},
		},
	})
}

func TestTheBookAndPolicyOfAFolderOpenWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "book.jsonl")
	Check(t, os.WriteFile(path, sample("format2/folder/book.jsonl"), 0o600))
	book := journaltest.OpenBook(t, Must(journal.Open(path, nil)))
	var rules []grantbook.Rule
	for _, grant := range Must(book.List(t.Context())) {
		rules = append(rules, grant.Rule)
	}
	const shop = "/tmp/example/shop"
	Same(t, "the grants", rules, []grantbook.Rule{
		{Tool: "*", Decision: grantbook.Allow, Under: ".", Command: "go", Args: []string{"test"}, Does: grantbook.Runs, Project: shop},
		{Tool: "*", Decision: grantbook.Deny, Command: "npm", Args: []string{"publish"}, Project: shop},
		{Tool: "*", Decision: grantbook.Deny, Host: "*.example.com", Note: "not for agents"},
	})

	policy := Must(grantbook.ReadPolicy(bytes.NewReader(sample("format2/folder/policy.jsonc"))))
	Same(t, "the number of rules", len(policy.Rules), 28)
	Same(t, "the first rule", policy.Rules[0], grantbook.Rule{Tool: "*", Decision: grantbook.Deny, Under: "~/.ssh", Note: "credentials stay with the human"})
}

func TestTheSampleRecordsAreWrittenAgainAsVersion2(t *testing.T) {
	for _, name := range []string{"format1/journal.jsonl", "format2/journal.jsonl"} {
		_, lines, _ := bytes.Cut(sample(name), []byte("\n")) // The first line is the header.
		for line := range bytes.Lines(lines) {
			var entry struct{ Record json.RawMessage }
			var stamp struct {
				At time.Time
				By string
			}
			Check(t, json.Unmarshal(line, &entry))
			Check(t, json.Unmarshal(entry.Record, &stamp))
			written := Must(format.EncodeRecord(Must(format.DecodeRecord(entry.Record)), stamp.At, stamp.By))
			Same(t, name, string(written), strings.Replace(string(entry.Record), `{"v":1,`, `{"v":2,`, 1))
		}
	}
}
