package result

import (
	"context"
	"math"
	"slices"

	"ringscope/ring"
	"ringscope/viz/internal/model/advice"
	"ringscope/viz/internal/model/scenario"
)

// MeasureCurve asks for a fleet's ring to be measured at rising numbers of points.
type MeasureCurve struct {
	Ring scenario.Ring
	// Budget is the most points to place in all.
	Budget int64
}

// A MeasuredCurve holds the samples measured so far, fewest points first.
type MeasuredCurve struct {
	Samples []CurveSample
	Spent   int64 // points
}

// A CurveSample is a fleet measured at one number of points.
type CurveSample struct {
	Each   float64 // mean points a server
	Points int64
	// Real is false where the system cannot place this many points, and an ideal ring stands in.
	Real       bool
	CV         float64
	Collisions int64
	// LowCV and HighCV span the CVs of Trials ideal rings with the same counts and tie order.
	Trials        int
	LowCV, HighCV float64
}

// spreadRolls is the most rolls that a sample's spread takes.
const spreadRolls = 10

// sampleTargets are the mean points a server to measure at, or as near as the weights allow.
var sampleTargets = []float64{1, 3, 10, 30, 160, 480, 1000, 3000, 1e4, 3e4, 1e5, 3e5, 1e6}

func init() { register(MeasureCurve{}, &MeasuredCurve{}) }

// A climber plans and measures the samples of one fleet.
type climber struct {
	spec  scenario.Ring // with its weights in lowest terms, for the finest steps
	fleet advice.Fleet
	dial  advice.Dial
}

func (j MeasureCurve) run(ctx context.Context, w *Work) (any, error) {
	c := climber{spec: j.Ring.WithWeightFactor(1)}
	var err error
	if c.fleet, err = advice.NewFleet(c.spec); err != nil {
		return nil, err
	}
	c.dial = advice.DialOf(c.spec, c.fleet)
	samples, rolls, planned := c.plan(j.Budget)

	var spent int64
	var stream trickle
	// span accounts for one ring, and returns its part of the job.
	span := func(r *CurveSample) (from, to float64) {
		spent += r.Points
		return float64(spent-r.Points) / float64(planned), float64(spent) / float64(planned)
	}
	for i := range samples {
		r := &samples[i]
		from, to := span(r)
		if err := c.measure(ctx, w, r, from, to); err != nil {
			return nil, err
		}
		for roll := range rolls[i] {
			from, to := span(r)
			stats, _, err := w.measureTwin(ctx, c.fleet, c.fleet.Points(r.Each), c.spec.Seed+1+uint64(roll), from, to)
			if err != nil {
				return nil, err
			}
			r.addRoll(stats.CV)
		}
		if stream.due() || r.Points > hugePoints/16 {
			w.Early(&MeasuredCurve{Samples: slices.Clone(samples[:i+1]), Spent: spent})
		}
	}
	return &MeasuredCurve{Samples: samples, Spent: spent}, nil
}

func (r *CurveSample) addRoll(cv float64) {
	if r.Trials == 0 {
		r.LowCV, r.HighCV = cv, cv
	}
	r.Trials, r.LowCV, r.HighCV = r.Trials+1, min(r.LowCV, cv), max(r.HighCV, cv)
}

// plan spends the budget on as many samples as it can, and then on rolls of those that are cheap.
func (c climber) plan(budget int64) (samples []CurveSample, rolls []int, planned int64) {
	servers, meanWeight := float64(len(c.fleet.Servers)), c.fleet.MeanWeight()
	for _, target := range sampleTargets {
		r := CurveSample{Each: meanWeight * max(math.Round(target/meanWeight), 1)}
		if c.dial.Knob != advice.NoKnob {
			if nearest := c.dial.Step * float64(c.dial.Position(target)); nearest < 2*r.Each && nearest > r.Each/2 {
				r.Each, r.Real = nearest, true
			}
		}
		if last := len(samples) - 1; last >= 0 && r.Each < 1.5*samples[last].Each {
			continue
		}
		if r.Points = int64(math.Round(r.Each * servers)); r.Points > min(budget-planned, ring.MaxPoints) {
			break
		}
		samples, planned = append(samples, r), planned+r.Points
	}
	rolls = make([]int, len(samples))
	for i, r := range samples {
		// Fewer than three rolls say nothing of a spread.
		if count := min(spreadRolls, min(budget-planned, budget/10)/r.Points); count >= 3 {
			rolls[i], planned = int(count), planned+count*r.Points
		}
	}
	return samples, rolls, planned
}

func (c climber) measure(ctx context.Context, w *Work, r *CurveSample, from, to float64) error {
	var stats *ring.Stats
	var err error
	if r.Real {
		stats, err = w.measureSpec(ctx, c.dial.Turned(c.spec, c.dial.Position(r.Each)), from, to)
	} else {
		stats, _, err = w.measureTwin(ctx, c.fleet, c.fleet.Points(r.Each), c.spec.Seed, from, to)
	}
	if err == nil {
		r.CV, r.Collisions, r.Points = stats.CV, stats.Collisions, stats.Generated
	}
	return err
}
