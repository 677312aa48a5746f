//go:build !js

package main

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// recordGestures notes each call that needs a gesture, with the event being dispatched at the time.
const recordGestures = `self.calls = [];
	const record = (name) => () => { calls.push(name + " in " + self.event?.type); return Promise.resolve(); };
	Clipboard.prototype.writeText = record("copy");
	HTMLInputElement.prototype.click = record("pick");
	HTMLAnchorElement.prototype.click = record("save");
	Element.prototype.requestFullscreen = record("full screen");`

func (b *tab) clickLabelled(label string) {
	b.t.Helper()
	id := `[...document.querySelectorAll("#mirror > *")].find((e) => e.ariaLabel === ` + quoted(label) + `)?.dataset.id`
	b.waitFor(id)
	b.click(eval[string](b, id))
}

func (b *tab) expectCalls(want ...string) {
	b.t.Helper()
	eventually(b.t, "the calls are made", func() bool { return eval[int](b, "calls.length") >= len(want) })
	if got := eval[[]string](b, "calls"); !slices.Equal(got, want) {
		b.t.Errorf("the calls are %q, want %q", got, want)
	}
}

// Chromium would allow these a frame later, but WebKit does not.
func TestWhatNeedsAGestureRunsInsideIt(t *testing.T) {
	t.Parallel()
	b := launch(t, 1280, 720)
	b.beforeLoad(recordGestures)
	b.visit("#n=3&k=2")
	b.click("copy-link")
	b.press("o", chromedp.KeyModifiers(kb.ModifierCtrl))
	b.press("s", chromedp.KeyModifiers(kb.ModifierCtrl))
	eval[bool](b, element("copy-link")+".click(), true") // as a screen reader does
	b.press("p")
	b.expectCalls("copy in pointerup", "pick in keydown", "save in keydown", "copy in click", "full screen in keydown")
}

func TestWhatNeedsAGestureRunsInsideATap(t *testing.T) {
	t.Parallel()
	b := launch(t, 390, 844)
	b.beforeLoad(recordGestures)
	b.visit("#n=3&k=2")
	for _, item := range []string{"Copy link", "Open a scenario or fleet…", "Save the scenario"} {
		b.click("file")
		b.clickLabelled(item)
	}
	b.expectCalls("copy in pointerup", "pick in pointerup", "save in pointerup")
}

func TestARefusedCopyBlamesHTTPSOnlyWithoutIt(t *testing.T) {
	t.Parallel()
	b := launch(t, 1280, 720)
	b.beforeLoad(`Clipboard.prototype.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"))`)
	b.visit("#n=3&k=2")
	b.click("copy-link")
	b.waitForText("browser", "clipboard")
	b.waitFor(element("to-copy") + `?.textContent.includes("n=3")`)
	if eval[bool](b, `document.body.textContent.includes("HTTPS")`) {
		t.Error("HTTPS is blamed on a secure page")
	}

	// This is what a page has over plain HTTP.
	eval[bool](b, `delete Navigator.prototype.clipboard, Object.defineProperty(self, "isSecureContext", { value: false }), true`)
	eventually(t, "the dialog closes", func() bool {
		b.press(kb.Escape)
		return eval[bool](b, "!"+element("to-copy"))
	})
	b.click("copy-link")
	b.waitForText("HTTPS")
}
