package fleet

import (
	"slices"
	"time"
)

// Latency summarises measured delays. It is zero if there were none.
type Latency struct {
	Count     int           `json:"count"`
	P50       time.Duration `json:"p50_ns"`
	P99       time.Duration `json:"p99_ns"`
	Max       time.Duration `json:"max_ns"`
	Histogram []Bucket      `json:"histogram,omitempty"`
}

// Bucket counts the delays up to a bound that the bucket before it leaves.
type Bucket struct {
	UpTo  time.Duration `json:"up_to_ns"`
	Count int           `json:"count"`
}

func summarize(samples []time.Duration) Latency {
	n := len(samples)
	if n == 0 {
		return Latency{}
	}
	slices.Sort(samples)
	rank := func(percent int) time.Duration { return samples[(n*percent+99)/100-1] }
	l := Latency{Count: n, P50: rank(50), P99: rank(99), Max: samples[n-1]}
	for decade := time.Microsecond; len(samples) > 0; decade *= 10 {
		for _, bound := range [...]time.Duration{decade, 3 * decade} {
			count, _ := slices.BinarySearch(samples, bound+1)
			if len(samples) > 0 && (count > 0 || len(l.Histogram) > 0) {
				l.Histogram = append(l.Histogram, Bucket{UpTo: bound, Count: count})
			}
			samples = samples[count:]
		}
	}
	return l
}
