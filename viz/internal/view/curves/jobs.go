package curves

import (
	"math"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

// curveRing resets the settings that no curve depends on, so that dragging k or a
// common weight does not restart any job.
func curveRing(spec scenario.Ring) scenario.Ring {
	if spec.Weights == scenario.Equal {
		spec.Weight = 1
	}
	return spec.WithUsualPoints()
}

// pointsPerServer returns the mean points per server. It does not count servers
// that are down, although nginx keeps their points.
func (v *View) pointsPerServer(m *result.Measurement) float64 {
	if k, predicted := m.Ring.PointsPerWeight(), v.predicted.Result; k > 0 && predicted != nil && v.predicted.For.Ring == m.Ring.WithUsualPoints() {
		return float64(k) * predicted.MeanWeight
	}
	return max(float64(m.Prediction.Generated)/float64(m.Up), 1)
}

// decades returns how many powers of ten the curves must cover: one more than the axis.
func (v *View) decades() int { return int(math.Ceil(math.Log10(max(v.axes.mostPoints, 1e6)))) + 1 }

// otherCurves returns the curves for other fleet sizes and hash widths that are ready.
func (v *View) otherCurves(e *view.Env) (sizes, widths []chart.OtherCurve) {
	add := func(list *[]chart.OtherCurve, slot *curveSlot, job result.PredictCurve, color int, label string) {
		job.Ring, job.Decades = curveRing(e.Scenario.Ring), v.decades()
		if job.Servers > 0 && job.Ring.Fleet == "" {
			job.Ring.N = job.Servers
		}
		if slot.Want(e.Jobs, job); slot.Result != nil && slot.For.Servers == job.Servers && slot.For.Bits == job.Bits {
			*list = append(*list, chart.OtherCurve{Label: label, Color: otherCurveColor(e, color), Predicted: slot.Result})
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

// keepDots stores new dots. A job that was interrupted starts again from the first
// dot, so its results are ignored until it has passed the stored ones.
func (v *View) keepDots() {
	if got := v.measured.Result; got != nil && (v.measured.For != v.dotsFor || got.Spent > v.dots.Spent) {
		v.dots, v.dotsFor = *got, v.measured.For
	}
}

// samples returns the measured dots so far, and the opacity to draw them with.
func (v *View) samples(e *view.Env) ([]result.CurveSample, float64) {
	job := result.MeasureCurve{Ring: curveRing(e.Scenario.Ring), Budget: e.Scenario.Curves.BudgetPoints()}
	if canRunBackgroundJobs(e) {
		v.measured.Want(e.Jobs, job)
	}
	if v.dotsFor.Ring != job.Ring {
		return v.dots.Samples, view.StaleOpacity / 2
	}
	return v.dots.Samples, 1
}

// dotsStatus says why dots are missing, longest wording first, or returns nil if none are.
func (v *View) dotsStatus(e *view.Env) []string {
	switch {
	case v.measured.Err != nil:
		return []string{"not measured: " + v.measured.Err.Error(), "not measured"}
	case !v.measured.Fresh() || v.dotsFor.Ring != curveRing(e.Scenario.Ring):
		return []string{"measuring…"}
	case len(v.dots.Samples) == 0:
		return []string{"theory only"}
	}
	return nil
}
