package main

import (
	"fmt"
	"time"
)

const tableHead = "| Measure | toolcert | Beside | Ratio | Target |\n|---|--:|--:|--:|---|\n"

// row prints a line of the table as soon as it is known.
func row(measure, ours, beside, ratio, target string) {
	fmt.Printf("| %s | %s | %s | %s | %s |\n", measure, ours, beside, ratio, target)
}

func verdict(target string, met bool) string {
	if met {
		return target + ": met"
	}
	return target + ": **missed**"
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

func megabytes(bytes int) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }

// rateRow compares requests a second with a peer's.
func rateRow(measure string, ours, theirs tally, peer string, target float64) {
	ratio := ours.rate() / theirs.rate()
	row(measure, perSecond(ours.rate()), peer+" "+perSecond(theirs.rate()), times(ratio), verdict(fmt.Sprintf("%gx", target), ratio >= target))
}

// Ten times the work may take this many times as long and still count as
// linear: caches and sorting add a little, where a square would make it 100.
const linearGrowth = 15

// measureGrowth compares the time for some work with that for ten times as much.
func measureGrowth(name string, measure func(scale int) (time.Duration, error)) error {
	usual, err := measure(1)
	if err != nil {
		return err
	}
	tenfold, err := measure(10)
	if err != nil {
		return err
	}
	ratio := float64(tenfold) / float64(usual)
	row(name, milliseconds(usual), "ten times the size: "+milliseconds(tenfold), times(ratio), verdict("linear", ratio <= linearGrowth))
	return nil
}
