// Peers measures grantbook beside other policy engines and two baselines. It
// checks that all decide alike, runs each group interleaved, and prints medians
// and ratios as Markdown.
//
//	go -C bench/peers run . [-rounds N] [-plot FILE]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

func main() {
	rounds := flag.Int("rounds", 15, "how often to take each measure")
	plotFile := flag.String("plot", "", "write the plot of unblock latency to this SVG `file`")
	flag.Parse()
	if *rounds < 1 {
		log.Fatal("-rounds must be at least 1")
	}
	if err := agree(); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, %s/%s, %d cores. All engines agree. Medians of %d rounds.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), *rounds)
	r := &report{rounds: *rounds}
	curves := r.unblock()
	r.oneOfMany()
	r.decide()
	r.growth()
	r.shellLine()
	r.memory()
	if *plotFile != "" {
		if err := os.WriteFile(*plotFile, []byte(plot(curves)), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// A trial takes one sample, in nanoseconds.
type trial struct {
	name   string
	sample func() float64
}

// interleave takes a sample of each trial in turn, starting each round with
// another, so that a noisy moment falls on all alike. It returns the medians.
func interleave(rounds int, trials []trial) map[string]float64 {
	samples := map[string][]float64{}
	for round := range rounds {
		for i := range trials {
			t := trials[(i+round)%len(trials)]
			samples[t.name] = append(samples[t.name], t.sample())
		}
	}
	medians := map[string]float64{}
	for name, list := range samples {
		slices.Sort(list)
		medians[name] = list[len(list)/2]
	}
	return medians
}

// repeated returns a trial of the mean time of run over about 50 ms.
func repeated(name string, run func()) trial {
	return trial{name, func() float64 {
		runtime.GC() // or this trial would pay for the garbage of the one before
		start, runs := time.Now(), 0
		for batch := 1; time.Since(start) < 50*time.Millisecond; batch = min(2*batch, 1024) {
			for range batch {
				run()
			}
			runs += batch
		}
		return float64(time.Since(start)) / float64(runs)
	}}
}

func timed(name string, run func() time.Duration) trial {
	return trial{name, func() float64 { return float64(run()) }}
}

func table(title string, head []string, rows [][]string) {
	fmt.Printf("\n### %s\n\n| %s |\n|---%s|\n", title, strings.Join(head, " | "), strings.Repeat("|--:", len(head)-1))
	for _, row := range rows {
		fmt.Printf("| %s |\n", strings.Join(row, " | "))
	}
}

// duration shows nanoseconds to three digits.
func duration(ns float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if ns < 999.5 {
			return fmt.Sprintf("%.3g %s", ns, unit)
		}
		ns /= 1000
	}
	return fmt.Sprintf("%.3g s", ns)
}

func count(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}
