//go:build !js

package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"
)

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// BenchmarkDownload counts the bytes that a host without compression sends before the first figures.
func BenchmarkDownload(b *testing.B) {
	page := launch(b, 1024, 640)
	page.beforeLoad(`delete Navigator.prototype.serviceWorker`) // it fetches the rest afterwards
	page.visit("")
	page.host.mu.Lock()
	defer page.host.mu.Unlock()
	first, all := 0, 0
	for name, content := range page.host.site {
		first, all = first+page.host.served[name], all+len(content)
	}
	b.ReportMetric(float64(first)/1e6, "MB-to-first-figures")
	b.ReportMetric(float64(all)/1e6, "MB-in-all")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkBrowserEdit times a job from the page's request to the worker's last reply.
func BenchmarkBrowserEdit(b *testing.B) {
	page := launch(b, 400, 300)
	page.beforeLoad(`self.Worker = class extends Worker {
		constructor(url) {
			super(url);
			this.addEventListener("message", (event) => { if (event.data instanceof Uint8Array) self.answered = event.timeStamp; });
		}
		postMessage(message, transfer) {
			if (message instanceof Uint8Array) self.asked ??= performance.now();
			super.postMessage(message, transfer);
		}
	}`)
	page.visit("#n=1")
	for _, scene := range []string{"n=100", "n=2048", "n=2048&system=pingora-v2"} {
		b.Run(scene, func(b *testing.B) {
			var times []float64
			for k := 150; k <= 170; k++ {
				page.frames()
				eval[string](page, fmt.Sprintf(`self.asked = null, location.hash = "%s&k=%d"`, scene, k))
				time.Sleep(200 * time.Millisecond) // asking for stats would compete with the worker
				page.waitFor(fmt.Sprintf("ringscope.stats()?.servers[0].points === %d", k))
				times = append(times, eval[float64](page, "answered - asked"))
			}
			b.ReportMetric(median(times), "ms/edit")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkBrowserFrame measures Update plus Draw while the pointer moves, after the app has come to rest.
func BenchmarkBrowserFrame(b *testing.B) {
	page := open(b, "", 1440, 900)
	page.resize(1440, 900, 0.25) // the same shapes, and fewer pixels for software drawing to take the cores with
	for _, scene := range []string{
		"n=6&k=4&key=a", "n=8&k=160", "n=6&k=40&bits=8", "n=100&span=0.002&samples=200", "n=2048&span=0.0001", "n=65536&k=16&table=true",
		"n=100&view=curves", "n=100&view=memory", "n=100&view=migrate", "n=100&view=review", "view=lessons",
	} {
		b.Run(scene, func(b *testing.B) {
			eval[string](page, "location.hash = "+quoted(scene))
			eventually(b, "drawing stops", func() bool { return page.idleFor(2000) })
			times := eval[[]float64](page, `(async () => {
				const times = [];
				while (times.length < 150) {
					ringscopeInput.push({ kind: "move", x: 400 + 3 * times.length, y: 20 });
					times.push(await new Promise((done) => addEventListener("ringscope-frame", (e) => done(e.detail), { once: true })));
				}
				return times.slice(50); // once the browser has optimised the code
			})()`)
			b.ReportMetric(median(times), "ms/frame")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// rendererBytes returns a field of /proc/PID/status for the process that runs the page and its workers.
func (b *tab) rendererBytes(field string) float64 {
	info, err := chromedp.CallBrowser(b.ctx, systeminfo.GetProcessInfo, cdp.Empty{})
	b.must(err)
	var largest float64
	for _, process := range info.ProcessInfo {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.ID))
		if _, rest, ok := strings.Cut(string(status), field+":"); ok && process.Type == "renderer" {
			var kilobytes float64
			_, _ = fmt.Sscan(rest, &kilobytes)
			largest = max(largest, kilobytes*1024)
		}
	}
	return largest
}

// BenchmarkBrowserFullScale computes 2,048 × 100,000 points in the page and then natively, and
// then has the page look a key up and compare the ring with one of a tenth of the points.
func BenchmarkBrowserFullScale(b *testing.B) {
	const scene = "system=pingora-v2&n=2048&weight=625"
	// A small window keeps software drawing from taking the workers' cores.
	page := open(b, "#n=1&hide-controls=true", 240, 160)
	binary := nativeBinary(b)
	time.Sleep(5 * time.Second) // the browser goes on optimising, and fills its offline cache
	before, start := page.rendererBytes("VmRSS"), time.Now()
	eval[string](page, `location.hash = `+quoted(scene+"&hide-controls=true"))
	page.waitFor("ringscope.stats()?.distinct === 199994024")
	inBrowser, grown := time.Since(start), page.rendererBytes("VmHWM")-before

	start = time.Now()
	page.must(exec.Command(binary, "stats", "#"+scene).Run())
	b.ReportMetric(inBrowser.Seconds(), "s-browser")
	b.ReportMetric(inBrowser.Seconds()/time.Since(start).Seconds(), "×native")
	b.ReportMetric(grown/1e6, "MB-more")
	for _, next := range []struct{ keys, sign, unit string }{
		{"&key=a&span=1e-8", "walks to 0x", "s-zoom"}, {"&view=migrate&to-k=16", "exact", "s-compare"},
	} {
		start = time.Now()
		eval[string](page, `location.hash = `+quoted(scene+"&hide-controls=true"+next.keys))
		page.waitForText(next.sign)
		b.ReportMetric(time.Since(start).Seconds(), next.unit)
	}
	b.ReportMetric((page.rendererBytes("VmHWM")-before)/1e6, "MB-more-by-then")
	b.ReportMetric(0, "ns/op")
}
