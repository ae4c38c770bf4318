package daemon

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/checkup"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/safe"
)

const (
	// notifyAfter is how long a question waits before the human is told.
	notifyAfter = 30 * time.Second
	// notifyEvery is the least time from one run of the command to the next.
	notifyEvery = time.Minute
	// notifyPatience is how long the command may take.
	notifyPatience = 30 * time.Second
)

// A notification is the line that the command gets. It may leave the machine, so it has no
// token, and no more of a call than the history has.
type notification struct {
	// Text says it all in one sentence.
	Text      string `json:"text"`
	URL       string `json:"url"`
	Calls     int    `json:"calls"`
	Questions int    `json:"questions"`
	// The rest is of the oldest question that is news.
	Agent    string `json:"agent"`
	Project  string `json:"project"`
	Tool     string `json:"tool"`
	Subject  string `json:"subject"`
	WaitedMS int64  `json:"waited_ms"`
}

// A notifier runs the "notify" command, on a goroutine that no call waits for.
type notifier struct {
	book    *grantbook.Book
	config  func() home.Config
	pageURL string
	send    func(ctx context.Context, command []string, line []byte) error
	report  func(problem string)

	lastRun time.Time
	// toldUpTo is when the newest question of which the human was told began to wait.
	toldUpTo time.Time
}

func (n *notifier) check(ctx context.Context) {
	config := n.config()
	if config.Notify == nil {
		n.report("")
		return
	}
	if time.Since(n.lastRun) < notifyEvery {
		return
	}
	message, newest := n.news(ctx)
	if newest.IsZero() {
		return
	}
	if config.URL != nil {
		message.URL = config.URL.String()
	}
	line, _ := safe.Marshal(message) // Strings and numbers can always be encoded.
	n.lastRun = time.Now()
	if err := n.send(ctx, config.Notify, append(line, '\n')); err != nil {
		// The question stays news, so the command is tried again.
		n.report(fmt.Sprintf(`The "notify" command %s failed: %v. Mend it in config.jsonc.`, safe.Quote(config.Notify[0]), err))
		return
	}
	n.toldUpTo = newest
	n.report("")
}

// news describes the questions that have waited long enough, and of which the human has not
// been told. It returns when the newest began to wait, or zero if there is none.
func (n *notifier) news(ctx context.Context) (message notification, newest time.Time) {
	var groups []grantbook.Group
	for now, err := range n.book.Inbox(ctx) {
		if err == nil {
			groups = now
		}
		break
	}
	message = notification{URL: n.pageURL, Questions: len(groups)}
	for _, group := range groups {
		message.Calls += group.Calls
		q := group.Questions[0]
		if time.Since(q.Since) < notifyAfter || !q.Since.After(n.toldUpTo) {
			continue
		}
		if newest.IsZero() {
			entry := history.EntryOf(grantbook.Outcome{Agent: q.Agent, Project: q.Project, Call: q.Call, About: q.About})
			message.Agent, message.Project, message.Tool, message.Subject = entry.Agent, entry.Project, entry.Tool, entry.Subject
			message.WaitedMS = time.Since(q.Since).Milliseconds()
			message.Text = safe.Text(fmt.Sprintf("%s waits for your answer in %s: %s %s", entry.Agent, entry.Project, entry.Tool, safe.Clip(entry.Subject)))
		}
		if q.Since.After(newest) {
			newest = q.Since
		}
	}
	return message, newest
}

// runCommand leaves the command's output unread, since it may quote the address of a secret channel.
func runCommand(ctx context.Context, command []string, line []byte) error {
	ctx, cancel := context.WithTimeout(ctx, notifyPatience)
	defer cancel()
	program, err := checkup.FindNotifier(command[0])
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, command[1:]...)
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(line), time.Second
	endWithChildren(cmd)
	err = cmd.Run()
	if ctx.Err() != nil {
		return fmt.Errorf("it had not ended after %v", notifyPatience)
	}
	return err
}
