package result

import (
	"ringscope/ring"
	"ringscope/viz/internal/job"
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

// An Outcome says what measuring the advised ring showed.
type Outcome int

// The outcomes.
const (
	Unchecked Outcome = iota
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
	Outcome Outcome
	// Found is the goal's figure in the option's ring, if it was measured.
	Found float64
	// RaisedFrom is the position that theory gave, if its ring missed the limit and a larger one passed.
	RaisedFrom int
}

// Run implements Job. What theory says comes early, before any ring is measured.
func (j Advise) Run(w Work) (*CheckedAdvice, error) {
	const mostChecks = 12
	found, err := advice.Advise(j.Ring, j.Target, w.CheckCancelled)
	if err != nil {
		return nil, err
	}
	next, first := CheckedAdvice{Advice: found}, CheckedAdvice{}
	var spent int64
	for attempt := range mostChecks {
		r, err := next.Option.Ring.Build()
		if err != nil {
			return nil, err
		}
		prediction := r.Predict()
		next.Bytes, next.Points = prediction.DistinctBytes(), prediction.Generated
		if spent += next.Points; spent > ring.MaxPoints {
			next.Outcome = Unmeasurable
		}
		switch {
		case attempt > 0 && next.Outcome == Unmeasurable:
			return &first, nil
		case next.Outcome == Unmeasurable || !next.Met || !j.Check:
			return &next, nil
		case attempt == 0:
			job.Early(w.Task, j, new(next))
		}
		stats, err := w.measureInBackground(r)
		if err != nil {
			return nil, err
		}
		next.Found, next.Bytes = j.Target.Figure(stats), prediction.MeasuredBytes(stats)
		if next.Found <= j.Target.Limit {
			next.Outcome, next.RaisedFrom = Passed, first.Option.Position
			return &next, nil
		}
		if attempt == 0 {
			first = next
			first.Outcome = Missed
		}
		// One ring in twenty is this unlucky, and a CRC chain is not quite random.
		if next.Option = next.Option.Raised(attempt + 1); next.Option.Position > next.Option.Control.Most {
			break
		}
	}
	return &first, nil
}
