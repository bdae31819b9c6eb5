package logs

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// CodexHome is the folder of Codex's configuration and sessions.
func CodexHome() string {
	home, _ := os.UserHomeDir() // without one, a later error names the folder
	return cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
}

// NewestSession returns the rollout that Codex wrote to last.
func NewestSession() (string, error) {
	sessions := filepath.Join(CodexHome(), "sessions")
	var newest string
	var written time.Time
	// A folder that cannot be read holds no session to be found.
	_ = fs.WalkDir(os.DirFS(sessions), ".", func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || !strings.HasPrefix(entry.Name(), "rollout-") {
			return nil
		}
		if info, err := entry.Info(); err == nil && !info.ModTime().Before(written) {
			newest, written = path, info.ModTime()
		}
		return nil
	})
	if newest == "" {
		return "", fmt.Errorf("there is no Codex session in %s; name a log, or - for standard input", sessions)
	}
	return filepath.Join(sessions, newest), nil
}
