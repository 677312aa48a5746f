//go:build !js

package main

import "testing"

func TestMemoryOpensARingAndReachesThePostsFigures(t *testing.T) {
	t.Parallel()
	b := open(t, "#v=1&view=memory&memory-ring=5&enlarge=features", 1440, 900)
	b.waitForText("α + γ", "36 servers", "5.76k", "46.1 kB", "3.46 kB", "6.76%")
	b.click("features.open")
	b.waitFor(`ringscope.stats()?.servers.length === 36 && location.hash.includes("view=explore")`)

	b.click("tab.memory")
	b.click("memory.post")
	b.waitForText("6.03 GB → 452 MB")
	b.waitForText("100 TB", "18,000")
	b.saveScreenshot("memory")
}
