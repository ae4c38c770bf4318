// Package hook gives package fleet the two things that it needs from the root package
// and that are no part of the public API. The root sets each variable as it is
// initialised. This package cannot import the root, so the root's types appear as any.
package hook

import "context"

// CountWaiting returns how many calls wait in a *grantbook.Book, counting the one that
// has the turn. Unlike Book.Pending, it takes constant time.
var CountWaiting func(ctx context.Context, book any) (int, error)

// Listen subscribes a func(grantbook.Event) to the book of a *grantbook.Policy, exactly
// as OnGrant would be, without the memory of another policy.
var Listen func(policy, onGrant any) (stop func(), err error)
