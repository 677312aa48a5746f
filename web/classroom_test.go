//go:build !js

package main

import (
	"bytes"
	"maps"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ringscope/web/internal/site"
)

func releaseOf(s site.Site) string {
	for name := range s {
		if folder, _, ok := strings.Cut(name, "/"); ok {
			return folder
		}
	}
	return ""
}

func (b *tab) waitForOnlyCache(release string) {
	b.t.Helper()
	eventually(b.t, "only "+release+" is cached", func() bool {
		return eval[bool](b, `caches.keys().then((names) => Boolean(navigator.serviceWorker.controller) && names.length === 1 && names[0].endsWith(`+quoted(release)+`))`)
	})
}

func TestWorksOfflineAndANewReleaseReplacesTheOld(t *testing.T) {
	t.Parallel()
	b := open(t, "#n=7", 1024, 640)
	first := releaseOf(b.host.site)
	b.waitForOnlyCache(first)

	next := site.Site{}
	for name, content := range b.host.site {
		if !strings.Contains(name, "/") {
			content = bytes.ReplaceAll(content, []byte(first), []byte("release-next"))
		}
		next[strings.Replace(name, first, "release-next", 1)] = content
	}
	b.host.replace(next)
	b.do(chromedp.Reload())
	b.waitForOnlyCache("release-next")

	b.host.Close()
	b.do(chromedp.Reload())
	b.waitFor(`self.ringscope?.stats()?.servers.length === 7 && document.scripts[0].src.includes("release-next")`)
	eval[bool](b, `ringscopeInput.push({ kind: "paste", text: "a\nb" }), true`)
	b.waitFor("ringscope.stats()?.servers.length === 2")
}

// Like many hosts, the real server redirects index.html to its folder.
func TestWorksOfflineAfterAVisitToTheRealServer(t *testing.T) {
	t.Parallel()
	b := launch(t, 1024, 640)
	server := startRealServer(t)
	b.do(chromedp.Navigate(server.URL + "/#n=7"))
	b.waitFor("self.ringscope?.stats()")
	b.waitForOnlyCache(releaseOf(b.host.site))

	server.Close()
	b.do(chromedp.Reload())
	if address := eval[string](b, "location.href"); !strings.HasPrefix(address, server.URL) {
		t.Fatalf("the reload ended at %s", address)
	}
	b.waitFor("self.ringscope?.stats()?.servers.length === 7")
	b.do(chromedp.Navigate(server.URL + "/index.html#n=8"))
	b.waitFor("self.ringscope?.stats()?.servers.length === 8")
}

func TestEmbeddedItLeavesThePagesScrollingAlone(t *testing.T) {
	t.Parallel()
	b := launch(t, 900, 600)
	notes := maps.Clone(b.host.site)
	notes["notes.html"] = []byte(`<!doctype html><iframe src="./#n=5&k=2&hide-controls=true" width="860" height="560"></iframe><p style="height:200vh">`)
	b.host.replace(notes)
	b.do(chromedp.Navigate(b.url() + "notes.html"))
	b.waitFor(`frames[0].ringscope?.stats() && frames[0].document.querySelector("#mirror > *")`)
	b.saveScreenshot("embedded")
	_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseWheel, X: 400, Y: 500, DeltaX: 1, DeltaY: 200})
	b.must(err)
	b.waitFor(`scrollY > 100 && !frames[0].location.hash.includes("span")`)
}

func TestPhonePinchesAndTypes(t *testing.T) {
	t.Parallel()
	b := open(t, "#n=6&k=4&enlarge=line", 390, 844)
	line := b.box("line")
	x, y := line.X+line.Width/2, line.Y+line.Height*0.8
	for i, reach := range []float64{30, 60, 120, 0} {
		event := input.DispatchTouchEventParams{
			Type:        []input.DispatchTouchEventType{"touchStart", "touchMove", "touchMove", "touchEnd"}[i],
			TouchPoints: []*input.TouchPoint{},
		}
		if reach > 0 {
			event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: x - reach, Y: y, ID: new(1.0)}, &input.TouchPoint{X: x + reach, Y: y, ID: new(2.0)})
		}
		_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, event)
		b.must(err)
	}
	b.waitFor(`Math.abs(new URLSearchParams(location.hash).get("span") - 0.25) < 0.01`)

	// An on-screen keyboard inserts text into the focused element, and presses no keys.
	b.click("key")
	b.waitFor(`document.activeElement.id === "editor" && document.activeElement.ariaLabel === "Key"`)
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "/ключ"})
	b.must(err)
	b.waitFor(`new URLSearchParams(location.hash).get("key") === "/ключ"`)
	b.saveScreenshot("phone")
}

func TestTabLeavesTheAppAndBrowserShortcutsAreLeftAlone(t *testing.T) {
	t.Parallel()
	b := open(t, "#n=2&k=1&hide-controls=true&enlarge=sizes", 1024, 640)
	const cancelled = `(key, init) => !document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...init }))`
	for _, chord := range []string{`"r", { ctrlKey: true }`, `"+", { ctrlKey: true }`, `"l", { metaKey: true }`, `"F5"`, `"ArrowLeft", { altKey: true }`} {
		if eval[bool](b, "("+cancelled+")("+chord+")") {
			t.Errorf("the page cancels %s", chord)
		}
	}
	b.press(kb.Tab)
	b.waitFor(`document.activeElement.dataset.id === "sizes.enlarge"`)
	b.press(kb.Tab)
	b.frames()
	if eval[bool](b, "("+cancelled+`)("Tab")`) {
		t.Error("Tab is trapped")
	}
}
