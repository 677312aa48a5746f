package chart

import (
	"math"

	"ringscope/ring/theory"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/result"
)

// Birthday plots the points lost to collisions against the points in the ring.
type Birthday struct {
	Theme *theme.Theme
	Bits  int
	// Others are curves for other hash widths. Only their Predicted.Curve.Bits is used.
	Others        []OtherCurve
	Samples       []result.CurveSample
	SampleOpacity float64
	Ring          RingMark
	RingLabel     string
}

// EvenOdds returns the number of points at which a first collision is as likely as not.
func EvenOdds(bits int) float64 { return 0.5 + math.Sqrt(0.25+2*math.Ln2*math.Ldexp(1, bits)) }

// Plot returns the chart's layout in r.
func (b Birthday) Plot(r shape.Rect) Plot {
	axisMax := 1e10
	if b.Bits > 40 || b.Ring.X > axisMax {
		axisMax = max(1e14, b.Ring.X)
	}
	r.CutRight(6)
	return NewPlot(r, b.Theme,
		Scale{Min: 1, Max: axisMax, Log: true, Title: "Points in the ring", Format: format.Short},
		Scale{Min: 0.01, Max: axisMax, Log: true, Title: "Points lost to collisions", Format: format.Short})
}

// Draw draws the chart on its Plot.
func (b Birthday) Draw(c *shape.Canvas, p Plot) {
	t, labels := b.Theme, newLabeller(c, p)
	p.Axes(c)
	curve := func(bits int) []shape.Point {
		return labels.avoid(p.logCurve(func(points float64) float64 { return theory.Collisions(points, bits) }))
	}
	all, own := labels.avoid(p.logCurve(func(points float64) float64 { return points })), curve(b.Bits)
	others := make([][]shape.Point, len(b.Others))
	c.Clipped(p.Area, func() {
		c.Dashed(1, t.Grey, all[0], all[len(all)-1])
		for i, o := range b.Others {
			others[i] = curve(o.Predicted.Curve.Bits)
			c.Line(1.5, o.Color, others[i]...)
		}
		c.Line(2.5, t.Accent, own...)
	})
	c.Faded(b.SampleOpacity, func() {
		for _, r := range b.Samples {
			if at := p.At(float64(r.Points), float64(r.Collisions)); r.Collisions > 0 {
				p.measuredDot(c, at, 3, !r.Real)
				labels.reserve(at, 3)
			}
		}
	})
	p.ringMark(c, labels, b.Ring, b.RingLabel)

	even := EvenOdds(b.Bits)
	at := p.At(even, theory.Collisions(even, b.Bits))
	bottom := labels.dropLine(at, t.Muted)
	labels.labelPoint("50% chance of a collision: "+format.Rough(even), t.Small().In(t.Ink), 6, at, bottom)
	labels.labelLine(format.Plural(b.Bits, "bit"), t.Small().Strong().In(t.Accent), own)
	for i, o := range b.Others {
		labels.labelLine(o.Label, t.Small().Strong().In(t.Legible(o.Color)), others[i][:len(own)*2/3])
	}
	labels.labelLine("every point", t.Small(), all[:len(all)/2])
}
