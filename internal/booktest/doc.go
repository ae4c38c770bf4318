// Package booktest holds the long tests of the whole library, which use its public
// API: the decision cases, shell lines, limits, stress and linearizability.
package booktest
