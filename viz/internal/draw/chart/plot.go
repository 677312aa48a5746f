package chart

import (
	"math"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/format"
)

// A Scale is one axis of a Plot.
type Scale struct {
	Min, Max float64
	Log      bool
	Title    string
	// Format writes a tick; nil writes a plain number.
	Format func(float64) string
	// Ticks replaces the round values that would be chosen.
	Ticks []float64
}

// Fraction returns how far along the scale v is.
func (s Scale) Fraction(v float64) float64 {
	if s.Log {
		return math.Log(max(v, 1e-300)/s.Min) / math.Log(s.Max/s.Min)
	}
	return (v - s.Min) / (s.Max - s.Min)
}

// Value is the inverse of Fraction.
func (s Scale) Value(fraction float64) float64 {
	if s.Log {
		return s.Min * math.Pow(s.Max/s.Min, fraction)
	}
	return shape.Lerp(s.Min, s.Max, fraction)
}

// RoundUp returns the least of 1, 2 or 5 times a power of ten that is at least v.
func RoundUp(v float64) float64 {
	decade := math.Pow(10, math.Floor(math.Log10(max(v, 1e-12))))
	for _, step := range []float64{1, 2, 5} {
		if step*decade >= v*(1-1e-9) {
			return step * decade
		}
	}
	return 10 * decade
}

// ticks returns round values on the scale, about count at most.
func (s Scale) ticks(count float64) []float64 {
	if s.Ticks != nil || !(s.Max > s.Min) {
		return s.Ticks
	}
	count = max(count, 1.5)
	low, high, step := s.Min, s.Max, RoundUp((s.Max-s.Min)/count)
	if s.Log {
		low, high = math.Log10(s.Min), math.Log10(s.Max)
		step = math.Ceil((high - low) / count)
	}
	var ticks []float64
	for i := math.Ceil(low/step - 1e-6); i*step <= high+step*1e-6 && len(ticks) < 50; i++ {
		if s.Log {
			ticks = append(ticks, math.Pow(10, i*step))
		} else {
			ticks = append(ticks, i*step)
		}
	}
	return ticks
}

func (s Scale) label(v float64) string {
	if s.Format == nil {
		return format.Trim(v)
	}
	return s.Format(v)
}

// TickPercent writes a fraction as a tick: 10%.
func TickPercent(fraction float64) string { return format.Trim(100*fraction) + "%" }

// TickTimes writes a ratio as a tick: 1.5×.
func TickTimes(ratio float64) string {
	if ratio >= 1000 {
		return format.Trim(ratio) + "×"
	}
	return format.Exact(ratio) + "×"
}

// A Plot is an area with two scales.
type Plot struct {
	Area shape.Rect
	X, Y Scale

	bounds shape.Rect
	theme  *theme.Theme
}

// NewPlot lays a plot out in r, leaving room for its ticks and titles.
func NewPlot(r shape.Rect, t *theme.Theme, x, y Scale) Plot {
	p := Plot{Area: r, X: x, Y: y, bounds: r, theme: t}
	p.Area.CutBottom(20)
	if x.Title != "" {
		p.Area.CutBottom(16)
	}
	p.Area.CutTop(7)
	if y.Title != "" {
		p.Area.CutTop(17)
	}
	// The margin grows in steps, so that the plot does not shiver as its labels change.
	widest := 28.0
	for _, tick := range p.yTicks() {
		widest = max(widest, t.Small().Width(y.label(tick)))
	}
	p.Area.CutLeft(math.Ceil(widest/14)*14 + 8)
	return p
}

func (p Plot) yTicks() []float64 { return p.Y.ticks(p.Area.H / 22) }

// At returns the point of two values.
func (p Plot) At(x, y float64) shape.Point {
	return shape.Pt(p.Area.X+p.Area.W*p.X.Fraction(x), p.Area.Bottom()-p.Area.H*shape.Clamp(p.Y.Fraction(y), -10, 10))
}

// Values is the inverse of At.
func (p Plot) Values(at shape.Point) (x, y float64) {
	return p.X.Value((at.X - p.Area.X) / p.Area.W), p.Y.Value((p.Area.Bottom() - at.Y) / p.Area.H)
}

// Axes draws the horizontal grid, the ticks and the titles.
func (p Plot) Axes(c *shape.Canvas) {
	t, a := p.theme, p.Area
	for _, tick := range p.yTicks() {
		y := p.At(p.X.Min, tick).Y
		c.HLine(a.X, a.Right(), y, t.Rule)
		c.Text(p.Y.label(tick), shape.Pt(a.X-8, y), t.Small().RightAligned())
	}
	c.HLine(a.X, a.Right(), a.Bottom(), t.Grey)
	edge := p.bounds.X
	for _, tick := range p.X.ticks(a.W / 70) {
		x, label := p.At(tick, p.Y.Min).X, p.X.label(tick)
		half := t.Small().Width(label) / 2
		if center := min(x, p.bounds.Right()-half); center-half >= edge {
			c.VLine(x, a.Bottom(), a.Bottom()+4, t.Grey)
			edge = c.Text(label, shape.Pt(center, a.Bottom()+13), t.Small().Centered()).Right() + 8
		}
	}
	c.Label(p.X.Title, shape.Box(a.X, a.Bottom()+22, a.W, 14), t.Small().Centered())
	c.Label(p.Y.Title, shape.Box(p.bounds.X, p.bounds.Y, p.bounds.W, 14), t.Small())
}
