package curves

import (
	"math"
	"slices"

	"ringscope/ring"
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// cvAxes are the ends of the main chart's axes, which change only between gestures.
type cvAxes struct{ mostPoints, leastCV, mostCV float64 }

// axesFor returns whole decades that hold the ring, and the start of its curve.
func axesFor(o *result.PredictedCurve, mark chart.RingMark) cvAxes {
	const headroom = 1.5 // above a curve that starts at 100%
	decade := func(round func(float64) float64, v float64) float64 { return math.Pow(10, round(math.Log10(v))) }
	return cvAxes{
		mostPoints: decade(math.Ceil, max(mark.X, 1e6)*(1-1e-9)),
		leastCV:    decade(math.Floor, min(max(mark.Y, o.CV(mark.X)/10), 1.001e-3)),
		mostCV:     headroom * max(1, math.Ceil(o.CV(1)-0.1), chart.RoundUp(mark.Y/headroom)),
	}
}

func (v *View) cvCard(e *view.Env, r shape.Rect) {
	card := view.Card{ID: "cv", Title: "Imbalance against points"}
	o := v.forecast.Result
	if o != nil && o.Curve.Servers > 1 && e.Scenario.Ring.Info().HasPoints {
		card.Title = "Each tenfold of points buys less"
		if o.Ties == ring.TiesFirst && o.Curve.Best < max(v.axes.mostPoints, 1e6) {
			card.Title = "More points stop helping, then hurt"
		}
		fleet := format.Plural(o.Curve.Servers, "server") + ", " + format.Count(o.Curve.Bits) + "-bit hashes"
		for _, status := range v.climbStatus(e) {
			card.Legend = append(card.Legend, fleet+"; "+status)
		}
		card.Legend = append(card.Legend, fleet)
	}
	plotCard(e, r, card, func(r shape.Rect, m *result.Measurement) {
		if o == nil || o.Curve.Servers == 1 {
			pending(e, r, v.forecast.Err)
			return
		}
		v.cvChart(e, r, m, o)
	})
}

func (v *View) cvChart(e *view.Env, r shape.Rect, m *result.Measurement, o *result.PredictedCurve) {
	t := e.UI.Theme
	mark, label := chart.RingMark{X: v.pointsEach(m), Y: m.Prediction.CV}, "this ring ≈ "
	if m.Stats != nil {
		mark.Y, mark.Measured, label = m.Stats.CV, true, "this ring "
	}
	if !e.UI.Gesture() || v.axes == (cvAxes{}) {
		if axes := axesFor(o, mark); axes != v.axes {
			v.axes = axes
			e.UI.Redraw() // the curves may have to reach further
		}
	}
	eased := func(id string, value float64) float64 {
		return math.Exp(e.UI.Ease("cv."+id, math.Log(max(value, 1e-12))))
	}
	sizes, widths := v.overlays(e)
	curves := chart.CVCurves{
		Theme: t, Predicted: o, Others: slices.Concat(sizes, widths), RingLabel: label + format.Percent(mark.Y),
		MostPoints: eased("points", v.axes.mostPoints), LeastCV: eased("least", v.axes.leastCV), MostCV: eased("most", v.axes.mostCV),
		Ring: chart.RingMark{X: eased("x", mark.X), Y: eased("y", mark.Y), Measured: mark.Measured},
	}
	curves.Samples, curves.SampleOpacity = v.samples(e)

	reading := "From this ring, " + tenfold(o, mark.X, m.Prediction.PointBytes)
	if r.H > 240 {
		note, longest := reading, 1000.0 // pixels; the room is fixed, so that the plot holds still
		if postNote := m.Ring.Info().TieNote; postNote != "" {
			note, longest = note+" "+postNote, longest+t.Note().Width(postNote)
		}
		e.UI.Paragraph(note, r.CutBottom(math.Ceil(longest/r.W)*t.Note().LineHeight()), t.Note().In(t.Ink))
		r.CutBottom(8)
	}
	plot := curves.Plot(r)
	curves.Draw(&e.UI.Canvas, plot)

	control := ui.Control{
		ID: "cv.plot", Role: ui.RoleSlider, Label: "Imbalance against points per server", Rect: plot.Area,
		Value: curves.RingLabel + " at " + format.Rough(mark.X) + " points per server. " + reading,
	}
	if o.Control.By == scenario.ByNothing {
		control.Role = ui.RolePicture
	}
	v.workPlot(e, e.UI.Interact(control), plot, m, mark.X)
}

// workPlot lets the pointer probe the curve, and a click or a key set the points.
func (v *View) workPlot(e *view.Env, state ui.Response, plot chart.Plot, m *result.Measurement, current float64) {
	o := v.forecast.Result
	e.UI.FocusRing(state, plot.Area, 2)
	if state.Hovered || state.Held || state.Focused && e.UI.Touch && plot.Area.Contains(e.UI.Pointer()) {
		each, _ := plot.Values(e.UI.Pointer())
		each = settle(plot, o, shape.Clamp(each, 1, plot.X.Max))
		probe(e, plot, o, each, probeText(e, o, each, m.Prediction.PointBytes))
		if o.Control.By != scenario.ByNothing {
			e.UI.Cursor = ui.CursorHand
			// A moving finger scrolls; a mouse drags the ring along the curve.
			if state.Held && !e.UI.Touch || state.Clicked && !e.UI.Dragged() {
				v.setPoints(e, each)
			}
		}
	}
	if !state.Focused || o.Control.By == scenario.ByNothing {
		return
	}
	switch {
	case e.UI.Key("ArrowRight", "ArrowUp"):
		v.setPoints(e, max(format.Rounded(current*1.25, 2), current+o.Control.Step))
	case e.UI.Key("ArrowLeft", "ArrowDown"):
		v.setPoints(e, min(format.Rounded(current/1.25, 2), current-o.Control.Step))
	case e.UI.Key("Shift+ArrowRight", "Shift+ArrowUp", "PageUp"):
		v.setPoints(e, current*10)
	case e.UI.Key("Shift+ArrowLeft", "Shift+ArrowDown", "PageDown"):
		v.setPoints(e, current/10)
	}
}

// settle rounds a pointed-at number of points to a mark nearby, or to one that a person would pick.
func settle(plot chart.Plot, o *result.PredictedCurve, each float64) float64 {
	for _, stop := range []float64{chart.UsualPoints, o.Curve.Best, math.Pow(10, math.Round(math.Log10(each)))} {
		if math.Abs(plot.At(stop, 1).X-plot.At(each, 1).X) <= 4 {
			return stop
		}
	}
	return format.Rounded(each, 2)
}

// setPoints turns the ring's control as near as it goes to a mean number of points a server.
func (v *View) setPoints(e *view.Env, each float64) {
	control := v.forecast.Result.Control
	if v.forecast.For.Ring.System != e.Scenario.Ring.System {
		return
	}
	if next := control.Apply(e.Scenario.Ring, control.Position(each)); next != e.Scenario.Ring {
		e.Scenario.Ring = next
		e.UI.Redraw()
	}
}

func (v *View) goToBest(e *view.Env) {
	switch o := v.forecast.Result; {
	case o == nil:
	case o.Control.By == scenario.ByNothing:
		e.Shell.Say("The points cannot be set: " + e.Scenario.Ring.System.WhyFixed(ring.SettingK))
	case o.Ties == ring.TiesFair:
		e.Shell.Say("With fair ties there is no best: the CV only levels off")
	default:
		v.setPoints(e, o.Curve.Best)
	}
}

// tenfold says what ten times the points would buy and cost.
func tenfold(o *result.PredictedCurve, each float64, pointBytes int) string {
	before, after := o.CV(each), o.CV(10*each)
	bytes := func(each float64) string {
		return format.Bytes(math.Round(o.Curve.Distinct(each)) * float64(pointBytes))
	}
	change := "lowers the CV by " + format.Digits(100*(before-after), 2) + " of a percentage point, from " + format.Percent(before) + " to "
	switch {
	case format.Percent(before) == format.Percent(after):
		change = "leaves the CV at "
	case before-after >= 0.01:
		change = "lowers the CV from " + format.Percent(before) + " to "
	case after > before:
		change = "raises the CV from " + format.Percent(before) + " to "
	}
	return "ten times the points " + change + format.Percent(after) + " in theory, and takes " + bytes(10*each) + " in place of " + bytes(each) + "."
}

func probeText(e *view.Env, o *result.PredictedCurve, each float64, pointBytes int) string {
	text := "From " + format.Rough(each) + " per server, " + tenfold(o, each, pointBytes)
	switch {
	case o.Control.By == scenario.ByNothing:
		return text + "\nThe points cannot be set: " + e.Scenario.Ring.System.WhyFixed(ring.SettingK) + "."
	case e.UI.Touch:
		return text
	}
	return text + "\nClick for " + o.Control.Describe(o.Control.Position(each)) + "."
}

// probe draws the step from a place on the curve to ten times its points.
func probe(e *view.Env, plot chart.Plot, o *result.PredictedCurve, each float64, text string) {
	t, a := e.UI.Theme, plot.Area
	from, to := plot.At(each, o.CV(each)), plot.At(10*each, o.CV(10*each))
	color := t.Good
	if to.Y < from.Y {
		color = t.Warning
	}
	e.UI.Clipped(a.Inset(-6, -6), func() {
		e.UI.VLine(from.X, a.Y, a.Bottom(), t.Grey)
		e.UI.Line(1.5, color, from, shape.Pt(to.X, from.Y), to)
		for _, at := range []shape.Point{from, to} {
			e.UI.Dot(at, 5.5, color)
			e.UI.Dot(at, 3, t.Card)
		}
	})
	lowest := shape.Clamp(max(from.Y, to.Y), a.Y, a.Bottom())
	highest := shape.Clamp(min(from.Y, to.Y), a.Y, a.Bottom())
	e.UI.Tip(shape.Box(from.X, highest-10, 0, lowest-highest+20), text)
}
