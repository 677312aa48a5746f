package chart

import (
	"math"

	"ringscope/viz/internal/footprint"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/theme"
)

// Change writes a fraction gained or lost, with its sign: −92.5%.
func Change(fraction float64) string {
	if math.Abs(fraction) < 5e-5 {
		return "0%"
	}
	if fraction > 0 {
		return "+" + TickPercent(fraction)
	}
	return TickPercent(fraction)
}

// A Waterfall shows an amount of memory, the two steps that change it, and what is left.
type Waterfall struct {
	Theme *theme.Theme
	Fall  footprint.Fall
	// Repacked and After are the levels to draw, as fractions of Fall.Before. They may be on their way there.
	Repacked, After float64
}

// Draw draws the four bars in r, each under its figure and over its name.
func (w Waterfall) Draw(c *shape.Canvas, r shape.Rect) {
	t, f := w.Theme, w.Fall
	names := r.CutBottom(20)
	r.CutTop(18)
	y := func(level float64) float64 { return r.Bottom() - r.H*level/max(1, w.Repacked, w.After) }
	small, gap := t.Small().Centered(), min(r.W/24, 16)
	steps := [...]struct {
		names    []string
		figure   string
		from, to float64
		color    shape.Color
	}{
		{[]string{"before"}, format.Bytes(f.Before), 0, 1, t.Grey},
		{[]string{"packing", "pack"}, Change(f.Packing()), 1, w.Repacked, t.Servers[1]},
		{[]string{"fewer points", "fewer"}, Change(f.Thinning()), w.Repacked, w.After, t.Servers[2]},
		{[]string{"after"}, format.Bytes(f.After), 0, w.After, t.Accent},
	}
	c.HLine(r.X, r.Right(), r.Bottom(), t.Grey)
	for i, step := range steps {
		column := r.Column(i, len(steps), gap)
		top, middle := y(max(step.from, step.to)), column.Center().X
		height := max(y(min(step.from, step.to))-top, 1.5)
		bar := shape.Box(middle-min(column.W, 88)/2, min(top, r.Bottom()-height), min(column.W, 88), height)
		figure := small.Strong().In(t.Ink)
		if isStep := i == 1 || i == 2; isStep {
			figure.Color = t.Legible(step.color)
			c.Fill(bar, min(3, height/2), t.Card.Mix(step.color, 0.28))
			c.Outline(bar, min(3, height/2), 1.5, step.color)
		} else {
			c.Fill(bar, min(3, height/2), step.color)
		}
		if i < len(steps)-1 {
			c.HLine(bar.Right(), bar.X+column.W+gap, y(step.to), t.Grey)
		}
		c.Text(step.figure, shape.Pt(middle, bar.Y-10), figure)
		c.Text(small.First(column.W+gap+16, step.names...), shape.Pt(middle, names.Center().Y+2), small)
	}
}
