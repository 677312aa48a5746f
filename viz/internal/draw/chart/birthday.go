package chart

import (
	"math"

	"ringscope/ring/theory"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/result"
)

// Birthday draws the collisions against the points of a whole ring.
type Birthday struct {
	Theme *theme.Theme
	Bits  int
	// Others gives other widths a curve; only their Outlooks' widths count.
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
	most := 1e10
	if b.Bits > 40 || b.Ring.X > most {
		most = max(1e14, b.Ring.X)
	}
	r.CutRight(6)
	return NewPlot(r, b.Theme,
		Scale{Min: 1, Max: most, Log: true, Title: "Points in the ring", Format: format.Short},
		Scale{Min: 0.01, Max: most, Log: true, Title: "Points lost to collisions", Format: format.Short})
}

// Draw draws the chart on its Plot.
func (b Birthday) Draw(c *shape.Canvas, p Plot) {
	t, labels := b.Theme, newLabeller(c, p)
	p.Axes(c)
	curve := func(bits int) []shape.Point {
		return labels.avoid(p.logCurve(func(points float64) float64 { return theory.Collisions(points, bits) }))
	}
	all, own := labels.avoid(p.logCurve(func(points float64) float64 { return points })), curve(b.Bits)
	overlays := make([][]shape.Point, len(b.Others))
	c.Clipped(p.Area, func() {
		c.Dashed(1, t.Grey, all[0], all[len(all)-1])
		for i, o := range b.Others {
			overlays[i] = curve(o.Predicted.Curve.Bits)
			c.Line(1.5, o.Color, overlays[i]...)
		}
		c.Line(2.5, t.Accent, own...)
	})
	c.Faded(b.SampleOpacity, func() {
		for _, r := range b.Samples {
			if r.Collisions > 0 {
				p.measuredDot(c, p.At(float64(r.Points), float64(r.Collisions)), 3, !r.Real)
				labels.reserve(p.At(float64(r.Points), float64(r.Collisions)), 3)
			}
		}
	})
	p.ringMark(c, labels, b.Ring, b.RingLabel)

	even := EvenOdds(b.Bits)
	at := p.At(even, theory.Collisions(even, b.Bits))
	foot := labels.drop(at, t.Muted)
	labels.beside("even odds of one: "+format.Rough(even), t.Small().In(t.Ink), 6, at, foot)
	labels.along(format.Plural(b.Bits, "bit"), t.Small().Strong().In(t.Accent), own)
	for i, o := range b.Others {
		labels.along(o.Label, t.Small().Strong().In(t.Legible(o.Color)), overlays[i][:len(own)*2/3])
	}
	labels.along("every point", t.Small(), all[:len(all)/2])
}
