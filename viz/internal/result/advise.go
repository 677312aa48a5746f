package result

import (
	"context"

	"ringscope/ring"
	"ringscope/viz/internal/model/advice"
	"ringscope/viz/internal/model/scenario"
)

// Advise asks for the fewest points with which a ring meets a target.
type Advise struct {
	Ring   scenario.Ring
	Target advice.Target
	// Check has the advised ring measured, and the advice raised if it misses.
	Check bool
}

// A Verdict says what measuring the advised ring showed.
type Verdict int

// The verdicts.
const (
	Unchecked Verdict = iota
	Passed
	Missed       // and so did every larger setting that was tried
	Unmeasurable // past ring.MaxPoints
)

// A CheckedAdvice is advice with its cost and its check.
type CheckedAdvice struct {
	advice.Advice
	// Bytes is the memory of the option's ring: expected, and once it is measured exact.
	Bytes float64
	// Points is how many that ring places.
	Points  int64
	Verdict Verdict
	// Found is the goal's figure in the option's ring, if it was measured.
	Found float64
	// RaisedFrom is the position that theory gave, if its ring missed the limit and a larger one passed.
	RaisedFrom int
}

func init() { register(Advise{}, &CheckedAdvice{}) }

func (j Advise) run(ctx context.Context, w *Work) (any, error) { return j.counsel(ctx, w, w.Early) }

// counsel passes early what theory says, before any ring is measured.
func (j Advise) counsel(ctx context.Context, w *Work, early func(result any)) (*CheckedAdvice, error) {
	const mostChecks = 12
	found, err := advice.Advise(j.Ring, j.Target, w.breather(ctx))
	if err != nil {
		return nil, err
	}
	next, first := CheckedAdvice{Advice: found}, CheckedAdvice{}
	var spent int64
	for attempt := range mostChecks {
		r, err := ring.New(next.Option.Ring.Config())
		if err != nil {
			return nil, err
		}
		prediction := r.Predict()
		next.Bytes, next.Points = ExpectedBytes(prediction), prediction.Generated
		if spent += next.Points; spent > ring.MaxPoints {
			next.Verdict = Unmeasurable
		}
		switch {
		case attempt > 0 && next.Verdict == Unmeasurable:
			return &first, nil
		case next.Verdict == Unmeasurable || !next.Met || !j.Check:
			return &next, nil
		case attempt == 0:
			early(new(next))
		}
		stats, err := w.measureAside(ctx, r, 0, 1)
		if err != nil {
			return nil, err
		}
		next.Found, next.Bytes = j.Target.Figure(stats), float64(stats.Distinct*int64(prediction.PointBytes))
		if next.Found <= j.Target.Limit {
			next.Verdict, next.RaisedFrom = Passed, first.Option.Position
			return &next, nil
		}
		if attempt == 0 {
			first = next
			first.Verdict = Missed
		}
		// One ring in twenty is this unlucky, and a CRC chain is not quite random.
		if next.Option = next.Option.Raised(attempt + 1); next.Option.Position > next.Option.Dial.Most {
			break
		}
	}
	return &first, nil
}
