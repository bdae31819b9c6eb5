package judge

import (
	"fmt"
	"slices"
)

// Level is a set of requirements. Each includes those before it.
type Level string

// The levels.
const (
	Core     Level = "core"
	Codex    Level = "codex"
	Hardened Level = "hardened"
)

// Levels lists the levels, lowest first.
func Levels() []Level { return []Level{Core, Codex, Hardened} }

// LevelNamed returns the level with that name.
func LevelNamed(name string) (Level, error) {
	if !slices.Contains(Levels(), Level(name)) {
		return "", fmt.Errorf("unknown level %q: use core, codex or hardened", name)
	}
	return Level(name), nil
}

// Includes reports whether passing l takes passing other.
func (l Level) Includes(other Level) bool {
	return slices.Index(Levels(), l) >= slices.Index(Levels(), other)
}
