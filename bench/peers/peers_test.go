package main

import (
	"encoding/xml"
	"strings"
	"testing"
)

func TestAllEnginesAgree(t *testing.T) {
	if err := agree(); err != nil {
		t.Fatal(err)
	}
}

func TestThePlotIsWellFormed(t *testing.T) {
	svg := plot([]curve{{scanDesign, []float64{1e5, 1e6, 1e7, 2e8}}})
	if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil || !strings.Contains(svg, `points="70,385.0 277,300.0 483,215.0 690,104.4"`) {
		t.Errorf("error %v in:\n%s", err, svg)
	}
}
