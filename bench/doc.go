// Package bench holds grantbook's benchmarks, each beside its floor. Run them
// with:
//
//	go test -run '^$' -bench . ./bench
//
// The comparison with other engines is in bench/peers, a module of its own.
package bench
