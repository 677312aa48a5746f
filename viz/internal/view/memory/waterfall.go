package memory

import (
	"math"

	"ringscope/viz/internal/chart"
	"ringscope/viz/internal/footprint"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// A level is one scale of the waterfall.
type level struct {
	title string
	// factor says how it follows from the level before, longest wording first.
	factor  []string
	assumed bool
	fall    footprint.Fall
}

func (s *scene) levels() []level {
	whole, rings := s.set.Rings[0], format.Plural(s.falls.Rings, "ring")
	before, after := float64(whole.Before.Stored()), float64(whole.After.Stored())
	points := "× " + format.Short(before) + " points"
	process := []string{"sum of " + rings}
	dealt := !s.set.Features.Named && len(s.set.Features.Names) > 0
	if dealt {
		process = []string{"sum of " + rings + ", assumed", rings + ", assumed"}
	}
	return []level{
		{"Point", []string{format.Count(whole.Before.Bits) + "-bit hash and a server"}, false, s.falls.Point},
		{"Ring", []string{points + ", then " + format.Short(after), points}, false, s.falls.Ring},
		{"Process", process, dealt, s.falls.Process},
		{"Fleet", []string{"× " + s.processes() + ", assumed", "× " + format.Count(s.Scenario.Memory.Processes) + ", assumed"}, true, s.falls.Fleet},
	}
}

// levelsAcross is how many of the four levels fit side by side.
func levelsAcross(width float64) int {
	switch {
	case width >= 690:
		return 4
	case width >= 420:
		return 2
	}
	return 1
}

func waterfallHeight(cardWidth float64) float64 {
	return 56 + 190*4/float64(levelsAcross(cardWidth-32))
}

func (s *scene) waterfallCard(r shape.Rect) {
	card := view.Card{ID: "waterfall", Title: "From point to fleet"}
	if s.set != nil {
		f := s.falls.Fleet
		together := chart.Change(f.Together()) + " together"
		card.Legend = []string{
			chart.Change(f.Packing()) + " from packing, then " + chart.Change(f.Thinning()) + " from fewer points: " + together, together,
		}
	}
	s.card(r, card, func(r shape.Rect) {
		levels, across := s.levels(), levelsAcross(r.W)
		gap := shape.Clamp(r.W/28, 16, 40)
		for i, l := range levels {
			cell := r.Row(i/across, len(levels)/across, 12).Column(i%across, across, gap)
			if i%across > 0 {
				s.flowMark(shape.Box(cell.X-gap, cell.Y, gap, cell.H))
			}
			s.level(cell, l)
		}
	})
}

// flowMark divides two levels with a line that points on to the second.
func (s *scene) flowMark(r shape.Rect) {
	middle, reach := r.Center(), math.Min(r.W/5, 5)
	s.Line(1, s.Theme.Rule, shape.Pt(middle.X, r.Y+4), middle.Add(0, -14))
	s.Line(1, s.Theme.Rule, middle.Add(0, 14), shape.Pt(middle.X, r.Bottom()-4))
	s.Line(1.5, s.Theme.Grey, middle.Add(-reach/2, -6), middle.Add(reach/2+1, 0), middle.Add(-reach/2, 6))
}

func (s *scene) level(r shape.Rect, l level) {
	t, f := s.Theme, l.fall
	s.Interact(ui.Control{
		ID: "waterfall." + l.title, Role: ui.RolePicture, Label: l.title + " memory", Rect: r, SkipTab: true,
		Value: l.factor[0] + ": " + format.Bytes(f.Before) + " before, " + chart.Change(f.Packing()) + " from packing, " +
			chart.Change(f.Thinning()) + " from fewer points, " + format.Bytes(f.After) + " after, " + chart.Change(f.Together()) + " together",
	})
	title := r.CutTop(22)
	s.Label(l.title, title, t.Body().Strong())
	s.Label(chart.Change(f.Together()), title, t.Body().Strong().In(t.Accent).Righted())
	style := t.Small()
	if l.assumed {
		style.Color = t.Warning
	}
	s.Label(style.First(r.W, l.factor...), r.CutTop(18), style)
	r.CutTop(4)
	chart.Waterfall{
		Theme: t, Fall: f,
		Repacked: s.Ease("waterfall.repacked."+l.title, f.Repacked/f.Before), After: s.Ease("waterfall.after."+l.title, f.After/f.Before),
	}.Draw(&s.Canvas, r)
}
