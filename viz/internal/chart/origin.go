package chart

import (
	"math"
	"strconv"

	"ringscope/viz/internal/compute"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/rollout"
	"ringscope/viz/internal/scenario"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/theme"
)

// NewTimePlot lays out a plot against the seconds of a simulation.
func NewTimePlot(r shape.Rect, t *theme.Theme, seconds int, y Scale) Plot {
	return NewPlot(r, t, Scale{Max: float64(seconds), Title: "simulated time", Format: TickSeconds}, y)
}

// TickSeconds writes a time as a tick: 60 s.
func TickSeconds(seconds float64) string { return strconv.Itoa(int(seconds)) + " s" }

// SeriesPath returns the points of a series on a time plot. Where seconds share
// a pixel it keeps the one farthest from the first value, so no spike is lost.
func (p Plot) SeriesPath(s rollout.Series) []shape.Point {
	group := max(int(math.Ceil(p.X.Max/max(p.Area.W, 1))), 1)
	points := make([]shape.Point, 0, len(s)/group+1)
	for first := 0; first < len(s); first += group {
		kept := first
		for second := first + 1; second < min(first+group, len(s)); second++ {
			if math.Abs(s[second]-s[0]) > math.Abs(s[kept]-s[0]) {
				kept = second
			}
		}
		points = append(points, p.At(float64(kept), shape.Clamp(s[kept], p.Y.Min, p.Y.Max)))
	}
	return points
}

// Origin is the chart of origin traffic over time, with every plan on it.
type Origin struct {
	Rollouts *compute.Rollouts
	// Capacity is drawn, and the seconds that the chosen plan spends above it; 0 draws none.
	Capacity float64
	// WorstSite draws each plan's worst data center, and not all of them together.
	WorstSite bool
	// Top holds the top of the scale still; 0 fits it to the plans.
	Top float64
}

// PlanColor returns the colour of a strategy's line.
func PlanColor(t *theme.Theme, s scenario.Strategy) shape.Color {
	switch s {
	case scenario.AllAtOnce:
		return t.Warning
	case scenario.Global:
		return t.Good
	case scenario.Staged:
		return t.Accent
	}
	return t.Servers[6]
}

// plans returns the plans to draw, the chosen one last and in place of its standard form.
func (o Origin) plans() []*compute.Rollout {
	var plans []*compute.Rollout
	for i := range o.Rollouts.Standard {
		if plan := &o.Rollouts.Standard[i]; plan.Strategy != o.Rollouts.Chosen.Strategy {
			plans = append(plans, plan)
		}
	}
	return append(plans, &o.Rollouts.Chosen)
}

func (o Origin) series(plan *compute.Rollout) rollout.Series {
	if o.WorstSite {
		return plan.WorstOrigin
	}
	return plan.Origin
}

// Legend returns each plan with its peak.
func (o Origin) Legend(t *theme.Theme) []Entry {
	var entries []Entry
	for _, plan := range o.plans() {
		peak, _ := o.series(plan).Peak()
		entries = append(entries, Entry{PlanColor(t, plan.Strategy), plan.Strategy.Title() + " " + format.Times(peak)})
	}
	chosen := &o.Rollouts.Chosen
	peak, _ := chosen.Origin.Peak()
	if worst, _ := chosen.WorstOrigin.Peak(); !o.WorstSite && worst > peak*1.001 {
		entries = append(entries, Entry{worstShade(t, chosen), "its worst site " + format.Times(worst)})
	}
	return entries
}

func worstShade(t *theme.Theme, plan *compute.Rollout) shape.Color {
	return t.Card.Mix(PlanColor(t, plan.Strategy), 0.3)
}

func (o Origin) scale() Scale {
	top := o.Top
	if top == 0 {
		for _, plan := range o.plans() {
			peak, _ := plan.WorstOrigin.Peak()
			top = max(top, peak)
		}
		// A capacity far above every plan would flatten them all.
		if o.Capacity-1 < 4*(top-1) {
			top = max(top, o.Capacity)
		}
		top = 1 + max((top-1)*1.08, 0.05)
	}
	return Scale{Min: max(1-0.12*(top-1), 0), Max: top, Format: TickTimes}
}

// Draw draws the chart and its legend in r, and returns the plot.
func (o Origin) Draw(c *shape.Canvas, r shape.Rect, t *theme.Theme) Plot {
	WrappedLegend(c, &r, t.Small(), o.Legend(t)...)
	chosen, y := &o.Rollouts.Chosen, o.scale()
	y.Title = "× normal traffic, all sites"
	if o.WorstSite {
		y.Title = "× normal traffic, worst site"
	}
	p := NewTimePlot(r, t, len(chosen.Origin), y)
	if o.Capacity > 0 {
		for _, span := range chosen.WorstOrigin.Above(o.Capacity) {
			left, right := p.At(float64(span.From), 0).X, p.At(float64(span.To), 0).X
			c.Fill(shape.Box(left, p.Area.Y, max(right-left, 1), p.Area.H), 0, t.Card.Mix(t.Warning, 0.16))
		}
	}
	p.Axes(c)
	if !o.WorstSite {
		o.drawWorst(c, p, t)
	}
	for _, plan := range o.plans() {
		series := o.series(plan)
		path, color := p.SeriesPath(series[:min(len(series), len(chosen.Origin))]), PlanColor(t, plan.Strategy)
		if plan == chosen {
			c.Line(2, color, path...)
		} else {
			c.Line(1, color.Alpha(0.75), path...)
		}
	}
	o.drawCapacity(c, p, t)
	if back := chosen.Plan.Rollback; back > 0 {
		p.Mark(c, float64(back), "rollback", t.Muted)
	}
	return p
}

// drawWorst fills the gap between the chosen plan's overall traffic and its worst data center's.
func (o Origin) drawWorst(c *shape.Canvas, p Plot, t *theme.Theme) {
	chosen := &o.Rollouts.Chosen
	var pairs []shape.Point
	overall := p.SeriesPath(chosen.Origin)
	for i, worst := range p.SeriesPath(chosen.WorstOrigin) {
		pairs = append(pairs, worst, shape.Pt(worst.X, max(overall[i].Y, worst.Y)))
	}
	c.Band(worstShade(t, chosen), pairs...)
}

func (o Origin) drawCapacity(c *shape.Canvas, p Plot, t *theme.Theme) {
	if o.Capacity == 0 {
		return
	}
	label, y := "capacity "+TickTimes(o.Capacity), p.At(0, o.Capacity).Y
	if o.Capacity > p.Y.Max {
		c.Text(label+", off the scale", shape.Pt(p.Area.Right(), p.Area.Y+8), t.Small().Righted())
		return
	}
	c.Dashed(1.2, t.Ink, shape.Pt(p.Area.X, y), shape.Pt(p.Area.Right(), y))
	if y -= 9; y < p.Area.Y+6 {
		y += 19
	}
	c.Text(label, shape.Pt(p.Area.Right(), y), t.Small().In(t.Ink).Righted())
}

// Mark draws a labelled vertical line at a value of x.
func (p Plot) Mark(c *shape.Canvas, x float64, label string, color shape.Color) {
	at, style := p.At(x, p.Y.Max), p.theme.Small().In(color)
	c.Dashed(1, color, at, shape.Pt(at.X, p.Area.Bottom()))
	if at.X > p.Area.X+p.Area.W/3 {
		style, at.X = style.Righted(), at.X-10
	}
	c.Text(label, at.Add(5, 26), style)
}

// WrappedLegend draws entries in as many rows as they need, cut from the top of r.
func WrappedLegend(c *shape.Canvas, r *shape.Rect, style shape.Style, entries ...Entry) {
	var row shape.Rect
	for _, entry := range entries {
		entry.Label = style.Fit(entry.Label, r.W-15)
		if 14+style.Width(entry.Label) > row.W {
			row = r.CutTop(18)
		}
		row.CutLeft(Legend(c, row, style, entry) + 12)
	}
}
