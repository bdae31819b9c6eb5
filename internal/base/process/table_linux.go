package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// If toolcert is killed, only the leader is told. TERM, unlike KILL, lets a wrapper pass that on.
func sessionAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

func processTable() []entry {
	names, _ := os.ReadDir("/proc")
	var table []entry
	for _, name := range names {
		if pid, err := strconv.Atoi(name.Name()); err == nil {
			if process, ok := lookUp(pid); ok {
				table = append(table, process)
			}
		}
	}
	return table
}

// lookUp reads a row as proc_pid_stat(5) lays it out.
func lookUp(pid int) (entry, bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The program's name comes before these and may hold spaces and brackets.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	const state, parent, group, threads, birth = 0, 1, 2, 17, 19
	if len(fields) <= birth {
		return entry{}, false
	}
	// The state is the main thread's, which can end before the others.
	process := entry{identity: identity{pid: pid}, zombie: fields[state] == "Z" && fields[threads] == "1"}
	_, err := fmt.Sscan(fields[parent]+" "+fields[group]+" "+fields[birth], &process.parent, &process.group, &process.birth)
	return process, err == nil
}

func environment(pid int) []byte {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return text
}
