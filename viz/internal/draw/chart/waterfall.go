package chart

import (
	"math"
	"strings"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/footprint"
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
	// Repacked and After are the levels to draw, as fractions of Fall.Before. They may be mid-animation.
	Repacked, After float64
	// Top is the level that the full height stands for, at least 1.
	Top float64
}

// WaterfallAxisWidth is the room that Waterfall.Axis needs.
const WaterfallAxisWidth = 40

// bars returns the part of r that the bars fill, between their figures and their names.
func (w Waterfall) bars(r shape.Rect) shape.Rect {
	r.CutTop(18)
	r.CutBottom(32)
	return r
}

func (w Waterfall) y(bars shape.Rect, level float64) float64 {
	return bars.Bottom() - bars.H*level/w.Top
}

// Axis labels the levels, to the left of the r that Draw is given.
func (w Waterfall) Axis(c *shape.Canvas, r shape.Rect) {
	bars, style := w.bars(r), w.Theme.Small().RightAligned()
	for _, level := range []float64{0, 0.5, 1} {
		c.Text(TickPercent(level), shape.Pt(r.X-8, w.y(bars, level)), style)
	}
}

// A waterfallBar is one bar, from one level to another.
type waterfallBar struct {
	name, figure string
	from, to     float64
	color        shape.Color
	isChange     bool
}

func (w Waterfall) steps() [4]waterfallBar {
	t, f := w.Theme, w.Fall
	return [...]waterfallBar{
		{"before", format.Bytes(f.Before), 0, 1, t.Grey, false},
		{"packing", Change(f.Packing()), 1, w.Repacked, t.Servers[1], true},
		{"fewer points", Change(f.Thinning()), w.Repacked, w.After, t.Servers[2], true},
		{"after", format.Bytes(f.After), 0, w.After, t.Accent, false},
	}
}

// bar draws an amount solid, and a change as an outlined box. It returns the style of its figure.
func (w Waterfall) bar(c *shape.Canvas, r shape.Rect, step waterfallBar) shape.Style {
	t, corner := w.Theme, min(3, r.W/2, r.H/2)
	if !step.isChange {
		c.Fill(r, corner, step.color)
		return t.Small().Strong().In(t.Ink)
	}
	c.Fill(r, corner, t.Card.Mix(step.color, 0.28))
	c.Outline(r, corner, 1.5, step.color)
	return t.Small().Strong().In(t.Legible(step.color))
}

// Draw draws the four bars in r, each under its figure and over its name.
func (w Waterfall) Draw(c *shape.Canvas, r shape.Rect) {
	t, steps, gap := w.Theme, w.steps(), min(r.W/24, 16)
	r = w.bars(r)
	c.HLine(r.X, r.Right(), r.Bottom(), t.Grey)
	for i, step := range steps {
		column := r.Column(i, len(steps), gap)
		top, middle, width := w.y(r, max(step.from, step.to)), column.Center().X, min(column.W, 88)
		height := max(w.y(r, min(step.from, step.to))-top, 1.5)
		bar := shape.Box(middle-width/2, min(top, r.Bottom()-height), width, height)
		c.Text(step.figure, shape.Pt(middle, bar.Y-10), w.bar(c, bar, step).Centered())
		if i < len(steps)-1 {
			c.HLine(bar.Right(), bar.X+column.W+gap, w.y(r, step.to), t.Grey)
		}
		for line, word := range strings.Fields(step.name) {
			c.Text(word, shape.Pt(middle, r.Bottom()+12+13*float64(line)), t.Small().Centered())
		}
	}
}

// DrawFlat is Draw with horizontal bars, for when height is scarce.
func (w Waterfall) DrawFlat(c *shape.Canvas, r shape.Rect) {
	t, steps := w.Theme, w.steps()
	for i, step := range steps {
		row := r.Row(i, len(steps), 0)
		c.Label(step.name, row.CutLeft(80), t.Small())
		figure := row.CutRight(68)
		row = row.Inset(0, min(row.H/6, 3))
		width := max(row.W*math.Abs(step.to-step.from)/w.Top, 1.5)
		bar := shape.Box(row.X+row.W*min(step.from, step.to)/w.Top, row.Y, width, row.H)
		c.Label(step.figure, figure, w.bar(c, bar, step).RightAligned())
	}
}
