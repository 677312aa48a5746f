package result

import (
	"context"
	"slices"

	"ringscope/ring"
	"ringscope/ring/theory"
	"ringscope/viz/internal/model/advice"
	"ringscope/viz/internal/model/scenario"
)

// MaxTrials is the number of rolls when the budget allows.
const MaxTrials = 100

// RunTrials asks for ideal rings with a ring's counts and tie order, each under another seed.
type RunTrials struct {
	Ring scenario.Ring
	// Server names whose share to follow; the first in the tie order if no such server is up.
	Server string
	// Batch picks the seeds.
	Batch int
	// Budget is the most points to place in all.
	Budget int64
}

// Trials is what theory expects of the rolls, and those made so far.
type Trials struct {
	// Server is the place in the list of the server that is followed, and Name its name.
	Server int
	Name   string
	// Servers counts those that are up, and CV is what theory expects of them.
	Servers int
	CV      float64
	// ServerPoints and Points are that server's and all the points of one roll.
	ServerPoints, Points int64
	Planned              int
	Share, Busiest       Outcomes
}

// Outcomes are the values of one figure over the rolls, in rising order.
type Outcomes struct {
	Odds   advice.Odds
	Values []float64
}

// Percentile returns the value that a fraction q of the rolls do not exceed. There must be one.
func (o Outcomes) Percentile(q float64) float64 {
	at := q * float64(len(o.Values)-1)
	below := int(at)
	above := min(below+1, len(o.Values)-1)
	return o.Values[below] + (at-float64(below))*(o.Values[above]-o.Values[below])
}

// with returns o with one more value, leaving what was sent of o untouched.
func (o Outcomes) with(value float64) Outcomes {
	at, _ := slices.BinarySearch(o.Values, value)
	o.Values = slices.Insert(slices.Clip(o.Values), at, value)
	return o
}

func init() { register(RunTrials{}, &Trials{}) }

func (j RunTrials) run(ctx context.Context, w *Work) (any, error) {
	r, err := w.Build(j.Ring)
	if err != nil {
		return nil, err
	}
	fleet, counts := advice.FleetOf(r), r.Points()
	followed := max(slices.IndexFunc(fleet.Servers, func(s ring.Server) bool { return s.Name == j.Server }), 0)
	rolls := Trials{Server: fleet.Places[followed], Name: fleet.Servers[followed].Name, Servers: len(fleet.Servers)}
	rolls.ServerPoints = counts[rolls.Server]
	points := make([]float64, len(fleet.Places))
	for i, place := range fleet.Places {
		points[i] = float64(counts[place])
		rolls.Points += counts[place]
	}
	if rolls.Points == 0 {
		return &rolls, nil
	}
	if rolls.Points <= ring.MaxPoints {
		rolls.Planned = int(min(MaxTrials, j.Budget/rolls.Points))
	}
	loads := fleet.Loads(points)
	rolls.CV = theory.FleetCV(loads)
	if rolls.Share.Odds, err = advice.ShareOdds(loads[followed], w.breather(ctx)); err != nil {
		return nil, err
	}
	if rolls.Busiest.Odds, err = advice.BusiestOdds(loads, w.breather(ctx)); err != nil {
		return nil, err
	}

	var stream trickle
	for i := range rolls.Planned {
		if stream.due() {
			w.Early(new(rolls))
		}
		seed, planned := j.Ring.Seed+1+uint64(j.Batch*MaxTrials+i), float64(rolls.Planned)
		_, found, err := w.measureTwin(ctx, fleet, points, seed, float64(i)/planned, float64(i+1)/planned)
		if err != nil {
			return nil, err
		}
		rolls.Share = rolls.Share.with(found[followed] * fleet.Fair(followed))
		rolls.Busiest = rolls.Busiest.with(slices.Max(found))
	}
	return &rolls, nil
}
