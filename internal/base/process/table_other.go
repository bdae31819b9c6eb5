//go:build unix && !linux && !darwin

package process

import "syscall"

// Other systems have no process table here, so a tree is its process group.

func sessionAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
func processTable() []entry                   { return nil }
func lookUp(int) (entry, bool)                { return entry{}, false }
func environment(int) []byte                  { return nil }
