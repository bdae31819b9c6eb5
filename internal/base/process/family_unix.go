//go:build unix

package process

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// identity names one process for good: an id alone is used again.
type identity struct {
	pid   int
	birth int64 // in the system's own unit
}

// entry is a row of the system's process table.
type entry struct {
	identity
	parent, group int
	zombie        bool
}

// family finds and signals the processes of one tree.
type family struct {
	leader identity
	marker string
	// known keeps a member after the parent that tied it to the tree has gone.
	known map[identity]bool
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	// The name is the random part, so that a tree inside a tree carries both markers.
	marker := "TOOLCERT_TREE_" + rand.Text() + "=1"
	cmd.Env = append(cmd.Environ(), marker)
	cmd.SysProcAttr = sessionAttributes()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	leader, _ := lookUp(cmd.Process.Pid) // without a process table, the group is all we have
	leader.pid = cmd.Process.Pid
	return &family{leader: leader.identity, marker: marker, known: map[identity]bool{}}, nil
}

func (f *family) end() {
	if !f.signal(syscall.SIGTERM) {
		return
	}
	poll(func() bool { return !f.signal(0) })
	poll(func() bool { return !f.signal(syscall.SIGKILL) })
}

// signal sends sig once to every member and reports whether there was any.
func (f *family) signal(sig syscall.Signal) bool {
	table := processTable()
	if len(table) == 0 {
		return syscall.Kill(-f.leader.pid, sig) == nil
	}
	members := f.members(table)
	groupIsLive := false
	for _, member := range members {
		if member.group == f.leader.pid {
			groupIsLive = true
		} else {
			_ = syscall.Kill(member.pid, sig) // it may have just ended
		}
	}
	if groupIsLive {
		_ = syscall.Kill(-f.leader.pid, sig) // also reaches a child forked since the table was read
	}
	return len(members) > 0
}

// members picks the living processes of the tree out of table.
func (f *family) members(table []entry) []entry {
	// An id is not given out while a group has it, so a new owner means that our group is gone.
	groupIsOurs := !slices.ContainsFunc(table, func(process entry) bool {
		return process.pid == f.leader.pid && process.birth != f.leader.birth
	})
	var members []entry
	others := map[int][]entry{} // by parent
	for _, process := range table {
		switch {
		case process.zombie, process.birth < f.leader.birth, process.pid == os.Getpid():
		case f.known[process.identity], groupIsOurs && process.group == f.leader.pid,
			bytes.Contains(environment(process.pid), []byte(f.marker)):
			members = append(members, process)
		default:
			others[process.parent] = append(others[process.parent], process)
		}
	}
	for i := 0; i < len(members); i++ {
		f.known[members[i].identity] = true
		members = append(members, others[members[i].pid]...)
	}
	return members
}
