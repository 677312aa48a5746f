package chart

import (
	"math"

	"ringscope/viz/internal/draw/shape"
)

// logCurve returns the points of y = f(x) across a plot with two logarithmic scales.
func (p Plot) logCurve(f func(x float64) float64) []shape.Point {
	steps := min(max(int(p.Area.W/10), 32), 100)
	ratio, pixelsPerLog := math.Pow(p.X.Max/p.X.Min, 1/float64(steps)), p.Area.H/math.Log(p.Y.Max/p.Y.Min)
	points, x := make([]shape.Point, steps+1), p.X.Min
	for i := range points {
		height := shape.Clamp(pixelsPerLog*math.Log(f(x)/p.Y.Min), -p.Area.H, 2*p.Area.H)
		points[i] = shape.Pt(p.Area.X+p.Area.W*float64(i)/float64(steps), p.Area.Bottom()-height)
		x *= ratio
	}
	return points
}

// verticalGrid draws a rule at each power of ten of a logarithmic x axis.
func (p Plot) verticalGrid(c *shape.Canvas) {
	for x := math.Pow(10, math.Ceil(math.Log10(p.X.Min)-1e-9)); x <= p.X.Max*(1+1e-9); x *= 10 {
		c.VLine(p.At(x, p.Y.Min).X, p.Area.Y, p.Area.Bottom(), p.theme.Rule)
	}
}

// measuredDot draws a measurement; one from a stand-in ring is hollow.
func (p Plot) measuredDot(c *shape.Canvas, at shape.Point, radius float64, hollow bool) {
	c.Dot(at, radius+1.5, p.theme.Card)
	if hollow {
		c.Circle(at, radius, 1.5, p.theme.Ink)
	} else {
		c.Dot(at, radius, p.theme.Ink)
	}
}

// A RingMark is the ring on screen, as a point of a plot.
type RingMark struct {
	X, Y float64
	// Measured is false while Y is only a prediction.
	Measured bool
}

// ringMark circles the ring on screen, at the plot's edge if it lies beyond, and labels it.
func (p Plot) ringMark(c *shape.Canvas, labels *labeller, m RingMark, label string) {
	const radius = 10
	t, a := p.theme, p.Area
	exact := p.At(m.X, m.Y)
	at := shape.Pt(shape.Clamp(exact.X, a.X, a.Right()), shape.Clamp(exact.Y, a.Y, a.Bottom()))
	if m.Measured && at == exact {
		p.measuredDot(c, at, 4, false)
	}
	c.Circle(at, radius, 2, t.Warning)
	labels.reserve(at, radius*0.7)
	labels.beside(label, t.Note().Strong().In(t.Warning), radius+4, at)
}
