package chart

import (
	"cmp"
	"math"

	"ringscope/ring"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/result"
)

// CVCurves draws the CV against points a server: theory as lines, measured rings as dots.
type CVCurves struct {
	Theme     *theme.Theme
	Predicted *result.PredictedCurve
	// MostPoints, LeastCV and MostCV are the ends of the axes.
	MostPoints, LeastCV, MostCV float64
	Others                      []OtherCurve
	Samples                     []result.CurveSample
	// SampleOpacity dims samples that belong to an earlier fleet.
	SampleOpacity float64
	Ring          RingMark
	// RingLabel names the mark.
	RingLabel string
}

// A OtherCurve is the curve of another fleet size or hash width.
type OtherCurve struct {
	Label     string
	Color     shape.Color
	Predicted *result.PredictedCurve
}

// UsualPoints is what nginx and Pingora give a server of weight 1.
const UsualPoints = 160

// roomyPlot is the width from which labels are spelt out.
const roomyPlot = 500

// Plot returns the chart's layout in r.
func (v CVCurves) Plot(r shape.Rect) Plot {
	tick := func(each float64) string { return format.Count(int64(math.Round(each))) }
	if r.W < 600 || v.MostPoints > 2e6 {
		tick = format.Short
	}
	title := "Points per server"
	if v.Predicted.Curve.Fixed != nil {
		title = "Mean points per server"
	}
	r.CutRight(6)
	return NewPlot(r, v.Theme,
		Scale{Min: 0.8, Max: v.MostPoints, Log: true, Title: title, Format: tick},
		Scale{Min: v.LeastCV, Max: v.MostCV, Log: true, Title: "Imbalance (CV)", Format: TickPercent})
}

// Draw draws the chart on its Plot.
func (v CVCurves) Draw(c *shape.Canvas, p Plot) {
	t, curve, labels := v.Theme, v.Predicted.Curve, newLabeller(c, p)
	if v.turns() {
		from := p.At(curve.Best, 1).X
		c.Fill(shape.Box(from, p.Area.Y, p.Area.Right()-from, p.Area.H), 0, t.Warning.Alpha(0.06))
	}
	p.verticalGrid(c)
	p.Axes(c)

	lines := v.lines(p)
	c.Clipped(p.Area, func() {
		for i := len(lines) - 1; i >= 0; i-- {
			if line := lines[i]; line.dashed {
				c.Dashed(line.width, line.color, labels.avoid(line.points)...)
			} else {
				c.Line(line.width, line.color, labels.avoid(line.points)...)
			}
		}
	})
	marks := v.marks(p)
	for i, mark := range marks {
		marks[i].at = labels.drop(mark.at, t.Muted)
	}
	v.key(c, p, labels)
	c.Faded(v.SampleOpacity, func() { v.samples(c, p, labels) })
	p.ringMark(c, labels, v.Ring, v.RingLabel)
	for _, mark := range marks {
		labels.beside(mark.label, t.Note().In(t.Ink), 7, mark.at, mark.at.Add(0, -20), mark.at.Add(0, -60))
	}
	for _, line := range lines {
		if line.label != "" {
			labels.along(line.label, t.Note().Strong().In(t.Legible(line.color)), line.points)
		}
	}
}

// turns reports whether the ring's own curve turns up within the chart.
func (v CVCurves) turns() bool {
	return v.Predicted.Ties == ring.TiesFirst && v.Predicted.Curve.Best < v.MostPoints
}

type curveMark struct {
	at    shape.Point
	label string
}

// marks returns the places on the ring's own curve that get a name.
func (v CVCurves) marks(p Plot) []curveMark {
	var marks []curveMark
	add := func(each float64, label string) {
		at := p.At(each, v.Predicted.CV(each))
		marks = append(marks, curveMark{shape.Pt(at.X, shape.Clamp(at.Y, p.Area.Y, p.Area.Bottom())), label})
	}
	if best := v.Predicted.Curve.Best; v.turns() {
		add(best, "best: "+format.Rough(best))
	}
	if p.Area.W < roomyPlot {
		add(UsualPoints, "160")
	} else {
		add(UsualPoints, "160, the usual default: "+format.Percent(v.Predicted.CV(UsualPoints)))
	}
	return marks
}

type theoryLine struct {
	label  string
	color  shape.Color
	width  float64
	dashed bool
	points []shape.Point
}

// lines returns the curves, the ring's own first. Those that coincide share a label.
func (v CVCurves) lines(p Plot) []theoryLine {
	t, curve := v.Theme, v.Predicted.Curve
	under := func(ties ring.Ties) []shape.Point {
		return p.logCurve(func(each float64) float64 { return curve.At(each, ties) })
	}
	fixed := theoryLine{label: "a fixed order settles ties", color: t.Accent, width: 2.5, points: under(ring.TiesFirst)}
	fair := theoryLine{label: "fair ties", color: t.Good, width: 1.5, points: under(ring.TiesFair)}
	clean := theoryLine{label: "no collisions (the post’s formula)", color: t.Muted, width: 1.5, dashed: true, points: p.logCurve(curve.Clean)}
	if p.Area.W < roomyPlot {
		fixed.label, clean.label = "fixed order", "no collisions"
	}
	own, other := &fixed, &fair
	if v.Predicted.Ties == ring.TiesFair {
		own, other, fixed.width, fair.width = &fair, &fixed, 1.5, 2.5
		fixed.color = t.Accent.Mix(t.Card, 0.35)
	}
	coincide := func(a, b theoryLine) bool { return a.points[len(a.points)-1].Distance(b.points[len(b.points)-1]) < 4 }
	var lines []theoryLine
	switch {
	case coincide(fixed, clean):
		own.label = "theory"
		if p.Area.W >= roomyPlot {
			own.label += ", with or without collisions"
		}
		lines = []theoryLine{*own}
	case coincide(fair, clean):
		if p.Area.W >= roomyPlot {
			fair.label = "fair ties, or no collisions"
		}
		if own == &fair {
			lines = []theoryLine{fair, fixed}
		} else {
			fair.dashed = true
			lines = []theoryLine{fixed, fair}
		}
	default:
		lines = []theoryLine{*own, *other, clean}
	}
	for _, o := range v.Others {
		lines = append(lines, theoryLine{label: o.Label, color: o.Color, width: 1.5, points: p.logCurve(o.Predicted.CV)})
	}
	return lines
}

// whiskerReach is half the width of a cap, enough to show from behind a dot.
const whiskerReach = 9

func (v CVCurves) whisker(c *shape.Canvas, top, bottom shape.Point) {
	color := v.Theme.Muted
	c.Line(1.2, color, top, bottom)
	c.Line(1.2, color, top.Add(-whiskerReach, 0), top.Add(whiskerReach, 0))
	c.Line(1.2, color, bottom.Add(-whiskerReach, 0), bottom.Add(whiskerReach, 0))
}

func (v CVCurves) samples(c *shape.Canvas, p Plot, labels *labeller) {
	shown := p.Area.Inset(-1, -1)
	onPlot := func(each, cv float64) shape.Point { return p.At(each, shape.Clamp(cv, v.LeastCV, v.MostCV)) }
	for _, r := range v.Samples {
		if r.Trials > 0 && r.HighCV > v.LeastCV && r.LowCV < v.MostCV {
			top, bottom := onPlot(r.Each, r.HighCV), onPlot(r.Each, r.LowCV)
			v.whisker(c, top, bottom)
			labels.avoid([]shape.Point{top.Add(-whiskerReach, 0), bottom.Add(whiskerReach, 0)})
		}
		if at := p.At(r.Each, r.CV); shown.Contains(at) {
			p.measuredDot(c, at, 4, !r.Real)
			labels.reserve(at, 5)
		}
	}
}

// key explains the dots, in the corner that falling curves leave free.
func (v CVCurves) key(c *shape.Canvas, p Plot, labels *labeller) {
	var anyReal, anyStandIn, anySpread bool
	for _, r := range v.Samples {
		anyReal, anyStandIn, anySpread = anyReal || r.Real, anyStandIn || !r.Real, anySpread || r.Trials > 0
	}
	at := shape.Pt(p.At(1, 1).X+16, p.Area.Bottom()-14)
	if p.Area.W < roomyPlot {
		at.Y -= 20 // above the labels of the marks
	}
	room := p.At(UsualPoints, 1).X - at.X - 20
	row := func(shown bool, symbol func(), wordings ...string) {
		if shown {
			symbol()
			text := cmp.Or(v.Theme.Small().First(room, wordings...), wordings[len(wordings)-1])
			c.Fill(v.Theme.Small().Bounds(text, at.Add(14, 0)).Inset(-2, -2), 3, labels.ground)
			bounds := c.Text(text, at.Add(14, 0), v.Theme.Small())
			labels.taken = append(labels.taken, shape.Box(p.Area.X, bounds.Y-2, bounds.Right()+4-p.Area.X, bounds.H+4))
			at.Y -= 19
		}
	}
	row(anySpread, func() { v.whisker(c, at.Add(0, -5), at.Add(0, 5)) }, "range of up to 10 rolls of the ideal ring", "range of ideal rolls", "spread")
	row(anyStandIn, func() { p.measuredDot(c, at, 4, true) }, "ideal ring, where this system cannot go", "ideal ring standing in", "stand-in")
	row(anyReal, func() { p.measuredDot(c, at, 4, false) }, "measured on the actual ring", "measured")
}
