package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// procValue returns what the pattern's group matches in a file under /proc, or nothing.
func procValue(file, pattern string) string {
	text, _ := os.ReadFile(filepath.Join("/proc", file))
	if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}

func procNumber(file, pattern string) int {
	n, _ := strconv.Atoi(procValue(file, pattern))
	return n
}

func machine() string {
	return fmt.Sprintf("%s, %d cores, %s.", procValue("cpuinfo", `model name\s*: (.*)`), runtime.NumCPU(), runtime.Version())
}

func loadAverage() string { return procValue("loadavg", `(\S+)`) }

// family is a process and its descendants: a recipe starts its program as a child.
func family(pid string) []string {
	pids := []string{pid}
	for child := range strings.FieldsSeq(procValue(filepath.Join(pid, "task", pid, "children"), `(.*)`)) {
		pids = append(pids, family(child)...)
	}
	return pids
}

// peakMemory is the most that any process of the server has had resident, in bytes.
func (s *server) peakMemory() (bytes int) {
	for _, pid := range family(s.pid) {
		bytes = max(bytes, procNumber(pid+"/status", `VmHWM:\s*(\d+) kB`)<<10)
	}
	return bytes
}

// cpuTime is the server's user and system time so far.
func (s *server) cpuTime() (total time.Duration) {
	const tick = 10 * time.Millisecond // USER_HZ, which is fixed for programs
	for _, pid := range family(s.pid) {
		// utime and stime are the 12th and 13th fields after the name: see proc_pid_stat(5).
		ticks := procNumber(pid+"/stat", `.*\)(?: \S+){11} (\d+)`) + procNumber(pid+"/stat", `.*\)(?: \S+){12} (\d+)`)
		total += time.Duration(ticks) * tick
	}
	return total
}
