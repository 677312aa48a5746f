package result

import (
	"context"

	"ringscope/ring"
	"ringscope/viz/internal/model/advice"
	"ringscope/viz/internal/model/scenario"
)

// measureAside measures a ring that is not on screen. It takes one core and
// half the usual memory, and holds the turn for huge rings only while it sweeps.
func (w *Work) measureAside(ctx context.Context, r *ring.Ring, from, to float64) (*ring.Stats, error) {
	if pointsOf(r) > hugePoints && !w.sweeping {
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
