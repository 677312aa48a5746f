package memory

import (
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/footprint"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// A level is one step of the waterfall: a point, a ring, a process or the fleet.
type level struct {
	title string
	// factor says how it follows from the level before, longest wording first.
	factor  []string
	assumed bool
	sizes   footprint.Fall
}

func (s *scene) levels() []level {
	whole, rings := s.set.Rings[0], format.Plural(s.totals.Rings, "ring")
	before, after := float64(whole.Before.Stored()), float64(whole.After.Stored())
	points := []string{"× " + format.Short(before) + " points"}
	if after != before {
		points = []string{points[0] + ", then " + format.Short(after), points[0]}
	}
	process := []string{"sum of " + rings}
	random := !s.set.Features.Named && len(s.set.Features.Names) > 0
	if random {
		process = []string{"sum of " + rings + ", assumed", rings + ", assumed"}
	}
	return []level{
		{"Point", []string{format.Count(whole.Before.Bits) + "-bit hash and a server"}, false, s.totals.Point},
		{"Ring", points, false, s.totals.Ring},
		{"Process", process, random, s.totals.Process},
		{"Fleet", []string{"× " + s.processes() + ", assumed", "× " + format.Count(s.Scenario.Memory.Processes) + ", assumed"}, true, s.totals.Fleet},
	}
}

// The smallest room for a level's vertical bars, and the height of a level with vertical or horizontal bars.
const (
	minVerticalW, minVerticalH       = 190, 150
	verticalLevelH, horizontalLevelH = 208, 108
)

// levelsAcross is how many of the four levels fit side by side.
func levelsAcross(width float64) int {
	switch width -= chart.WaterfallAxisWidth; {
	case width >= 4*minVerticalW+60:
		return 4
	case width >= 2*minVerticalW+20:
		return 2
	}
	return 1
}

func waterfallHeight(cardWidth float64) float64 {
	const frameW, frameH = 32, 48
	if across := levelsAcross(cardWidth - frameW); across > 1 {
		return frameH + verticalLevelH*4/float64(across)
	}
	return frameH + horizontalLevelH*4
}

func (s *scene) waterfallCard(r shape.Rect) {
	card := view.Card{ID: "waterfall", Title: "Memory, from one point to the fleet", Brief: "From point to fleet"}
	if s.set != nil {
		f := s.totals.Fleet
		together := chart.Change(f.Together()) + " together"
		card.Legend = []string{
			"allocated memory: " + chart.Change(f.Packing()) + " from packing, then " + chart.Change(f.Thinning()) + " from fewer points, " + together,
			chart.Change(f.Packing()) + " from packing, then " + chart.Change(f.Thinning()) + " from fewer points: " + together, together,
		}
	}
	s.Cards.DrawResult(r, card, s.status, s.waterfall)
}

func (s *scene) waterfall(r shape.Rect) {
	levels, across, gap := s.levels(), levelsAcross(r.W), shape.Clamp(r.W/28, 16, 40)
	down := len(levels) / across
	vertical := across > 1 && r.H/float64(down) >= minVerticalH
	if vertical {
		r.CutLeft(chart.WaterfallAxisWidth)
	}
	top := 1.0
	for _, l := range levels {
		top = max(top, l.sizes.Repacked/l.sizes.Before, l.sizes.After/l.sizes.Before)
	}
	top = s.UI.Ease("waterfall.top", top)
	for i, l := range levels {
		cell := r.Row(i/across, down, 10).Column(i%across, across, gap)
		bars := chart.Waterfall{
			Theme: s.UI.Theme, Fall: l.sizes, Top: top,
			Repacked: s.UI.Ease("waterfall.repacked."+l.title, l.sizes.Repacked/l.sizes.Before),
			After:    s.UI.Ease("waterfall.after."+l.title, l.sizes.After/l.sizes.Before),
		}
		plot := s.levelHeading(cell, l, vertical)
		switch {
		case vertical && i%across == 0:
			bars.Axis(&s.UI.Canvas, plot)
			bars.Draw(&s.UI.Canvas, plot)
		case vertical:
			s.levelDivider(shape.Box(cell.X-gap, cell.Y, gap, cell.H))
			bars.Draw(&s.UI.Canvas, plot)
		case plot.H >= 4*12:
			bars.DrawFlat(&s.UI.Canvas, plot)
		default:
			s.UI.Label(bytesBeforeAfter(l.sizes), plot, s.UI.Theme.Body())
		}
	}
}

// levelDivider draws a line between two levels, with an arrow towards the second.
func (s *scene) levelDivider(r shape.Rect) {
	middle := r.Center()
	s.UI.Line(1, s.UI.Theme.Rule, shape.Pt(middle.X, r.Y+4), middle.Add(0, -14))
	s.UI.Line(1, s.UI.Theme.Rule, middle.Add(0, 14), shape.Pt(middle.X, r.Bottom()-4))
	s.UI.Line(1.5, s.UI.Theme.Grey, middle.Add(-2.5, -6), middle.Add(3.5, 0), middle.Add(-2.5, 6))
}

// levelHeading draws the text above a level's bars, and returns the room left for the bars.
func (s *scene) levelHeading(r shape.Rect, l level, twoLines bool) shape.Rect {
	t, f := s.UI.Theme, l.sizes
	s.UI.Interact(ui.Control{
		ID: "waterfall." + l.title, Role: ui.RolePicture, Label: l.title + " memory", Rect: r, SkipTab: true,
		Value: l.factor[0] + ": " + format.Bytes(f.Before) + " before, " + chart.Change(f.Packing()) + " from packing, " +
			chart.Change(f.Thinning()) + " from fewer points, " + format.Bytes(f.After) + " after, " + chart.Change(f.Together()) + " together",
	})
	title := r.CutTop(22)
	title.CutRight(s.UI.Label(chart.Change(f.Together()), title, t.Body().Strong().In(t.Accent).RightAligned()).W + 8)
	title.CutLeft(s.UI.Label(l.title, title, t.Body().Strong()).W + 8)
	if twoLines {
		title = r.CutTop(18)
		r.CutTop(4)
	}
	style := t.Small()
	if l.assumed {
		style.Color = t.Warning
	}
	s.UI.Label(style.First(title.W, l.factor...), title, style)
	return r
}
