package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// The usual sizes: one agent session, a short search for faults, and a choice among a few proxies.
const sessionTurns, fuzzCases, comparedResults = 20, 200, 4

// A translator that fails every recorded turn, so that the reports have the most to show.
const failingTranslator = "first-child-only"

// at is the path of a file or folder that is made for one scale.
func (b *bench) at(name string, scale int) string {
	return filepath.Join(b.dir, strconv.Itoa(scale)+"-"+name)
}

// logCommands times the commands that record and read a session. Each works on what an earlier one has left.
func (b *bench) logCommands() error {
	const cassettes, failures = "cassettes", "failures.json"
	session := fmt.Sprintf("a session of %d turns", sessionTurns)
	timedOn := func(input, command string, options ...string) func(int) (time.Duration, error) {
		return func(scale int) (time.Duration, error) {
			return b.timed(append([]string{command, b.at(input, scale)}, options...)...)
		}
	}
	inArchive := func(name string, pack packer) func(int) (time.Duration, error) {
		return func(scale int) (time.Duration, error) {
			err := pack.write(b.at(name, scale), b.at(cassettes, scale))
			if err != nil {
				return 0, err
			}
			return b.timed("inspect", b.at(name, scale))
		}
	}
	return growthRows(
		work{"`record`: " + session, func(scale int) (time.Duration, error) { return b.record(b.at(cassettes, scale), scale) }},
		work{"`inspect`: that session", timedOn(cassettes, "inspect")},
		work{"`inspect`: that session in a zip file", inArchive("logs.zip", packZip)},
		work{"`inspect`: that session in a tar.gz file", inArchive("logs.tar.gz", packTarGzip)},
		work{"`import`: that session", timedOn(cassettes, "import", "--out", scratchFolder)},
		work{"`replay`: that session", timedOn(cassettes, "replay", "--translator", oneStyle)},
		work{fmt.Sprintf("`report`: %d failures as HTML", sessionTurns), func(scale int) (time.Duration, error) {
			replay := []string{"replay", b.at(cassettes, scale), "--translator", failingTranslator, "--report", "json:" + b.at(failures, scale)}
			_, err := b.toolcert(replay, foundFaults)
			if err != nil {
				return 0, err
			}
			return b.timed("report", b.at(failures, scale), "--report", "html:report.html")
		}},
		work{fmt.Sprintf("`show`: one of %d failures", sessionTurns), timedOn(failures, "show", "1")},
	)
}

// suiteCommands times the commands that generate cases, or that work on the results of the suite.
func (b *bench) suiteCommands() error {
	const result = "result.json"
	_, err := b.toolcert([]string{"run", "--translator", "no-restore", "--report", "json:" + result}, foundFaults)
	if err != nil {
		return err
	}
	return growthRows(
		work{fmt.Sprintf("`report`: a matrix of %d results", comparedResults), func(scale int) (time.Duration, error) {
			results := slices.Repeat([]string{result}, comparedResults*scale)
			return b.timed(append([]string{"report", "--report", "html:matrix.html"}, results...)...)
		}},
		work{fmt.Sprintf("`fuzz`: %d cases", fuzzCases), func(scale int) (time.Duration, error) {
			return b.timed("fuzz", "--seed", "1", "--cases", strconv.Itoa(fuzzCases*scale))
		}},
		work{"`verify`: a certificate", func(scale int) (time.Duration, error) {
			err := b.certify(b.at("certificate", scale), scale)
			if err != nil {
				return 0, err
			}
			return b.timed("verify", b.at("certificate", scale))
		}},
	)
}
