package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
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
		points = append(points, p.clampedAt(float64(kept), s[kept]))
	}
	return points
}

// Origin is the chart of origin traffic over time, with every plan on it.
type Origin struct {
	Rollouts *result.Rollouts
	// Capacity is drawn as a line, with the time that the chosen plan exceeds it shaded. Zero draws neither.
	Capacity float64
	// WorstSite draws each plan's worst data center, and not all of them together.
	WorstSite bool
	// Low and High fix the range of the y axis. While High is 0 it is fitted to the plans.
	Low, High float64
}

// PlanColor returns the color of a strategy's line.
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

// plans returns the plans to draw, the chosen one in place of its standard form.
func (o Origin) plans() []*result.Rollout {
	chosen := &o.Rollouts.Chosen
	var plans []*result.Rollout
	for i := range o.Rollouts.Standard {
		plans = append(plans, &o.Rollouts.Standard[i])
	}
	if i := slices.IndexFunc(plans, func(plan *result.Rollout) bool { return plan.Strategy == chosen.Strategy }); i >= 0 {
		return slices.Replace(plans, i, i+1, chosen)
	}
	return append(plans, chosen)
}

func (o Origin) series(plan *result.Rollout) rollout.Series {
	if o.WorstSite {
		return plan.WorstOrigin
	}
	return plan.Origin
}

// Legend returns each plan with its peak.
func (o Origin) Legend(t *theme.Theme) []Entry {
	var entries []Entry
	for _, plan := range o.plans() {
		peak := o.series(plan).Peak()
		entries = append(entries, Entry{PlanColor(t, plan.Strategy), plan.Strategy.Title() + " " + format.Times(peak)})
	}
	chosen := &o.Rollouts.Chosen
	peak := chosen.Origin.Peak()
	if worst := chosen.WorstOrigin.Peak(); !o.WorstSite && worst > peak*1.001 {
		entries = append(entries, Entry{worstSiteColor(t, chosen), "its worst data center " + format.Times(worst)})
	}
	return entries
}

func worstSiteColor(t *theme.Theme, plan *result.Rollout) shape.Color {
	return t.Card.Mix(PlanColor(t, plan.Strategy), 0.3)
}

func (o Origin) scale(height float64) Scale {
	y := Scale{Min: o.Low, Max: o.High, Format: TickTimes}
	if y.Max == 0 {
		low, high := 1.0, 1.1
		for _, plan := range o.plans() {
			// A server that joins brings cache, so traffic can end below normal.
			low, high = min(low, slices.Min(plan.Origin)), max(high, slices.Max(plan.WorstOrigin))
		}
		// A capacity far above every plan would flatten them all.
		if o.Capacity-low < 4*(high-low) {
			high = max(high, o.Capacity)
		}
		y.Min, y.Max = max(low-0.06*(high-low), 0), high+0.06*(high-low)
	}
	y.Ticks = y.ticks(shape.Clamp(height/40, min(height/50, 4), 9))
	return y
}

// Draw draws the chart and its legend in r, and returns the plot.
func (o Origin) Draw(c *shape.Canvas, r shape.Rect, t *theme.Theme) Plot {
	chosen, y := &o.Rollouts.Chosen, o.scale(r.H)
	y.Title = "× normal"
	if o.WorstSite {
		y.Title = "× normal, worst data center"
	}
	// The legend shares the row of the scale's title if it can.
	entries, width := o.Legend(t), 0.0
	for _, entry := range entries {
		width += 28 + t.Small().Width(entry.Label)
	}
	if r.W-width >= t.Small().Width(y.Title) {
		Legend(c, shape.Box(r.Right()-width+14, r.Y, width, 14), t.Small(), entries...)
	} else {
		if last := &entries[len(entries)-1]; r.H < 200 {
			last.Label = strings.Replace(last.Label, " data center", "", 1) // another row would leave no chart
		}
		WrappedLegend(c, &r, t.Small(), entries...)
		r.CutTop(2)
	}
	p := NewTimePlot(r, t, len(chosen.Origin), y)
	o.shadeOverload(c, p, t)
	p.Axes(c)
	if !o.WorstSite {
		o.drawWorstSite(c, p, t)
	}
	for _, plan := range o.plans() {
		if plan != chosen {
			c.Line(1.2, PlanColor(t, plan.Strategy).Alpha(0.8), p.SeriesPath(o.series(plan))...)
		}
	}
	c.Line(2, PlanColor(t, chosen.Strategy), p.SeriesPath(o.series(chosen))...)
	o.drawCapacity(c, p, t)
	if back := chosen.Plan.Rollback; back > 0 {
		drawRollback(c, p, float64(back))
	}
	return p
}

func (o Origin) shadeOverload(c *shape.Canvas, p Plot, t *theme.Theme) {
	if o.Capacity == 0 {
		return
	}
	for _, span := range o.Rollouts.Chosen.WorstOrigin.Above(o.Capacity) {
		// Wider than the line, which would hide a single second.
		left, right := p.At(float64(span.From), 0).X-3, p.At(float64(span.To-1), 0).X+3
		c.Fill(shape.Box(left, p.Area.Y, right-left, p.Area.H), 0, t.Card.Mix(t.Warning, 0.16))
		c.Fill(shape.Box(left, p.Area.Y-3, right-left, 3), 0, t.Warning)
	}
}

// drawWorstSite fills the gap between the chosen plan's overall traffic and its worst data center's.
func (o Origin) drawWorstSite(c *shape.Canvas, p Plot, t *theme.Theme) {
	chosen := &o.Rollouts.Chosen
	var pairs []shape.Point
	overall := p.SeriesPath(chosen.Origin)
	for i, worst := range p.SeriesPath(chosen.WorstOrigin) {
		pairs = append(pairs, worst, shape.Pt(worst.X, max(overall[i].Y, worst.Y)))
	}
	c.Band(worstSiteColor(t, chosen), pairs...)
}

func (o Origin) drawCapacity(c *shape.Canvas, p Plot, t *theme.Theme) {
	if o.Capacity == 0 {
		return
	}
	label, y := "capacity "+TickTimes(o.Capacity), p.At(0, o.Capacity).Y
	if o.Capacity > p.Y.Max {
		c.Text(label+", off the scale", shape.Pt(p.Area.Right(), p.Area.Y+8), t.Small().RightAligned())
		return
	}
	c.Dashed(1.2, t.Ink, shape.Pt(p.Area.X, y), shape.Pt(p.Area.Right(), y))
	if y -= 9; y < p.Area.Y+6 {
		y += 19
	}
	c.Text(label, shape.Pt(p.Area.Right(), y), t.Small().In(t.Ink).RightAligned())
}

// drawRollback marks the second at which the rollback starts.
func drawRollback(c *shape.Canvas, p Plot, second float64) {
	at, style := p.At(second, p.Y.Max), p.theme.Small()
	c.Dashed(1, style.Color, at, shape.Pt(at.X, p.Area.Bottom()))
	if at.X > p.Area.X+p.Area.W/3 {
		style, at.X = style.RightAligned(), at.X-10
	}
	c.Text("rollback", at.Add(5, 24), style)
}
