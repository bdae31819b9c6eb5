package main

import (
	"fmt"
	"time"
)

const tableHead = "| Measure | toolcert | Beside | Ratio |\n|---|--:|--:|--:|\n"

// row prints a line of the table as soon as it is known.
func row(measure, ours, beside, ratio string) {
	fmt.Printf("| %s | %s | %s | %s |\n", measure, ours, beside, ratio)
}

func times(ratio float64) string { return fmt.Sprintf("%.1fx", ratio) }

func milliseconds(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

func perSecond(rate float64) string {
	if rate < 100 {
		return fmt.Sprintf("%.1f/s", rate)
	}
	return fmt.Sprintf("%.0f/s", rate)
}

func megabytes(bytes int) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }

// rateRow compares requests a second with a peer's.
func rateRow(measure string, ours, theirs tally, peer string) {
	row(measure, perSecond(ours.rate()), peer+" "+perSecond(theirs.rate()), times(ours.rate()/theirs.rate()))
}

// work is something that is timed at its usual size, which is scale 1, and at ten times that.
type work struct {
	name    string
	measure func(scale int) (time.Duration, error)
}

// growthRows prints a row for each piece of work, in order.
func growthRows(all ...work) error {
	for _, w := range all {
		usual, err := w.measure(1)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		tenfold, err := w.measure(10)
		if err != nil {
			return fmt.Errorf("%s, ten times the size: %w", w.name, err)
		}
		row(w.name, milliseconds(usual), "ten times the size: "+milliseconds(tenfold), times(float64(tenfold)/float64(usual)))
	}
	return nil
}
