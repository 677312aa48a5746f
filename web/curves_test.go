//go:build !js

package main

import "testing"

func TestCurvesMeasureRunTrialsAndAdviseInAWorker(t *testing.T) {
	t.Parallel()
	b := open(t, "#v=1&view=curves&system=pingora-v2&n=32&weight=50&curves-load=1.1&curves-budget=30", 1440, 900)
	b.waitForText("checked", "1.075×")
	b.waitForText("busiest", "100 trials")
	b.saveScreenshot("curves")

	b.click("cv.plot")
	b.waitFor(`ringscope.stats()?.servers[0].points === 900 && location.hash.includes("k=18")`)
}
