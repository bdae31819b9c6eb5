package main

import (
	"context"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// titleInBrowser opens a page, lets its scripts run, and returns its title.
func titleInBrowser(t *testing.T, url string) string {
	t.Helper()
	home := t.TempDir()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + home, "--virtual-time-budget=20000", "--dump-dom", url,
	}
	if os.Geteuid() == 0 { // Chromium does not start as root with its sandbox on
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	chromium := exec.CommandContext(ctx, os.Getenv("TOOLCERT_CHROMIUM"), args...)
	chromium.Env = append(os.Environ(), "HOME="+home)
	dom, err := chromium.Output()
	title := regexp.MustCompile("<title>(.*)</title>").FindSubmatch(dom)
	if title == nil {
		t.Fatalf("no title: %v", err)
	}
	return html.UnescapeString(string(title[1]))
}

func TestTheReportAndTheMatrixInABrowser(t *testing.T) {
	if os.Getenv("TOOLCERT_CHROMIUM") == "" {
		t.Skip("set TOOLCERT_CHROMIUM to a Chromium binary")
	}
	site := t.TempDir()
	in := func(name string) string { return filepath.Join(site, name) }
	invoke("run", "--translator", "no-cap", "--report", "html:"+in("report.html"), "--report", "json:"+in("a.json"))
	invoke("run", "--translator", "reference-chat", "--report", "json:"+in("b.json"))
	invoke("report", in("a.json"), in("b.json"), in("a.json"), "--report", "html:"+in("matrix.html"))
	invoke("run", "--translator", "no-cap", "--id", "name-length", "--report", "html:"+in("hostile.html"), "--name", `</title><img src=x><script>document.title="owned"</script>`)
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(site)))
	routes.Handle("/reader.html", http.FileServer(http.Dir("testdata")))
	server := httptest.NewServer(routes)
	defer server.Close()

	for _, width := range []string{"1440", "360"} {
		seen := gjson.Parse(titleInBrowser(t, server.URL+"/reader.html?"+width))
		for what := range strings.FieldsSeq("commandIsNear filters back foundByTool table marks cellsFit columnsFit headStays why pagesFit staysText") {
			if !seen.Get(what).Bool() {
				t.Errorf("at %s px, %s is false: %s", width, what, seen.Get("error"))
			}
		}
		for what, want := range map[string]string{
			"broken": "long-names", "fix": "How to fix it. Cut every name", "address": "?reach=everyday&level=core", "ranking": "reference-chat,no-cap",
		} {
			if got := seen.Get(what).Str; !strings.HasPrefix(got, want) {
				t.Errorf("at %s px, %s is %q, want %q", width, what, got, want)
			}
		}
		// TestMain has put toolcert on the PATH.
		printed, _ := exec.CommandContext(t.Context(), "sh", "-c", seen.Get("copied").Str).CombinedOutput()
		if !strings.Contains(string(printed), "FAIL name-length/") {
			t.Errorf("at %s px, the copied command %q prints:\n%s", width, seen.Get("copied").Str, printed)
		}
	}
}
