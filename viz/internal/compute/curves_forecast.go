package compute

import (
	"context"

	"ringscope/ring"
	"ringscope/viz/internal/advice"
	"ringscope/viz/internal/scenario"
)

// Forecast asks what theory expects of a fleet as its points grow. It places no points.
type Forecast struct {
	Ring scenario.Ring
	// Servers and Bits, unless zero, replace the ring's own.
	Servers, Bits int
	// Decades is how far the curve must reach, as a power of ten of points a server.
	Decades int
}

// An Outlook answers a Forecast.
type Outlook struct {
	Curve      advice.Curve
	Dial       advice.Dial
	Ties       ring.Ties
	MeanWeight float64
	// Order lists the servers that are up as they win ties, or as listed if ties are fair.
	Order []int
}

// CV returns the CV under the ring's own tie rule, at a mean number of points a server.
func (o *Outlook) CV(each float64) float64 { return o.Curve.At(each, o.Ties) }

func init() { register(Forecast{}, &Outlook{}) }

func (j Forecast) run(ctx context.Context, w *Work) (any, error) {
	spec := j.Ring
	if j.Servers > 0 {
		spec = spec.Resized(j.Servers)
	}
	fleet, err := advice.NewFleet(spec)
	if err != nil {
		return nil, err
	}
	if j.Bits > 0 {
		fleet.Bits = j.Bits
	}
	curve, err := fleet.Curve(j.Decades, w.breather(ctx))
	return &Outlook{Curve: curve, Dial: advice.DialOf(spec, fleet), Ties: fleet.Ties, MeanWeight: fleet.MeanWeight(), Order: fleet.Places}, err
}

// breather returns a function for work of unknown length to call often.
func (w *Work) breather(ctx context.Context) func() error {
	return func() error {
		w.Progress(0)
		return ctx.Err()
	}
}

// measureAside measures a ring that is not on screen. It takes one core and
// half the usual memory, and holds the turn for huge rings only while it sweeps.
func (w *Work) measureAside(ctx context.Context, r *ring.Ring, from, to float64) (*ring.Stats, error) {
	if pointsOf(r) > hugePoints {
		select {
		case w.server.sweeping <- struct{}{}:
			defer func() { <-w.server.sweeping }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	options := w.Options(from, to)
	options.Workers, options.MemoryBytes = 1, 112<<20
	return r.Measure(ctx, options)
}

// measureSpec is measureAside for a ring that is yet to be built.
func (w *Work) measureSpec(ctx context.Context, spec scenario.Ring, from, to float64) (*ring.Stats, error) {
	r, err := ring.New(spec.Config())
	if err != nil {
		return nil, err
	}
	return w.measureAside(ctx, r, from, to)
}

// measureTwin measures an ideal ring with the fleet's tie order, and returns the fleet's loads in it too.
func (w *Work) measureTwin(ctx context.Context, fleet advice.Fleet, points []float64, seed uint64, from, to float64) (*ring.Stats, []float64, error) {
	twin, err := fleet.Twin(points, seed)
	if err != nil {
		return nil, nil, err
	}
	stats, err := w.measureAside(ctx, twin, from, to)
	if err != nil {
		return nil, nil, err
	}
	return stats, fleet.TwinLoads(points, stats), nil
}
