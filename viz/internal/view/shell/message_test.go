package shell_test

import (
	"testing"
	"time"

	"ringscope/viz/internal/host"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view/viewtest"
)

func TestAnErrorGoesWhenTheUserMovesOn(t *testing.T) {
	d := viewtest.Open(t, "#n=4&k=3"+viewtest.Light, 1440, 900)
	for name, moveOn := range map[string]func(){
		"the same value": func() { d.Type("k.field", d.Control("k.field").Value) },
		"another value":  func() { d.Type("k.field", "5") },
		"a drag":         func() { at := d.Control("k").Rect.Center(); d.Drag(at, at.Add(-40, 0)) },
		"a dialog":       func() { d.Press("?", "Escape") },
		"another view":   func() { d.Click("tab.curves") },
	} {
		d.Click("tab.explore")
		d.Type("k.field", "many")
		d.Press("+", "]")
		if d.Frame(time.Minute); d.Message() == "" {
			t.Fatal("the error went by itself")
		}
		if moveOn(); d.Message() != "" {
			t.Errorf("after %s, it still says %q", name, d.Message())
		}
	}
}

func TestAnErrorCoversNoControlOnAPhone(t *testing.T) {
	for _, size := range [][2]float64{{390, 844}, {390, 600}, {844, 390}} {
		d := viewtest.Open(t, "", 390, 844)
		d.Click("sheet")
		d.Resize(size[0], size[1], true)
		check := func() {
			t.Helper()
			for _, s := range d.Env.UI.Shapes {
				if s.Color != d.Env.UI.Theme.Warning || s.Rect.W < 200 || s.Rect.H < 30 {
					continue
				}
				for _, c := range d.Env.UI.Controls {
					if d.Env.UI.Reachable(c) && !c.Shown.Intersect(s.Rect).Empty() {
						t.Errorf("%v: the error covers %s %s", size, c.ID, c.Label)
					}
				}
				return
			}
			t.Errorf("%v: no error is drawn", size)
		}
		d.Type("k.field", "many")
		check()
		d.OpenFleet()
		d.Settle()
		d.Send(ui.Event{Kind: ui.Paste, Text: "a 1\nb -2\n"})
		d.Click("fleet.use")
		check()
		if d.Press("Escape"); d.Message() != "" {
			t.Errorf("the dialog left its error %q", d.Message())
		}
	}
}

func TestJobsFinishInAnotherView(t *testing.T) {
	d := viewtest.Open(t, "#view=review&n=4&k=3"+viewtest.Light, 1440, 900)
	d.Send(ui.Event{Kind: ui.Activate, Text: "report.html"}, viewtest.KeyEvent("1"))
	if d.Settle(); len(d.Host.Files["review.html"]) == 0 {
		t.Error("the report was not saved")
	}
	d.Host.Post(host.Notice{Kind: host.Opened, Name: "f.txt", Text: "a 1\nb 1\n"})
	if d.Press("3"); d.Env.Scenario.Ring.N != 2 {
		t.Error("the file was not opened")
	}
}
