package curves

import (
	"math"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

// family returns the ring without what no curve depends on, so that dragging k
// or a common weight starts no job again.
func family(spec scenario.Ring) scenario.Ring {
	if spec.Weights == scenario.Equal {
		spec.Weight = 1
	}
	return spec.WithUsualPoints()
}

// pointsEach returns the mean points of a server. The servers that nginx keeps
// on the ring though they are down are no part of it.
func (v *View) pointsEach(m *result.Measurement) float64 {
	if k, o := m.Ring.PointsPerWeight(), v.forecast.Result; k > 0 && o != nil && v.forecast.For.Ring == m.Ring.WithUsualPoints() {
		return float64(k) * o.MeanWeight
	}
	return max(float64(m.Prediction.Generated)/float64(m.Up), 1)
}

// decades returns how far curves must reach: tenfold past the end of the axis.
func (v *View) decades() int { return int(math.Ceil(math.Log10(max(v.axes.mostPoints, 1e6)))) + 1 }

// overlays returns the other fleet sizes and widths whose curves have arrived.
func (v *View) overlays(e *view.Env) (sizes, widths []chart.OtherCurve) {
	add := func(list *[]chart.OtherCurve, slot *forecastSlot, job result.PredictCurve, color int, label string) {
		job.Ring, job.Decades = family(e.Scenario.Ring), v.decades()
		if job.Servers > 0 && job.Ring.Fleet == "" {
			job.Ring.N = job.Servers
		}
		if slot.Want(e.Jobs, job); slot.Result != nil && slot.For.Servers == job.Servers && slot.For.Bits == job.Bits {
			*list = append(*list, chart.OtherCurve{Label: label, Color: overlayColor(e, color), Predicted: slot.Result})
		}
	}
	for i, n := range e.Scenario.Curves.OtherSizes.List() {
		add(&sizes, &v.sizes[i], result.PredictCurve{Servers: n}, i, format.Plural(n, "server"))
	}
	for i, bits := range e.Scenario.Curves.OtherWidths.List() {
		add(&widths, &v.widths[i], result.PredictCurve{Bits: bits}, scenario.MaxOtherCurves+i, format.Plural(bits, "bit"))
	}
	return sizes, widths
}

// keepLadder takes up new dots, but not those of a job that is only catching up after an interruption.
func (v *View) keepLadder() {
	if got := v.climb.Result; got != nil && (v.climb.For != v.ladderFor || got.Spent > v.ladder.Spent) {
		v.ladder, v.ladderFor = *got, v.climb.For
	}
}

// samples returns the measured dots so far, and the opacity to draw them with.
func (v *View) samples(e *view.Env) ([]result.CurveSample, float64) {
	job := result.MeasureCurve{Ring: family(e.Scenario.Ring), Budget: e.Scenario.Curves.BudgetPoints()}
	if quiet(e) {
		v.climb.Want(e.Jobs, job)
	}
	if v.ladderFor.Ring != job.Ring {
		return v.ladder.Samples, view.StaleOpacity / 2
	}
	return v.ladder.Samples, 1
}

// climbStatus says what the dots have cost, in wordings from the longest.
func (v *View) climbStatus(e *view.Env) []string {
	budget := format.Short(float64(e.Scenario.Curves.BudgetPoints()))
	spent := format.Short(float64(v.ladder.Spent))
	switch {
	case v.climb.Err != nil:
		return []string{"no dots: " + v.climb.Err.Error(), "no dots"}
	case !v.climb.Fresh() || v.ladderFor.Ring != family(e.Scenario.Ring):
		return []string{"measuring dots, within a budget of " + budget + " points…", "measuring…"}
	case len(v.ladder.Samples) == 0:
		return []string{"no dot fits the budget of " + budget + " points", "over budget"}
	}
	return []string{"dots took " + spent + " of a budget of " + budget + " points", spent + " of " + budget + " points"}
}
