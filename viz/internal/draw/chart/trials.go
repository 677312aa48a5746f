package chart

import (
	"math"
	"slices"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/advice"
	"ringscope/viz/internal/result"
)

// TrialHistogram draws one figure over many trials, against its density in theory,
// with a table of the percentiles of both.
type TrialHistogram struct {
	Theme    *theme.Theme
	Outcomes result.Outcomes
	// Planned is the number of trials that the density is scaled to.
	Planned int
	Title   string // of the x axis
	// Tick writes a value on the axis, and Figure in the table.
	Tick, Figure func(float64) string
	// Own is the figure in the current ring, or NaN if it is not measured.
	Own float64
}

const trialBins = 24

// span returns the range of the x axis. Theory sets it, so that it stays the same
// as trials arrive, unless one of them lies outside.
func (h TrialHistogram) span() (low, high float64) {
	odds := h.Outcomes.Odds
	values := slices.Concat(odds.Values, odds.Percentiles[:], h.Outcomes.Values)
	if !math.IsNaN(h.Own) {
		values = append(values, h.Own)
	}
	low, high = slices.Min(values), slices.Max(values)
	margin := max((high-low)/40, high*1e-5)
	if high-low < high*1e-6 || high == 0 {
		margin = max(high/10, 1e-6)
	}
	return max(low-margin, 0), high + margin
}

// Draw draws the chart in r.
func (h TrialHistogram) Draw(c *shape.Canvas, r shape.Rect) {
	t, odds := h.Theme, h.Outcomes.Odds
	h.table(c, r.CutBottom(58))
	r.CutBottom(6)
	low, high := h.span()
	width := (high - low) / trialBins
	var counts [trialBins]float64
	for _, v := range h.Outcomes.Values {
		counts[min(int((v-low)/width), trialBins-1)]++
	}
	planned, title := float64(h.Planned), "Trials"
	if h.Planned == 0 {
		planned, title = result.MaxTrials, "Trials expected in 100"
	}
	// A density may be unbounded, but no bar can hold more than all the trials.
	peak := min(slices.Max(append([]float64{0}, odds.Density...))*width, 1) * planned
	top := max(peak*1.6, slices.Max(counts[:])*1.25, 2)
	y := Scale{Max: top, Title: title, Format: format.Trim}
	for tick := 0.0; tick <= top; tick += max(RoundUp(top/max(r.H/40, 2)), 1) {
		y.Ticks = append(y.Ticks, tick)
	}
	r.CutRight(6)
	p := NewPlot(r, t, Scale{Min: low, Max: high, Title: h.Title, Format: h.Tick}, y)
	p.Axes(c)
	for i, count := range counts {
		if corner := p.At(low+float64(i)*width, count); count > 0 {
			c.Fill(shape.Box(corner.X+0.5, corner.Y, p.Area.W/trialBins-1, p.Area.Bottom()-corner.Y), 0, t.Grey)
		}
	}
	labels := newLabeller(c, p)
	density := make([]shape.Point, len(odds.Values))
	for i, v := range odds.Values {
		density[i] = p.At(v, odds.Density[i]*width*planned)
	}
	c.Clipped(p.Area, func() { c.Line(2, t.Accent, labels.avoid(density)...) })
	if !math.IsNaN(h.Own) {
		x := p.At(h.Own, 0).X
		c.Line(1.5, t.Warning, shape.Pt(x, p.Area.Y), shape.Pt(x, p.Area.Bottom()))
		labels.occupied = append(labels.occupied, shape.Box(x-1, p.Area.Y, 2, p.Area.H))
		labels.labelPoint("this ring "+h.Figure(h.Own), t.Small().Strong().In(t.Warning), 6, shape.Pt(x, p.Area.Y-3))
	}
	if len(h.Outcomes.Values) < FewestForPercentiles {
		return
	}
	for i, q := range advice.Percentiles {
		head := shape.Pt(p.At(h.Outcomes.Percentile(q), 0).X, p.Area.Y+20)
		labels.dropLine(head, t.Ink)
		labels.labelPoint(percentileNames[i], t.Small().In(t.Ink), 4, head.Add(0, 17))
	}
}

// FewestForPercentiles is the fewest trials for which the 5th and 95th percentiles are meaningful.
const FewestForPercentiles = 10

var percentileNames = [len(advice.Percentiles)]string{"5th", "median", "95th"}

func (h TrialHistogram) table(c *shape.Canvas, r shape.Rect) {
	t := h.Theme
	c.HLine(r.X, r.Right(), r.Y, t.Rule)
	r.CutTop(4)
	cell := func(row, column int, text string, style shape.Style) {
		if column > 0 {
			style = style.RightAligned()
		}
		c.Label(text, r.Row(row, 3, 0).Column(column, 4, 0), style)
	}
	cell(0, 0, "Percentile", t.Small())
	cell(1, 0, format.Plural(len(h.Outcomes.Values), "trial"), t.Small().Strong().In(t.Ink))
	cell(2, 0, "Theory", t.Small().Strong().In(t.Accent))
	for i, q := range advice.Percentiles {
		measured := "–"
		if len(h.Outcomes.Values) >= FewestForPercentiles {
			measured = h.Figure(h.Outcomes.Percentile(q))
		}
		cell(0, i+1, percentileNames[i], t.Small())
		cell(1, i+1, measured, t.Small().Strong().In(t.Ink))
		cell(2, i+1, h.Figure(h.Outcomes.Odds.Percentiles[i]), t.Small().In(t.Accent))
	}
}
