package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// A curve has one latency for each of fleetSizes.
type curve struct {
	name string
	ns   []float64
}

var strokes = map[string]string{
	broadcast:   `stroke="#777" stroke-width="2" stroke-dasharray="5 4"`,
	ours:        `stroke="#0072b2" stroke-width="3.5"`,
	subscribed:  `stroke="#56b4e9" stroke-width="1.5"`,
	mutexDesign: `stroke="#009e73" stroke-width="1.5"`,
	scanDesign:  `stroke="#d55e00" stroke-width="2"`,
}

// plot draws latency against fleet size, on logarithmic axes.
func plot(curves []curve) string {
	const left, right, top, bottom = 70.0, 690.0, 45.0, 385.0
	low, high := math.Inf(1), 0.0
	for _, c := range curves {
		low, high = min(low, slices.Min(c.ns)), max(high, slices.Max(c.ns))
	}
	low, high = math.Floor(math.Log10(low)), math.Ceil(math.Log10(high))
	x := func(i int) float64 { return left + (right-left)*float64(i)/float64(len(fleetSizes)-1) }
	y := func(ns float64) float64 { return bottom - (bottom-top)*(math.Log10(ns)-low)/(high-low) }

	var b strings.Builder
	text := func(x, y float64, anchor, s string) {
		fmt.Fprintf(&b, `<text x="%.0f" y="%.0f" text-anchor="%s">%s</text>`+"\n", x, y, anchor, html.EscapeString(s))
	}
	line := func(style, points string) {
		fmt.Fprintf(&b, `<polyline fill="none" %s points="%s"/>`+"\n", style, points)
	}
	b.WriteString(`<svg xmlns="http://www.w3.org/2000/svg" width="730" height="440" viewBox="0 0 730 440" font-family="sans-serif" font-size="13">` + "\n")
	b.WriteString(`<rect width="730" height="440" fill="white"/>` + "\n")
	text((left+right)/2, 25, "middle", "From the human's answer to the last agent unblocked (lower is better)")
	for decade := low; decade <= high; decade++ {
		ns := math.Pow(10, decade)
		line(`stroke="#ddd"`, fmt.Sprintf("%.0f,%.0f %.0f,%.0[2]f", left, y(ns), right))
		text(left-8, y(ns)+4, "end", duration(ns))
	}
	for i, n := range fleetSizes {
		text(x(i), bottom+20, "middle", count(n))
	}
	text((left+right)/2, bottom+42, "middle", "Waiting agents")
	legend := top + 16
	for _, c := range slices.Backward(curves) {
		if strokes[c.name] == "" {
			continue
		}
		var points []string
		for i, ns := range c.ns {
			points = append(points, fmt.Sprintf("%.0f,%.1f", x(i), y(ns)))
		}
		line(strokes[c.name], strings.Join(points, " "))
		line(strokes[c.name], fmt.Sprintf("%.0f,%.0f %.0f,%.0[2]f", left+10, legend, left+40))
		text(left+48, legend+4, "start", c.name)
		legend += 18
	}
	return b.String() + "</svg>\n"
}
