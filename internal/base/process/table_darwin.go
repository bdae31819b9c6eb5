package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// stateZombie is SZOMB in sys/proc.h.
const stateZombie = 5

func sessionAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func processTable() []entry {
	rows, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	table := make([]entry, len(rows))
	for i := range rows {
		table[i] = entryOf(&rows[i])
	}
	return table
}

func lookUp(pid int) (entry, bool) {
	row, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return entry{}, false
	}
	return entryOf(row), true
}

func entryOf(row *unix.KinfoProc) entry {
	return entry{
		identity: identity{pid: int(row.Proc.P_pid), birth: row.Proc.P_starttime.Nano()},
		parent:   int(row.Eproc.Ppid),
		group:    int(row.Eproc.Pgid),
		zombie:   row.Proc.P_stat == stateZombie,
	}
}

// environment returns the arguments too, which does no harm to a search for the marker.
func environment(pid int) []byte {
	text, _ := unix.SysctlRaw("kern.procargs2", pid)
	return text
}
