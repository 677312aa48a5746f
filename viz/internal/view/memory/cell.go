package memory

import (
	"math"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/footprint"
)

// The least room for a ring's size over its CV.
const figuresW, figuresH = 56, 30

func holdsFigures(cell shape.Rect) bool { return cell.W >= figuresW && cell.H >= figuresH }

// A cellPlan says what the cells of one size show.
type cellPlan struct {
	// emblem is the width of a ring's emblem, and zero where a shade has to do.
	emblem float64
	beside bool // the figures, not above them
	// worded puts "CV" before the figure, and large adds the prediction.
	worded, large bool
	textW, lineH  float64
	lines         int
}

const cellPadding = 5

// planCell puts the emblem wherever it comes out larger.
func planCell(r shape.Rect) cellPlan {
	const smallest, largest = 20, 150
	p := cellPlan{textW: figuresW - 4, lineH: 14, lines: 2}
	switch {
	case r.W >= 120 && r.H >= 96:
		p = cellPlan{worded: true, large: true, textW: 92, lineH: 17, lines: 3}
	case r.W >= 88 && r.H >= 56 || r.W >= 120:
		p.worded, p.textW = true, 76
	}
	above := min(r.H-p.textH()-2*cellPadding, r.W-2*cellPadding, largest)
	beside := min(r.W-p.textW-2.5*cellPadding, r.H-2*cellPadding, largest)
	if holdsFigures(r) && max(above, beside) >= smallest {
		p.emblem, p.beside = max(above, beside), beside > above
	}
	return p
}

func (p cellPlan) textH() float64 { return p.lineH * float64(p.lines) }

// emblem draws a ring's emblem in r, its discs to the scale of the ring of all servers.
func (s *scene) emblem(r shape.Rect, c footprint.Combination) {
	fall := s.set.Rings[c].Fall(s.Scenario.Memory)
	full := max(s.falls.Ring.Before, s.falls.Ring.After)
	emblem := chart.FeatureRing{
		Theme: s.UI.Theme, Features: len(s.set.Features.Names), Needs: c,
		Before: min(fall.Before/full, 1), After: min(fall.After/full, 1),
	}
	if !s.changes() {
		emblem.After = 0
	}
	emblem.Draw(&s.UI.Canvas, r.Center(), min(r.W, r.H)/2)
}

// heat returns the shade of a ring whose memory is a fraction of the largest's.
func (s *scene) heat(fraction float64) shape.Color {
	const deepest = 0.45 // any more of the accent, and the figures are hard to read
	return s.UI.Theme.Well.Mix(s.UI.Theme.Accent, deepest*math.Pow(min(fraction, 1), 0.7))
}

// ringCell draws a ring with as many of its figures as there is room for.
func (s *scene) ringCell(r shape.Rect, c footprint.Combination, plan cellPlan) {
	t, ring := s.UI.Theme, s.set.Rings[c]
	if !ring.Exists() {
		if holdsFigures(r) {
			s.UI.Label("no ring", r, t.Small().Centered())
		} else {
			s.UI.Dot(r.Center(), 1.5, t.Grey)
		}
		return
	}
	variant, bytes := s.shown(ring)
	size, note := t.Small().Strong().In(t.Ink).Centered(), t.Small().Centered()
	block := shape.Around(r.Center(), r.W, plan.textH())
	switch {
	case plan.emblem == 0:
		_, largest := s.shown(s.set.Rings[0])
		shade := s.heat(bytes / largest)
		s.UI.Fill(r.Inset(1, 1), min(4, r.H/4), shade)
		if note.Color = size.Color; !holdsFigures(r) {
			if r.W >= figuresW && r.H >= 15 {
				s.UI.Label(note.First(r.W, format.Bytes(bytes)), r, note)
			}
			return
		}
	case plan.beside:
		block = shape.Around(r.Center(), plan.emblem+cellPadding+plan.textW, plan.textH())
		s.emblem(shape.Around(block.CutLeft(plan.emblem).Center(), plan.emblem, plan.emblem), c)
		block.X += cellPadding
		size.Align, note.Align = shape.Left, shape.Left
	default:
		block = shape.Around(r.Center(), r.W, plan.emblem+3+plan.textH())
		s.emblem(block.CutTop(plan.emblem), c)
		block.CutTop(3)
	}

	imbalance := cv(variant)
	if plan.worded {
		imbalance = "CV " + imbalance
	}
	if plan.large {
		size.Size = 14
	}
	s.UI.Label(format.Bytes(bytes), block.CutTop(plan.lineH), size)
	s.UI.Label(note.First(block.W, imbalance, cv(variant)), block.CutTop(plan.lineH), note)
	if plan.large && variant.Measured {
		s.UI.Label("theory "+format.Percent(variant.PredictedCV), block, note)
	}
}
