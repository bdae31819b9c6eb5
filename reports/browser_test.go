package reports_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/toolcert/toolcert/reports"
)

// driver uses the reports as a reader would, in frames as narrow as a phone, and lists what it saw.
const driver = `<!doctype html><meta charset="utf-8">
<iframe src="/sample#name-length/long" width="360"></iframe>
<iframe src="/hostile" width="360"></iframe>
<iframe src="/matrix" width="360"></iframe>
<script>
onload = async () => {
  const seen = [], settle = () => new Promise((done) => setTimeout(done, 50));
  const page = frames[0].document, form = page.forms.filters;
  const ids = (which) => seen.push([...page.querySelectorAll(".scenario" + which)].map((s) => s.id).join(" "));
  const choose = (name, value) => {
    form.reset();
    form[name].value = value;
    form[name].dispatchEvent(new Event("input", {bubbles: true}));
    ids(":not([hidden])");
  };
  await settle();
  ids("[open]");
  choose("harm", "wrong-tool");
  choose("requirement", "isolation");
  choose("text", "LONG name");
  choose("verdict", "known");
  page.querySelector(".cause a").click();
  await settle();
  ids("[open]:not([hidden])");
  for (const {document: d} of Array.from(frames)) {
    d.querySelectorAll("details").forEach((details) => details.open = true);
    seen.push([d.title.endsWith("toolcert"), d.images.length, d.documentElement.scrollWidth <= 360].join(" "));
  }
  document.title = seen.join("|");
};
</script>`

func TestHTMLInABrowser(t *testing.T) {
	browser := os.Getenv("TOOLCERT_CHROMIUM")
	if browser == "" {
		t.Skip("set TOOLCERT_CHROMIUM to a Chromium binary")
	}
	pages := map[string]string{
		"/": driver, "/sample": reports.HTML(sample(t)), "/hostile": reports.HTML(hostile(t)),
		"/matrix": draw(t, "html", sample(t), later(t), hostile(t)),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, pages[r.URL.Path])
	}))
	defer server.Close()

	home := t.TempDir()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + home, "--virtual-time-budget=5000", "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 { // Chromium does not start as root with its sandbox on
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	chromium := exec.CommandContext(ctx, browser, args...)
	chromium.Env = append(os.Environ(), "HOME="+home)
	dom, err := chromium.Output()
	if err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("<title>%s|true 0 true|true 0 true|true 0 true</title>",
		"name-length/long|hazard-3/twin|isolation/busy|name-length/long|streams/order|name-length/long hazard-3/twin")
	if got := regexp.MustCompile("<title>.*</title>").Find(dom); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
