package grantbook

import (
	"context"
	"time"

	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/state"
)

// WouldSettle returns the IDs of the waiting questions that these rules would allow or deny if
// they were grants, in the order of [Book.Pending]. It changes nothing. A bad rule is a [*RuleError].
func (b *Book) WouldSettle(ctx context.Context, rules ...Rule) ([]string, error) {
	compiled, err := compileRules(rules)
	if err != nil {
		return nil, err
	}
	var grants match.Index
	for _, r := range compiled {
		if !r.Expired(time.Now()) {
			grants.Add(r)
		}
	}
	reply := make(chan []state.Question, 1)
	waiting, err := roundTrip(ctx, b, pendingRequest{reply}, reply)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, q := range waiting {
		if q.Waiter.Call.IsSettledBy(&grants, q.Results) {
			ids = append(ids, q.ID)
		}
	}
	return ids, nil
}
