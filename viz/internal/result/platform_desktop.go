//go:build !js

package result

import (
	"context"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
)

// yield has nothing to do where goroutines are preempted.
func yield() {}

// sweep measures a ring; the engine already spreads it over the cores.
func (w *Work) sweep(ctx context.Context, _ scenario.Ring, r *ring.Ring, options ring.Options) (*ring.Stats, error) {
	return r.Measure(ctx, options)
}
