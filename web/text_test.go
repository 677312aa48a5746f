//go:build !js

package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/url"
	"os/exec"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// needFonts skips a test unless a font matches each of fontconfig's patterns.
func needFonts(t *testing.T, patterns ...string) {
	t.Helper()
	needPrograms(t, "fc-list")
	for _, pattern := range patterns {
		if found, err := exec.Command("fc-list", pattern).Output(); err != nil || len(found) == 0 {
			t.Skip("no installed font matches " + pattern)
		}
	}
}

// pixelsIn returns where the page has, within a box, a color that matches.
func (b *tab) pixelsIn(r box, match func(red, green, blue uint32) bool) (found []image.Point) {
	b.t.Helper()
	picture, err := png.Decode(bytes.NewReader(b.screenshot()))
	b.must(err)
	for x := int(r.X); x < int(r.X+r.Width); x++ {
		for y := int(r.Y); y < int(r.Y+r.Height); y++ {
			if red, green, blue, _ := picture.At(x, y).RGBA(); match(red>>8, green>>8, blue>>8) {
				found = append(found, image.Pt(x, y))
			}
		}
	}
	return found
}

func TestTheBrowsersFontsDrawWhatTheAppsFontLacks(t *testing.T) {
	t.Parallel()
	needFonts(t, ":charset=4e00 4e28", ":charset=1f642:color=true")
	b := launchDrawn(t, 1024, 640)
	b.beforeLoad(`self.fontCalls = 0;
		for (const name of ["measureText", "fillText"]) {
			const real = OffscreenCanvasRenderingContext2D.prototype[name];
			OffscreenCanvasRenderingContext2D.prototype[name] = function (...args) { fontCalls++; return real.apply(this, args); };
		}`)
	b.visit("#n=3&k=2")
	b.press("d") // in the dark theme, ink that was left black would not show
	showKey := func(key string) box {
		eval[string](b, "location.hash = "+quoted("n=3&k=2&key="+url.QueryEscape(key)))
		b.waitFor(element("key") + "?.textContent === " + quoted(key))
		return b.box("key")
	}

	// One of these characters is a horizontal stroke and the other a vertical one. A box is neither.
	for key, wide := range map[string]bool{"一": true, "丨": false} {
		var ink image.Rectangle
		for _, p := range b.pixelsIn(showKey(key), func(red, green, blue uint32) bool { return min(red, green, blue) > 110 }) {
			ink = ink.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
		}
		if wide && ink.Dx() <= 3*ink.Dy() || !wide && ink.Dy() <= 3*ink.Dx() {
			t.Errorf("%s is drawn in %v", key, ink)
		}
	}

	// The first emoji is three code points. Drawn whole, it puts the second within three ems of the text's start.
	const key = "😶‍🌫️🙂"
	field := showKey(key)
	yellow := b.pixelsIn(field, func(red, green, blue uint32) bool { return red > 200 && green > 150 && blue < 100 })
	if len(yellow) < 50 {
		t.Fatalf("the emoji have %d yellow pixels", len(yellow))
	}
	right := float64(yellow[len(yellow)-1].X)
	if right > field.X+10+3*14 {
		t.Errorf("the emoji end %g px into the field", right-field.X)
	}

	eventually(t, "drawing stops", func() bool { return b.idleFor(500) })
	calls := eval[int](b, "fontCalls")
	b.press("d") // repaints everything
	b.frames()
	if again := eval[int](b, "fontCalls"); calls == 0 || again != calls {
		t.Errorf("a repaint took the calls to the browser's fonts from %d to %d", calls, again)
	}

	// A click on the left of the second emoji puts the caret between the two.
	b.drag([2]float64{right - 13, field.Y + field.Height/2})
	b.waitFor(`document.activeElement.id === "editor"`)
	b.press(kb.Backspace)
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "山田"})
	b.must(err)
	b.waitFor(fmt.Sprintf(`new URLSearchParams(location.hash).get("key") === %s`, quoted("山田🙂")))

	if screenshotFolder != "" {
		b.press(kb.Escape)
		b.resize(1440, 900, 1.5)
		eval[bool](b, `ringscopeInput.push({ kind: "paste", text: "東京-1\n北京サーバー\n👨‍👩‍👧🇯🇵\nNguyễn\nمحمد\nשרת-אחד\n`+
			`とても長い名前のキャッシュサーバー🐙大阪データセンター第二号機\n" }), true`)
		b.waitFor("ringscope.stats()?.servers.length === 7")
		b.click("key")
		b.saveScreenshot("scripts")
	}
}
