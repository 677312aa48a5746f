//go:build !js

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// WebKit is the engine of every browser on an iPhone. This test is not parallel, since it is heavy.
func TestWebKitCopiesALinkAndOpensAFile(t *testing.T) {
	w := startWebKit(t)
	server := startRealServer(t)
	w.post("/url", object{"url": server.URL + "/#n=7&k=2"}, nil)
	w.waitFor(`self.ringscope?.stats()?.servers.length === 7`)

	w.click("Copy link")
	w.waitFor(`JSON.parse(ringscopeApp.mirror()).message || ` + element("to-copy"))
	var refused bool
	if w.eval("Boolean("+element("to-copy")+")", &refused); refused {
		t.Fatal("the copy was refused")
	}
	w.eval(`addEventListener("paste", (event) => self.pasted = event.clipboardData.getData("text"), true)`, nil)
	w.pressWithCtrl("v")
	w.waitFor("self.pasted")
	var pasted string
	if w.eval("pasted", &pasted); !strings.HasPrefix(pasted, server.URL+"/#") || !strings.Contains(pasted, "n=7&k=2") {
		t.Errorf("the clipboard holds %q", pasted)
	}

	// Under WebDriver, a picker that opens is cancelled at once. One that is refused sends no event.
	w.eval(`document.getElementById("picker").addEventListener("cancel", () => self.pickers = (self.pickers ?? 0) + 1)`, nil)
	w.click("File")
	w.click("Open a scenario or fleet…")
	w.waitFor("self.pickers === 1")
	w.pressWithCtrl("o")
	w.waitFor("self.pickers === 2")

	fleet := filepath.Join(t.TempDir(), "fleet.txt")
	if err := os.WriteFile(fleet, []byte("東京 2\n大阪🐙 1\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	w.chooseFile("#picker", fleet)
	w.waitFor(`ringscope.stats()?.servers.map((s) => s.name).join() === "東京,大阪🐙"`)
	w.waitFor(`document.getElementById("servers").textContent.includes("大阪🐙")`) // so it has been laid out
}
