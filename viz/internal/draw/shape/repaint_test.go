package shape

import "testing"

func TestOnlyWhatChangedIsPaintedAgain(t *testing.T) {
	screen := Box(0, 0, 1000, 1000)
	var painted Painted
	var c Canvas
	frame := func(lineEnd float64, tip bool, clipW float64) Rect {
		c.Reset(screen)
		c.Fill(screen, 0, RGB(0xffffff))
		c.Clipped(Box(0, 0, clipW, 500), func() { c.Line(2, RGB(0), Pt(10, 10), Pt(lineEnd, 20)) })
		if tip {
			c.Fill(Box(600, 600, 50, 20), 4, RGB(0))
		}
		c.Dot(Pt(900, 900), 5, RGB(0))
		return painted.Replace(c.Shapes, screen)
	}
	for i, step := range []struct{ got, want Rect }{
		{frame(30, false, 500), screen},
		{frame(30, false, 500), Rect{}},
		{frame(40, false, 500), Box(6, 6, 38, 18)},
		{frame(40, true, 500), Box(598, 598, 54, 24)},
		{frame(40, false, 500), Box(598, 598, 54, 24)},
		{frame(40, false, 20), screen},
	} {
		if step.got != step.want {
			t.Errorf("frame %d changed %v, want %v", i, step.got, step.want)
		}
	}
}
