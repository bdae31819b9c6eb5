package codex

import (
	_ "embed"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// Codex puts this before the name of a server, unless it is told not to.
const mcpPrefix = "mcp__"

// setup is what one process is configured with.
type setup struct {
	model     string
	dialect   play.Dialect
	tools     []play.Tool // served over MCP
	patches   bool        // Codex offers apply_patch
	webSearch bool        // Codex offers that hosted tool, as it does by default
	later     []play.Tool // served too, and not yet configured
	retries   int         // of a request that fails

	// What the script needs of the session.
	agents, remoteCompaction, resumes bool
	// asOpenAI names the provider OpenAI, which alone is sent a change of effort as an item.
	asOpenAI bool
	// overSocket has Codex ask for a WebSocket. If sockets is set, it takes that in place of the translator.
	overSocket bool
	sockets    http.HandlerFunc
}

// prefixed reports whether every namespace is one that Codex makes by default.
func (s setup) prefixed() bool {
	return !slices.ContainsFunc(slices.Concat(s.tools, s.later), func(tool play.Tool) bool {
		return !strings.HasPrefix(tool.ID.Namespace, mcpPrefix) || tool.ID.Namespace == mcpPrefix
	})
}

var (
	//go:embed config.toml.tmpl
	configText string
	//go:embed catalog.json.tmpl
	catalogText string
)

// A JSON string is a TOML string too.
func parse(text string) *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"quote": wire.Encode}).Parse(text))
}

var homeFiles = map[string]*template.Template{"config.toml": parse(configText), "catalog.json": parse(catalogText)}

// home is a throw-away folder that holds CODEX_HOME, HOME and the working folder.
type home string

func newHome() (home, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	root, err := os.MkdirTemp(temp, "toolcert-codex-")
	if err != nil {
		return "", err
	}
	h := home(root)
	for _, folder := range []string{"codex", "home", "work", "tmp"} {
		if err := os.Mkdir(h.path(folder), 0o700); err != nil {
			h.remove()
			return "", err
		}
	}
	return h, nil
}

func (h home) path(parts ...string) string { return filepath.Join(string(h), filepath.Join(parts...)) }

func (h home) remove() { _ = os.RemoveAll(string(h)) }

// databases reads Codex's SQLite files and their logs. It makes the shared memory of each anew.
func (h home) databases() (map[string][]byte, error) {
	entries, err := os.ReadDir(h.path("codex"))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(strings.TrimSuffix(name, "-wal"), ".sqlite") {
			continue
		}
		if files[name], err = os.ReadFile(h.path("codex", name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (h home) add(files map[string][]byte) error {
	for name, content := range files {
		if err := os.WriteFile(h.path("codex", name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// command runs Codex in the home. It takes only PATH from the user, where npm's launcher finds node. Should
// Codex call out after all, the proxy variables lead it to the tap, which refuses.
func (h home) command(binary, tap string, args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir = h.path("work")
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "CODEX_HOME=" + h.path("codex"), "HOME=" + h.path("home"), "USERPROFILE=" + h.path("home"),
		"TMPDIR=" + h.path("tmp"), "TEMP=" + h.path("tmp"), "TMP=" + h.path("tmp"),
		"HTTP_PROXY=" + tap, "HTTPS_PROXY=" + tap, "NO_PROXY=127.0.0.1", "DO_NOT_TRACK=1", "NO_COLOR=1",
	}
	return cmd
}

func (h home) configure(s *setup, tap string) error {
	servers := map[string]string{} // namespace by name
	prefixed := s.prefixed()
	for _, tool := range s.tools {
		name := tool.ID.Namespace
		if prefixed {
			name = strings.TrimPrefix(name, mcpPrefix)
		}
		servers[name] = tool.ID.Namespace
	}
	values := struct {
		Model, Tap, Catalog, Prompt                          string
		Servers                                              map[string]string
		Prefixed, Search, Lite, CodeMode, Patches, WebSearch bool
		Agents, RemoteCompaction, AsOpenAI, WebSocket        bool
		Retries                                              int
	}{
		Model: s.model, Tap: tap, Catalog: h.path("codex", "catalog.json"), Prompt: "You are a coding agent. " + marker.Text.New(), Servers: servers,
		Prefixed: prefixed, Search: s.dialect == play.Searching, Lite: s.dialect.IsLite(), CodeMode: s.dialect == play.CodeMode, Patches: s.patches, WebSearch: s.webSearch,
		Agents: s.agents, RemoteCompaction: s.remoteCompaction, AsOpenAI: s.asOpenAI, WebSocket: s.overSocket, Retries: s.retries,
	}
	for name, file := range homeFiles {
		var text strings.Builder
		if err := file.Execute(&text, values); err != nil {
			return err
		}
		if err := os.WriteFile(h.path("codex", name), []byte(text.String()), 0o600); err != nil {
			return err
		}
	}
	return nil
}
